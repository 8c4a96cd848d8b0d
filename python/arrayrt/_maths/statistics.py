"""NumPy's quantiles, reductions that leave out NaN, and weighted means."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias, overload

from .._base.choices import choose
from .._base.operands import as_arrays
from .._base.promotion import inexact, promoted, result_dtype
from .._convert import asarray, converted
from .._core import Array, elementwise, manipulation, reductions, statistics
from .._types import COMPLEXES, FLOATS, INEXACT, ArrayLike, DTypeLike, Ints, as_dtype, complex64

__all__ = [
    "average", "median", "nanargmax", "nanargmin", "nanmax", "nanmean", "nanmedian", "nanmin", "nanpercentile",
    "nanprod", "nanquantile", "nanstd", "nansum", "nanvar", "percentile", "quantile",
]  # fmt: skip

Method: TypeAlias = Literal["linear", "lower", "higher", "nearest", "midpoint"]
_METHODS = ("linear", "lower", "higher", "nearest", "midpoint")


def median(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The middle element, or the mean of the middle two. NaN if any element is."""
    return statistics.median(a, axis, keepdims)


def nanmedian(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """median, leaving out NaN."""
    return statistics.nanmedian(a, axis, keepdims)


def _with_fractions(a: ArrayLike, q: ArrayLike, method: Method) -> tuple[ArrayLike, ArrayLike]:
    """Where elements are interpolated, a `q` that has a type takes part in the result's."""
    if type(q) in (int, float) or method not in ("linear", "midpoint"):
        return a, q
    x, fractions = as_arrays(a, q)
    return promoted(x, fractions)[0] if fractions.dtype in FLOATS else x, fractions


def quantile(
    a: ArrayLike, q: ArrayLike, axis: Ints | None = None, *, method: Method = "linear", keepdims: bool = False
) -> Array:
    """The quantiles `q`, from 0 to 1, whose axes come first in the result."""
    return statistics.quantile(*_with_fractions(a, q, method), axis, keepdims, choose("method", method, _METHODS))


def nanquantile(
    a: ArrayLike, q: ArrayLike, axis: Ints | None = None, *, method: Method = "linear", keepdims: bool = False
) -> Array:
    """quantile, leaving out NaN."""
    return statistics.nanquantile(*_with_fractions(a, q, method), axis, keepdims, choose("method", method, _METHODS))


def _as_fractions(a: ArrayLike, q: ArrayLike) -> tuple[ArrayLike, ArrayLike]:
    if not isinstance(q, int | float):
        a, q = as_arrays(a, q)
    for percent in manipulation.reshape(q, -1).tolist() if isinstance(q, Array) else [q]:
        if not 0 <= percent <= 100:
            raise ValueError(f"a percentile must be from 0 to 100, not {percent}")
    return a, q / 100


def percentile(
    a: ArrayLike, q: ArrayLike, axis: Ints | None = None, *, method: Method = "linear", keepdims: bool = False
) -> Array:
    """quantile, with `q` from 0 to 100."""
    return quantile(*_as_fractions(a, q), axis, method=method, keepdims=keepdims)


def nanpercentile(
    a: ArrayLike, q: ArrayLike, axis: Ints | None = None, *, method: Method = "linear", keepdims: bool = False
) -> Array:
    """percentile, leaving out NaN."""
    return nanquantile(*_as_fractions(a, q), axis, method=method, keepdims=keepdims)


def _without_nan(a: ArrayLike, neutral: int) -> Array:
    x = asarray(a)
    return elementwise.where(elementwise.isnan(x), neutral, x)


def nansum(a: ArrayLike, axis: Ints | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False) -> Array:
    """The sum, leaving out NaN."""
    if dtype is None:
        return statistics.nansum(a, axis, keepdims)
    return reductions.sum(_without_nan(a, 0), axis, keepdims, dtype)


def nanprod(a: ArrayLike, axis: Ints | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False) -> Array:
    """The product, leaving out NaN."""
    if dtype is None:
        return statistics.nanprod(a, axis, keepdims)
    return reductions.prod(_without_nan(a, 1), axis, keepdims, dtype)


def _in_floats(a: ArrayLike, dtype: DTypeLike | None) -> ArrayLike:
    if dtype is not None and as_dtype(dtype) not in INEXACT:
        raise TypeError(f"dtype must be a floating type, not {as_dtype(dtype)}")
    return a if dtype is None else asarray(a, dtype=dtype)


def nanmean(a: ArrayLike, axis: Ints | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False) -> Array:
    """The mean, leaving out NaN."""
    return statistics.nanmean(_in_floats(a, dtype), axis, keepdims)


def _correction(ddof: float, correction: float | None) -> float:
    if ddof and correction is not None:
        raise ValueError("ddof and correction are one thing; give either")
    return ddof if correction is None else correction


def _spread(
    function: Callable[..., Array], a: ArrayLike, dtype: DTypeLike | None, *arguments: Ints | float | None
) -> Array:
    """That of complex numbers is real, so a real `dtype` is the result's and only gives the elements' precision."""
    x = asarray(a)
    if dtype is None or x.dtype not in COMPLEXES or as_dtype(dtype) not in FLOATS:
        return function(_in_floats(x, dtype), *arguments)
    parts = asarray(x, dtype=result_dtype([complex64, as_dtype(dtype)]))
    return asarray(function(parts, *arguments), dtype=dtype)


def nanvar(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
    correction: float | None = None,
) -> Array:
    """The variance, leaving out NaN."""
    return _spread(statistics.nanvar, a, dtype, axis, keepdims, _correction(ddof, correction))


def nanstd(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
    correction: float | None = None,
) -> Array:
    """The standard deviation, leaving out NaN."""
    return _spread(statistics.nanstd, a, dtype, axis, keepdims, _correction(ddof, correction))


def nanmin(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The smallest element that is not NaN."""
    return statistics.nanmin(a, axis, keepdims)


def nanmax(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The largest element that is not NaN."""
    return statistics.nanmax(a, axis, keepdims)


def _found(positions: Array) -> Array:
    if reductions.any(positions < 0, None, False):
        raise ValueError("a slice has nothing but NaN")
    return positions


def nanargmin(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The position of nanmin. It waits, to raise a ValueError if a slice is all NaN."""
    return _found(statistics.nanargmin(a, axis, keepdims))


def nanargmax(a: ArrayLike, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """The position of nanmax. It waits, to raise a ValueError if a slice is all NaN."""
    return _found(statistics.nanargmax(a, axis, keepdims))


@overload
def average(
    a: ArrayLike,
    axis: Ints | None = ...,
    weights: ArrayLike | None = ...,
    returned: Literal[False] = ...,
    *,
    keepdims: bool = ...,
) -> Array: ...
@overload
def average(
    a: ArrayLike,
    axis: Ints | None = ...,
    weights: ArrayLike | None = ...,
    *,
    returned: Literal[True],
    keepdims: bool = ...,
) -> tuple[Array, Array]: ...
def average(
    a: ArrayLike,
    axis: Ints | None = None,
    weights: ArrayLike | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Array | tuple[Array, Array]:
    """The weighted mean and, if `returned`, the sum of the weights."""
    if weights is not None:
        x, weights = as_arrays(a, weights)
        a, weights = promoted(inexact(x), weights)
    mean = statistics.average(a, weights, axis, keepdims)
    if weights is None and not returned:
        return mean
    _, x, each = as_arrays(mean, a, 1 if weights is None else weights)
    each = converted(each, mean.dtype, None, None)
    broadcasts = all(own in (1, whole) for own, whole in zip(each.shape, x.shape, strict=False))
    if each.ndim in (0, x.ndim) and broadcasts:
        total = reductions.sum(manipulation.broadcast_to(each, x.shape), axis, keepdims, None)
    else:
        total = manipulation.broadcast_to(reductions.sum(each, None, False, None), mean.shape)
    if weights is not None and reductions.any(total == 0, None, False):
        raise ZeroDivisionError("the weights add up to 0")
    return (mean, total) if returned else mean
