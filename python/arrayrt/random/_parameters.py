"""The parameters of distributions, converted and checked as NumPy does it.

Each becomes a Python number, a NumPy array or an Array, and is checked where it lies. Only an Array is waited for.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy

from .._base.runtime import default_float
from .._convert import asarray
from .._core import Array
from .._types import ArrayLike, DType, check_plain, float64, int64

Parameter: TypeAlias = Any

_NUMBERS = (float, int)


def require(holds: Any, message: str, error: type[Exception] = ValueError) -> None:
    """Raises unless a condition, or every one of an array of them, holds."""
    if holds is not True and (holds is False or not holds.all()):
        raise error(message)


def _converted(value: Any, dtype: DType) -> Parameter:
    check_plain(value)
    if isinstance(value, Array | numpy.ndarray) and not numpy.can_cast(value.dtype, dtype):
        raise TypeError(f"a parameter of {value.dtype} cannot safely become {dtype}")
    if isinstance(value, Array):
        return asarray(value, default_float(value.device) if dtype is float64 else dtype)
    if value is None or isinstance(value, str):
        raise TypeError(f"a parameter is a number or an array, not {value!r}")
    host = numpy.asarray(value, dtype)
    return host if host.ndim else host.item()


def real(value: ArrayLike) -> Parameter:
    """As floats of the widest type."""
    return float(value) if isinstance(value, _NUMBERS) else _converted(value, float64)


def not_negative(name: str, value: ArrayLike) -> Parameter:
    """As by `real`. NaN passes, here and in `positive`."""
    x = real(value)
    if type(x) is not float or x < 0:
        require((x >= 0) | (x != x), f"{name} cannot be negative")
    return x


def positive(name: str, value: ArrayLike) -> Parameter:
    x = real(value)
    require((x > 0) | (x != x), f"{name} must be positive")
    return x


def chance(name: str, value: ArrayLike, *, zero: bool = True, one: bool = True) -> Parameter:
    """As by `real`. The flags say whether it may be 0, and 1."""
    x = real(value)
    require(
        (x >= 0 if zero else x > 0) & (x <= 1 if one else x < 1),
        f"{name} must lie in {'[' if zero else '('}0, 1{']' if one else ')'}",
    )
    return x


def count(name: str, value: ArrayLike) -> Parameter:
    """As integers of 64 bits, which are not negative."""
    x = value if type(value) is int else _converted(value, int64)
    require(x >= 0, f"{name} cannot be negative")
    return x


def bound(value: Any) -> Parameter:
    """A bound on integers, in a type that holds it. A float is truncated."""
    if isinstance(value, _NUMBERS) or getattr(value, "ndim", None) == 0:
        return int(value)
    check_plain(value)
    x = value if isinstance(value, Array) else numpy.asarray(value)
    return x if x.dtype.kind in "iu" else x.astype(int64)
