"""Arrays as sets of their elements. All but isin wait, since the result's shape depends on the data."""

from __future__ import annotations

import itertools
from typing import Any, NamedTuple

from .._base.choices import choose
from .._base.operands import as_array, as_arrays, as_pair, axes_of
from .._base.runtime import on
from .._core import Array, creation, elementwise, manipulation, reductions, searching, selection, views
from .._types import COMPLEXES, INEXACT, ArrayLike, int64
from .axes import flat
from .ordering import ranks, real_keys
from .sorting import comparable, sort

__all__ = [
    "intersect1d", "isin", "setdiff1d", "setxor1d", "union1d", "unique", "unique_all", "unique_counts",
    "unique_inverse", "unique_values",
]  # fmt: skip


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def unique_all(x: ArrayLike, /) -> UniqueAllResult:
    """The distinct elements, where each is first found, where each element is among them, and their counts."""
    return UniqueAllResult(*searching.unique_all(x))


def unique_counts(x: ArrayLike, /) -> UniqueCountsResult:
    """The distinct elements, and how often each occurs."""
    return UniqueCountsResult(*searching.unique_counts(x))


def unique_inverse(x: ArrayLike, /) -> UniqueInverseResult:
    """The distinct elements, and where each element is among them."""
    return UniqueInverseResult(*searching.unique_inverse(x))


def unique_values(x: ArrayLike, /) -> Array:
    """The distinct elements, ascending."""
    return searching.unique_values(x)


def _unique_slices(x: Array, axis: int) -> list[Array]:
    """As unique_all, of the slices along an axis. One that holds NaN is distinct from all others."""
    count = x.shape[axis]
    columns = manipulation.reshape(manipulation.moveaxis(x, axis, -1), (x.size // (count or 1), count))
    if not x.size:
        keys = on(x.device, creation.zeros, int64, count)
    else:
        keys = ranks(real_keys(columns) if x.dtype in COMPLEXES else columns)
        if x.dtype in INEXACT:
            places = on(x.device, creation.arange_int, 0, count, 1, int64, False)
            keys = keys * count + reductions.any(columns != columns, 0, False) * places
    _, indices, inverse, counts = searching.unique_all(keys)
    return [manipulation.take(x, indices, axis), indices, inverse, counts]


def _unique_elements(x: Array, index: bool, inverse: bool, counts: bool) -> list[Any]:
    """As unique_all, where those that are not asked for may be None."""
    if x.dtype in COMPLEXES and reductions.any(x != x, None, False):  # NumPy puts those last
        found = _unique_slices(flat(x), 0)
        return [*found[:2], manipulation.reshape(found[2], x.shape), found[3]]
    if index or (inverse and counts):
        return list(searching.unique_all(x))
    if inverse:
        values, places = searching.unique_inverse(x)
        return [values, None, places, None]
    if counts:
        values, tallies = searching.unique_counts(x)
        return [values, None, None, tallies]
    return [searching.unique_values(x), None, None, None]


def _with_one_nan(values: Array, indices: Any, inverse: Any, counts: Any) -> list[Any]:
    first = int(reductions.count_nonzero(values == values, None, False))
    if first + 1 >= values.size:
        return [values, indices, inverse, counts]
    if counts is not None:
        counts = manipulation.concat([counts[:first], reductions.sum(counts[first:], 0, True, None)], 0)
    indices = None if indices is None else indices[: first + 1].copy()
    inverse = None if inverse is None else elementwise.minimum(inverse, first)
    return [values[: first + 1].copy(), indices, inverse, counts]


def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct elements or slices, always ascending. With flags it is a tuple, with those parts of unique_all."""
    x, wanted = as_array(ar), (return_index, return_inverse, return_counts)
    along = None if axis is None else axes_of(x, axis)[0]
    if along is not None and x.ndim > 1:
        values, *others = _unique_slices(x, along)
    else:
        found = _unique_elements(x, *wanted)
        values, *others = _with_one_nan(*found) if equal_nan and x.dtype in INEXACT else found
    return (values, *itertools.compress(others, wanted)) if any(wanted) else values


def _distinct(x: Array, assume_unique: bool) -> Array:
    distinct: Array = flat(x) if assume_unique else unique(x)
    return distinct


def isin(
    element: ArrayLike,
    test_elements: ArrayLike,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Whether each element is among `test_elements`. There is one method, which needs no promise of uniqueness."""
    choose("kind", kind, (None, "sort", "table"))
    return views.never_scalar(searching.isin(*comparable(element, test_elements), invert))


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Array:
    """The distinct elements that are in either array, ascending."""
    first, second = as_pair(ar1, ar2)
    if first.dtype in INEXACT:
        return _distinct(manipulation.concat([flat(first), flat(second)], 0), False)
    return searching.union1d(first, second)


def intersect1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False) -> Any:
    """The distinct elements that are in both arrays, ascending; and if asked, where each is first found in the two."""
    pair = as_pair(ar1, ar2)
    common = searching.intersect1d(*pair)
    if not return_indices:
        return common
    return common, *(indices[isin(values, common)] for values, indices, _, _ in map(searching.unique_all, pair))


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The distinct elements of `ar1` that are not in `ar2`: ascending, or with `assume_unique` in their own order."""
    first, second = as_arrays(ar1, ar2)
    first = _distinct(first, assume_unique)
    return first[isin(first, second, invert=True)]


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The distinct elements that are in just one of the arrays, ascending."""
    both = sort(manipulation.concat([_distinct(x, assume_unique) for x in as_pair(ar1, ar2)], 0))
    repeated = both[1:] == both[:-1]
    return both[~(selection.pad(repeated, 1, 0, 0) | selection.pad(repeated, 0, 1, 0))] if both.size else both
