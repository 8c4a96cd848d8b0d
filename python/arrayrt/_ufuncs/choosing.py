"""Each element of the result taken from one of several arrays."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, Literal, overload

import numpy

from .._base import choices as options
from .._base.operands import as_array, as_arrays
from .._base.promotion import cast
from .._base.results import Out, deliver
from .._base.runtime import on
from .._convert import asarray
from .._core import Array, creation, elementwise, manipulation, reductions, searching, views
from .._types import INEXACT, ArrayLike, bool_, int64
from .operands import arrays_of, as_result, common_type, plain_operands

__all__ = ["choose", "piecewise", "select", "where"]


@overload
def where(condition: ArrayLike, /) -> tuple[Array, ...]: ...
@overload
def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike, /) -> Array: ...
def where(condition: ArrayLike, x: ArrayLike | None = None, y: ArrayLike | None = None, /) -> Array | tuple[Array, ...]:
    """`x` where the condition is true, and else `y`. Without those two, it is nonzero(condition)."""
    if x is not None and y is not None:
        try:
            return elementwise.where(condition, x, y)
        except TypeError:  # it may be another library's array
            return elementwise.where(*plain_operands("where", (condition, x, y)))
    if x is not None or y is not None:
        raise ValueError("x and y must both be given, or neither")
    return searching.nonzero(as_array(condition))


def _in_common_type(name: str, like: Array, values: Iterable[Any]) -> list[Array]:
    operands = plain_operands(name, (like, *values))[1:]
    return arrays_of((like, *operands), [like.dtype] + [common_type(operands)] * len(operands))[1:]


def _beside(values: Iterable[Any], others: Iterable[Any]) -> list[Array]:
    """The values as arrays, on the device of the first Array among them and the others."""
    listed = list(values)
    return as_arrays(*listed, *(other for other in others if type(other) is Array))[: len(listed)]


def select(condlist: Iterable[ArrayLike], choicelist: Iterable[ArrayLike], default: ArrayLike = 0) -> Array:
    """The choice whose condition is the first to be true, or `default` where none is."""
    values = [*choicelist, default]
    conditions = _beside(condlist, values)
    if not conditions or len(conditions) != len(values) - 1:
        raise ValueError(f"there are {len(conditions)} conditions for {len(values) - 1} choices")
    for k, condition in enumerate(conditions):
        if condition.dtype is not bool_:
            raise TypeError(f"condition {k} is of {condition.dtype}, and not of bools")
    *chosen, result = _in_common_type("select", conditions[0], values)
    for condition, value in zip(conditions[::-1], chosen[::-1], strict=True):
        result = elementwise.where(condition, value, result)
    return result


def _picked(index: Array, stacked: Array) -> Array:
    shape = manipulation.broadcast_shapes(index.shape, stacked.shape[1:])
    padding = (1,) * (len(shape) + 1 - stacked.ndim)
    rows = manipulation.reshape(stacked, (len(stacked), *padding, *stacked.shape[1:]))
    return manipulation.reshape(manipulation.take_along_axis(rows, views.broadcast_to(index, (1, *shape)), 0), shape)


def choose(
    a: ArrayLike, choices: ArrayLike, out: Out = None, mode: Literal["raise", "wrap", "clip"] = "raise"
) -> Array:
    """choices[a[i]][i] at each position i, after broadcasting. To raise for an index out of range, it waits."""
    options.choose("mode", mode, ("raise", "wrap", "clip"))
    given: Any = choices
    stacked, count = isinstance(given, Array | numpy.ndarray), len(given)
    (index,) = _beside([a], [given] if stacked else given)
    if index.dtype in INEXACT:
        raise TypeError(f"an array of {index.dtype} cannot choose")
    if not count:
        raise ValueError("there is nothing to choose from")
    index = cast(index, int64)
    if mode == "raise" and reductions.any((index < 0) | (index >= count), None, False):
        raise ValueError(f"an index is not from 0 to {count - 1}")
    index = index % count if mode == "wrap" else elementwise.minimum(elementwise.maximum(index, 0), count - 1)
    if stacked:
        result = _picked(index, as_arrays(given, index)[0])
    else:
        values = _in_common_type("choose", index, given)
        result = values[0]
        for k, value in enumerate(values):
            result = elementwise.where(index == k, value, result)
    delivered: Array = deliver(as_result(result), out, "unsafe")
    return delivered


def _has_axes(value: object) -> bool:
    return isinstance(value, list | tuple) or bool(getattr(value, "shape", ()))


def piecewise(x: ArrayLike, condlist: Any, funclist: Iterable[Any], *args: Any, **kw: Any) -> Array:
    """Each function of the elements that its condition picks, and 0 elsewhere. One more function takes the rest.

    Of conditions that overlap the last counts. A number may stand for a function, and then nothing waits.
    """
    given, pieces = asarray(x), list(funclist)
    several = _has_axes(condlist) and (not given.ndim or _has_axes(condlist[0]))
    conditions = [asarray(one, dtype=bool_, device=given.device) for one in (condlist if several else [condlist])]
    if len(pieces) == len(conditions) + 1:
        conditions.append(~functools.reduce(elementwise.logical_or, conditions))
    if len(pieces) != len(conditions):
        raise ValueError(f"{len(conditions)} conditions need as many functions or one more, not {len(pieces)}")
    result = on(given.device, creation.zeros, given.dtype, given.shape)
    for condition, piece in zip(conditions, pieces, strict=True):
        if not callable(piece):
            result[condition] = piece
        elif (picked := given[condition]).size:
            result[condition] = piece(picked, *args, **kw)
    return result
