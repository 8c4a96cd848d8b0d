"""Questions about element types and arrays, and the standard's inspection namespace."""

from __future__ import annotations

import math
from typing import Any

import ml_dtypes
import numpy

from .. import _types
from .._convert import asarray, converted
from .._core import Array, views
from .._types import ArrayLike, Device, DeviceLike, DType, DTypeLike, Ints, as_dtype, int64
from . import runtime
from .choices import choose
from .promotion import offered, result_dtype
from .results import Casting

__all__ = [
    "__array_namespace_info__", "astype", "can_cast", "common_type", "finfo", "iinfo", "iscomplexobj", "isdtype",
    "isrealobj", "isscalar", "issubdtype", "iterable", "min_scalar_type", "ndim", "promote_types", "result_type",
    "shape", "size",
]  # fmt: skip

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


def _any_dtype_of(value: Any) -> Any:
    """For NumPy's queries, which also take types that no array here can have."""
    return value.dtype if isinstance(value, Array) else value


def can_cast(from_: DTypeLike | Array, to: DTypeLike, casting: Casting = "safe") -> bool:
    """Whether NumPy's rule allows the cast. A safe one is to the type that the two promote to."""
    return bool(numpy.can_cast(_any_dtype_of(from_), to, casting))


def issubdtype(arg1: DTypeLike, arg2: DTypeLike) -> bool:
    """Whether a type is another, or of a kind such as `floating`, which bfloat16 is."""
    if not isinstance(arg2, numpy.dtype) and arg2 in (numpy.floating, numpy.inexact, numpy.number):
        arg1 = numpy.float32 if numpy.issubdtype(arg1, _types.bfloat16) else arg1
    return bool(numpy.issubdtype(arg1, arg2))


def promote_types(type1: DTypeLike, type2: DTypeLike, /) -> DType:
    """The smallest type that both can be cast to safely."""
    try:
        return numpy.promote_types(type1, type2)
    except numpy.exceptions.DTypePromotionError:
        return result_dtype([as_dtype(type1), as_dtype(type2)])


def common_type(*arrays: Array) -> type:
    """The narrowest float or complex type that holds them all, where integers count as float64."""
    return numpy.common_type(*(numpy.empty(0, x.dtype) for x in arrays))


def min_scalar_type(a: ArrayLike, /) -> DType:
    """The smallest type that holds a number, which is read for that. Of an array with axes, it is that one's type."""
    if isinstance(a, Array):
        return a.dtype if a.ndim else numpy.min_scalar_type(a.dtype.type(a.item()))
    return asarray(a).dtype if isinstance(a, list | tuple) else numpy.min_scalar_type(a)


def isscalar(element: object) -> bool:
    """Whether it is a number or a string. An element and a full reduction are, but an array of rank 0 is not."""
    return views.is_scalar(element) if isinstance(element, Array) else numpy.isscalar(element)


def iscomplexobj(x: Any) -> bool:
    """Whether the type is complex, whatever the values."""
    if isinstance(x, list | tuple):
        return any(map(iscomplexobj, x))
    return x.dtype.kind == "c" if isinstance(x, Array) else bool(numpy.iscomplexobj(x))


def isrealobj(x: Any) -> bool:
    """Whether the type is not complex, whatever the values."""
    return not iscomplexobj(x)


def iterable(y: Any) -> bool:
    """Whether one can loop over it."""
    return bool(numpy.iterable(y))


def shape(a: Any) -> tuple[int, ...]:
    """The extent of each axis of an array, a number or nested lists. It computes nothing."""
    if isinstance(a, Array):
        return a.shape
    if not isinstance(a, list | tuple):
        return tuple(numpy.shape(a))
    inner = {shape(item) for item in a if not isinstance(item, int | float)}
    if inner and any(isinstance(item, int | float) for item in a):
        inner.add(())
    if len(inner) > 1:
        raise ValueError("the items of the list have different shapes")
    return (len(a), *next(iter(inner), ()))


def ndim(a: Any) -> int:
    """The number of axes of an array, a number or nested lists."""
    return len(shape(a))


def size(a: Any, axis: Ints | None = None) -> int:
    """The number of elements in all, or along some axes."""
    extents = shape(a)
    if axis is None:
        return math.prod(extents)
    return math.prod(extents[one] for one in numpy.lib.array_utils.normalize_axis_tuple(axis, len(extents)))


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
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": _types.MAX_RANK}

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
