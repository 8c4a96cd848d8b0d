"""The iterative solvers of scipy.sparse.linalg.

`A` and `M` are each a dense or sparse matrix, an object with `matvec`, or a function of a vector. `M` may also be
"jacobi", for the inverse of A's diagonal. `inner_product(x, y)` replaces vecdot, to solve across processes.

Each gives (x, info). `info` is 0 if |b - A @ x| <= max(rtol * |b|, atol), and else `maxiter`, or -10 if bicgstab
broke down.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from .._base.choices import choose
from .._base.operands import as_number, at_least_one
from .._base.promotion import common_dtype
from .._convert import asarray
from .._core import Array, manipulation, maths, solvers
from .._types import ArrayLike, Device, DTypeLike, as_dtype
from ._csr import csr_array, is_any_sparse

__all__ = ["LinearOperator", "bicgstab", "cg", "gmres"]

Function: TypeAlias = Callable[[Array], ArrayLike]
InnerProduct: TypeAlias = Callable[[Array, Array], ArrayLike]
Callback: TypeAlias = Callable[[Any], object]

_CG, _BICGSTAB, _GMRES = range(3)
_BREAKDOWN = -10
_AS_SUITS = -1
_MOST_STEPS = 2**63 - 1
_STEPS_OF_A_PART = 100_000


class LinearOperator:
    """A matrix known by its product with a vector. Unlike SciPy's, it leaves vectors on their device."""

    def __init__(self, shape: tuple[int, int], matvec: Function, *, dtype: DTypeLike | None = None) -> None:
        self.shape, self.matvec = tuple(shape), matvec
        self.dtype = None if dtype is None else as_dtype(dtype)

    def __matmul__(self, x: Array) -> ArrayLike:
        return self.matvec(x)


def _is_function(operand: object) -> bool:
    return hasattr(operand, "matvec") or callable(operand)


def _vector(value: ArrayLike, device: Device | None) -> Array:
    x = value if isinstance(value, Array) else asarray(value, device=device)
    return manipulation.reshape(x, -1) if x.shape[1:] == (1,) else x


def _matrix(operand: Any, device: Device) -> Array:
    if isinstance(operand, Array | csr_array):
        return operand if isinstance(operand, Array) else operand._array
    return csr_array(operand, device=device)._array if is_any_sparse(operand) else asarray(operand, device=device)


def _function(name: str, operand: Any, b: Array) -> Callable[[Array], Array]:
    if not _is_function(operand):
        operand = _matrix(operand, b.device)
    if tuple(getattr(operand, "shape", (b.size, b.size))) != (b.size, b.size):
        raise ValueError(f"{name} has shape {operand.shape}, but must be square with the {b.size} rows of b")
    if isinstance(operand, Array):
        return operand.__matmul__
    function, device = getattr(operand, "matvec", operand), b.device
    return lambda x: _vector(function(x), device)


def _giving_numbers(inner_product: InnerProduct) -> InnerProduct:
    """A scalar of NumPy's, as an allreduce gives, must not decide the solver's type or device."""
    return lambda x, y: as_number(inner_product(x, y))


