"""Symmetric windows, to taper a signal with."""

from __future__ import annotations

import math
from collections.abc import Callable

from .._base.runtime import default_float
from .._core import Array, creation, elementwise
from .elementwise import i0

__all__ = ["bartlett", "blackman", "hamming", "hanning", "kaiser"]


def _window(M: float, height: Callable[[Array], Array]) -> Array:
    """`height` takes positions from -1 to 1."""
    count = float(M)
    if count <= 1:
        return creation.ones(default_float(), int(count == 1))
    return height(creation.arange(default_float(), 1 - count, count, 2) / (count - 1))


def bartlett(M: float) -> Array:
    """A triangle of M points, whose ends are 0."""
    return _window(M, lambda x: 1 - abs(x))


def blackman(M: float) -> Array:
    """Blackman's window of M points, a sum of three cosines."""
    return _window(M, lambda x: 0.42 + 0.5 * elementwise.cos(math.pi * x) + 0.08 * elementwise.cos(2 * math.pi * x))


def hamming(M: float) -> Array:
    """A raised cosine of M points, whose ends are 0.08."""
    return _window(M, lambda x: 0.54 + 0.46 * elementwise.cos(math.pi * x))


def hanning(M: float) -> Array:
    """A raised cosine of M points, whose ends are 0."""
    return _window(M, lambda x: 0.5 + 0.5 * elementwise.cos(math.pi * x))


def kaiser(M: float, beta: float) -> Array:
    """Kaiser's window of M points. It is flat if `beta` is 0, and narrows as that grows."""
    return _window(M, lambda x: i0(float(beta) * elementwise.sqrt(1 - x * x)) / i0(float(beta)))
