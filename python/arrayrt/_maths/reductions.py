"""The standard's reductions, running sums and differences."""

from __future__ import annotations

from .._base.operands import as_arrays
from .._base.promotion import promoted
from .._convert import asarray
from .._core import Array, reductions
from .._types import ArrayLike, DTypeLike, Ints

__all__ = [
    "all", "any", "argmax", "argmin", "count_nonzero", "cumulative_prod", "cumulative_sum", "diff", "max", "mean",
    "min", "prod", "std", "sum", "var",
]  # fmt: skip


def all(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """Whether every element is true."""
    return reductions.all(x, axis, keepdims)


def any(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """Whether any element is true."""
    return reductions.any(x, axis, keepdims)


def argmax(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """The position of the first largest element, or of the first NaN."""
    return reductions.argmax(x, axis, keepdims)


def argmin(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """The position of the first smallest element, or of the first NaN."""
    return reductions.argmin(x, axis, keepdims)


def count_nonzero(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """How many elements are not 0."""
    return reductions.count_nonzero(x, axis, keepdims)


def max(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """The largest element. NaN propagates."""
    return reductions.max(x, axis, keepdims)


def min(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """The smallest element. NaN propagates."""
    return reductions.min(x, axis, keepdims)


def mean(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """The arithmetic mean."""
    return reductions.mean(x, axis, keepdims)


def sum(x: ArrayLike, /, *, axis: Ints | None = None, dtype: DTypeLike | None = None, keepdims: bool = False) -> Array:
    """The sum. Integers widen to 64 bits, unless `dtype` is given."""
    return reductions.sum(x, axis, keepdims, dtype)


def prod(x: ArrayLike, /, *, axis: Ints | None = None, dtype: DTypeLike | None = None, keepdims: bool = False) -> Array:
    """The product. Integers widen to 64 bits, unless `dtype` is given."""
    return reductions.prod(x, axis, keepdims, dtype)


def var(x: ArrayLike, /, *, axis: Ints | None = None, correction: float = 0.0, keepdims: bool = False) -> Array:
    """The variance, with the count less `correction` as its divisor."""
    return reductions.var(x, axis, keepdims, correction)


def std(x: ArrayLike, /, *, axis: Ints | None = None, correction: float = 0.0, keepdims: bool = False) -> Array:
    """The square root of the variance."""
    return reductions.std(x, axis, keepdims, correction)


def _only_axis(x: ArrayLike, axis: int | None) -> int:
    if axis is None and asarray(x).ndim > 1:
        raise ValueError("an array of several axes needs `axis`")
    return 0 if axis is None else axis


def cumulative_sum(
    x: ArrayLike, /, *, axis: int | None = None, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Array:
    """The running sums along an axis."""
    return reductions.cumulative_sum(x, _only_axis(x, axis), dtype, include_initial)


def cumulative_prod(
    x: ArrayLike, /, *, axis: int | None = None, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Array:
    """The running products along an axis."""
    return reductions.cumulative_prod(x, _only_axis(x, axis), dtype, include_initial)


def diff(
    x: ArrayLike, /, *, axis: int = -1, n: int = 1, prepend: ArrayLike | None = None, append: ArrayLike | None = None
) -> Array:
    """The differences between neighbours, taken `n` times over."""
    if prepend is not None or append is not None:
        parts = iter(promoted(*as_arrays(*(part for part in (x, prepend, append) if part is not None))))
        x = next(parts)
        prepend, append = (None if part is None else next(parts) for part in (prepend, append))
    return reductions.diff(x, prepend, append, axis, n)
