"""What the extension asks about a function that NumPy has as a ufunc: its types, and what C would do otherwise."""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy

from .._base.operands import as_arrays
from .._base.promotion import product, result_dtype
from .._convert import asarray
from .._core import Array, dtypes, elementwise, linalg, maths, reductions, views
from .._types import COMPLEXES, DTYPES_BY_CODE, INEXACT, INTEGERS, SIGNED, DType, bfloat16, bool_, int64, uint64
from .operands import as_result, loop_types, typed

StandIn = Callable[..., Array]


def _same_bools(x: Any) -> Array:
    return elementwise.logical_or(x, False)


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
    return as_result(elementwise.where(signed < 0, bool(getattr(numpy, name)(*if_negative)), otherwise))


def _compare_complex(name: str, x1: Any, x2: Any) -> Array:
    """By the real parts, and if those are equal by the imaginary ones. Nothing holds of a NaN in either part."""
    a, b = typed(name, x1, x2)
    compare = getattr(elementwise, name)
    ordered = elementwise.where(a.real == b.real, compare(a.imag, b.imag), compare(a.real, b.real))
    return ordered & (a == a) & (b == b)


def _extreme_of_complex(name: str, x1: Any, x2: Any) -> Array:
    a, b = typed(name, x1, x2)
    wins = a >= b if name in ("maximum", "fmax") else a <= b
    return as_result(elementwise.where(wins | elementwise.isnan(b if name in ("fmax", "fmin") else a), a, b))


def _exp2_of_complex(name: str, x: Any) -> Array:
    (z,) = typed(name, x)
    return elementwise.exp(maths.complex_from_parts(z.real * math.log(2), z.imag * math.log(2)))


_ON_COMPLEX: dict[str, StandIn] = {
    "less": _compare_complex,
    "less_equal": _compare_complex,
    "greater": _compare_complex,
    "greater_equal": _compare_complex,
    "maximum": _extreme_of_complex,
    "minimum": _extreme_of_complex,
    "fmax": _extreme_of_complex,
    "fmin": _extreme_of_complex,
    "exp2": _exp2_of_complex,
}


def _everywhere(like: Array, answer: object) -> Array:
    return _same_bools(views.broadcast_to(asarray(bool(answer), device=like.device), like.shape))


def compare_beyond_range(name: str, x1: Any, x2: Any) -> Array:
    """A comparison with an integer that the other operand's type cannot hold, which all elements answer alike."""
    other = x2 if isinstance(x1, int) else x1
    x = asarray(other if not isinstance(other, int) else 0)
    if x.dtype in INEXACT:
        raise OverflowError("the integer is too large to convert to a float")
    return _everywhere(x, getattr(numpy, name)(*(value if isinstance(value, int) else 0 for value in (x1, x2))))


def compare_with_object(x: Array, other: object, differs: bool) -> Any:
    """== or != with what is no operand. No element equals None or a string, and another object may have its say."""
    if isinstance(other, numbers.Number):
        raise TypeError(f"an array cannot be compared with a {type(other).__name__}; convert that to a float")
    by_identity = type(other).__eq__ is object.__eq__ and type(other).__ne__ is object.__ne__
    if other is None or isinstance(other, str | bytes) or (by_identity and not hasattr(other, "__array__")):
        return _everywhere(x, differs)
    return NotImplemented


def _types_of(name: str, operands: list[Any]) -> tuple[Any, ...]:
    """The type that each operand is converted to, and then the result's."""
    strong = [operand for operand in operands if isinstance(operand, numpy.dtype)]
    if name == "where":
        return (result_dtype(strong, [kind() for kind in operands if isinstance(kind, type)]),) * 3
    found = loop_types(name, tuple(operands))
    if name == "matmul" and set(strong) == {bfloat16} and found[0].itemsize == 4:  # for want of such a loop
        return (bfloat16,) * 3
    return tuple(found)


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
    elif dtype in COMPLEXES and name in _ON_COMPLEX:
        stand_in = functools.partial(_ON_COMPLEX[name], name)
    elif name == "reciprocal" and dtype in INTEGERS:
        stand_in = functools.partial(_reciprocal_of_integers, dtype)
    elif signed_power and ends_in_array:
        stand_in = functools.partial(_power_of_integers, dtype)
    return DTYPES_BY_CODE.index(dtype, 1), DTYPES_BY_CODE.index(result, 1), signed_power, stand_in
