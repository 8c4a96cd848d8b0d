"""Text tables and bare files, which NumPy reads and writes. Columns that are not numbers stay NumPy's arrays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy

from .._convert import device_like
from .._types import ArrayLike
from .host import for_file, from_file
from .replacing import File, replacing

__all__ = ["fromfile", "fromstring", "genfromtxt", "loadtxt", "savetxt"]

Lines: TypeAlias = "File | Iterable[str] | Iterable[bytes]"


def _read(reader: Any, like: ArrayLike | None, *arguments: Any, **options: Any) -> Any:
    return from_file(reader(*arguments, **options), device_like(like, None))


def loadtxt(
    fname: Lines,
    dtype: Any = float,
    comments: str | Sequence[str] | None = "#",
    delimiter: str | None = None,
    converters: Any = None,
    skiprows: int = 0,
    usecols: int | Sequence[int] | None = None,
    unpack: bool = False,
    ndmin: Literal[0, 1, 2] = 0,
    encoding: str | None = None,
    max_rows: int | None = None,
    *,
    quotechar: str | None = None,
    like: ArrayLike | None = None,
) -> Any:
    """A text table with no missing values, as numpy.loadtxt reads it."""
    options = dtype, comments, delimiter, converters, skiprows, usecols, unpack, ndmin, encoding, max_rows
    return _read(numpy.loadtxt, like, fname, *options, quotechar=quotechar)


def genfromtxt(fname: Lines, dtype: Any = float, *args: Any, like: ArrayLike | None = None, **options: Any) -> Any:
    """A text table that may have missing values and named columns. It takes all that numpy.genfromtxt does."""
    return _read(numpy.genfromtxt, like, fname, dtype, *args, **options)


def fromfile(
    file: File, dtype: Any = float, count: int = -1, sep: str = "", offset: int = 0, *, like: ArrayLike | None = None
) -> Any:
    """A vector of the bare elements in a file: bytes, or with `sep` text."""
    return _read(numpy.fromfile, like, file, dtype, count, sep, offset)


def fromstring(
    string: str | bytes, dtype: Any = float, count: int = -1, *, sep: str, like: ArrayLike | None = None
) -> Any:
    """A vector of the numbers in a text."""
    return _read(numpy.fromstring, like, string, dtype, count, sep=sep)


def savetxt(
    fname: File,
    X: ArrayLike,
    fmt: str | Sequence[str] = "%.18e",
    delimiter: str = " ",
    newline: str = "\n",
    header: str = "",
    footer: str = "",
    comments: str = "# ",
    encoding: str | None = None,
) -> None:
    """Write a vector or a matrix as a text table. A failure leaves the old file whole."""
    elements = for_file(X)
    with replacing(fname) as draft:
        numpy.savetxt(draft, elements, fmt, delimiter, newline, header, footer, comments, encoding)
