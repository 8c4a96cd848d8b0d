"""Factorisations, eigenvalues and determinants."""

from __future__ import annotations

from typing import Literal, NamedTuple, overload

from .._base.choices import choose
from .._base.promotion import inexact
from .._base.runtime import on
from .._core import Array, creation, elementwise, manipulation, reductions, searching, views
from .._core import linalg as _linalg
from .._types import COMPLEXES, ArrayLike
from ._arguments import matrices, squares

__all__ = [
    "EigResult", "EighResult", "QRResult", "SVDResult", "SlogdetResult", "cholesky", "det", "eig", "eigh", "eigvals",
    "eigvalsh", "qr", "slogdet", "svd", "svdvals",
]  # fmt: skip


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class EighResult(NamedTuple):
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


def cholesky(a: ArrayLike, /, *, upper: bool = False) -> Array:
    """The triangular factor of each positive definite matrix."""
    return _linalg.cholesky(squares(a), upper)


def _reflections(a: Array) -> tuple[Array, Array]:
    """Householder's QR in LAPACK's packed form, a column at a time, since the library gives only Q and R."""
    h = inexact(a).copy()
    scales = on(h.device, creation.zeros, h.dtype, (*h.shape[:-2], min(h.shape[-2:])))
    for k in range(scales.shape[-1]):
        column = h[..., k:, k].copy()
        head, length = column[..., :1], _linalg.vector_norm(column, -1, True, 2)
        moves = reductions.any(column[..., 1:], -1, True) | (head.imag != 0)
        target = elementwise.where(moves, -elementwise.copysign(length, head.real), head)
        scale = elementwise.where(moves, (target - head) / target, 0)
        normal = column / elementwise.where(moves, head - target, 1)
        normal[..., 0] = 1
        rest = h[..., k:, k + 1 :]
        rest -= normal[..., None] * (elementwise.conj(scale * normal)[..., None, :] @ rest)
        normal[..., :1] = target
        h[..., k:, k], scales[..., k, None] = normal, scale
    return h.mT, scales


@overload
def qr(a: ArrayLike, mode: Literal["reduced", "complete"] = ...) -> QRResult: ...
@overload
def qr(a: ArrayLike, mode: Literal["r"]) -> Array: ...
@overload
def qr(a: ArrayLike, mode: Literal["raw"]) -> tuple[Array, Array]: ...
def qr(a: ArrayLike, mode: str = "reduced") -> tuple[Array, Array] | Array:
    """a = Q @ R, with orthonormal columns in Q and R upper triangular.

    The mode "r" gives R alone, and "raw", far more slowly, the packed reflections transposed, and their scales.
    """
    if mode == "raw":
        return _reflections(matrices(a))
    factors = QRResult(*_linalg.qr(matrices(a), choose("mode", mode, ("reduced", "complete", "r")) == 1))
    return factors.R if mode == "r" else factors


def _hermitian_svd(x: Array) -> SVDResult:
    values, vectors = _linalg.eigh(x)
    order = views.flip(searching.argsort(abs(values), -1, False), -1)
    values = manipulation.take_along_axis(values, order, -1)
    u = manipulation.take_along_axis(vectors, order[..., None, :], -1)
    return SVDResult(u, abs(values), elementwise.conj(elementwise.where(values[..., None, :] < 0, -u, u)).mT.copy())


@overload
def svd(
    a: ArrayLike, full_matrices: bool = ..., compute_uv: Literal[True] = ..., hermitian: bool = ...
) -> SVDResult: ...
@overload
def svd(a: ArrayLike, full_matrices: bool = ..., *, compute_uv: Literal[False], hermitian: bool = ...) -> Array: ...
def svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> SVDResult | Array:
    """The singular value decomposition, or without `compute_uv` the values alone."""
    if not hermitian:
        return SVDResult(*_linalg.svd(matrices(a), full_matrices)) if compute_uv else svdvals(a)
    return _hermitian_svd(squares(a)) if compute_uv else searching.sort(abs(eigvalsh(a)), -1, True)


def svdvals(x: ArrayLike, /) -> Array:
    """The singular values, descending."""
    return _linalg.svdvals(matrices(x))


def _by_lower_triangle(a: ArrayLike, triangle: str) -> Array:
    x = squares(a)
    if not choose("UPLO", triangle.upper(), ("L", "U")):
        return x
    return elementwise.conj(x.mT) if x.dtype in COMPLEXES else x.mT


def eigh(a: ArrayLike, UPLO: Literal["L", "U", "l", "u"] = "L") -> EighResult:
    """The ascending eigenvalues, and the eigenvectors, of each Hermitian matrix, from its lower or upper triangle."""
    return EighResult(*_linalg.eigh(_by_lower_triangle(a, UPLO)))


def eigvalsh(a: ArrayLike, UPLO: Literal["L", "U", "l", "u"] = "L") -> Array:
    """The eigenvalues of eigh alone."""
    return _linalg.eigvalsh(_by_lower_triangle(a, UPLO))


def eig(a: ArrayLike) -> EigResult:
    """The eigenvalues and eigenvectors of each square matrix. They are always complex, as the standard asks."""
    return EigResult(*_linalg.eig(squares(a)))


def eigvals(a: ArrayLike) -> Array:
    """The eigenvalues of eig alone."""
    return _linalg.eigvals(squares(a))


def det(a: ArrayLike) -> Array:
    """The determinant of each matrix."""
    return _linalg.det(squares(a))


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The determinant as sign * exp(logabsdet)."""
    return SlogdetResult(*_linalg.slogdet(squares(a)))
