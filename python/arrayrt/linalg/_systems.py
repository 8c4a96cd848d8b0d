"""Linear systems and inverses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from types import EllipsisType
from typing import NamedTuple

from .._base.choices import choose
from .._base.operands import as_arrays, as_number, as_pair
from .._base.promotion import cast, common_dtype, inexact
from .._convert import asarray
from .._core import Array, manipulation
from .._core import linalg as _linalg
from .._types import ArrayLike, LinAlgError, complex128, float64, int32
from ._arguments import matrices, mirrored, squares

__all__ = [
    "LstsqResult", "inv", "lstsq", "lu_factor", "lu_solve", "pinv", "solve", "solve_triangular", "tensorinv",
    "tensorsolve",
]  # fmt: skip


class LstsqResult(NamedTuple):
    x: Array
    residuals: Array
    rank: Array
    s: Array


def _system(a: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
    """In NumPy's linear algebra, integers of any size count as the default float."""
    return as_pair(*map(inexact, as_arrays(a, b)))


def solve(a: ArrayLike, b: ArrayLike) -> Array:
    """The x of a @ x = b. A singular matrix raises LinAlgError."""
    a, b = _system(a, b)
    return _linalg.solve(squares(a), b)


def inv(a: ArrayLike) -> Array:
    """The inverse of each matrix. A singular one raises LinAlgError."""
    return _linalg.inv(squares(a))


def tensorsolve(a: ArrayLike, b: ArrayLike, axes: Sequence[int] | None = None) -> Array:
    """The x of tensordot(a, x, x.ndim) = b, after any `axes` of `a` have been moved to its end."""
    a, b = as_arrays(a, b)
    if axes is not None:
        a = manipulation.moveaxis(a, axes, range(-len(axes), 0))
    shape = a.shape[b.ndim :]
    count = math.prod(shape)
    if a.size != count * count:
        raise LinAlgError(f"shape {a.shape} does not have as many equations as unknowns after {b.ndim} axes")
    return manipulation.reshape(solve(manipulation.reshape(a, (count, count)), manipulation.reshape(b, -1)), shape)


def tensorinv(a: ArrayLike, ind: int = 2) -> Array:
    """The inverse under tensordot over `ind` axes. It has the first `ind` axes of `a` last."""
    if ind < 1:
        raise ValueError(f"ind must be at least 1, not {ind}")
    x = asarray(a)
    rows, columns = x.shape[:ind], x.shape[ind:]
    return manipulation.reshape(inv(manipulation.reshape(x, (math.prod(rows), math.prod(columns)))), columns + rows)


def pinv(
    a: ArrayLike,
    rcond: ArrayLike | None = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike | EllipsisType | None = ...,
) -> Array:
    """The pseudo-inverse, which drops singular values of at most `rcond`, or `rtol`, times the largest.

    That is 1e-15 unless given, and the work is then in 64 bits. With rtol=None it is max(m, n) times the epsilon.
    """
    if rcond is not None and rtol is not ...:
        raise ValueError("rcond and rtol are one thing; give either")
    if 0 in (x := matrices(a)).shape[-2:]:
        return x.mT.copy()
    x = mirrored(x) if hermitian else inexact(x)
    if rcond is not None or rtol is not ...:
        return _linalg.pinv(x, rcond if rtol is ... else rtol)
    wide = common_dtype([x.dtype, float64], x.device)
    cutoff = 1e-15 if wide in (float64, complex128) else None
    return cast(_linalg.pinv(cast(x, wide), cutoff), x.dtype)


def lstsq(a: ArrayLike, b: ArrayLike, rcond: ArrayLike | None = None) -> LstsqResult:
    """The shortest x that makes |b - a @ x| least; the squared residuals, the rank, and the singular values.

    The residuals are empty unless `a` is tall and of full rank, which it waits to see. A negative `rcond` is the
    type's epsilon.
    """
    a, b = _system(a, b)
    if a.ndim != 2 or b.ndim not in (1, 2) or len(a) != len(b):
        raise LinAlgError(f"needs a matrix, and a vector or matrix of as many rows, not {a.shape} and {b.shape}")
    if isinstance(number := as_number(rcond), int | float) and number < 0:
        rcond = 2.0 ** (-52 if a.dtype in (float64, complex128) else -23)
    x, residuals, rank, s = _linalg.lstsq(a, b, rcond)
    rows, columns = a.shape
    residuals = manipulation.reshape(residuals, -1)
    if rows <= columns or rank != columns:
        residuals = residuals[:0].copy()
    return LstsqResult(x, residuals, cast(rank, int32), s)


def _transposition(trans: int | str) -> int:
    return choose("trans", trans, (0, 1, 2, "N", "T", "C")) % 3


def lu_factor(a: ArrayLike, overwrite_a: bool = False, check_finite: bool = True) -> tuple[Array, Array]:
    """L and U in one matrix, and the pivots, as SciPy's. The two flags change nothing."""
    return _linalg.lu_factor(a)


def lu_solve(
    lu_and_piv: tuple[ArrayLike, ArrayLike],
    b: ArrayLike,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    """Solve with what lu_factor gave, as SciPy's. The two flags change nothing."""
    lu, pivots = lu_and_piv
    lu, b = as_pair(lu, b)
    return _linalg.lu_solve(lu, pivots, b, _transposition(trans))


def solve_triangular(
    a: ArrayLike,
    b: ArrayLike,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    """Solve with one triangle of `a`, as SciPy's. The last two flags change nothing."""
    return _linalg.solve_triangular(*as_pair(a, b), _transposition(trans), lower, unit_diagonal)