@dataclass
class _System:
    """The arguments that the solvers share, and b as a vector on their device."""

    A: Any
    b: Any
    x0: Any
    M: Any
    rtol: float
    atol: float
    inner_product: InnerProduct | None

    def __post_init__(self) -> None:
        placed = (part.device for part in (self.A, self.b, self.M, self.x0) if isinstance(part, Array | csr_array))
        self.b = _vector(self.b, next(placed, None))
        if _is_function(self.A) and getattr(self.A, "dtype", None) is not None:
            self.b = asarray(self.b, dtype=common_dtype([self.b.dtype, as_dtype(self.A.dtype)], self.b.device))

    def limit(self, maxiter: int | None) -> int:
        """By default it is the same for processes that hold parts of different lengths."""
        if maxiter is None:
            return _STEPS_OF_A_PART if self.inner_product else max(10 * int(self.b.size), 1)
        return at_least_one("maxiter", maxiter)

    def _start(self, preconditioner: Callable[[Array], Array] | None) -> Array | None:
        if not isinstance(self.x0, str):
            return None if self.x0 is None else _vector(self.x0, self.b.device)
        if self.x0 != "Mb" or isinstance(self.M, str):
            raise ValueError("x0 must be a vector, or 'Mb' with a matrix or an operator as M")
        return _vector(self.b, None) if preconditioner is None else preconditioner(self.b)

    def solve(
        self, method: int, steps: int, restart: int, progress: Callback | None, observe: Callback | None
    ) -> tuple[Array, str]:
        jacobi = isinstance(self.M, str) and not choose("M", self.M, ("jacobi",))
        matvec = _function("A", self.A, self.b) if _is_function(self.A) else None
        preconditioner = None if self.M is None or jacobi else _function("M", self.M, self.b)
        # In a batch, functions would be called past the last step.
        users = matvec or _is_function(self.M) or self.inner_product or observe is not None
        return solvers.solve(
            method, None if matvec else _matrix(self.A, self.b.device), self.b, self._start(preconditioner),
            self.rtol, self.atol or math.ulp(0), min(steps, _MOST_STEPS), restart, 1 if users else _AS_SUITS, jacobi,
            matvec, preconditioner, self.inner_product and _giving_numbers(self.inner_product), progress, observe,
        )  # fmt: skip


def cg(
    A: Any,
    b: ArrayLike,
    x0: ArrayLike | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback | None = None,
    inner_product: InnerProduct | None = None,
) -> tuple[Array, int]:
    """Conjugate gradients, for Hermitian positive definite A and M. `callback` gets the iterate after each step."""
    system = _System(A, b, x0, M, rtol, atol, inner_product)
    limit = system.limit(maxiter)
    x, reason = system.solve(_CG, limit, 0, None, callback)
    return x, 0 if reason == "converged" else limit


def bicgstab(
    A: Any,
    b: ArrayLike,
    x0: ArrayLike | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback | None = None,
    inner_product: InnerProduct | None = None,
) -> tuple[Array, int]:
    """Stabilised biconjugate gradients, for any A. `callback` gets the iterate after each step."""
    system = _System(A, b, x0, M, rtol, atol, inner_product)
    limit = system.limit(maxiter)
    x, reason = system.solve(_BICGSTAB, limit, 0, None, callback)
    return x, {"converged": 0, "breakdown": _BREAKDOWN}.get(reason, limit)


def _relative(callback: Callback, system: _System) -> Callback:
    inner = system.inner_product or maths.vdot
    # Squares that leave the range are taken again at another scale. Every process sees the same ones.
    leap = 2.0**90 if system.b.dtype.name in ("float32", "complex64") else 2.0**600
    length = math.sqrt(abs(complex(asarray(inner(system.b, system.b)))))
    if not leap**-0.5 < length < math.inf:
        factor = leap if length < 1 else 1 / leap
        scaled = system.b * factor
        length = math.sqrt(abs(complex(asarray(inner(scaled, scaled))))) / factor
    return lambda residual: callback(residual / length)


def gmres(
    A: Any,
    b: ArrayLike,
    x0: ArrayLike | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback | None = None,
    callback_type: Literal["x", "pr_norm", "legacy"] | None = None,
    inner_product: InnerProduct | None = None,
) -> tuple[Array, int]:
    """Restarted GMRES, for any A, preconditioned on the right. It takes at most `maxiter` times `restart` steps.

    `callback` gets the iterate after each cycle ("x"), or the relative residual after each step ("pr_norm").
    "legacy", the default, is the latter with `maxiter` as the count of steps.
    """
    choose("callback_type", callback_type, ("x", "pr_norm", "legacy", None))
    system = _System(A, b, x0, M, rtol, atol, inner_product)
    limit, cycle = system.limit(maxiter), 20 if restart is None else at_least_one("restart", restart)
    cycle = cycle if inner_product else min(cycle, max(system.b.size, 1))
    if callback is None or callback_type == "x":
        x, reason = system.solve(_GMRES, limit * cycle, cycle, None, callback)
    else:
        steps = limit * cycle if callback_type == "pr_norm" else limit
        x, reason = system.solve(_GMRES, steps, cycle, _relative(callback, system), None)
    return x, 0 if reason == "converged" else limit
