"""reduce and accumulate: by the library's own where it has one, else as a tree of calls, else one step at a time."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

from .._base.operands import as_array, axes_of, is_single
from .._base.promotion import cast
from .._base.results import deliver
from .._convert import asarray
from .._core import Array, elementwise, keyed, manipulation, reductions, statistics, views
from .._types import COMPLEXES, DType, DTypeLike, as_dtype, bool_
from .calls import as_mask
from .operands import as_result

if TYPE_CHECKING:
    from .ufunc import ufunc


class _Identity:
    def __repr__(self) -> str:
        return "<identity>"


IDENTITY: object = _Identity()

# Their operands may be combined in any grouping and order.
ASSOCIATIVE = frozenset((
    "add", "multiply", "minimum", "maximum", "fmin", "fmax", "logical_and", "logical_or", "logical_xor", "bitwise_and",
    "bitwise_or", "bitwise_xor", "gcd", "lcm", "hypot", "logaddexp", "logaddexp2",
))  # fmt: skip

# The library's reductions that give NumPy's type for any real array. They take it, the axes and keepdims.
DIRECT: dict[str, Callable[[Array, Any, bool], Array]] = {
    "add": lambda x, axis, keepdims: reductions.sum(x, axis, keepdims, None),
    "multiply": lambda x, axis, keepdims: reductions.prod(x, axis, keepdims, None),
    "minimum": reductions.min,
    "maximum": reductions.max,
    "logical_and": reductions.all,
    "logical_or": reductions.any,
}

_SUM, _PROD, _MIN, _MAX = range(4)  # ar_scan_op
_ON_NUMBERS = {"add": _SUM, "multiply": _PROD, "minimum": _MIN, "maximum": _MAX}
_ON_BOOLS = {
    **dict.fromkeys(("multiply", "minimum", "fmin", "logical_and", "bitwise_and"), _MIN),
    **dict.fromkeys(("add", "maximum", "fmax", "logical_or", "bitwise_or"), _MAX),
}


def _scan_op(name: str, dtype: DType) -> int | None:
    """The library's way of combining that equals the function, if there is one."""
    op = (_ON_BOOLS if dtype is bool_ else _ON_NUMBERS).get(name)
    return None if dtype in COMPLEXES and op in (_MIN, _MAX) else op


@functools.lru_cache(maxsize=1024)
def _folded_type(theirs: numpy.ufunc, own: DType, wanted: DType | None, out: DType | None) -> DType:
    found = theirs.resolve_dtypes((out, own, None), signature=(wanted, None, None), casting="unsafe", reduction=True)
    if found[0] != found[1]:
        raise TypeError(f"{theirs.__name__} cannot combine the elements of an array of {own}")
    return as_dtype(found[0])


def _one_out(out: Any) -> Any:
    if type(out) is tuple and len(out) != 1:
        raise ValueError(f"out must have one item, not {len(out)}")
    return out[0] if type(out) is tuple else out


def prepared(function: ufunc[Any], array: Any, dtype: DTypeLike | None, out: Any) -> Array:
    """The array in the type that it is combined in."""
    x, wanted = as_array(array), None if dtype is None else as_dtype(dtype)
    return cast(x, _folded_type(function._theirs, x.dtype, wanted, getattr(_one_out(out), "dtype", None)))


def hand_over(result: Array, out: Any) -> Array:
    if out is ...:
        return views.never_scalar(result)
    delivered: Array = deliver(as_result(result), _one_out(out), "unsafe")
    return delivered


def one_axis(x: Array, axis: Any) -> int:
    if not x.ndim:
        raise TypeError("an array of rank 0 has no axis to combine along")
    axes = axes_of(x, axis)
    if len(axes) != 1:
        raise ValueError(f"one axis is needed, not {len(axes)}")
    return axes[0]


def _as_rows(x: Array, axes: list[int]) -> Array:
    """With the axes as one, which comes first."""
    moved = manipulation.moveaxis(x, axes, range(len(axes)))
    return manipulation.reshape(moved, (math.prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :]))


