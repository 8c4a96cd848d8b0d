"""NumPy's elementwise functions that the standard lacks."""

from __future__ import annotations

import math

from .._convert import asarray
from .._core import Array, elementwise, maths
from .._core.maths import complex_from_parts, rsqrt
from .._types import INEXACT, ArrayLike

__all__ = [
    "angle",
    "complex_from_parts",
    "rsqrt",
]


def angle(z: ArrayLike, deg: bool = False) -> Array:
    """The argument of each complex number, in radians or degrees."""
    x = asarray(z)
    radians = maths.angle(x) if x.dtype in INEXACT else elementwise.atan2(0, x)
    return radians * (180 / math.pi) if deg else radians
