"""The standard's functions that rearrange, join and pick."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any

from .._base.operands import as_arrays, as_integers, axes_of, is_single
from .._base.orders import Order, goes_by_columns, in_reading_order, is_row_major
from .._base.promotion import promoted
from .._convert import asarray
from .._core import Array, manipulation, views
from .._types import ArrayLike, Ints

__all__ = [
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "expand_dims", "flip", "moveaxis",
    "permute_dims", "ravel", "repeat", "reshape", "roll", "squeeze", "stack", "take", "take_along_axis", "tile",
    "transpose", "unstack",
]  # fmt: skip


def along(x: ArrayLike, axis: int | None) -> tuple[ArrayLike, int]:
    """An array and its axis, where None means all elements in row-major order."""
    return (manipulation.reshape(x, -1), 0) if axis is None else (x, axis)


def broadcast_shapes(*shapes: Ints) -> tuple[int, ...]:
    """The shape that all of them broadcast to."""
    return functools.reduce(manipulation.broadcast_shapes, shapes, ())


def broadcast_arrays(*arrays: ArrayLike) -> tuple[Array, ...]:
    """Each array in the shape that all of them broadcast to: itself if it has that, else a read-only view."""
    given = as_arrays(*arrays)
    shape = broadcast_shapes(*(x.shape for x in given))
    return tuple(x if x.shape == shape else broadcast_to(x, shape) for x in given)


def broadcast_to(x: ArrayLike, /, shape: Ints) -> Array:
    """A read-only view of `x`, repeated along new leading axes and those of length 1."""
    return views.read_only(views.never_scalar(views.broadcast_to(x, shape)))


def concat(arrays: Sequence[ArrayLike], /, *, axis: int | None = 0) -> Array:
    """The arrays joined along an axis that they have. With None they are flattened first."""
    parts = promoted(*as_arrays(*arrays))
    if axis is None:
        return manipulation.concat([manipulation.reshape(x, -1) for x in parts], 0)
    return manipulation.concat(parts, axis)


def stack(arrays: Sequence[ArrayLike], /, *, axis: int = 0) -> Array:
    """Arrays of one shape, joined along a new axis."""
    return manipulation.stack(promoted(*as_arrays(*arrays)), axis)


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Array, ...]:
    """Views of the slices along an axis."""
    return tuple(views.moveaxis(x, axis, 0))


def expand_dims(x: ArrayLike, /, axis: Ints = 0) -> Array:
    """`x` with axes of length 1 at these positions of the result."""
    return views.expand_dims(x, axis)


def squeeze(x: ArrayLike, /, axis: Ints | None = None) -> Array:
    """`x` without these axes of length 1, or without all such axes."""
    return views.squeeze(x, axis)


def flip(x: ArrayLike, /, *, axis: Ints | None = None) -> Array:
    """The elements in reverse order along the axes."""
    return views.flip(x, axis)


def moveaxis(x: ArrayLike, source: Ints, destination: Ints, /) -> Array:
    """`x` with some axes moved, and the others in their order."""
    return views.moveaxis(x, source, destination)


def permute_dims(x: ArrayLike, /, axes: Sequence[int]) -> Array:
    """Axis i of the result is axis axes[i] of `x`."""
    return views.permute_dims(x, axes)


def repeat(x: ArrayLike, repeats: int | ArrayLike, /, *, axis: int | None = None) -> Array:
    """Each slice along an axis, or each element, several times running."""
    x, axis = along(x, axis)
    return manipulation.repeat(x, as_integers(repeats, x), axis)


def reshape(a: ArrayLike, /, shape: Ints, order: Order = "C", *, copy: bool | None = None) -> Array:
    """The elements in another shape: a view where strides can go through them in order, and else a copy."""
    if order != "C" and goes_by_columns(x := _operand(a), order, "CFA"):
        return reshape(x.T, _listed(shape)[::-1], copy=copy).T
    if copy:
        return views.never_scalar(manipulation.reshape(a, shape))
    result = views.reshape(a, shape)
    if copy is not None and result.base is None and isinstance(a, Array) and not views.is_scalar(a):
        raise ValueError(f"this view of shape {a.shape} cannot take the shape {result.shape} without a copy")
    return result


def ravel(a: ArrayLike, order: Order = "C") -> Array:
    """The elements as a vector: a view if they lie in that order with no gaps, and else a copy."""
    x = _operand(a) if order == "C" else in_reading_order(_operand(a), order)
    return views.reshape(x, -1) if is_row_major(x) else manipulation.reshape(x, -1)


def transpose(a: ArrayLike, axes: Ints | None = None) -> Array:
    """A view whose axis i is axis axes[i] of `a`, or that has the axes reversed."""
    return _operand(a).T if axes is None else views.permute_dims(a, axes)


def _operand(a: ArrayLike) -> Array:
    return a if isinstance(a, Array) else asarray(a)


def _listed(integers: Any) -> list[int]:
    return [operator.index(item) for item in ([integers] if is_single(integers) else integers)]


def roll(x: ArrayLike, /, shift: Ints, *, axis: Ints | None = None) -> Array:
    """The elements moved to higher positions, and those that fall off back to the start. Shifts of an axis add up."""
    x, shifts = asarray(x), _listed(shift)
    if axis is None:
        return manipulation.roll(x, None, sum(shifts) % (x.size or 1))
    axes = [axes_of(x, one)[0] for one in _listed(axis)]
    if len(shifts) == 1:
        shifts *= len(axes)
    elif len(axes) == 1:
        axes *= len(shifts)
    if len(shifts) != len(axes):
        raise ValueError(f"shift must be one number, or one for each of {len(axes)} axes, not {len(shifts)}")
    totals = dict.fromkeys(axes, 0)
    for one, step in zip(axes, shifts, strict=True):
        totals[one] = (totals[one] + step) % (x.shape[one] or 1)
    return manipulation.roll(x, list(totals), list(totals.values()))


def tile(x: ArrayLike, repetitions: Ints, /) -> Array:
    """Copies of the whole array, side by side."""
    return manipulation.tile(x, repetitions)


def take(x: ArrayLike, indices: ArrayLike, /, *, axis: int | None = None) -> Array:
    """The slices at these positions along an axis."""
    x, axis = along(x, axis)
    return manipulation.take(x, as_integers(indices, x), axis)


def take_along_axis(x: ArrayLike, indices: ArrayLike, /, *, axis: int = -1) -> Array:
    """For each line along an axis, the elements at that line's own positions."""
    return manipulation.take_along_axis(x, as_integers(indices, x), axis)
