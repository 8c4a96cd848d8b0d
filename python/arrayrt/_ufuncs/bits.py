"""Bools as the bits of bytes."""

from __future__ import annotations

import operator
from typing import Literal

from .._base.choices import choose
from .._base.operands import as_array, axes_of
from .._base.promotion import cast
from .._core import Array, manipulation, reductions, selection
from .._types import INEXACT, ArrayLike, uint8
from .runs import positions

__all__ = ["packbits", "unpackbits"]


def _along(x: Array, axis: int | None) -> tuple[Array, int]:
    rows = x if axis is not None and x.ndim else manipulation.reshape(x, -1)
    return rows, axes_of(rows, axis or 0)[0]


def _places(x: Array, axis: int, bitorder: str) -> Array:
    """The shift of each of eight bits, which lie along a new axis after `axis`."""
    little = choose("bitorder", bitorder, ("big", "little"))
    places = cast(positions(8, x), uint8)
    return manipulation.reshape(places if little else 7 - places, (8,) + (1,) * (x.ndim - axis - 1))


def _with_length(x: Array, axis: int, length: int) -> Array:
    """Cut short, or filled up with zeros."""
    if length <= x.shape[axis]:
        return x[(*(slice(None),) * axis, slice(length))].copy()
    return selection.pad_with(x, 0, [0] * x.ndim, [length - n if k == axis else 0 for k, n in enumerate(x.shape)])


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: Literal["big", "little"] = "big") -> Array:
    """A uint8 for each eight elements along an axis, with a bit set for each that is not 0."""
    x, axis = _along(as_array(a), axis)
    if x.dtype in INEXACT:
        raise TypeError(f"packbits takes integers or bools, not {x.dtype}")
    count = (x.shape[axis] + 7) // 8
    bits = _with_length(cast(x != 0, uint8), axis, 8 * count)
    groups = manipulation.reshape(bits, (*x.shape[:axis], count, 8, *x.shape[axis + 1 :]))
    return reductions.sum(groups << _places(x, axis, bitorder), axis + 1, False, uint8)


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: Literal["big", "little"] = "big"
) -> Array:
    """The bits of each uint8, laid along an axis. `count` says how many to give, or if negative, to leave off."""
    x, axis = _along(as_array(a), axis)
    if x.dtype is not uint8:
        raise TypeError(f"unpackbits takes uint8, not {x.dtype}")
    total = 8 * x.shape[axis]
    length = total if count is None else operator.index(count)
    if length < -total:
        raise ValueError(f"{-length} bits cannot be left off {total}")
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    groups = manipulation.reshape(x, (*before, x.shape[axis], 1, *after)) >> _places(x, axis, bitorder) & 1
    bits = manipulation.reshape(groups, (*before, total, *after))
    return _with_length(bits, axis, length + total if length < 0 else length)
