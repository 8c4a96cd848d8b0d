"""NumPy's functions that pick, place and pad."""

from __future__ import annotations

from typing import Any, Literal

from .._base.choices import choose
from .._base.operands import as_arrays, as_integers, is_single
from .._convert import as_values, asarray
from .._core import Array, manipulation, selection, subscript, views
from .._types import INTEGERS, ArrayLike, DeviceLike, DTypeLike
from .._ufuncs.elementwise import clip
from .creation import arange, eye
from .manipulation import along

__all__ = [
    "add_at", "compress", "diag", "extract", "flatnonzero", "identity", "pad", "put", "put_along_axis",
]  # fmt: skip

PAD_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


def flatnonzero(a: ArrayLike) -> Array:
    """The positions in the flattened array of the elements that are not 0."""
    return selection.flatnonzero(a)


def compress(condition: ArrayLike, a: ArrayLike, axis: int | None = None) -> Array:
    """The slices along an axis, or the elements, where a vector is true."""
    condition, a = as_arrays(condition, a)
    return selection.compress(condition, *along(a, axis))


def extract(condition: ArrayLike, arr: ArrayLike) -> Array:
    """compress of the two, flattened."""
    return selection.extract(condition, arr)


def diag(v: ArrayLike, k: int = 0) -> Array:
    """Of a vector, the square matrix that has it on diagonal `k`. Of a matrix, a read-only view of that."""
    x = asarray(v)
    return views.read_only(views.diagonal(x, k)) if x.ndim == 2 else selection.diag(x, k)


def identity(n: int, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None) -> Array:
    """The identity matrix."""
    return eye(n, dtype=dtype, device=device)


def _items(given: Any) -> list[Any]:
    given = given.tolist() if hasattr(given, "tolist") else given
    return list(given) if isinstance(given, list | tuple | range) else [given]


def _pairs(name: str, given: Any, rank: int) -> list[tuple[Any, Any]]:
    """What comes before and after each axis, from anything that broadcasts to (rank, 2)."""
    rows = _items(given)
    rows = [rows] if any(map(is_single, rows)) else [_items(row) for row in rows]
    if len(rows) not in (1, rank) or any(len(row) not in (1, 2) for row in rows):
        raise ValueError(f"{name} must be a number, a pair, or a pair for each of {rank} axes")
    return [(row[0], row[-1]) for row in (rows * rank)[:rank]]


def pad(
    array: ArrayLike,
    pad_width: ArrayLike,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: ArrayLike | None = None,
) -> Array:
    """The array extended before and after each axis."""
    x, code = asarray(array), choose("mode", mode, PAD_MODES)
    widths = _pairs("pad_width", pad_width, x.ndim)
    before, after = [width[0] for width in widths], [width[1] for width in widths]
    if constant_values is None:
        return selection.pad(x, before, after, code)
    if mode != "constant":
        raise ValueError(f"constant_values does not go with the mode {mode!r}")
    values = _pairs("constant_values", constant_values, x.ndim)
    if len({repr(value) for pair in values for value in pair}) == 1:
        return selection.pad_with(x, values[0][0], before, after)
    for axis, (first, last) in enumerate(values):
        x = selection.pad_with(x, first, [before[axis] * (other == axis) for other in range(x.ndim)], 0)
        x = selection.pad_with(x, last, 0, [after[axis] * (other == axis) for other in range(x.ndim)])
    return x


def put(a: Array, ind: ArrayLike, v: ArrayLike, mode: Literal["raise", "wrap", "clip"] = "raise") -> None:
    """Set elements by their row-major positions. The values repeat if they are too few."""
    choose("mode", mode, ("raise", "wrap", "clip"))
    values = manipulation.reshape(as_values(v, a), -1)
    indices = manipulation.reshape(as_arrays(a, ind)[1], -1)
    if not indices.size or not values.size:
        return
    if mode != "raise" and a.size and indices.dtype in INTEGERS:
        indices = asarray(indices, dtype="int64")
        indices = indices % a.size if mode == "wrap" else clip(indices, 0, a.size - 1)
    if values.size not in (1, indices.size):
        values = values[arange(indices.size, device=a.device) % values.size]
    selection.put(a, indices, values)


def put_along_axis(arr: Array, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    """Set the elements that take_along_axis would read."""
    values, indices = as_values(values, arr), as_integers(indices, arr)
    if axis is None:
        selection.put(arr, indices, values)
    else:
        selection.put_along_axis(arr, indices, values, axis)


def add_at(a: Array, indices: Any, b: ArrayLike) -> None:
    """NumPy's add.at: a[indices] += b, where repeated indices all count."""
    subscript.add_at(a, indices, b)
