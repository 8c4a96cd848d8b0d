"""Means and variances, with or without NaN."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, Protocol, overload

from .._base.direct import direct
from .._base.foreign import by_own_method, has_own
from .._base.operands import as_array, as_arrays
from .._base.promotion import cast, inexact, promoted, result_dtype
from .._base.results import Out
from .._base.watched import root_of_squares, varying_only_where
from .._core import Array, elementwise, lazy_selection, manipulation, reductions, statistics
from .._types import (
    COMPLEXES,
    FLOATS,
    HALVES,
    INEXACT,
    ArrayLike,
    DTypeLike,
    Ints,
    as_dtype,
    complex64,
    float32,
)
from .._ufuncs.calls import as_mask
from .axes import give
from .reductions import sum

__all__ = ["average", "mean", "nanmean", "nanstd", "nanvar", "std", "var"]


def _in_floats(a: ArrayLike, dtype: DTypeLike | None, out: Out, skips_nan: bool) -> Array:
    """The elements in the type to work in."""
    x = as_array(a)
    if skips_nan and x.dtype in INEXACT:
        for name, asked in (("dtype", dtype), ("out", getattr(out, "dtype", None))):
            if asked is not None and as_dtype(asked) not in INEXACT:
                raise TypeError(f"{name} must have a floating type, not {as_dtype(asked)}")
    if dtype is None or as_dtype(dtype) not in INEXACT:
        return inexact(x)
    return cast(x, result_dtype([complex64, as_dtype(dtype)]) if x.dtype in COMPLEXES else as_dtype(dtype))


def _counting(x: Array, where: ArrayLike, skips_nan: bool) -> tuple[Array, Array]:
    """The elements, wide enough to add up, and which of them count."""
    mask = manipulation.broadcast_to(as_mask(where, x), x.shape)
    return cast(x, float32) if x.dtype in HALVES else x, mask & (x == x) if skips_nan else mask


def _per_element(x: Array, mask: Array, axis: Ints | None, keepdims: bool, ddof: float = 0) -> Array:
    count = cast(reductions.count_nonzero(mask, axis, keepdims), x.real.dtype) - ddof
    total = reductions.sum(elementwise.where(mask, x, 0), axis, keepdims, None)
    return total / elementwise.where(count > 0, count, float("nan"))


def _mean(
    a: ArrayLike, axis: Ints | None, dtype: DTypeLike | None, out: Out, keepdims: bool, where: ArrayLike, skips: bool
) -> Array:
    x = _in_floats(a, dtype, out, skips)
    if dtype is not None and as_dtype(dtype) not in INEXACT:
        count = reductions.count_nonzero(_counting(x, where, False)[1], axis, keepdims)
        result = sum(a, axis, dtype, keepdims=keepdims, where=where) / count
    elif where is True:
        result = (statistics.nanmean if skips else reductions.mean)(x, axis, keepdims)
    else:
        result = _per_element(*_counting(x, where, skips), axis, keepdims)
    return give(cast(result, x.dtype if dtype is None else as_dtype(dtype)), out)


@direct(reductions.mean, "a", "axis", "keepdims")
def mean(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    """The arithmetic mean."""
    if type(a) is not Array and has_own(a, "mean"):
        return by_own_method(mean, a, axis=axis, dtype=dtype, out=out, keepdims=keepdims, where=where)
    if dtype is None and out is None and where is True:
        if axis is None and not keepdims and (selection := lazy_selection.parts(a)):
            return mean(selection[0], where=selection[1])
        return reductions.mean(a, axis, keepdims)
    return _mean(a, axis, dtype, out, keepdims, where, False)


@direct(statistics.nanmean, "a", "axis", "keepdims", dtypes=FLOATS)
def nanmean(
    a: ArrayLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> Array:
    """The mean, leaving out NaN."""
    return _mean(a, axis, dtype, out, keepdims, where, True)


def _variance(x: Array, mask: Array, axis: Ints | None, keepdims: bool, ddof: float, mean: ArrayLike | None) -> Array:
    gaps = varying_only_where(mask, x - (_per_element(x, mask, axis, True) if mean is None else mean))
    squares = gaps.real * gaps.real + gaps.imag * gaps.imag if gaps.dtype in COMPLEXES else gaps * gaps
    return _per_element(squares, mask, axis, keepdims, ddof)


class Spread(Protocol):
    def __call__(
        self,
        a: ArrayLike,
        axis: Ints | None = None,
        dtype: DTypeLike | None = None,
        out: Out = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: ArrayLike = True,
        mean: ArrayLike | None = None,
        correction: float | None = None,
    ) -> Array: ...


def _spread(name: str, description: str, plain: Callable[[ArrayLike, Ints | None, bool, float], Array]) -> Spread:
    """The four differ only in whether they take the root, and whether they leave out NaN."""
    root, skips_nan = name.endswith("std"), name.startswith("nan")

    def spread(
        a: ArrayLike,
        axis: Ints | None = None,
        dtype: DTypeLike | None = None,
        out: Out = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: ArrayLike = True,
        mean: ArrayLike | None = None,
        correction: float | None = None,
    ) -> Array:
        if correction is not None:
            if ddof:
                raise ValueError("ddof and correction are one thing; give either")
            ddof = correction
        if type(a) is not Array and has_own(a, name):
            return by_own_method(
                spread, a, axis=axis, dtype=dtype, out=out, ddof=ddof, keepdims=keepdims, where=where, mean=mean
            )
        if dtype is None and out is None and where is True and mean is None:
            return plain(a, axis, keepdims, ddof)
        if dtype is not None and as_dtype(dtype) not in INEXACT:
            raise TypeError(f"dtype must be a floating type, not {as_dtype(dtype)}")
        x = _in_floats(a, dtype, out, skips_nan)
        if where is True and mean is None:
            result = plain(x, axis, keepdims, ddof)
        else:
            result = _variance(*_counting(x, where, skips_nan), axis, keepdims, ddof, mean)
            result = root_of_squares(result) if root else result
        if dtype is not None or x.dtype in HALVES:
            result = cast(result, x.dtype if dtype is None else as_dtype(dtype))
        return give(result, out)

    spread.__name__ = spread.__qualname__ = name
    spread.__doc__ = description
    return direct(plain, "a", "axis", "keepdims", "ddof")(spread)


var = _spread("var", "The variance, with the count less `ddof`, or `correction`, as its divisor.", reductions.var)
std = _spread("std", "The standard deviation: the square root of var.", reductions.std)
nanvar = _spread("nanvar", "The variance, leaving out NaN.", statistics.nanvar)
nanstd = _spread("nanstd", "The standard deviation, leaving out NaN.", statistics.nanstd)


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
@direct(statistics.average, "a", None, "axis", "keepdims")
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
        if weights.shape != x.shape and axis is None:
            raise TypeError(f"weights of shape {weights.shape} for shape {x.shape} need an axis")
        a, weights = promoted(inexact(x), weights)
    mean = statistics.average(a, weights, axis, keepdims)
    if weights is None and not returned:
        return mean
    _, x, each = as_arrays(mean, a, 1 if weights is None else weights)
    each = cast(each, mean.dtype)
    broadcasts = all(own in (1, whole) for own, whole in zip(each.shape, x.shape, strict=False))
    if each.ndim in (0, x.ndim) and broadcasts:
        total = reductions.sum(manipulation.broadcast_to(each, x.shape), axis, keepdims, None)
    else:
        total = manipulation.broadcast_to(reductions.sum(each, None, False, None), mean.shape)
    if weights is not None and reductions.any(total == 0, None, False):
        raise ZeroDivisionError("the weights add up to 0")
    return (mean, total) if returned else mean
