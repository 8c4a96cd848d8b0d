"""Loading and saving: .npy, .npz and Matrix Market."""

from __future__ import annotations

import contextlib
import gzip
import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

import numpy

from .._base.choices import choose
from .._base.runtime import on
from .._convert import asarray
from .._core import Array, files, runtime, sparse, views
from .._types import DeviceLike
from ..sparse._csr import csr_array, is_any_sparse, wrapped
from .host import for_file, from_file
from .replacing import File, is_path, replacing
from .streams import path_that_reads, path_that_writes

__all__ = ["load", "save", "savez", "savez_compressed"]

_NUMPY_MARKS = (b"\x93NUMPY", b"PK", b"\x80")  # .npy, .npz and a pickle
_GZIP_MARK = b"\x1f\x8b"
_MARKET_ENDINGS = (".mtx", ".mm", ".mtx.gz", ".mm.gz")


class NpzFile(Mapping[str, Any]):
    """The arrays of a .npz archive by name. Each is read when it is asked for, so close it afterwards."""

    def __init__(self, archive: Any, device: DeviceLike | None) -> None:
        self._archive, self._device = archive, device
        self.files: list[str] = archive.files

    @property
    def f(self) -> Any:
        """The arrays as attributes."""
        return type(self._archive.f)(self)

    def __getitem__(self, name: str) -> Any:
        return from_file(self._archive[name], self._device)

    def __contains__(self, name: object) -> bool:
        return name in self._archive

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def close(self) -> None:
        self._archive.close()

    def __enter__(self) -> NpzFile:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return repr(self._archive)


def _name_of(file: File) -> str:
    return os.fsdecode(file) if is_path(file) else str(getattr(file, "name", "the file"))


def _first_bytes(file: Any) -> bytes:
    """A pipe gives none, since it could not be read again."""
    if not is_path(file):
        head: bytes = file.read(6)
        file.seek(-len(head), os.SEEK_CUR)
        return head
    if not os.path.isfile(file):
        return b""
    with open(file, "rb") as stream:
        return stream.read(6)


def _load_in_library(file: File, device: DeviceLike | None, name: str) -> Array | csr_array:
    if not is_path(file):
        with path_that_reads(file, name) as path:
            return _load_in_library(path, device, name)
    loaded = on(device, files.load, file)
    return wrapped(loaded) if sparse.is_sparse(loaded) else loaded


def _load_compressed(file: Any, device: DeviceLike | None) -> Array | csr_array:
    try:
        with gzip.open(file) as stream:
            return _load_in_library(stream, device, _name_of(file))  # type: ignore[arg-type]
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{_name_of(file)}: {error}") from None


def load(
    file: File,
    mmap_mode: Literal["r", "c"] | None = None,
    allow_pickle: bool = False,
    fix_imports: bool = True,
    encoding: Literal["ASCII", "latin1", "bytes"] = "ASCII",
    *,
    max_header_size: int = 10000,
    device: DeviceLike | None = None,
) -> Any:
    """The array in a .npy or Matrix Market file, which may be compressed with gzip, or the arrays of a .npz archive.

    The content decides. A coordinate file gives a csr_array. Strings, records and objects come as NumPy's arrays.
    With `mmap_mode` the whole array is read all the same.
    """
    if mmap_mode not in (None, "r", "c"):
        raise NotImplementedError(f"the mmap_mode {mmap_mode!r} is not offered, since writes would not reach the file")
    head = _first_bytes(file)
    if head.startswith(_GZIP_MARK):
        return _load_compressed(file, device)
    if not head.startswith(_NUMPY_MARKS) and (head or is_path(file)):
        return _load_in_library(file, device, _name_of(file))
    try:
        loaded = numpy.load(file, None, allow_pickle, fix_imports, encoding, max_header_size=max_header_size)
    except ValueError as error:
        raise ValueError(f"{_name_of(file)}: {error}") from None
    if isinstance(loaded, numpy.lib.npyio.NpzFile):
        return NpzFile(loaded, device)
    loaded = from_file(loaded, device) if isinstance(loaded, numpy.ndarray) else loaded
    return views.read_only(loaded) if mmap_mode == "r" and isinstance(loaded, Array) else loaded


def _save_in_library(file: File, arr: Any, options: tuple[int, ...]) -> None:
    name = _name_of(file)
    if not is_path(file):
        with path_that_writes(file, name) as path:
            _save_in_library(path, arr, options)
    elif name.lower().endswith(".gz"):
        with replacing(file) as draft, gzip.open(draft, "wb", compresslevel=6) as stream:
            _save_in_library(stream, arr, options)
    else:
        files.save(csr_array(arr)._array if is_any_sparse(arr) else asarray(arr), file, *options)


def save(
    file: File,
    arr: Any,
    allow_pickle: bool = True,
    *,
    file_type: Literal["npy", "mtx"] | None = None,
    format: Literal["array", "coordinate"] | None = None,
    field: Literal["real", "complex", "integer", "unsigned-integer", "pattern"] | None = None,
    symmetry: Literal["general", "symmetric", "skew-symmetric", "hermitian"] = "general",
) -> None:
    """Write a .npy file, or for .mtx, .mm or .mtx.gz a Matrix Market file, which the last three options are for.

    Any other path gets ".npy" added, unless `file_type` is given. A failure leaves the old file whole.
    """
    options = (
        choose("format", format, (None, "array", "coordinate")),
        choose("field", field, (None, "real", "complex", "integer", "unsigned-integer", "pattern")),
        choose("symmetry", symmetry, ("general", "symmetric", "skew-symmetric", "hermitian")),
    )
    named = file_type is None and is_path(file)
    if named and _name_of(file).lower().endswith(_MARKET_ENDINGS):
        file_type = "mtx"
    elif named and not _name_of(file).lower().endswith(".npy"):
        file = _name_of(file) + ".npy"
    if file_type or any(options) or is_any_sparse(arr) or (isinstance(arr, Array) and is_path(file)):
        _save_in_library(file, arr, (choose("file_type", file_type or "npy", (None, "npy", "mtx")), *options))
        return
    elements = for_file(arr)
    with replacing(file) as draft, open(draft, "wb") if is_path(draft) else contextlib.nullcontext(draft) as stream:
        numpy.save(stream, elements, allow_pickle)


def _save_archive(write: Callable[..., None], file: File, args: tuple[Any, ...], named: dict[str, Any]) -> None:
    if is_path(file) and not _name_of(file).endswith(".npz"):
        file = _name_of(file) + ".npz"
    runtime.eval(tuple(x for x in (*args, *named.values()) if isinstance(x, Array)))
    keywords = {name: value if name == "allow_pickle" else for_file(value) for name, value in named.items()}
    with replacing(file) as draft:
        write(draft, *map(for_file, args), **keywords)


def savez(file: File, *args: Any, **kwds: Any) -> None:
    """Write arrays to a .npz archive, under their keywords or as arr_0, arr_1 and so on.

    The keyword `allow_pickle` is NumPy's option. A failure leaves the old file whole.
    """
    _save_archive(numpy.savez, file, args, kwds)


def savez_compressed(file: File, *args: Any, **kwds: Any) -> None:
    """savez, with compression."""
    _save_archive(numpy.savez_compressed, file, args, kwds)
