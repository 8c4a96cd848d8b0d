"""Medians, quantiles and percentiles, with or without NaN."""

from __future__ import annotations

import math
from typing import Literal, Protocol, TypeAlias, get_args

from .._base.choices import choose
from .._base.direct import direct
from .._base.operands import as_array, as_arrays, axes_of
from .._base.promotion import cast, promoted
from .._base.results import Out
from .._base.runtime import default_float, on
from .._core import Array, creation, elementwise, manipulation, reductions, runtime, searching, statistics
from .._types import COMPLEXES, FLOATS, INTEGERS, ORDERED, ArrayLike, Ints, int64
from .axes import as_rows, flat, give, reduced_shape
from .ordering import complex_argsort

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# In the order of ar_quantile_method.
Method: TypeAlias = Literal[
    "linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf", "closest_observation",
    "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased", "normal_unbiased",
]  # fmt: skip
_METHODS = get_args(Method)
_PICKING = ("lower", "higher", "nearest", "inverted_cdf", "closest_observation")


def _complex_median(z: Array, axis: Ints | None, keepdims: bool, skips_nan: bool) -> Array:
    rows = as_rows(z, axis)
    if not rows.size:
        return reductions.mean(z, axis, keepdims)
    rows = manipulation.take_along_axis(rows, complex_argsort(rows, 1), 1)
    last = elementwise.maximum(reductions.count_nonzero(rows == rows, 1, True) - 1, 0)
    middle = manipulation.take_along_axis(rows, manipulation.concat([last // 2, last - last // 2], 1), 1)
    found = reductions.mean(middle, 1, False)
    if not skips_nan:
        found = elementwise.where(elementwise.isnan(rows[:, -1]), rows[:, -1], found)
    return manipulation.reshape(found, reduced_shape(z, axis, keepdims))


@direct(statistics.median, "a", "axis", "keepdims", dtypes=ORDERED)
def median(
    a: ArrayLike, axis: Ints | None = None, out: Out = None, overwrite_input: bool = False, keepdims: bool = False
) -> Array:
    """The middle element, or the mean of the middle two. NaN if any element is. The input is never overwritten."""
    x = as_array(a)
    if x.dtype in COMPLEXES:
        return give(_complex_median(x, axis, keepdims, False), out)
    return give(statistics.median(x, axis, keepdims), out)


def nanmedian(
    a: ArrayLike, axis: Ints | None = None, out: Out = None, overwrite_input: bool = False, keepdims: bool = False
) -> Array:
    """median, leaving out NaN."""
    x = as_array(a)
    if x.dtype in COMPLEXES:
        return give(_complex_median(x, axis, keepdims, True), out)
    return give(statistics.nanmedian(x, axis, keepdims), out)


def _lined_up(weights: Array, x: Array, axis: Ints | None) -> Array:
    """Weights of the array's shape, from those or from ones for just the reduced axes."""
    if weights.shape == x.shape:
        return weights
    if axis is None:
        raise TypeError(f"weights of shape {weights.shape} for shape {x.shape} need an axis")
    axes = axes_of(x, axis)
    if weights.shape != tuple(x.shape[one] for one in axes):
        raise ValueError(f"weights of shape {weights.shape} fit neither shape {x.shape} nor its reduced axes")
    padded = manipulation.reshape(weights, weights.shape + (1,) * (x.ndim - len(axes)))
    return manipulation.broadcast_to(manipulation.moveaxis(padded, range(len(axes)), axes), x.shape)


def _first_to_reach(shares: Array, q: Array) -> Array:
    """For each ascending row and each of `q`, the first share that is neither below it nor 0, by bisection."""
    last = shares.shape[1] - 1
    place = on(q.device, creation.zeros, int64, (len(shares), q.size))
    for bit in reversed(range(last.bit_length())):
        ahead = elementwise.minimum(place + 2**bit, last)
        before = manipulation.take_along_axis(shares, ahead - 1, 1)
        place = elementwise.where((before < q) | (before == 0), ahead, place)
    return place


def _weighted(x: Array, q: Array, weights: Array, axis: Ints | None, keepdims: bool, skips_nan: bool) -> Array:
    """The first element at which the share of the weight so far reaches `q`. It waits to check the weights."""
    rows, shares = as_rows(x, axis), as_rows(_lined_up(weights, x, axis), axis)
    shares = cast(shares, default_float(x.device))
    totals = reductions.sum(shares, 1, False, None)
    usable = reductions.all(shares >= 0, None, False) & reductions.all((totals > 0) & (totals < math.inf), None, False)
    if not usable:
        raise ValueError("weights must be finite, not negative, and not all 0")
    order = searching.argsort(rows, 1, False)
    rows, shares = (manipulation.take_along_axis(one, order, 1) for one in (rows, shares))
    reached = reductions.cumulative_sum(elementwise.where(rows == rows, shares, 0), 1, None, False)
    reached = reached / reached[:, -1:]
    if q.dtype in FLOATS:
        reached = cast(reached, q.dtype)
    found = manipulation.take_along_axis(rows, _first_to_reach(reached, flat(q)), 1)
    lost = elementwise.isnan(reached[:, -1:] if skips_nan else rows[:, -1:])
    found = elementwise.where(lost, rows[:, -1:], found)
    return manipulation.reshape(found.T, (*q.shape, *reduced_shape(x, axis, keepdims)))


class Quantile(Protocol):
    def __call__(
        self,
        a: ArrayLike,
        q: ArrayLike,
        axis: Ints | None = None,
        out: Out = None,
        overwrite_input: bool = False,
        method: Method = "linear",
        keepdims: bool = False,
        *,
        weights: ArrayLike | None = None,
    ) -> Array: ...


def _check_range(q: float | Array, whole: int) -> None:
    for one in runtime.stop_gradient(flat(q)).tolist() if isinstance(q, Array) else [q]:
        if not 0 <= one <= whole:
            raise ValueError(f"a {'quantile' if whole == 1 else 'percentile'} must be from 0 to {whole}, not {one}")


def _quantile(name: str, description: str) -> Quantile:
    """The four differ only in the scale of `q`, and whether they leave out NaN."""
    whole, skips_nan = 100 if name.endswith("percentile") else 1, name.startswith("nan")
    function = statistics.nanquantile if skips_nan else statistics.quantile

    def quantile(
        a: ArrayLike,
        q: ArrayLike,
        axis: Ints | None = None,
        out: Out = None,
        overwrite_input: bool = False,
        method: Method = "linear",
        keepdims: bool = False,
        *,
        weights: ArrayLike | None = None,
    ) -> Array:
        code = choose("method", method, _METHODS)
        x, at = (as_array(a), q) if type(q) is int or type(q) is float else as_arrays(a, q)
        if whole != 1 or weights is not None:
            _check_range(at, whole)
            at = at / whole
        if weights is not None:
            if method != "inverted_cdf":
                raise ValueError(f"weights go with the method 'inverted_cdf' alone, and not with {method!r}")
            x, at, each = as_arrays(x, at, weights)
            return give(_weighted(x, at, each, axis, keepdims, skips_nan), out)
        if method == "linear" and (at.dtype in INTEGERS if isinstance(at, Array) else type(at) is int):
            code = _METHODS.index("lower")  # 0 and 1 give elements, which keep their type
        if isinstance(at, Array) and at.dtype in FLOATS and method not in _PICKING:
            x = promoted(x, at)[0]  # a `q` that has a type takes part in the result's
        return give(function(x, at, axis, keepdims, code), out)

    quantile.__name__ = quantile.__qualname__ = name
    quantile.__doc__ = description
    return quantile


quantile = _quantile("quantile", "The quantiles `q`, from 0 to 1, whose axes come first in the result.")
nanquantile = _quantile("nanquantile", "quantile, leaving out NaN.")
percentile = _quantile("percentile", "quantile, with `q` from 0 to 100.")
nanpercentile = _quantile("nanpercentile", "percentile, leaving out NaN.")
