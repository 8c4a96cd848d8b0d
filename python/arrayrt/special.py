"""Special functions under SciPy's names. With SCIPY_ARRAY_API=1, those of scipy.special call these."""

from __future__ import annotations

import math

from ._convert import asarray
from ._core import Array, elementwise
from ._types import ArrayLike
from ._ufuncs.catalog import cbrt, exp2, expm1, log1p

__all__ = ["cbrt", "erf", "erfc", "exp2", "expit", "expm1", "gamma", "gammaln", "log1p"]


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
