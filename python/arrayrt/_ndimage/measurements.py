"""Labels, and measurements by label.

`index` lists the labels to measure. If it is one number, the result is one too. If it is None, all labels above 0
count as one, and without labels all elements do.
"""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import Any

import numpy

from .._base.operands import as_arrays, is_single
from .._base.runtime import eval
from .._base.watched import root_of_squares
from .._convert import asarray
from .._core import Array, filters, manipulation, runtime, searching, selection, statistics
from .._shape.grids import unravel_index
from .._shape.manipulation import broadcast_arrays
from .._types import INTEGERS, ArrayLike
from .._ufuncs.choosing import where
from .conventions import Output, as_widest_float, beside, delivered, output_dtype


class _Measure(enum.IntEnum):
    """The library's ar_measure."""

    COUNT, SUM, MEAN, VARIANCE, MEDIAN, MINIMUM, MAXIMUM, MINIMUM_POSITION, MAXIMUM_POSITION = range(9)


def label(input: ArrayLike, structure: ArrayLike | None = None, output: Output = None) -> Any:
    """Numbers the connected sets of all but 0. Gives the labels, unless `output` is an array, and their count."""
    x = asarray(input)
    labels, highest = filters.label(x, beside(x, structure), None)
    dtype = output_dtype(output, labels)
    eval(labels, highest)
    count = int(highest)
    if dtype != labels.dtype and int(highest.astype(dtype)) != count:
        raise RuntimeError(f"{dtype} cannot hold {count} labels")
    labels = delivered(labels, dtype, output)
    return count if isinstance(output, Array) else (labels, count)


def find_objects(input: ArrayLike, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """For each label from 1 up, the slices of its bounding box, or None if it does not occur."""
    x = asarray(input)
    count = max_label if max_label >= 1 else max(int(x.max()), 0)
    if not x.ndim:
        return [() if int(x) == number else None for number in range(1, count + 1)]
    boxes: Any = filters.find_objects(x, None, count).tolist()
    return [tuple(slice(*ends) for ends in box) if box[0][1] else None for box in boxes]


@dataclass(frozen=True)
class _Groups:
    """Labels from 1 to `count`, and which of them each item of the index is, counted from 0."""

    values: Array
    labels: Array
    count: int
    picks: Array
    is_single: bool

    def measure(self, what: _Measure, values: Array | None = None) -> Array:
        values = self.values if values is None else values
        return manipulation.take(filters.measure(values, self.labels, None, self.count, what), self.picks, 0)

    def all_chosen(self) -> Array:
        """The elements of a single group, which NumPy's functions then measure."""
        return selection.extract(self.labels, self.values)


def _groups(input: Any, labels: Any, index: Any) -> _Groups:
    x, given, wanted = as_arrays(input, True if labels is None else labels, 0 if index is None else index)
    x, given = broadcast_arrays(x, given)
    if labels is None or is_single(index):
        chosen = given > 0 if labels is None or index is None else given == wanted
        return _Groups(x, chosen, 1, asarray(0, device=x.device), True)
    if given.dtype in INTEGERS and wanted.dtype in INTEGERS and wanted.size:
        lowest, highest = int(wanted.min()), int(wanted.max())
        if lowest > 0 and highest <= x.size:
            return _Groups(x, given, highest, wanted - 1, False)
    distinct, picks = searching.unique_inverse(wanted)
    places = searching.searchsorted(distinct, given, None, 1)
    found = manipulation.take(distinct, places - 1, 0) == given if distinct.size else False
    return _Groups(x, where(found, places, 0), distinct.size, picks, False)


def sum_labels(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Array:
    """The sum of each label's elements."""
    groups = _groups(input, labels, index)
    if groups.is_single:
        return where(groups.labels, groups.values, groups.values.dtype.type(0)).sum()
    return groups.measure(_Measure.SUM, as_widest_float(groups.values))


def mean(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Array:
    """Their mean."""
    groups = _groups(input, labels, index)
    return groups.measure(_Measure.MEAN, as_widest_float(groups.values))


def variance(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Array:
    """Their variance."""
    groups = _groups(input, labels, index)
    return groups.measure(_Measure.VARIANCE, as_widest_float(groups.values))


def standard_deviation(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Array:
    """The square root of that."""
    return root_of_squares(variance(input, labels, index))


def median(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Array:
    """Their median, or NaN for a label that does not occur."""
    groups = _groups(input, labels, index)
    return statistics.median(groups.all_chosen(), None, False) if groups.is_single else groups.measure(_Measure.MEDIAN)


def minimum(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Array:
    """The least of them, or 0 for a listed label that does not occur."""
    groups = _groups(input, labels, index)
    return groups.all_chosen().min() if groups.is_single else groups.measure(_Measure.MINIMUM)


def maximum(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Array:
    """The greatest, likewise."""
    groups = _groups(input, labels, index)
    return groups.all_chosen().max() if groups.is_single else groups.measure(_Measure.MAXIMUM)


def _as_tuples(rows: Array, groups: _Groups) -> Any:
    """Of Python's numbers or, since those have no derivatives, of scalars if a tape watches them."""
    table = rows.reshape(groups.picks.size, groups.values.ndim)
    listed: Any = table if runtime.tapes_watching(table) else table.tolist()
    return tuple(listed[0]) if groups.is_single else [tuple(row) for row in listed]


def _position(groups: _Groups, what: _Measure) -> Any:
    flat = groups.measure(what)
    if groups.is_single and flat < 0:
        raise ValueError("no element has the label, so there is no extreme")
    return _as_tuples(manipulation.stack(unravel_index(where(flat < 0, 0, flat), groups.values.shape), -1), groups)


def minimum_position(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Any:
    """The indices of the first of the least, as a tuple of numbers for each label."""
    return _position(_groups(input, labels, index), _Measure.MINIMUM_POSITION)


def maximum_position(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Any:
    """Those of the first of the greatest."""
    return _position(_groups(input, labels, index), _Measure.MAXIMUM_POSITION)


def extrema(
    input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None
) -> tuple[Array, Array, Any, Any]:
    """The minimum, the maximum, and the position of each."""
    given = input, labels, index
    return minimum(*given), maximum(*given), minimum_position(*given), maximum_position(*given)


def center_of_mass(input: ArrayLike, labels: ArrayLike | None = None, index: ArrayLike | None = None) -> Any:
    """The mean position, weighted by the input, as a tuple of numbers for each label."""
    groups = _groups(input, labels, index)
    centres = filters.center_of_mass(groups.values, groups.labels, None, groups.count)
    return _as_tuples(manipulation.take(centres, groups.picks, 0), groups)


def histogram(
    input: ArrayLike, min: float, max: float, bins: int, labels: ArrayLike | None = None, index: ArrayLike | None = None
) -> Any:
    """The counts in equal bins. For a list of labels it is a list, with None for one that does not occur."""
    groups = _groups(input, labels, index)
    edges = [numpy.arange(groups.count + 2) + 0.5, numpy.linspace(min, max, bins + 1)]
    operands = as_arrays(groups.labels.ravel(), groups.values.ravel(), *edges)
    rows = manipulation.take(statistics.histogramdd(operands, None), groups.picks, 0)
    if groups.is_single:
        return rows
    sizes: Any = groups.measure(_Measure.COUNT).ravel().tolist()
    return [row if size else None for row, size in zip(rows.reshape(len(sizes), bins), sizes, strict=True)]