def _by_halves(function: ufunc[Any], rows: Array) -> Array:
    odd_ones = []
    while (count := rows.shape[0]) > 1:
        if count % 2:
            odd_ones.append(rows[-1])
        rows = function(rows[: count // 2], rows[count // 2 : count // 2 * 2])
    return functools.reduce(function, odd_ones, rows[0].copy())


def _combined(function: ufunc[Any], x: Array, axes: list[int]) -> Array:
    """For an associative function, over one element or more."""
    name, op = function.__name__, _scan_op(function.__name__, x.dtype)
    if op in (_SUM, _PROD):
        return (reductions.sum if op == _SUM else reductions.prod)(x, axes, False, x.dtype)
    if op is not None:
        return (reductions.min if op == _MIN else reductions.max)(x, axes, False)
    if x.dtype is bool_:  # all that is left is xor
        return reductions.count_nonzero(x, axes, False) % 2 == 1
    if name in ("fmin", "fmax") and x.dtype not in COMPLEXES:
        return (statistics.nanmin if name == "fmin" else statistics.nanmax)(x, axes, False)
    return _by_halves(function, _as_rows(x, axes))


def _in_turn(function: ufunc[Any], rows: Array, start: Array | None, masks: Array | None) -> Array:
    result = rows[0].copy() if start is None else start
    for k in range(start is None, rows.shape[0]):
        step = function(result, rows[k])
        result = step if masks is None else elementwise.where(masks[k], step, result)
    return result


def _start(function: ufunc[Any], x: Array, initial: Any) -> Array | None:
    if initial is IDENTITY:
        initial = function.identity
        initial = initial if initial is None else numpy.asarray(initial).astype(x.dtype)
    if initial is None:
        return None
    start = asarray(initial, dtype=x.dtype, device=x.device)
    if start.ndim:
        raise ValueError(f"initial must be a number, not an array of shape {start.shape}")
    return start


def reduce(function: ufunc[Any], x: Array, axis: Any, keepdims: bool, initial: Any, where: Any) -> Array:
    name = function.__name__
    axes = [] if not x.ndim and is_single(axis) and axis in (0, -1) else axes_of(x, axis)
    if len(axes) > 1 and (name not in ASSOCIATIVE or name == "lcm"):
        raise ValueError(f"{name} reduces along one axis at most")
    shape = [extent for k, extent in enumerate(x.shape) if k not in axes]
    empty = any(x.shape[k] == 0 for k in axes)
    mask = None if where is True else views.broadcast_to(as_mask(where, x), x.shape)
    # Most identities change no result. These two take the sign off an element that is alone.
    starts = initial is not IDENTITY or empty or mask is not None or name in ("gcd", "hypot")
    start = _start(function, x, initial) if starts else None
    if start is None and (empty or mask is not None):
        raise ValueError(f"{name} has no identity, so {'an empty array' if empty else 'where'} needs an initial value")
    if start is not None and empty:
        result = manipulation.broadcast_to(start, shape).copy()
    elif name not in ASSOCIATIVE:
        result = _in_turn(function, _as_rows(x, axes), start, None if mask is None else _as_rows(mask, axes))
    else:
        if mask is not None:  # the functions without an identity may meet the start any number of times
            x = elementwise.where(mask, x, start if function.identity is None else _start(function, x, IDENTITY))
        result = _combined(function, x, axes)
        result = result if start is None else function(start, result)
    return manipulation.reshape(result, [1 if k in axes else n for k, n in enumerate(x.shape)]) if keepdims else result


def _by_pairs(function: ufunc[Any], rows: Array, keys: Array | None) -> Array:
    """Pairs are combined and scanned, which gives every other result, and the rest take one more step."""

    def joined(before: Array, first: slice, second: slice) -> Array:
        both: Array = function(before, rows[second])
        return both if keys is None else elementwise.where(keys[first] == keys[second], both, rows[second])

    result, count = rows.copy(), rows.shape[0]
    if count > 1:
        evens, odds = slice(0, count - 1, 2), slice(1, count, 2)
        pairs = _by_pairs(function, joined(rows[evens], evens, odds), None if keys is None else keys[odds])
        result[odds] = pairs
        result[2::2] = joined(pairs[: (count - 1) // 2], slice(1, count - 1, 2), slice(2, count, 2))
    return result


def scan(function: ufunc[Any], x: Array, axis: int, keys: Array | None = None) -> Array:
    """The running results of an associative function, starting anew in each run of a sorted vector of keys."""
    op = _scan_op(function.__name__, x.dtype)
    if op is not None:
        running = keyed.scan(x, axis, op, False) if keys is None else keyed.scan_by_key(keys, x, axis, op, False)
        return cast(running, x.dtype)
    keys = None if keys is None else manipulation.reshape(keys, keys.shape + (1,) * (x.ndim - 1))
    return manipulation.moveaxis(_by_pairs(function, manipulation.moveaxis(x, axis, 0), keys), 0, axis)


def accumulate(function: ufunc[Any], x: Array, axis: int) -> Array:
    if function.__name__ in ASSOCIATIVE:
        return scan(function, x, axis)
    rows = manipulation.moveaxis(x, axis, 0)
    return manipulation.stack(list(itertools.accumulate(rows, function)), axis) if rows.shape[0] else x.copy()
