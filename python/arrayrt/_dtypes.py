"""The standard's functions on element types, and its inspection namespace."""

from __future__ import annotations

import numbers
from dataclasses import dataclass
from typing import Any

from . import _runtime, _types
from ._choices import choose
from ._convert import asarray, common_dtype
from ._core import Array, dtypes
from ._types import STANDARD_DTYPES, ArrayLike, Device, DeviceLike, DType, DTypeLike, as_dtype, int64

__all__ = ["__array_namespace_info__", "astype", "can_cast", "finfo", "iinfo", "isdtype", "result_type"]

_SIMPLE_KINDS = ("bool", "signed integer", "unsigned integer", "real floating", "complex floating")
_KINDS = {kind: (kind,) for kind in _SIMPLE_KINDS} | {"integral": _SIMPLE_KINDS[1:3], "numeric": _SIMPLE_KINDS[1:]}


@dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@dataclass(frozen=True)
class IntegerInfo:
    bits: int
    max: int
    min: int
    dtype: DType


def _dtype_of(value: Any) -> DType:
    return as_dtype(value if isinstance(value, type) else getattr(value, "dtype", value))


def astype(x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None) -> Array:
    """`x` in another type. Without `copy`, it is `x` itself if nothing changes."""
    return asarray(x, dtype=as_dtype(dtype), device=device, copy=copy or None)


def can_cast(from_: DTypeLike | Array, to: DTypeLike, /) -> bool:
    """Whether the two types promote to the second."""
    return dtypes.can_cast(_dtype_of(from_), as_dtype(to))


def finfo(type: DTypeLike | Array, /) -> FloatInfo:
    """The limits of a float type, or of the parts of a complex one."""
    return FloatInfo(*dtypes.finfo(_dtype_of(type)))


def iinfo(type: DTypeLike | Array, /) -> IntegerInfo:
    """The limits of an integer type."""
    return IntegerInfo(*dtypes.iinfo(_dtype_of(type)))


def isdtype(dtype: DTypeLike, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether a type is a given one, or of a kind such as "integral", or any of several."""
    if isinstance(kind, tuple):
        return any([isdtype(dtype, one) for one in kind])  # noqa: C419  each is checked
    if not isinstance(kind, str):
        return as_dtype(dtype) is as_dtype(kind)
    choose("kind", kind, tuple(_KINDS))
    return as_dtype(dtype)._kind in _KINDS[kind]


def result_type(*arrays_and_dtypes: Array | complex | DTypeLike) -> DType:
    """The type that arrays, types and Python numbers promote to."""
    values: tuple[Any, ...] = arrays_and_dtypes
    scalars = [value for value in values if isinstance(value, numbers.Number)]
    return common_dtype(scalars, [_dtype_of(value) for value in values if not isinstance(value, numbers.Number)])


class __array_namespace_info__:
    """What this namespace offers, as the standard asks for it."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        return _runtime.get_device()

    def default_dtypes(self, *, device: DeviceLike | None = None) -> dict[str, DType]:
        return {
            "real floating": _runtime.default_float(device),
            "complex floating": _runtime.default_complex(device),
            "integral": int64,
            "indexing": int64,
        }

    def devices(self) -> tuple[Device, ...]:
        return _runtime.devices()

    def dtypes(
        self, *, device: DeviceLike | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        absent = () if _runtime.default_float(device) is _types.float64 else (_types.float64, _types.complex128)
        offered = (dtype for dtype in STANDARD_DTYPES if dtype not in absent)
        return {dtype.name: dtype for dtype in offered if kind is None or isdtype(dtype, kind)}
