"""The methods of Array that copy and rearrange, where NumPy's function takes other arguments."""

from __future__ import annotations

from typing import Any

from .._base.dtypes import can_cast
from .._base.orders import Order, copy_in_order, goes_by_columns, has_order, in_reading_order
from .._base.results import Casting
from .._base.runtime import default_float
from .._core import Array, dtypes, manipulation, views
from .._shape.manipulation import reshape as reshaped
from .._types import DTypeLike, as_dtype
from .methods import method


@method
def copy(self: Array, order: Order = "C") -> Array:
    """An array of its own with the present elements. It costs nothing until one of the two is written to."""
    return dtypes.astype(self, self.dtype) if order == "C" else copy_in_order(self, order)


@method
def astype(
    self: Array,
    dtype: DTypeLike | None,
    order: Order = "K",
    casting: Casting = "unsafe",
    subok: bool = True,
    copy: bool = True,
) -> Array:
    """The elements in another type. Without `copy`, it is the array itself if that has the type and the order."""
    if dtype is None:
        dtype = default_float(self.device)
    if casting != "unsafe" and not can_cast(self.dtype, dtype, casting):
        raise TypeError(f"the rule {casting!r} does not let {self.dtype} be cast to {as_dtype(dtype)}")
    if not copy and as_dtype(dtype) is self.dtype and has_order(self, order):
        return self
    if order != "K" and goes_by_columns(self, order) and self.ndim > 1:
        return dtypes.astype(self.T, dtype).T
    return dtypes.astype(self, dtype)


@method
def reshape(self: Array, /, *shape: Any, order: Order = "C", copy: bool | None = None) -> Array:
    """The elements in another shape, given as a tuple or as separate numbers: a view where that can be."""
    if not shape:
        raise TypeError("reshape needs a shape")
    if order == "C" and copy is None:
        return views.reshape(self, shape[0] if len(shape) == 1 else shape)
    return reshaped(self, shape[0] if len(shape) == 1 else shape, order, copy=copy)


@method
def transpose(self: Array, /, *axes: Any) -> Array:
    """A view with the axes in this order, given as a tuple or as separate numbers, or else reversed."""
    order = axes[0] if len(axes) == 1 else axes or None
    return self.T if order is None else views.permute_dims(self, order)


@method
def flatten(self: Array, /, order: Order = "C") -> Array:
    """A copy of the elements as a vector."""
    return manipulation.reshape(self if order == "C" else in_reading_order(self, order), -1)
