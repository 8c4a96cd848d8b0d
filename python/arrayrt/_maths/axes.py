"""The axes of a reduction, and its `out`."""

from __future__ import annotations

import math

from .._base.operands import axes_of
from .._base.results import Out, deliver
from .._core import Array, manipulation
from .._types import ArrayLike, Ints


def flat(a: ArrayLike) -> Array:
    return manipulation.reshape(a, -1)


def reduced_shape(x: Array, axis: Ints | None, keepdims: bool) -> list[int]:
    axes = axes_of(x, axis)
    return [1 if one in axes else extent for one, extent in enumerate(x.shape) if keepdims or one not in axes]


def as_rows(x: Array, axis: Ints | None) -> Array:
    """A matrix with a row for each result of a reduction."""
    axes = sorted(axes_of(x, axis))
    shape = math.prod(reduced_shape(x, axis, False)), math.prod(x.shape[one] for one in axes)
    return manipulation.reshape(manipulation.moveaxis(x, axes, range(-len(axes), 0)), shape)


def give(result: Array, out: Out) -> Array:
    """A reduction casts to its `out` whatever is lost."""
    delivered: Array = deliver(result, out, "unsafe")
    return delivered
