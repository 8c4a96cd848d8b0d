"""Linear algebra: the standard's linalg extension, and LU, triangular and least-squares solvers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ._base.choices import choose
from ._base.operands import as_arrays, as_number, as_pair
from ._base.promotion import inexact, product
from ._convert import asarray
from ._core import Array, views
from ._core import linalg as _linalg
from ._types import ArrayLike, DTypeLike, Ints, LinAlgError, bool_

__all__ = [
    "LinAlgError", "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh", "inv", "lstsq",
    "lu_factor", "lu_solve", "matmul", "matrix_norm", "matrix_power", "matrix_rank", "matrix_transpose", "outer",
    "pinv", "qr", "slogdet", "solve", "solve_triangular", "svd", "svdvals", "tensordot", "trace", "vecdot",
    "vector_norm",
]  # fmt: skip


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


class LstsqResult(NamedTuple):
    x: Array
    residuals: Array
    rank: Array
    s: Array


def matmul(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """x1 @ x2."""
    return _linalg.matmul(x1, x2)


def matrix_transpose(x: ArrayLike, /) -> Array:
    """A view of `x` with its last two axes swapped."""
    return asarray(x).mT


def tensordot(x1: ArrayLike, x2: ArrayLike, /, *, axes: int | Sequence[Ints] = 2) -> Array:
    """The sum of products over pairs of axes: two lists, or a count of the last of `x1` and the first of `x2`."""
    if not isinstance(axes, Sequence) and axes < 0:
        raise ValueError(f"a count of axes cannot be {axes}")
    of_x1, of_x2 = axes if isinstance(axes, Sequence) else (range(-axes, 0), range(axes))
    return product(lambda a, b: _linalg.tensordot(a, b, of_x1, of_x2), *as_arrays(x1, x2))


def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """sum(conj(x1) * x2) along an axis."""
    return product(lambda a, b: _linalg.vecdot(a, b, axis), *as_arrays(x1, x2))


def outer(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """x1[i] * x2[j], of two vectors."""
    return product(_linalg.outer, *as_arrays(x1, x2))


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The cross product along an axis of length 3."""
    return _linalg.cross(*as_pair(x1, x2), axis)


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Array:
    """A read-only view of the diagonal of each matrix that lies `offset` above the main one."""
    return views.read_only(views.diagonal(x, offset))


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of that diagonal."""
    return _linalg.trace(x, offset, dtype)


def vector_norm(x: ArrayLike, /, *, axis: Ints | None = None, keepdims: bool = False, ord: float = 2) -> Array:
    """sum(abs(x) ** ord) ** (1 / ord) over the axes, and its limits for 0 and the infinities."""
    return _linalg.vector_norm(x, axis, keepdims, ord)


def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro") -> Array:
    """A norm of each matrix."""
    return _linalg.matrix_norm(x, choose("ord", ord, ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)), keepdims)


def matrix_power(x: ArrayLike, n: int, /) -> Array:
    """Each square matrix to a whole power."""
    given = asarray(x)
    if given.dtype is not bool_ or n < 0:
        return _linalg.matrix_power(given, n)
    result = _linalg.matrix_power(given, 0) != 0
    for bit in f"{n:b}":
        result = result @ result @ given if bit == "1" else result @ result
    return result


def cholesky(x: ArrayLike, /, *, upper: bool = False) -> Array:
    """The triangular factor of each positive definite matrix."""
    return _linalg.cholesky(x, upper)


def qr(x: ArrayLike, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """x = Q @ R, with orthonormal columns in Q and R upper triangular."""
    return QRResult(*_linalg.qr(x, bool(choose("mode", mode, ("reduced", "complete")))))


def svd(x: ArrayLike, /, *, full_matrices: bool = True) -> SVDResult:
    """The singular value decomposition."""
    return SVDResult(*_linalg.svd(x, full_matrices))


def svdvals(x: ArrayLike, /) -> Array:
    """The singular values, descending."""
    return _linalg.svdvals(x)


def eigh(x: ArrayLike, /) -> EigResult:
    """The ascending eigenvalues, and the eigenvectors, of each Hermitian matrix."""
    return EigResult(*_linalg.eigh(x))


def eigvalsh(x: ArrayLike, /) -> Array:
    """The eigenvalues of eigh alone."""
    return _linalg.eigvalsh(x)


def eig(x: ArrayLike, /) -> EigResult:
    """The complex eigenvalues and eigenvectors of each square matrix."""
    return EigResult(*_linalg.eig(x))


def eigvals(x: ArrayLike, /) -> Array:
    """The eigenvalues of eig alone."""
    return _linalg.eigvals(x)


def _system(a: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
    """In NumPy's linear algebra, integers of any size count as the default float."""
    return as_pair(*map(inexact, as_arrays(a, b)))


def solve(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The x of x1 @ x = x2. A singular matrix raises LinAlgError."""
    return _linalg.solve(*_system(x1, x2))


def inv(x: ArrayLike, /) -> Array:
    """The inverse of each matrix. A singular one raises LinAlgError."""
    return _linalg.inv(x)


def det(x: ArrayLike, /) -> Array:
    """The determinant of each matrix."""
    return _linalg.det(x)


def slogdet(x: ArrayLike, /) -> SlogdetResult:
    """The determinant as sign * exp(logabsdet)."""
    return SlogdetResult(*_linalg.slogdet(x))


def matrix_rank(x: ArrayLike, /, *, rtol: ArrayLike | None = None) -> Array:
    """How many singular values are more than `rtol` times the largest."""
    return _linalg.matrix_rank(x, rtol)


def pinv(x: ArrayLike, /, *, rtol: ArrayLike | None = None) -> Array:
    """The pseudo-inverse of each matrix."""
    return _linalg.pinv(x, rtol)


def lstsq(a: ArrayLike, b: ArrayLike, rcond: ArrayLike | None = None) -> LstsqResult:
    """The shortest x that makes |b - a @ x| least, as NumPy's, but with the residuals whatever the rank.

    A negative number as `rcond`, which to NumPy is the type's epsilon, gives the default: max(m, n) times that.
    """
    if isinstance(number := as_number(rcond), int | float) and number < 0:
        rcond = None
    return LstsqResult(*_linalg.lstsq(*_system(a, b), rcond))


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
