"""Products, powers and diagonals."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

from .._base.operands import as_arrays, as_pair
from .._base.promotion import product
from .._base.results import Out, deliver
from .._convert import asarray
from .._core import Array, views
from .._core import linalg as _linalg
from .._maths import contractions
from .._types import ArrayLike, DTypeLike, Ints, LinAlgError, bool_
from ._arguments import squares

__all__ = [
    "cross", "diagonal", "matmul", "matrix_power", "matrix_transpose", "multi_dot", "outer", "tensordot", "trace",
    "vecdot",
]  # fmt: skip


def matmul(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """x1 @ x2."""
    return _linalg.matmul(x1, x2)


def matrix_transpose(x: ArrayLike, /) -> Array:
    """A view of `x` with its last two axes swapped."""
    return asarray(x).mT


def tensordot(x1: ArrayLike, x2: ArrayLike, /, *, axes: int | Sequence[Ints] = 2) -> Array:
    """The sum of products over pairs of axes: two lists, or a count of the last of `x1` and the first of `x2`."""
    return contractions.tensordot(x1, x2, axes)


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


def matrix_power(a: ArrayLike, n: int) -> Array:
    """Each square matrix to a whole power."""
    given, n = squares(a), operator.index(n)
    if given.dtype is not bool_ or n < 0:
        return _linalg.matrix_power(given, n)
    result = _linalg.matrix_power(given, 0) != 0
    for bit in f"{n:b}":
        result = result @ result @ given if bit == "1" else result @ result
    return result


def multi_dot(arrays: Sequence[ArrayLike], *, out: Out = None) -> Array:
    """The product of two or more matrices, in the order that takes the least arithmetic. The ends may be vectors."""
    chain = as_arrays(*arrays)
    if len(chain) < 2:
        raise ValueError("multi_dot needs at least two arrays")
    if len(chain) == 2:
        return contractions.dot(chain[0], chain[1], out)
    if any(x.ndim != 2 for x in chain[1:-1]) or not {chain[0].ndim, chain[-1].ndim} <= {1, 2}:
        raise LinAlgError("multi_dot needs matrices, of which the first and the last may be vectors")
    extents = [math.prod(chain[0].shape[:-1]), *(x.shape[0] for x in chain[1:]), math.prod(chain[-1].shape[1:])]
    best = {(i, i + 1): (0, i) for i in range(len(chain))}  # for each run, its cost and where to split it
    for length in range(2, len(chain) + 1):
        for i, j in enumerate(range(length, len(chain) + 1)):
            costs = ((best[i, k][0] + best[k, j][0] + extents[i] * extents[k] * extents[j], k) for k in range(i + 1, j))
            best[i, j] = min(costs)

    def multiply(i: int, j: int) -> Array:
        return chain[i] if j == i + 1 else multiply(i, best[i, j][1]) @ multiply(best[i, j][1], j)

    result: Array = deliver(multiply(0, len(chain)), out)
    return result
