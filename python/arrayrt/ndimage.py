"""The filters and the interpolation of scipy.ndimage. `output` is a type, or an Array to write to."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from ._base.operands import as_arrays, axes_of, for_each
from ._convert import asarray
from ._core import Array, filters, manipulation
from ._filters.images import Output, boundary_of, box_of, delivered, for_arithmetic, in_listed_order, output_dtype
from ._filters.interpolation import map_coordinates, zoom
from ._filters.windows import slide, wrapped_into
from ._shape.padding import PAD_MODES
from ._types import ArrayLike, Ints

__all__ = [
    "convolve", "convolve1d", "correlate", "correlate1d", "gaussian_filter", "gaussian_filter1d", "map_coordinates",
    "maximum_filter", "maximum_filter1d", "median_filter", "minimum_filter", "minimum_filter1d", "rank_filter", "zoom",
]  # fmt: skip

Modes: TypeAlias = str | Sequence[str]


def _weighted(
    input: Any, weights: Any, reversed: bool, output: Output, mode: str, cval: float, origin: Ints, axes: Ints | None
) -> Array:
    x, window = as_arrays(input, weights)
    dtype, along = output_dtype(output, x, window), axes_of(x, axes)
    extents, shifts = [1] * x.ndim, [0] * x.ndim
    for axis, extent, shift in zip(
        along, in_listed_order(window.shape, along), for_each("origin", origin, len(along)), strict=True
    ):
        extents[axis], shifts[axis] = extent, shift + (reversed and extent % 2 == 0)
    x, window = for_arithmetic(dtype, x, manipulation.reshape(window, extents))
    result = slide(x, window, reversed, "same", "direct", PAD_MODES[boundary_of(mode)], cval, shifts, skip_zeros=True)
    return delivered(result, dtype, output)


def convolve(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Ints = 0,
    *,
    axes: Ints | None = None,
) -> Array:
    """The convolution with weights that are longer than 1 along at most three axes. Those of 0 pass no NaN on."""
    return _weighted(input, weights, True, output, mode, cval, origin, axes)


def correlate(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Ints = 0,
    *,
    axes: Ints | None = None,
) -> Array:
    """The correlation, likewise."""
    return _weighted(input, weights, False, output, mode, cval, origin, axes)


def _weighted_along(
    input: Any, weights: Any, reversed: bool, axis: int, output: Output, mode: str, cval: float, origin: int
) -> Array:
    x, vector = as_arrays(input, weights)
    dtype = output_dtype(output, x, vector)
    x, vector = for_arithmetic(dtype, x, vector)
    return delivered(filters.slide_along(x, vector, reversed, axis, boundary_of(mode), cval, origin), dtype, output)


def convolve1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The convolution with a vector, along an axis."""
    return _weighted_along(input, weights, True, axis, output, mode, cval, origin)


def correlate1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The correlation with a vector, along an axis."""
    return _weighted_along(input, weights, False, axis, output, mode, cval, origin)


def _radius(radius: int | None, truncate: float) -> int:
    """To the library a radius of -1 is none, and a truncation of 0 the default."""
    if radius is not None and radius < 0:
        raise ValueError(f"radius cannot be negative, as {radius} is")
    return radius if radius is not None else -1 if truncate else 0


def gaussian_filter(
    input: ArrayLike,
    sigma: float | Sequence[float],
    order: Ints = 0,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Sequence[int | None] | None = None,
    axes: Ints | None = None,
) -> Array:
    """Smoothing, or a derivative of it. Each axis's result is stored in the output's type, as in SciPy."""
    x = asarray(input)
    dtype, along = output_dtype(output, x), axes_of(x, axes)
    given = {"sigma": sigma, "order": order, "mode": mode, "radius": radius}
    lists = [for_each(name, value, len(along)) for name, value in given.items()]
    for axis, deviation, derivative, name, reach in zip(along, *lists, strict=True):
        (x,) = for_arithmetic(dtype, x)
        x = filters.gaussian(
            x, axis, deviation, derivative, boundary_of(name), cval, truncate, _radius(reach, truncate)
        )
        x = wrapped_into(x, dtype)
    return delivered(x, dtype, output)


def gaussian_filter1d(
    input: ArrayLike,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> Array:
    """gaussian_filter along one axis."""
    return gaussian_filter(input, sigma, order, output, mode, cval, truncate, radius=radius, axes=axis)


def _chosen(
    function: Callable[..., Array],
    input: Any,
    size: Any,
    footprint: Any,
    output: Output,
    mode: Modes,
    cval: float,
    origin: Ints,
    axes: Ints | None,
) -> Array:
    x = asarray(input)
    dtype, along = output_dtype(output, x), axes_of(x, axes)
    sizes, shifts = box_of(size, footprint, along), for_each("origin", origin, len(along))
    is_separable = function in (filters.minimum, filters.maximum)
    if is_separable and len(along) > 1:  # as in SciPy, an axis that is not filtered has no use for its origin
        shifts = [0 if extent == 1 else shift for extent, shift in zip(sizes, shifts, strict=True)]
    if isinstance(mode, str) or not is_separable:
        return delivered(function(x, along, sizes, boundary_of(mode), cval, shifts), dtype, output)
    for axis, extent, name, shift in zip(along, sizes, for_each("mode", mode, len(along)), shifts, strict=True):
        x = function(x, axis, extent, boundary_of(name), cval, shift)
    return delivered(x, dtype, output)


def minimum_filter(
    input: ArrayLike,
    size: Ints | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Ints = 0,
    *,
    axes: Ints | None = None,
) -> Array:
    """The smallest element of a box around each."""
    return _chosen(filters.minimum, input, size, footprint, output, mode, cval, origin, axes)


def maximum_filter(
    input: ArrayLike,
    size: Ints | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Ints = 0,
    *,
    axes: Ints | None = None,
) -> Array:
    """The largest element of a box around each."""
    return _chosen(filters.maximum, input, size, footprint, output, mode, cval, origin, axes)


def minimum_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """minimum_filter along one axis."""
    return _chosen(filters.minimum, input, size, None, output, mode, cval, origin, axis)


def maximum_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """maximum_filter along one axis."""
    return _chosen(filters.maximum, input, size, None, output, mode, cval, origin, axis)


def median_filter(
    input: ArrayLike,
    size: Ints | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Ints = 0,
    *,
    axes: Ints | None = None,
) -> Array:
    """The middle element of a box around each, or the upper of the middle two."""
    return _chosen(filters.median, input, size, footprint, output, mode, cval, origin, axes)


def rank_filter(
    input: ArrayLike,
    rank: int,
    size: Ints | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Ints = 0,
    *,
    axes: Ints | None = None,
) -> Array:
    """The element at position `rank` of a sorted box around each."""
    return _chosen(functools.partial(filters.rank, rank), input, size, footprint, output, mode, cval, origin, axes)
