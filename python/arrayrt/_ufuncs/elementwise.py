"""clip, real and imag. The standard's other elementwise functions are the extension's own."""

from __future__ import annotations

import numpy

from .._convert import asarray
from .._core import Array, elementwise
from .._types import INTEGERS, ArrayLike

__all__ = ["clip", "imag", "real"]


def clip(x: ArrayLike, /, min: ArrayLike | None = None, max: ArrayLike | None = None) -> Array:
    """`x` held between two bounds, or None. Where they cross, it is `max`."""
    x = x if isinstance(x, Array) else asarray(x)
    if x.dtype in INTEGERS:  # a bound that no element can reach need not fit the type
        limits = numpy.iinfo(x.dtype)
        min = None if type(min) is int and min < limits.min else min
        max = None if type(max) is int and max > limits.max else max
    # Of equal values the second is taken, so a zero that is in range keeps its sign.
    result = x.copy() if min is None else elementwise.maximum(min, x)
    return result if max is None else elementwise.minimum(max, result)


def real(x: ArrayLike, /) -> Array:
    """A view of the real parts. A real array is given as it is."""
    return (x if isinstance(x, Array) else asarray(x))._real


def imag(x: ArrayLike, /) -> Array:
    """A view of the imaginary parts. Those of a real array are zeros, and read-only."""
    return (x if isinstance(x, Array) else asarray(x))._imag
