"""NumPy's covariances and histograms."""

from __future__ import annotations

from typing import Any

from .._base.operands import as_arrays, as_integers, at_least_one, is_single
from .._base.promotion import common_dtype
from .._base.runtime import default_float
from .._convert import converted
from .._core import Array, manipulation, reductions, statistics
from .._types import ArrayLike, DTypeLike, as_dtype, float64

__all__ = ["bincount", "corrcoef", "cov", "histogram"]


def _variables(m: ArrayLike, y: ArrayLike | None, rowvar: bool, dtype: DTypeLike | None) -> Array:
    """A row for each variable, or a vector if there is just one."""
    parts = as_arrays(m) if y is None else as_arrays(m, y)
    if dtype is None:
        dtype = common_dtype([float64, *(part.dtype for part in parts)], parts[0].device)
    if any(part.ndim > 2 for part in parts):
        raise ValueError("the observations must be a vector or a matrix")
    parts = [manipulation.reshape(part, (1, -1)) if part.ndim < 2 else part if rowvar else part.T for part in parts]
    parts = [converted(part, as_dtype(dtype), None, None) for part in parts]
    rows = manipulation.concat(parts, 0)
    return rows[0] if len(rows) == 1 else rows


def cov(
    m: ArrayLike,
    y: ArrayLike | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The covariances of the rows of `m` and `y`, or of their columns."""
    return statistics.cov(_variables(m, y, rowvar, dtype), -1, int(not bias) if ddof is None else ddof)


def corrcoef(x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, *, dtype: DTypeLike | None = None) -> Array:
    """Pearson's coefficients, with the variables as in cov."""
    return statistics.corrcoef(_variables(x, y, rowvar, dtype), -1)


def _equal_bins(bins: Any) -> int:
    if isinstance(bins, str):
        raise NotImplementedError(f"bins must be a count or the edges; no rule such as {bins!r} is offered")
    return at_least_one("bins", bins)


def histogram(
    a: ArrayLike,
    bins: int | ArrayLike = 10,
    range: tuple[float, float] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """How many elements are in each bin, and the edges. `bins` is a count, or the edges themselves."""
    if is_single(bins):
        low, high = (0.0, 0.0) if range is None else range
        counts, edges = statistics.histogram(a, weights, None, _equal_bins(bins), range is not None, low, high)
    else:
        counts, edges = statistics.histogram(a, weights, bins, 0, False, 0, 0)
    if weights is not None:
        counts = converted(counts, as_arrays(a, weights)[1].dtype, None, None)
    if density:
        widths = converted(edges[1:] - edges[:-1], default_float(edges.device), None, None)
        counts = counts / widths / reductions.sum(counts, None, False, None)
    return counts, edges


def bincount(x: ArrayLike, /, weights: ArrayLike | None = None, minlength: int = 0) -> Array:
    """How often each of 0, 1, ... occurs, or the sum of its weights, as the default float."""
    if weights is not None:
        weights = as_arrays(as_integers(x, weights), weights)[1]
        weights = converted(weights, default_float(weights.device), None, None)
    return statistics.bincount(as_integers(x, weights), weights, minlength)
