"""Special functions under SciPy's names. With SCIPY_ARRAY_API=1, those of scipy.special call these."""

from __future__ import annotations

import math

from ._convert import asarray
from ._core import Array, elementwise, maths
from ._core.maths import erf, erfc, expit, gamma
from ._types import ArrayLike
from ._ufuncs.catalog import cbrt, exp2, expm1, log1p

__all__ = ["cbrt", "erf", "erfc", "exp2", "expit", "expm1", "gamma", "gammaln", "log1p"]


def gammaln(x: ArrayLike, /) -> Array:
    """log(abs(gamma(x))). At minus infinity SciPy gives that, where C gives plus infinity."""
    given = asarray(x)
    result = maths.gammaln(given)
    return elementwise.where(given == -math.inf, given, result) if given.dtype is result.dtype else result
