"""The standard's functions on element types, and its inspection namespace."""

from __future__ import annotations

from typing import Any, Literal

import ml_dtypes
import numpy

from .. import _types
from .._convert import asarray, converted
from .._core import Array
from .._types import ArrayLike, Device, DeviceLike, DType, DTypeLike, as_dtype, int64
from . import runtime
from .choices import choose
from .promotion import offered, result_dtype

__all__ = ["__array_namespace_info__", "astype", "can_cast", "finfo", "iinfo", "isdtype", "result_type"]

_KINDS = {
    "bool": frozenset([_types.bool_]),
    "signed integer": _types.SIGNED,
    "unsigned integer": _types.UNSIGNED,
    "real floating": _types.FLOATS,
    "complex floating": _types.COMPLEXES,
    "integral": _types.INTEGERS,
    "numeric": _types.INTEGERS | _types.INEXACT,
}


def _dtype_of(value: Any) -> DType:
    return as_dtype(value if isinstance(value, type) else getattr(value, "dtype", value))


def astype(x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None) -> Array:
    """`x` in another type. Without `copy`, it is `x` itself if nothing changes."""
    if isinstance(x, Array):
        return converted(x, as_dtype(dtype), device, copy or None)
    return asarray(x, dtype=as_dtype(dtype), device=device)


def can_cast(
    from_: DTypeLike | Array, to: DTypeLike, /, casting: Literal["no", "equiv", "safe", "same_kind", "unsafe"] = "safe"
) -> bool:
    """Whether NumPy's rule allows the cast. A safe one is to the type that the two promote to."""
    return bool(numpy.can_cast(_dtype_of(from_), as_dtype(to), casting))


class finfo:
    """numpy.finfo of a type or of an array's, whose numbers are all floats to Python, as the standard asks."""

    def __init__(self, type: DTypeLike | Array, /) -> None:
        self._limits = ml_dtypes.finfo(_dtype_of(type))  # type: ignore[no-untyped-call]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self._limits, name)
        return float(value) if isinstance(value, numpy.generic) and not isinstance(value, float) else value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, finfo) and bool(self.dtype == other.dtype)

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __repr__(self) -> str:
        return repr(self._limits)


def iinfo(type: DTypeLike | Array, /) -> numpy.iinfo[Any]:
    """numpy.iinfo of a type or of an array's."""
    return numpy.iinfo(_dtype_of(type))


def isdtype(dtype: DTypeLike, kind: DTypeLike | tuple[DTypeLike, ...]) -> bool:
    """Whether a type is a given one, or of a kind such as "integral", or any of several."""
    if isinstance(kind, tuple):
        return any([isdtype(dtype, one) for one in kind])  # noqa: C419  each is checked
    if not isinstance(kind, str):
        return as_dtype(dtype) is as_dtype(kind)
    choose("kind", kind, tuple(_KINDS))
    return as_dtype(dtype) in _KINDS[kind]


def result_type(*arrays_and_dtypes: Array | complex | DTypeLike) -> DType:
    """The type that arrays, types and Python's numbers promote to."""
    values: tuple[Any, ...] = arrays_and_dtypes
    numbers = [value for value in values if isinstance(value, int | float | complex) and not hasattr(value, "dtype")]
    listed = [_dtype_of(value) for value in values if not any(value is number for number in numbers)]
    result = result_dtype(listed, numbers)
    device = next((value.device for value in values if isinstance(value, Array)), None)
    return result if device is None else offered(result, device)


class __array_namespace_info__:
    """What this namespace offers, as the standard asks for it."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        return runtime.get_device()

    def default_dtypes(self, *, device: DeviceLike | None = None) -> dict[str, DType]:
        return {
            "real floating": runtime.default_float(device),
            "complex floating": runtime.default_complex(device),
            "integral": int64,
            "indexing": int64,
        }

    def devices(self) -> tuple[Device, ...]:
        return runtime.devices()

    def dtypes(
        self, *, device: DeviceLike | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        standard = (dtype for dtype in _types.DTYPES if dtype not in _types.HALVES and offered(dtype, device) is dtype)
        return {dtype.name: dtype for dtype in standard if kind is None or isdtype(dtype, kind)}
