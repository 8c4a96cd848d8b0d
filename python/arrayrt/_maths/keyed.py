"""Scans, the largest elements, and sorting, scanning and reducing by key."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

from .._base.choices import choose
from .._core import Array, keyed
from .._types import ArrayLike

__all__ = ["reduce_by_key", "scan", "scan_by_key", "sort_by_key", "top_k"]

Op: TypeAlias = Literal["sum", "prod", "min", "max"]
_OPS = ("sum", "prod", "min", "max")


class TopKResult(NamedTuple):
    values: Array
    indices: Array


class KeyedResult(NamedTuple):
    keys: Array
    values: Array


def top_k(x: ArrayLike, k: int, /, *, axis: int = -1, mode: Literal["largest", "smallest"] = "largest") -> TopKResult:
    """The `k` most extreme elements along an axis, in order, and their positions. NaN is the largest."""
    return TopKResult(*keyed.top_k(x, axis, k, bool(choose("mode", mode, ("smallest", "largest")))))


def sort_by_key(keys: ArrayLike, values: ArrayLike, /, *, axis: int = -1, descending: bool = False) -> KeyedResult:
    """The keys in stable order, and the values moved with them. The keys may be a vector along the axis."""
    return KeyedResult(*keyed.sort_by_key(keys, values, axis, descending))


def scan(x: ArrayLike, /, *, axis: int = -1, op: Op = "sum", exclusive: bool = False) -> Array:
    """Running sums, products or extremes. Each leaves out its own element if `exclusive`."""
    return keyed.scan(x, axis, choose("op", op, _OPS), exclusive)


def scan_by_key(
    keys: ArrayLike, values: ArrayLike, /, *, axis: int = -1, op: Op = "sum", exclusive: bool = False
) -> Array:
    """scan within each run of equal neighbouring keys."""
    return keyed.scan_by_key(keys, values, axis, choose("op", op, _OPS), exclusive)


def reduce_by_key(keys: ArrayLike, values: ArrayLike, /, *, axis: int = -1, op: Op = "sum") -> KeyedResult:
    """The key of each run of equal neighbours in a vector, and that run's values combined."""
    return KeyedResult(*keyed.reduce_by_key(keys, values, axis, choose("op", op, _OPS)))
