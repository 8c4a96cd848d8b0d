"""Means and derivatives. As in SciPy, each axis's result is stored in the output's type."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any

from .._base.operands import axes_of, for_each
from .._base.watched import root_of_squares
from .._convert import asarray
from .._core import Array, filters
from .._types import ArrayLike, Ints
from .conventions import Modes, Output, boundary_of, delivered, for_arithmetic, output_dtype
from .linear import correlate1d, gaussian_filter


def uniform_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """uniform_filter along one axis."""
    x = asarray(input)
    dtype = output_dtype(output, x)
    (x,) = for_arithmetic(dtype, x)
    return delivered(filters.uniform(x, axis, size, boundary_of(mode), cval, origin), dtype, output)


def uniform_filter(
    input: ArrayLike,
    size: Ints = 3,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Ints = 0,
    *,
    axes: Ints | None = None,
) -> Array:
    """The mean of a box around each element."""
    x = asarray(input)
    dtype, along = output_dtype(output, x), axes_of(x, axes)
    lists = [
        for_each(name, value, len(along)) for name, value in {"size": size, "mode": mode, "origin": origin}.items()
    ]
    for axis, extent, name, shift in zip(along, *lists, strict=True):
        if extent > 1:
            x = uniform_filter1d(x, int(extent), axis, dtype, name, cval, shift)
    return delivered(x.copy(), dtype, output)


def _edges(input: ArrayLike, axis: int, centre: int, output: Output, mode: Modes, cval: float) -> Array:
    x = asarray(input)
    dtype, (across,), modes = output_dtype(output, x), axes_of(x, axis), for_each("mode", mode, x.ndim)
    x = correlate1d(x, [-1, 0, 1], across, dtype, modes[across], cval)
    for other in range(x.ndim):
        if other != across:
            x = correlate1d(x, [1, centre, 1], other, dtype, modes[other], cval)
    return delivered(x, dtype, output)


def sobel(input: ArrayLike, axis: int = -1, output: Output = None, mode: Modes = "reflect", cval: float = 0.0) -> Array:
    """The correlation with -1 0 1 along an axis, and with 1 2 1 along all others."""
    return _edges(input, axis, 2, output, mode, cval)


def prewitt(
    input: ArrayLike, axis: int = -1, output: Output = None, mode: Modes = "reflect", cval: float = 0.0
) -> Array:
    """Likewise with 1 1 1."""
    return _edges(input, axis, 1, output, mode, cval)


def _each_axis(x: Array, axes: Ints | None, mode: Modes) -> list[tuple[int, str]]:
    along = axes_of(x, axes)
    return list(zip(along, for_each("mode", mode, len(along)), strict=True))


def _total(terms: list[Array], x: Array) -> Array:
    return functools.reduce(operator.add, terms) if terms else x.copy()


def laplace(
    input: ArrayLike, output: Output = None, mode: Modes = "reflect", cval: float = 0.0, *, axes: Ints | None = None
) -> Array:
    """The sum of the correlations with 1 -2 1 along each axis."""
    x = asarray(input)
    dtype = output_dtype(output, x)
    terms = [correlate1d(x, [1, -2, 1], axis, dtype, name, cval) for axis, name in _each_axis(x, axes, mode)]
    return delivered(_total(terms, x), dtype, output)


def _derivatives(
    x: Array,
    sigma: Any,
    order: int,
    output: Output,
    mode: Modes,
    cval: float,
    axes: Ints | None,
    options: dict[str, Any],
) -> list[Array]:
    dtype, along = output_dtype(output, x), axes_of(x, axes)
    return [
        gaussian_filter(
            x, sigma, [order * (other == axis) for other in along], dtype, name, cval, axes=along, **options
        )
        for axis, name in _each_axis(x, axes, mode)
    ]


def gaussian_laplace(
    input: ArrayLike,
    sigma: float | Sequence[float],
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    *,
    axes: Ints | None = None,
    **kwargs: Any,
) -> Array:
    """The sum of the Gaussian's second derivatives. Further keywords are those of gaussian_filter."""
    x = asarray(input)
    return delivered(
        _total(_derivatives(x, sigma, 2, output, mode, cval, axes, kwargs), x), output_dtype(output, x), output
    )


def gaussian_gradient_magnitude(
    input: ArrayLike,
    sigma: float | Sequence[float],
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    *,
    axes: Ints | None = None,
    **kwargs: Any,
) -> Array:
    """The length of the vector of its first derivatives."""
    x = asarray(input)
    squares = [term * term for term in _derivatives(x, sigma, 1, output, mode, cval, axes, kwargs)]
    return delivered(root_of_squares(_total(squares, x)) if squares else x.copy(), output_dtype(output, x), output)
