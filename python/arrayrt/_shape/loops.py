"""Loops in Python over lines and elements. Each round records operations, so whole-array code is far quicker."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from .._base.operands import as_array, as_int_list
from .._convert import asarray
from .._core import Array, manipulation, views
from .._types import ArrayLike, Ints
from .manipulation import broadcast_arrays

__all__ = ["apply_along_axis", "apply_over_axes", "broadcast", "ndenumerate"]


def lines_along(x: Array, axis: int) -> Iterator[Array]:
    """A view of each line along an axis, in row-major order of the other axes."""
    moved = views.moveaxis(x, axis, -1)
    return (moved[(*index, ...)] for index in numpy.ndindex(moved.shape[:-1]))


def apply_along_axis(func1d: Callable[..., Any], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any) -> Array:
    """Call a Python function for each line along an axis. The axes of its results take that one's place."""
    x = as_array(arr)
    axis = normalize_axis_index(axis, x.ndim)
    others = x.shape[:axis] + x.shape[axis + 1 :]
    if not math.prod(others):
        raise ValueError(f"shape {x.shape} has no lines along axis {axis}")
    results = [asarray(func1d(line, *args, **kwargs), device=x.device, copy=True) for line in lines_along(x, axis)]
    dtype, shape = results[0].dtype, results[0].shape
    stacked = manipulation.stack([manipulation.broadcast_to(asarray(one, dtype), shape) for one in results], 0)
    whole = views.never_scalar(manipulation.reshape(stacked, others + shape))
    return views.moveaxis(whole, range(len(others), whole.ndim), range(axis, axis + len(shape)))


def apply_over_axes(func: Callable[[Array, int], Array], a: ArrayLike, axes: Ints) -> Array:
    """func(x, axis) for each of the axes in turn. An axis that it takes away is put back, with length 1."""
    x = as_array(a)
    for axis in as_int_list(axes):
        result = as_array(func(x, axis + x.ndim if axis < 0 else axis))
        if result.ndim not in (x.ndim, x.ndim - 1):
            raise ValueError(f"the function may take one axis away at most, not turn {x.shape} into {result.shape}")
        x = result if result.ndim == x.ndim else views.expand_dims(result, axis)
    return x


class ndenumerate:
    """Gives each element's index and the element, in row-major order."""

    def __init__(self, arr: ArrayLike) -> None:
        self.iter = asarray(arr).flat

    def __iter__(self) -> ndenumerate:
        return self

    def __next__(self) -> tuple[tuple[int, ...], Array]:
        return self.iter.coords, next(self.iter)


class broadcast:
    """The shape that arrays broadcast to. Looping over it gives a tuple of their elements for each place."""

    def __init__(self, *arrays: ArrayLike | broadcast) -> None:
        given = [x for one in arrays for x in (one._arrays if isinstance(one, broadcast) else [one])]
        self._arrays: tuple[Array, ...] = broadcast_arrays(*given)
        self.shape = self._arrays[0].shape if given else ()
        self.ndim = self.nd = len(self.shape)
        self.size = math.prod(self.shape)
        self.numiter = len(given)
        self.reset()

    def reset(self) -> None:
        """Start the loop again."""
        self.index = 0
        self.iters = tuple(x.flat for x in self._arrays)

    def __iter__(self) -> broadcast:
        return self

    def __next__(self) -> tuple[Array, ...]:
        if self.index >= self.size:
            raise StopIteration
        self.index += 1
        return tuple(map(next, self.iters))
