"""The standard's functions that make arrays."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any, Literal

import numpy

from .._base.choices import choose
from .._base.operands import as_number
from .._base.orders import Order, column_major, goes_by_columns, letter_of
from .._base.promotion import offered, result_dtype
from .._base.runtime import default_float, get_device, on, place_of
from .._convert import asarray, device_like
from .._core import Array, creation, manipulation, runtime, views
from .._types import INTEGERS, ArrayLike, DeviceLike, DTypeLike, Ints, as_dtype, int64

__all__ = [
    "arange", "empty", "empty_like", "eye", "full", "full_like", "linspace", "meshgrid", "ones", "ones_like",
    "tril", "triu", "zeros", "zeros_like",
]  # fmt: skip


def _or_float(dtype: DTypeLike | None, device: DeviceLike | None) -> DTypeLike:
    return default_float(device) if dtype is None else dtype


def _made(
    make: Callable[..., Array],
    shape: Ints,
    dtype: DTypeLike | None,
    order: Order,
    device: DeviceLike | None,
    like: object,
) -> Array:
    if like is not None:
        device = device_like(like, device)
    x = on(device, make, default_float(device) if dtype is None else dtype, shape)
    return x if order == "C" else _in_order(x, order)


def _in_order(x: Array, order: Order) -> Array:
    return column_major(x) if letter_of(order, "CF") == "F" else x


def empty(
    shape: Ints,
    dtype: DTypeLike | None = None,
    order: Order = "C",
    *,
    device: DeviceLike | None = None,
    like: ArrayLike | None = None,
) -> Array:
    """An array whose elements are unspecified."""
    return _made(creation.empty, shape, dtype, order, device, like)


def zeros(
    shape: Ints,
    dtype: DTypeLike | None = None,
    order: Order = "C",
    *,
    device: DeviceLike | None = None,
    like: ArrayLike | None = None,
) -> Array:
    """An array of zeros."""
    return _made(creation.zeros, shape, dtype, order, device, like)


def ones(
    shape: Ints,
    dtype: DTypeLike | None = None,
    order: Order = "C",
    *,
    device: DeviceLike | None = None,
    like: ArrayLike | None = None,
) -> Array:
    """An array of ones."""
    return _made(creation.ones, shape, dtype, order, device, like)


def full(
    shape: Ints,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    order: Order = "C",
    *,
    device: DeviceLike | None = None,
    like: ArrayLike | None = None,
) -> Array:
    """An array with one value everywhere, or with an array repeated as broadcasting does."""
    device = device_like(like, device)
    if type(fill_value) not in (bool, int, float, complex):
        x = views.never_scalar(manipulation.broadcast_to(asarray(fill_value, dtype, device=device), shape))
        return _in_order(x, order)
    dtype = offered(as_dtype(numpy.result_type(fill_value)), device) if dtype is None else as_dtype(dtype)
    if isinstance(fill_value, float) and dtype in INTEGERS:
        fill_value = int(fill_value)
    if isinstance(fill_value, int) and abs(fill_value) >= 2**63 and dtype not in INTEGERS:
        fill_value = float(fill_value)
    x = on(device, creation.full, fill_value, dtype, shape)
    return x if order == "C" else _in_order(x, order)


def _like(
    make: Callable[..., Array],
    model: ArrayLike,
    dtype: DTypeLike | None,
    order: Order,
    shape: Ints | None,
    device: DeviceLike | None,
) -> Array:
    x = model if isinstance(model, Array) else asarray(model, device=device)
    place = runtime.device_of(x) if device is None else place_of(device)
    made = runtime.call_on(*place, make, (x.dtype if dtype is None else dtype, x.shape if shape is None else shape))
    return column_major(made) if order != "K" and goes_by_columns(x, order) else made


def empty_like(
    prototype: ArrayLike,
    /,
    dtype: DTypeLike | None = None,
    order: Order = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: DeviceLike | None = None,
) -> Array:
    """empty, with the shape, type and device of another array."""
    return _like(creation.empty, prototype, dtype, order, shape, device)


def zeros_like(
    a: ArrayLike,
    dtype: DTypeLike | None = None,
    order: Order = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: DeviceLike | None = None,
) -> Array:
    """zeros, with the shape, type and device of `a`."""
    return _like(creation.zeros, a, dtype, order, shape, device)


def ones_like(
    a: ArrayLike,
    dtype: DTypeLike | None = None,
    order: Order = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: DeviceLike | None = None,
) -> Array:
    """ones, with the shape, type and device of `a`."""
    return _like(creation.ones, a, dtype, order, shape, device)


def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    order: Order = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: DeviceLike | None = None,
) -> Array:
    """full, with the shape, type and device of `a`."""

    def make(dtype: DTypeLike, shape: Ints) -> Array:
        return full(shape, fill_value, dtype, device=get_device())

    return _like(make, a, dtype, order, shape, device)


def _diagonal(k: int) -> int:
    """Any that lies beyond every array is as good as another."""
    return max(-(2**62), min(k, 2**62))


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """A matrix with ones on the diagonal that lies `k` above the main one."""
    n_cols = n_rows if n_cols is None else n_cols
    return on(device, creation.eye, _or_float(dtype, device), n_rows, n_cols, _diagonal(k))


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """start, start + step, and so on, up to but without `stop`. With one argument, from 0 to that."""
    bounds = [0, start, step] if stop is None else [start, stop, step]
    bounds = [bound.item() if isinstance(bound, Array) else as_number(bound) for bound in bounds]
    whole = all(isinstance(bound, numbers.Integral) for bound in bounds)
    dtype = as_dtype(int64 if whole and dtype is None else _or_float(dtype, device))
    if whole and dtype in INTEGERS:
        return on(device, creation.arange_int, *bounds, dtype, False)
    return on(device, creation.arange, dtype, *bounds)


def _end(value: Any, device: DeviceLike | None) -> complex | Array:
    return value * 1.0 if type(value) in (bool, int, float, complex) else asarray(value, device=device)


def linspace(
    start: complex | Array,
    stop: complex | Array,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced numbers from `start` to `stop`."""
    if device is None:
        device = next((end.device for end in (start, stop) if isinstance(end, Array)), None)
    ends = _end(start, device), _end(stop, device)
    if dtype is None:
        typed = [end.dtype for end in ends if isinstance(end, Array)]
        dtype = offered(result_dtype(typed, [0.0, *(end for end in ends if not isinstance(end, Array))]), device)
    return on(device, creation.linspace, *ends, dtype, num, endpoint)


def meshgrid(*arrays: ArrayLike, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Each vector, broadcast over the grid that they span together."""
    return creation.meshgrid(arrays, choose("indexing", indexing, ("xy", "ij")))


def tril(x: ArrayLike, /, *, k: int = 0) -> Array:
    """Each matrix with zeros above diagonal `k`."""
    return creation.tril(x, _diagonal(k))


def triu(x: ArrayLike, /, *, k: int = 0) -> Array:
    """Each matrix with zeros below diagonal `k`."""
    return creation.triu(x, _diagonal(k))
