"""The types that a ufunc computes in, which NumPy is asked for, and operands converted to them."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy

from .._base.promotion import cast, offered, result_dtype
from .._base.runtime import on
from .._convert import as_operand, asarray
from .._core import Array, creation, dtypes
from .._types import HALVES, INEXACT, Device, DType, as_dtype, bool_, float32

_WEAK = (int, float, complex)


def as_result(x: Array) -> Array:
    """A new array as a ufunc gives it, which of rank 0 is a scalar."""
    return x if x.ndim else x[()]


def widened(x: Array) -> Array:
    """For work of several steps that is rounded once."""
    return dtypes.astype(x, float32) if x.dtype in HALVES else x


def plain_operands(name: str, values: Sequence[Any]) -> list[Any]:
    """Each as an Array, beside the first that is one, or as a number."""
    like = next((value for value in values if type(value) is Array), None)
    operands = []
    for value in values:
        operand = value if type(value) in (Array, bool, *_WEAK) else as_operand(value, like)
        if operand is None and hasattr(value, "__array__"):
            operand = asarray(value, device=None if like is None else like.device)
        if operand is None:
            raise TypeError(f"{name} takes arrays and numbers, not {type(value).__name__}")
        operands.append(operand)
    return operands


def sort_of(operand: Any) -> Any:
    """Its dtype, or for a number that takes the type of what it meets, its class."""
    return type(operand) if type(operand) in _WEAK else bool_ if type(operand) is bool else operand.dtype


def common_type(operands: Sequence[Any]) -> DType:
    """What any number of arrays and numbers promote to."""
    sorts = set(map(sort_of, operands))
    weak = {sort for sort in sorts if isinstance(sort, type)}
    return result_dtype(sorts - weak, [sort() for sort in weak])


@functools.lru_cache(maxsize=4096)
def loop_types(name: str, sorts: tuple[Any, ...], signature: Any = None, casting: Any = "same_kind") -> list[DType]:
    """The type that each operand is converted to, and then each result's."""
    theirs = getattr(numpy, name)
    options = {} if signature is None else {"signature": signature}
    if not options and all(isinstance(sort, type) for sort in sorts):
        sorts = tuple(map(as_dtype, sorts))
    try:
        found = theirs.resolve_dtypes(sorts + (None,) * theirs.nout, casting=casting, **options)
    except TypeError as error:
        if options or casting != "same_kind":
            raise TypeError(str(error)) from None
        listed = " and ".join(getattr(sort, "__name__", str(sort)) for sort in sorts)
        hint = "; use ^ or ~" if name in ("subtract", "negative") else ""
        raise TypeError(f"{name} does not take {listed}{hint}") from None
    return [as_dtype(dtype) for dtype in found]


def arrays_of(operands: Sequence[Any], types: Sequence[DType]) -> list[Array]:
    """Arrays and numbers as arrays of these types, on one device."""
    if all(type(x) is Array for x in operands):
        return list(map(cast, operands, types))
    device = next((x.device for x in operands if type(x) is Array), None)
    return [
        cast(x, dtype) if type(x) is Array else _full(x, dtype, device)
        for x, dtype in zip(operands, types, strict=False)
    ]


def _full(x: Any, dtype: DType, device: Device | None) -> Array:
    number = x.item() if isinstance(x, numpy.generic) else x
    if type(number) is int and dtype in INEXACT and not -(2**63) <= number < 2**64:
        number = float(number)
    return on(device, creation.full, number, offered(dtype, device), ())


def typed(name: str, *values: Any) -> list[Array]:
    """The operands of a ufunc, as arrays of the types that it computes in."""
    operands = plain_operands(name, values)
    return arrays_of(operands, loop_types(name, tuple(map(sort_of, operands))))
