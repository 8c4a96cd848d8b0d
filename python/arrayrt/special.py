"""Special functions under SciPy's names. With SCIPY_ARRAY_API=1, those of scipy.special call these."""

from __future__ import annotations

import math
from typing import Literal, overload

from ._base.operands import as_arrays
from ._base.promotion import cast, inexact, promoted
from ._convert import asarray
from ._core import Array, elementwise, manipulation, reductions
from ._types import COMPLEXES, HALVES, ArrayLike, Ints, float32
from ._ufuncs.catalog import cbrt, exp2, expm1, log1p

__all__ = [
    "cbrt",
    "erf",
    "erfc",
    "exp2",
    "expit",
    "expm1",
    "gamma",
    "gammaln",
    "log1p",
    "log_softmax",
    "logsumexp",
    "softmax",
]


def erf(x: ArrayLike, /) -> Array:
    """The error function, of real numbers."""
    return elementwise.erf(x)


def erfc(x: ArrayLike, /) -> Array:
    """1 - erf(x), accurate where that is small."""
    return elementwise.erfc(x)


def expit(x: ArrayLike, /) -> Array:
    """The logistic function, 1 / (1 + exp(-x))."""
    return elementwise.sigmoid(x)


def gamma(x: ArrayLike, /) -> Array:
    """The gamma function, of real numbers."""
    return elementwise.tgamma(x)


def gammaln(x: ArrayLike, /) -> Array:
    """log(abs(gamma(x))). At minus infinity SciPy gives that, where C gives plus infinity."""
    given = asarray(x)
    result = elementwise.lgamma(given)
    return elementwise.where(given == -math.inf, given, result) if given.dtype is result.dtype else result


def softmax(x: ArrayLike, axis: Ints | None = None) -> Array:
    """exp(x) / sum(exp(x), axis), with no overflow."""
    return reductions.softmax(x, axis, True)


def log_softmax(x: ArrayLike, axis: Ints | None = None) -> Array:
    """The logarithm of softmax, which stays finite where that is 0."""
    return reductions.log_softmax(x, axis, True)


def _weighted_logsumexp(a: Array, b: Array, axis: Ints | None, keepdims: bool, signed: bool) -> tuple[Array, Array]:
    """The logarithm of the sum or, if `signed`, of its size; and its sign. A weight of 0 leaves out even NaN."""
    a = elementwise.where(b == 0, -math.inf, a)
    top = (reductions.max if a.size else reductions.logsumexp)(a.real, axis, True)
    top = elementwise.where(elementwise.isfinite(top), top, 0)
    total = reductions.sum(b * elementwise.exp(a - top), axis, keepdims, None)
    logarithm = elementwise.log(abs(total) if signed else total)
    return logarithm + manipulation.reshape(top, total.shape), elementwise.sign(total)


@overload
def logsumexp(
    a: ArrayLike,
    axis: Ints | None = ...,
    b: ArrayLike | None = ...,
    keepdims: bool = ...,
    return_sign: Literal[False] = ...,
) -> Array: ...
@overload
def logsumexp(
    a: ArrayLike,
    axis: Ints | None = ...,
    b: ArrayLike | None = ...,
    keepdims: bool = ...,
    *,
    return_sign: Literal[True],
) -> tuple[Array, Array]: ...
def logsumexp(
    a: ArrayLike,
    axis: Ints | None = None,
    b: ArrayLike | None = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> Array | tuple[Array, Array]:
    """log(sum(b * exp(a), axis)), with no overflow. With `return_sign`, that of the sum's size, and its sign."""
    if b is None and not return_sign:
        return reductions.logsumexp(a, axis, keepdims)
    x = inexact(as_arrays(a, 1 if b is None else b)[0])
    x, weights = promoted(x, asarray(1, dtype=x.dtype, device=x.device) * (1 if b is None else b))
    if b is None and x.dtype not in COMPLEXES:
        result = reductions.logsumexp(x, axis, keepdims)
        return result, elementwise.where(result == result, cast(result > -math.inf, x.dtype), result)[()]
    wide = float32 if x.dtype in HALVES else x.dtype
    result, sign = _weighted_logsumexp(cast(x, wide), cast(weights, wide), axis, keepdims, return_sign)
    if x.dtype in HALVES:
        result, sign = cast(result, x.dtype), cast(sign, x.dtype)
    return (result, sign) if return_sign else result
