"""The handle of a sparse matrix, from each form that SciPy's csr_array takes."""

from __future__ import annotations

from typing import Any

from .._base.operands import is_single
from .._convert import asarray
from .._core import Array, reductions, sparse
from .._shape.creation import zeros
from .._types import DeviceLike, DTypeLike, Ints, int32


def _vectors(values: Any, first: Any, second: Any, dtype: DTypeLike | None, device: DeviceLike | None) -> list[Array]:
    """Two vectors of indices, and then the values."""
    given = (first, second, values)
    if device is None:
        device = next((part.device for part in given if isinstance(part, Array)), None)
    *indices, values = (
        asarray(part, dtype=wanted, device=device) for part, wanted in zip(given, (None, None, dtype), strict=True)
    )
    return [*(part if part.size else asarray(part, dtype=int32) for part in indices), values]


def _extent(indices: Array) -> int:
    if not indices.size:
        raise ValueError("a matrix without entries needs a shape")
    return int(reductions.max(indices, None, False)) + 1


def from_tuple(given: tuple[Any, ...], shape: Ints | None, dtype: DTypeLike | None, device: DeviceLike | None) -> Array:
    """From (rows, columns), (data, (row, col)) or (data, indices, indptr)."""
    if len(given) == 3:
        pointers, columns, values = _vectors(given[0], given[2], given[1], dtype, device)
        return sparse.from_parts(
            pointers, columns, values, (pointers.size - 1, _extent(columns)) if shape is None else shape
        )
    if len(given) == 2 and all(map(is_single, given)):
        nothing = zeros(0, dtype=int32, device=device)
        return sparse.from_coo(nothing, nothing, zeros(0, dtype=dtype, device=device), given)
    if len(given) != 2 or is_single(given[1]) or len(given[1]) != 2:
        raise ValueError("a tuple must be (rows, columns), (data, (row, col)) or (data, indices, indptr)")
    row, col = given[1]
    rows, columns, values = _vectors(given[0], row, col, dtype, device)
    return sparse.from_coo(rows, columns, values, (_extent(rows), _extent(columns)) if shape is None else shape)


def from_scipy(matrix: Any, dtype: DTypeLike | None, device: DeviceLike | None) -> Array:
    rows = matrix.tocsr()
    return from_tuple((rows.data, rows.indices, rows.indptr), rows.shape, dtype, device)
