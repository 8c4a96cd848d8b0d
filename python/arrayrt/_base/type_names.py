"""NumPy's names for element types and for their kinds."""

# ruff: noqa: I001
from ml_dtypes import bfloat16
from numpy import (
    bool, bool_, byte, cdouble, complex64, complex128, complexfloating, csingle, double, dtype, float16, float32,
    float64, floating, generic, half, inexact, int8, int16, int32, int64, int_, intc, integer, intp, long, longlong,
    number, short, signedinteger, single, ubyte, uint, uint8, uint16, uint32, uint64, uintc, uintp, ulong, ulonglong,
    unsignedinteger, ushort,
)  # fmt: skip

__all__ = [
    "bfloat16", "bool", "bool_", "byte", "cdouble", "complex64", "complex128", "complexfloating", "csingle", "double",
    "dtype", "float16", "float32", "float64", "floating", "generic", "half", "inexact", "int8", "int16", "int32",
    "int64", "int_", "intc", "integer", "intp", "long", "longlong", "number", "short", "signedinteger", "single",
    "ubyte", "uint", "uint8", "uint16", "uint32", "uint64", "uintc", "uintp", "ulong", "ulonglong", "unsignedinteger",
    "ushort",
]  # fmt: skip
