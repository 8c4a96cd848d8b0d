"""How arrays lie. NumPy's solver tells from the layouts alone whether two have elements in common."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy

from .._core import Array, views

__all__ = ["isfortran", "may_share_memory", "shares_memory"]

_ANY_ADDRESS = 4096


def isfortran(a: Array) -> bool:
    """Whether it is column-major, and not row-major too."""
    return bool(a.flags.fnc)


def _owner(x: Array) -> Array:
    return x if x.base is None else x.base


def _outline(x: Array, start: int) -> Any:
    """An array of NumPy's that lies as `x` would if its owner began at an address. It must never be read."""
    interface = {"version": 3, "typestr": f"|V{x.itemsize}", "shape": x.shape, "strides": x.strides}
    return numpy.asarray(SimpleNamespace(__array_interface__=interface | {"data": (start + views.offset_of(x), True)}))


def in_host_memory(x: Any) -> Any:
    """For an Array, its outline at its true address, which sharing its memory fixes."""
    if not isinstance(x, Array):
        return x
    if x.device.backend != "cpu":
        raise NotImplementedError(f"cannot tell at what address memory of {x.device} lies")
    return _outline(x, numpy.from_dlpack(_owner(x)).ctypes.data)


def _overlap(solve: Any, a: object, b: object, max_work: int | None) -> bool:
    if isinstance(a, Array) and isinstance(b, Array) and _owner(a) is _owner(b):
        return not views.is_scalar(a) and bool(solve(_outline(a, _ANY_ADDRESS), _outline(b, _ANY_ADDRESS), max_work))
    if any(isinstance(x, Array) and not views.is_shared(x) for x in (a, b)):
        return False
    return bool(solve(in_host_memory(a), in_host_memory(b), max_work))


def shares_memory(a: object, b: object, /, max_work: int | None = -1) -> bool:
    """Whether a write to one could change the other. It computes neither."""
    return _overlap(numpy.shares_memory, a, b, max_work)


def may_share_memory(a: object, b: object, /, max_work: int | None = 0) -> bool:
    """Like shares_memory, but it compares only their bounds, so True may be wrong."""
    return _overlap(numpy.may_share_memory, a, b, max_work)
