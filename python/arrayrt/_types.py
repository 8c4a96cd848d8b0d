"""Element types, devices and exceptions. The extension imports this, so it imports no other part."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

if TYPE_CHECKING:
    from ._core import Array


class DType:
    """An element type, such as arrayrt.float32. There is one object for each."""

    __slots__ = ("_code", "_format", "_kind", "itemsize", "name")

    def __init__(self, code: int, name: str, kind: str, itemsize: int, format: str) -> None:
        self.name = name
        self.itemsize = itemsize
        self._code = code  # its ar_dtype
        self._kind = kind  # the standard's name
        self._format = format  # the struct module's letter for it, or for each part of it

    def __repr__(self) -> str:
        return f"arrayrt.{self.name}"

    def __str__(self) -> str:
        return self.name

    @property
    def __numpy_dtype__(self) -> Any:
        import numpy

        return numpy.dtype(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.name,)


bool_ = DType(1, "bool", "bool", 1, "?")
int8 = DType(2, "int8", "signed integer", 1, "b")
int16 = DType(3, "int16", "signed integer", 2, "h")
int32 = DType(4, "int32", "signed integer", 4, "i")
int64 = DType(5, "int64", "signed integer", 8, "q")
uint8 = DType(6, "uint8", "unsigned integer", 1, "B")
uint16 = DType(7, "uint16", "unsigned integer", 2, "H")
uint32 = DType(8, "uint32", "unsigned integer", 4, "I")
uint64 = DType(9, "uint64", "unsigned integer", 8, "Q")
float32 = DType(10, "float32", "real floating", 4, "f")
float64 = DType(11, "float64", "real floating", 8, "d")
complex64 = DType(12, "complex64", "complex floating", 8, "f")
complex128 = DType(13, "complex128", "complex floating", 16, "d")
float16 = DType(14, "float16", "real floating", 2, "e")
bfloat16 = DType(15, "bfloat16", "real floating", 2, "")

INTEGERS = (int8, int16, int32, int64, uint8, uint16, uint32, uint64)
STANDARD_DTYPES = (bool_, *INTEGERS, float32, float64, complex64, complex128)
HALVES = (float16, bfloat16)
COMPLEXES = (complex64, complex128)
DTYPES_BY_CODE = (None, *STANDARD_DTYPES, *HALVES)
_DTYPES_BY_NAME = {dtype.name: dtype for dtype in (*STANDARD_DTYPES, *HALVES)}
_DTYPES_BY_NAME.update(int=int64, float=float64, complex=complex128, bool_=bool_, longlong=int64, ulonglong=uint64)


def as_dtype(dtype: DTypeLike) -> DType:
    """The DType for itself, its name, one of NumPy's, or bool, int, float or complex."""
    if isinstance(dtype, DType):
        return dtype
    name = dtype.__name__ if isinstance(dtype, type) else getattr(dtype, "name", dtype)
    if isinstance(name, str) and name in _DTYPES_BY_NAME:
        return _DTYPES_BY_NAME[name]
    raise TypeError(f"{dtype!r} is not an element type of arrayrt")


@dataclass(frozen=True)
class Device:
    """A device of a backend. Wherever one is taken, so is its name: "cuda:1", or "cpu" for "cpu:0"."""

    backend: str
    id: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "backend", self.backend.lower())

    def __str__(self) -> str:
        return f"{self.backend}:{self.id}"


def as_device(device: DeviceLike) -> Device:
    if isinstance(device, Device):
        return device
    if isinstance(device, str) and (match := re.fullmatch(r"(\w+)(?::([0-9]+))?", device)):
        return Device(match[1], int(match[2] or 0))
    raise ValueError(f"{device!r} is not a Device, nor a name such as 'cpu' or 'cuda:0'")


class _Named(Protocol):
    @property
    def name(self) -> str: ...


class _HasArray(Protocol):
    def __array__(self) -> Any: ...


ArrayLike: TypeAlias = "Array | complex | Sequence[Any] | _HasArray"
DTypeLike: TypeAlias = "DType | str | type | _Named"
DeviceLike: TypeAlias = Device | str
Ints: TypeAlias = int | Sequence[int]


class LinAlgError(ValueError):
    """A matrix is singular, indefinite or not finite, or a method did not converge."""


class AxisError(ValueError, IndexError):
    """An axis is out of range."""


class LostWriteWarning(UserWarning):
    """A write went to a slice, which is a value of its own, and so never reached its parent."""


for _public in (DType, Device, AxisError, LostWriteWarning):
    _public.__module__ = "arrayrt"
LinAlgError.__module__ = "arrayrt.linalg"

_EXCEPTIONS: dict[str, type[Exception]] = {
    "AR_ERR_ARGUMENT": ValueError,
    "AR_ERR_SHAPE": ValueError,
    "AR_ERR_TYPE": TypeError,
    "AR_ERR_INDEX": IndexError,
    "AR_ERR_DEVICE": ValueError,
    "AR_ERR_MEMORY": MemoryError,
    "AR_ERR_IO": OSError,
    "AR_ERR_FORMAT": ValueError,
    "AR_ERR_UNSUPPORTED": NotImplementedError,
    "AR_ERR_LINALG": LinAlgError,
}


def make_exception(status: str, message: str) -> Exception:
    """The exception for a failure. Where Python tells more cases apart than the status, the message decides."""
    if status == "AR_ERR_SHAPE" and re.search(r": axis -?\d+ is out of range", message):
        return AxisError(message)
    if status == "AR_ERR_TYPE" and re.search(r": the scalar -?\d+ does not fit", message):
        return OverflowError(message)
    if status == "AR_ERR_IO":
        for number in errno.errorcode:
            if message.endswith(f": {os.strerror(number)}"):
                return OSError(number, message)
    return _EXCEPTIONS.get(status, RuntimeError)(message)
