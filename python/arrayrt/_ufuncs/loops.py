"""What the extension asks about a function that NumPy has as a ufunc: its types, and what C would do otherwise."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy

from .._base.operands import as_arrays
from .._base.promotion import product, result_dtype
from .._convert import asarray
from .._core import Array, dtypes, elementwise, linalg, reductions, views
from .._types import DTYPES_BY_CODE, INEXACT, INTEGERS, SIGNED, DType, as_dtype, bfloat16, bool_, float32, int64, uint64

StandIn = Callable[..., Array]


def _as_result(x: Array) -> Array:
    """A new array, which of rank 0 is a scalar."""
    return elementwise.logical_or(x, False) if x.dtype is bool_ else +x


def _same_bools(x: Any) -> Array:
    return _as_result(asarray(x))


def _matmul_of_bools(x1: Any, x2: Any) -> Array:
    return product(linalg.matmul, *as_arrays(x1, x2))


_ON_BOOLS: dict[str, StandIn] = {
    "add": elementwise.logical_or,
    "multiply": elementwise.logical_and,
    "matmul": _matmul_of_bools,
    "abs": _same_bools,
    "ceil": _same_bools,
    "floor": _same_bools,
    "trunc": _same_bools,
}


def _reciprocal_of_integers(dtype: DType, x: Any) -> Array:
    whole = asarray(x, dtype=dtype)
    return whole * (abs(whole) == 1)


def _power_of_integers(dtype: DType, base: Any, exponent: Array) -> Array:
    """It waits to see whether an exponent is negative."""
    if reductions.any(exponent < 0, None, False):
        raise ValueError("integers cannot be raised to negative integer powers; make the base or the exponent a float")
    base = dtypes.astype(base, dtype) if isinstance(base, Array) else base
    return elementwise._pow(base, dtypes.astype(exponent, dtype))


def _compare_signed_with_unsigned(name: str, x1: Any, x2: Any) -> Array:
    """No type holds both, so the signed one is compared as unsigned unless it is negative."""
    compare = getattr(elementwise, name)
    first, second = as_arrays(x1, x2)
    signed, if_negative = (first, (-1, 0)) if first.dtype in SIGNED else (second, (0, -1))
    otherwise = compare(dtypes.astype(first, uint64), dtypes.astype(second, uint64))
    return _as_result(elementwise.where(signed < 0, bool(getattr(numpy, name)(*if_negative)), otherwise))


def compare_beyond_range(name: str, x1: Any, x2: Any) -> Array:
    """A comparison with an integer that the other operand's type cannot hold, which all elements answer alike."""
    other = x2 if isinstance(x1, int) else x1
    x = asarray(other if not isinstance(other, int) else 0)
    if x.dtype in INEXACT:
        raise OverflowError("the integer is too large to convert to a float")
    answer = getattr(numpy, name)(*(value if isinstance(value, int) else 0 for value in (x1, x2)))
    return _as_result(views.broadcast_to(asarray(bool(answer), device=x.device), x.shape))


def _types_of(name: str, operands: list[Any]) -> tuple[Any, ...]:
    """The type that each operand is converted to, and then the result's."""
    strong = [operand for operand in operands if isinstance(operand, numpy.dtype)]
    if name == "where":
        return (result_dtype(strong, [kind() for kind in operands if isinstance(kind, type)]),) * 3
    if not strong:
        operands = [as_dtype(kind) for kind in operands]
    try:
        found = getattr(numpy, name).resolve_dtypes((*operands, None))
    except TypeError:
        listed = " and ".join(getattr(operand, "__name__", str(operand)) for operand in operands)
        hint = "; use ^ or ~" if strong == [bool_] * len(operands) and name in ("subtract", "negative") else ""
        raise TypeError(f"{name} does not take {listed}{hint}") from None
    if name == "matmul" and set(strong) == {bfloat16} and found[0] == float32:  # only for want of such a loop
        return (bfloat16,) * 3
    return tuple(map(as_dtype, found))


def resolve(name: str, first: Any, second: Any, ends_in_array: bool) -> tuple[int, int, bool, StandIn | None]:
    """The codes of the type to compute in and of the result's, whether to refuse a negative number as the second
    operand, and any function that is to do the work. An operand is a dtype, or int, float or complex if it is weak.
    """
    dtype, *others, result = _types_of(name, [first] if second is None else [first, second])
    signed_power = name == "pow" and dtype in SIGNED and (second is int or second in SIGNED)
    stand_in: StandIn | None = None
    if {dtype, *others} == {int64, uint64}:
        stand_in = functools.partial(_compare_signed_with_unsigned, name)
    elif dtype is bool_:
        stand_in = _ON_BOOLS.get(name)
    elif name == "reciprocal" and dtype in INTEGERS:
        stand_in = functools.partial(_reciprocal_of_integers, dtype)
    elif signed_power and ends_in_array:
        stand_in = functools.partial(_power_of_integers, dtype)
    return DTYPES_BY_CODE.index(dtype, 1), DTYPES_BY_CODE.index(result, 1), signed_power, stand_in
