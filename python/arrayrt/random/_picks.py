"""Choosing among items and shuffling them. Items that no Array can hold, such as text, stay in NumPy's arrays."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy

from .._base.operands import axes_of
from .._convert import asarray, to_numpy
from .._core import Array, manipulation, views
from .._core import random as _random
from .._types import DTYPES, FLOATS, ArrayLike, bfloat16, check_plain
from ._parameters import Parameter, real, require
from ._source import HOST, Drawn, Place, Size, Source, as_shape, device_for


def as_items(x: Any, device: Place) -> Any:
    """An Array if it is one already, and else a NumPy array."""
    if isinstance(x, Array | range):
        return asarray(x, device=device)
    check_plain(x)
    return numpy.asarray(x)


def is_foreign(items: Any) -> bool:
    return items.dtype.newbyteorder("=") not in DTYPES


def _is_count(items: Any) -> bool:
    return bool(items.ndim == 0 and items.dtype.kind in "iu")


def _weights(p: ArrayLike, population: int, needed: int) -> Parameter:
    """`needed` of them must be positive. They may miss a sum of 1 by the root of their precision."""
    weights = real(p)
    if getattr(weights, "shape", ()) != (population,):
        raise ValueError(f"p must be a vector with a chance for each of the {population} items")
    dtypes = [dtype for dtype in (getattr(p, "dtype", None), weights.dtype) if dtype in FLOATS - {bfloat16}]
    tolerance = math.sqrt(max(numpy.finfo(dtype).eps for dtype in dtypes))
    require((weights >= 0).all() & (abs(weights.sum() - 1) <= tolerance), "p must be chances that add up to 1")
    if needed > 1:
        require((weights > 0).sum() >= needed, f"p must give {needed} items a chance, for none to be taken twice")
    return weights


class Picks(Source):
    def _choice(self, items: Any, size: Size, replace: bool, p: ArrayLike | None, axis: int, device: Place) -> Drawn:
        if items.ndim == 0 and not _is_count(items):
            raise ValueError("a must be an integer, or have an axis")
        population = operator.index(items) if items.ndim == 0 else items.shape[axes_of(items, axis)[0]]
        shape = as_shape(size)
        if 0 in shape:
            population = max(population, 0)
        weights = None if p is None else _weights(p, population, 0 if replace else math.prod(shape))
        device = device_for((items, weights), device)
        on_host = (size is None and device is None) or is_foreign(items)
        place = HOST if on_host else device
        weights = None if weights is None else asarray(weights, device=place)
        chosen = self.bit_generator._draw(place, _random.choice, population, weights, bool(replace), shape)
        if items.ndim == 0:
            picked = chosen.item() if on_host else chosen
        elif is_foreign(items) or (on_host and items.ndim == 1):
            picked = items.take(to_numpy(chosen), axis)
        else:
            picked = asarray(items, device=device).take(chosen.item() if on_host else chosen, axis=axis)
        return views.never_scalar(picked) if size is not None and isinstance(picked, Array) else picked

    def _order_on_host(self, length: int) -> Any:
        return to_numpy(self.bit_generator._draw(HOST, _random.permutation, length))

    def permutation(self, x: int | ArrayLike, axis: int = 0, *, device: Place = None) -> Any:
        """The slices along an axis in a random order, or for a count the numbers below it."""
        items = as_items(x, device)
        if _is_count(items):
            return self.bit_generator._draw(device, _random.permutation, max(operator.index(items), 0))
        (axis,) = axes_of(items, axis)
        if is_foreign(items):
            return items.take(self._order_on_host(items.shape[axis]), axis)
        leading = manipulation.moveaxis(asarray(items, device=device), axis, 0)
        return manipulation.moveaxis(self.bit_generator._draw(None, _random.shuffle, leading), 0, axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Puts the slices of an array along an axis, or the items of a list, in a random order, in place."""
        length = len(x)
        if isinstance(x, Array):
            x[...] = self.permutation(x, axis)
        elif isinstance(x, numpy.ndarray):
            x[...] = x.take(self._order_on_host(x.shape[axes_of(x, axis)[0]]), axis)  # type: ignore[arg-type]
        elif axis != 0:
            raise NotImplementedError("the argument axis is offered only for arrays")
        else:
            for place, item in enumerate([x[source] for source in self._order_on_host(length).tolist()]):
                x[place] = item
