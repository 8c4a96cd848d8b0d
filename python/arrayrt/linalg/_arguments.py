"""Matrices as NumPy's linear algebra checks them: a wrong shape is a LinAlgError."""

from __future__ import annotations

from .._base.operands import as_array
from .._base.promotion import inexact
from .._core import Array, creation, elementwise
from .._types import ArrayLike, LinAlgError


def matrices(a: ArrayLike) -> Array:
    x = as_array(a)
    if x.ndim < 2:
        raise LinAlgError(f"needs a matrix or a stack of them, not shape {x.shape}")
    return x


def squares(a: ArrayLike) -> Array:
    x = matrices(a)
    if x.shape[-1] != x.shape[-2]:
        raise LinAlgError(f"needs square matrices, not shape {x.shape}")
    return x


def mirrored(a: ArrayLike) -> Array:
    """The Hermitian matrices that have these lower triangles."""
    x = inexact(squares(a))
    return creation.tril(x, 0) + elementwise.conj(creation.tril(x, -1)).mT
