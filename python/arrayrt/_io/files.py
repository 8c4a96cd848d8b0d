"""Files and text."""

from __future__ import annotations

import os
from typing import Any, Literal, TypeAlias

from .._base.choices import choose
from .._base.runtime import on
from .._convert import asarray
from .._core import Array, files, sparse
from .._types import ArrayLike, DeviceLike
from ..sparse._csr import csr_array, is_any_sparse, wrapped

__all__ = ["array_str", "load", "save"]

Path: TypeAlias = "str | bytes | os.PathLike[Any]"


def _handle(value: ArrayLike | csr_array) -> Array:
    return csr_array(value)._array if is_any_sparse(value) else asarray(value)


def load(file: Path, *, device: DeviceLike | None = None) -> Array | csr_array:
    """The array in a .npy or Matrix Market file. A coordinate file gives a csr_array."""
    loaded = on(device, files.load, file)
    return wrapped(loaded) if sparse.is_sparse(loaded) else loaded


def save(
    file: Path,
    arr: ArrayLike | csr_array,
    *,
    file_type: Literal["npy", "mtx"] | None = None,
    format: Literal["array", "coordinate"] | None = None,
    field: Literal["real", "complex", "integer", "unsigned-integer", "pattern"] | None = None,
    symmetry: Literal["general", "symmetric", "skew-symmetric", "hermitian"] = "general",
) -> None:
    """Write a file of the type that its extension names: .npy, or .mtx or .mm, for which the last three options are."""
    files.save(
        _handle(arr),
        file,
        choose("file_type", file_type, (None, "npy", "mtx")),
        choose("format", format, (None, "array", "coordinate")),
        choose("field", field, (None, "real", "complex", "integer", "unsigned-integer", "pattern")),
        choose("symmetry", symmetry, ("general", "symmetric", "skew-symmetric", "hermitian")),
    )


def _option(name: str, value: int | None, least: int) -> int:
    """To the library 0 is the default, and -1 stands for 0."""
    if value is not None and value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return 0 if value is None else value or -1


def array_str(
    a: ArrayLike | csr_array,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
    *,
    threshold: int | None = None,
    edgeitems: int | None = None,
) -> str:
    """str(a), with NumPy's options for printing."""
    return files.text(
        _handle(a),
        _option("precision", precision, 0),
        _option("max_line_width", max_line_width, 1),
        _option("threshold", threshold, 0),
        _option("edgeitems", edgeitems, 1),
        bool(suppress_small),
    )
