"""The standard's sorting, searching and set functions."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy

from .._base.choices import choose
from .._base.operands import as_arrays, as_pair
from .._core import Array, reductions, searching
from .._types import FLOATS, INTEGERS, ArrayLike

__all__ = [
    "argsort", "isin", "nonzero", "searchsorted", "sort", "unique_all", "unique_counts", "unique_inverse",
    "unique_values", "intersect1d", "union1d",
]  # fmt: skip


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def sort(x: ArrayLike, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The elements in order along an axis. It is always stable, and NaN is the largest."""
    return searching.sort(x, axis, descending)


def argsort(x: ArrayLike, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The positions that the elements of sort come from."""
    return searching.argsort(x, axis, descending)


def _comparable(x1: ArrayLike, x2: ArrayLike) -> tuple[Array, Array]:
    """The two in their common type. An integer that fits the other's type spares that its conversion."""
    first, second = as_arrays(x1, x2)
    if type(x2) is int and first.dtype in INTEGERS:
        limits = numpy.iinfo(first.dtype)
        second = second.astype(first.dtype) if limits.min <= x2 <= limits.max else second
    return as_pair(first, second)


def searchsorted(
    x1: ArrayLike, x2: ArrayLike, /, *, side: Literal["left", "right"] = "left", sorter: ArrayLike | None = None
) -> Array:
    """Where each element of `x2` could be inserted into the ascending vector `x1`."""
    return searching.searchsorted(*_comparable(x1, x2), sorter, choose("side", side, ("left", "right")))


def nonzero(x: ArrayLike, /) -> tuple[Array, ...]:
    """For each axis, the positions of the elements that are not 0."""
    return searching.nonzero(x)


def isin(x1: ArrayLike, x2: ArrayLike, /, *, invert: bool = False) -> Array:
    """Whether each element of `x1` is among those of `x2`."""
    return searching.isin(*_comparable(x1, x2), invert)


def unique_all(x: ArrayLike, /) -> UniqueAllResult:
    """The distinct elements, where each is first found, where each element is among them, and their counts."""
    return UniqueAllResult(*searching.unique_all(x))


def unique_counts(x: ArrayLike, /) -> UniqueCountsResult:
    """The distinct elements, and how often each occurs."""
    return UniqueCountsResult(*searching.unique_counts(x))


def unique_inverse(x: ArrayLike, /) -> UniqueInverseResult:
    """The distinct elements, and where each element is among them."""
    return UniqueInverseResult(*searching.unique_inverse(x))


def unique_values(x: ArrayLike, /) -> Array:
    """The distinct elements, ascending."""
    return searching.unique_values(x)


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Array:
    """The distinct elements that are in either array, ascending."""
    union = searching.union1d(*as_pair(ar1, ar2))
    if union.dtype not in FLOATS:
        return union
    numbers = int(reductions.count_nonzero(union == union, None, False))
    return union[: numbers + 1].copy()  # every NaN is at the end, and one stays


def intersect1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The distinct elements that are in both arrays, ascending. It needs no promise that they are unique."""
    return searching.intersect1d(*as_pair(ar1, ar2))
