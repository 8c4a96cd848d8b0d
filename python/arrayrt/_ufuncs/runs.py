"""at and reduceat, which combine runs of elements that share a destination."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from .._base.operands import as_arrays, as_integers
from .._base.promotion import cast
from .._base.runtime import on
from .._convert import asarray, to_numpy
from .._core import Array, creation, elementwise, keyed, manipulation, reductions, searching, statistics, subscript
from .._types import FLOATS, INTEGERS, bool_, int64
from . import folds
from .operands import arrays_of, loop_types, plain_operands, sort_of

if TYPE_CHECKING:
    from .ufunc import ufunc


def positions(count: int, like: Array) -> Array:
    """0, 1 and so on, on the device of an array."""
    return on(like.device, creation.arange_int, 0, count, 1, int64, False)


def _rounds(turns: Array) -> list[Array]:
    """The positions of the zeros, those of the ones, and so on."""
    order, rounds, done = searching.argsort(turns, 0, False), [], 0
    for count in statistics.bincount(turns, None, 0).tolist():
        rounds.append(order[done : done + count])
        done += count
    return rounds


def _starts(indices: Any, x: Array, length: int) -> Array:
    starts = as_arrays(as_integers(indices, x), x)[0]
    if isinstance(indices, Array | numpy.ndarray) and not numpy.can_cast(starts.dtype, int64):
        raise TypeError(f"the indices must be integers that int64 holds, not {starts.dtype}")
    if starts.ndim != 1:
        raise ValueError(f"the indices must be a vector, not of shape {starts.shape}")
    if reductions.any((starts < 0) | (starts >= length), None, False):
        raise IndexError(f"an index of reduceat is not from 0 to {length - 1}")
    return cast(starts, int64)


def reduceat(function: ufunc[Any], x: Array, indices: Any, axis: int) -> Array:
    starts = _starts(indices, x, x.shape[axis])
    if not starts.size:
        return manipulation.take(x, starts, axis)
    stops = manipulation.concat([starts[1:], on(x.device, creation.full, x.shape[axis], int64, 1)], 0)
    lengths = elementwise.maximum(stops - starts, 1)
    ends = reductions.cumulative_sum(lengths, 0, None, False)
    # The runs may overlap, so they are laid end to end.
    runs = manipulation.repeat(positions(starts.size, x), lengths, 0)
    turns = positions(runs.size, x) - (ends - lengths)[runs]
    if function.__name__ in folds.ASSOCIATIVE:
        values = manipulation.take(x, starts[runs] + turns, axis)
        return manipulation.take(folds.scan(function, values, axis, runs), ends - 1, axis)
    rows = manipulation.moveaxis(x, axis, 0)
    result = rows[starts]
    for turn, chosen in enumerate(_rounds(turns)[1:], 1):
        targets = runs[chosen]
        result[targets] = function(result[targets], rows[starts[targets] + turn])
    return manipulation.moveaxis(result, 0, axis)


def _index_of(places: Array, shape: tuple[int, ...]) -> tuple[Array, ...]:
    """For row-major positions."""
    index = []
    for extent in shape[:0:-1]:
        index.append(places % extent)
        places = places // extent
    return places, *index[::-1]


def _at_by_sorting(function: ufunc[Any], a: Array, indices: Any, b: Array | None, regroups: bool) -> None:
    selected = manipulation.reshape(positions(a.size, a), a.shape)[indices]
    places = manipulation.reshape(selected, -1)
    values = places if b is None else manipulation.reshape(manipulation.broadcast_to(b, selected.shape), -1)
    if not places.size:
        return
    a = a if a.ndim else a[None]
    places, values = keyed.sort_by_key(places, values, 0, False)
    if regroups:  # of a repeated index the last is kept, which has the whole run
        index = _index_of(places, a.shape)
        a[index] = function(a[index], folds.scan(function, values, 0, places))
        return
    for chosen in _rounds(positions(places.size, a) - searching.searchsorted(places, places, None, 0)):
        index = _index_of(places[chosen], a.shape)
        a[index] = function(a[index]) if b is None else function(a[index], values[chosen])


def at(function: ufunc[Any], a: Any, indices: Any, b: Any) -> None:
    if isinstance(a, numpy.ndarray):
        copy = asarray(a, device=b.device if isinstance(b, Array) else None)
        at(function, copy, indices, b)
        a[...] = to_numpy(copy)
        return
    if not isinstance(a, Array):
        raise TypeError(f"at updates an array, not a {type(a).__name__}")
    if b is None:
        _at_by_sorting(function, a, indices, None, False)
        return
    name = function.__name__
    operand = plain_operands(name, (a, b))[1]
    # A number has its own type here, as in NumPy.
    own = numpy.asarray(operand).dtype if isinstance(sort_of(operand), type) else sort_of(operand)
    _, dtype, result = loop_types(name, (a.dtype, own))
    # Each step is stored in the type of `a`. If that only rounds, or wraps in a sum, it may as well be done once.
    wraps = name in ("add", "subtract", "multiply") and {a.dtype, result} <= INTEGERS
    regroups = result is a.dtype or wraps or {a.dtype, result} <= FLOATS
    values = arrays_of((a, operand), (a.dtype, dtype))[1]
    if regroups and name in ("add", "subtract") and result is not bool_:
        subscript.add_at(a, indices, cast(values if name == "add" else -values, a.dtype))
    else:
        _at_by_sorting(function, a, indices, values, regroups and name in folds.ASSOCIATIVE)
