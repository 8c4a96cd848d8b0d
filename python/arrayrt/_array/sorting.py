"""The methods of Array that sort in place."""

from __future__ import annotations

import operator

from .._core import Array
from .._maths import sorting
from .._types import ArrayLike
from .methods import method


@method
def sort(
    self: Array, /, axis: int = -1, kind: str | None = None, order: None = None, *, stable: bool | None = None
) -> None:
    """Sort along an axis, in place."""
    self[...] = sorting.sort(self, operator.index(axis), kind, order, stable=stable)


@method
def partition(self: Array, kth: ArrayLike, /, axis: int = -1, kind: str = "introselect", order: None = None) -> None:
    """Partition along an axis, in place."""
    self[...] = sorting.partition(self, kth, operator.index(axis), kind, order)
