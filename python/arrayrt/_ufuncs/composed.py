"""The ufuncs that are a few of the library's functions put together."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from .._base.operands import as_pair
from .._base.promotion import cast, product
from .._core import Array, elementwise, linalg, runtime, views
from .._types import HALVES, float16, float32, float64
from .operands import as_result, loop_types, plain_operands, sort_of, typed, widened


def _real_float(name: str, x: Any) -> Array:
    return x if type(x) is Array and (x.dtype is float64 or x.dtype is float32) else typed(name, x)[0]


def fabs(x: Any) -> Array:
    return abs(_real_float("fabs", x))


def rint(x: Any) -> Array:
    return elementwise.round(_real_float("rint", x))


def scaling(name: str, factor: float) -> Callable[[Any], Array]:
    def scale(value: Any) -> Array:
        x = _real_float(name, value)
        return cast(cast(x, float32) * factor, x.dtype) if x.dtype in HALVES else x * factor

    return scale


def float_power(x1: Any, x2: Any) -> Array:
    base, exponent = plain_operands("float_power", (x1, x2))
    dtype = loop_types("float_power", (sort_of(base), sort_of(exponent)))[0]
    return elementwise.pow(*(cast(x, dtype) if type(x) is Array else dtype.type(x) for x in (base, exponent)))


def heaviside(x1: Any, x2: Any) -> Array:
    x, at_zero = typed("heaviside", x1, x2)
    return as_result(elementwise.where(x == 0, at_zero, elementwise.maximum(elementwise.sign(x), 0)))


def logaddexp2(x1: Any, x2: Any) -> Array:
    first, second = typed("logaddexp2", x1, x2)
    a, b = widened(first), widened(second)
    # The kinks of maximum and abs would cut the second derivative at a tie.
    leads = a >= b
    high, low = elementwise.where(leads, a, b), elementwise.where(leads, b, a)
    gap = elementwise.where(elementwise.isinf(a) & (a == b), 0, low - high)  # equal infinities have no difference
    return cast(high + elementwise.log1p(elementwise.exp2(gap)) / math.log(2), first.dtype)


def spacing(value: Any) -> Array:
    x = _real_float("spacing", value)
    # NumPy steps away from 0, but in f16 upwards.
    towards = math.inf if x.dtype is float16 else elementwise.copysign(math.inf, x + 0)
    return as_result(elementwise.where(elementwise.isinf(x), math.nan, elementwise.nextafter(x, towards) - x))


def modf(value: Any) -> tuple[Array, Array]:
    x = _real_float("modf", value)
    whole = elementwise.trunc(x)
    part = elementwise.copysign(elementwise.where(x == whole, 0, x - whole), x)
    if runtime.tapes_watching(x):  # fmod is slower, but has the slope 1 at whole numbers too
        part = as_result(elementwise.where(elementwise.isinf(x), part, elementwise.fmod(x, 1)))
    return part, whole


def frexp(x: Any) -> tuple[Array, Array]:
    return elementwise.frexp(_real_float("frexp", x))


def ldexp(x1: Any, x2: Any) -> Array:
    return elementwise.ldexp(*typed("ldexp", x1, x2))


def divmod(x1: Any, x2: Any) -> tuple[Array, Array]:
    operands = plain_operands("divmod", (x1, x2))
    return elementwise.floor_divide(*operands), elementwise.remainder(*operands)


def vecdot(x1: Any, x2: Any, axis: int = -1) -> Array:
    return product(lambda a, b: linalg.vecdot(a, b, axis), *as_pair(x1, x2))


def _matrix_and_vector(matrix: Any, vector: Any) -> tuple[Array, Array]:
    first, second = as_pair(matrix, vector)
    if first.ndim < 2 or not second.ndim:
        raise ValueError(f"matrices and vectors are needed, not shapes {first.shape} and {second.shape}")
    return first, second


def matvec(x1: Any, x2: Any) -> Array:
    matrix, vector = _matrix_and_vector(x1, x2)
    return views.squeeze(matrix @ vector[..., None], -1)


def vecmat(x1: Any, x2: Any) -> Array:
    matrix, vector = _matrix_and_vector(x2, x1)
    row = elementwise.conj(vector) if vector.dtype.kind == "c" else vector
    return views.squeeze(row[..., None, :] @ matrix, -2)
