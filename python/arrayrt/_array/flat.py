"""What `a.flat` gives."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy

from .._convert import StandIn
from .._core import Array, manipulation
from .._shape.selection import set_flat
from .._types import ArrayLike


def _single(key: Any) -> Any:
    if isinstance(key, tuple) and len(key) < 2:
        key = key[0] if key else ...
    if isinstance(key, tuple) or key is None or isinstance(key, bool | numpy.bool):
        raise IndexError("a flat iterator has one axis, and takes one index")
    return key


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[flatiter, Any], Any]:
    return lambda self, other: compare(self.copy(), other)


class flatiter(StandIn):
    """An array's elements in row-major order. Indexing reads a copy, and assigning writes to the array."""

    def __init__(self, base: Array) -> None:
        self.base = base
        self.index = 0

    @property
    def coords(self) -> tuple[int, ...]:
        """The index along each axis of the element that comes next."""
        rest, inner = self.index, []
        for extent in self.base.shape[:0:-1]:
            rest, position = divmod(rest, extent or 1)
            inner.append(position)
        return (rest, *reversed(inner))[: self.base.ndim]

    def copy(self) -> Array:
        """The elements as a vector of their own."""
        return manipulation.reshape(self.base, -1)

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> flatiter:
        return self

    def __next__(self) -> Array:
        if self.index >= self.base.size:
            raise StopIteration
        element = self.base[self.coords]
        self.index += 1
        return element

    def __getitem__(self, key: Any) -> Array:
        picked = self.copy()[_single(key)]
        return picked if picked.base is None else picked.copy()

    def __setitem__(self, key: Any, values: ArrayLike) -> None:
        set_flat(self.base, _single(key), values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return numpy.asarray(self.copy(), dtype, copy=copy)

    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)
