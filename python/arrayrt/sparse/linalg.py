"""The iterative solvers of scipy.sparse.linalg.

`A` and `M` are each a dense or sparse matrix, an object with `matvec`, or a function of a vector. `M` may also be
"jacobi", for the inverse of A's diagonal. `inner_product(x, y)` replaces vecdot, to solve across processes.

Each but `lsqr` and `eigsh` gives (x, info). `info` is 0 if |b - A @ x| <= max(rtol * |b|, atol), and else `maxiter`,
or -10 if bicgstab broke down.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from .._base.choices import choose
from .._base.operands import as_number, at_least_one
from .._base.promotion import cast, common_dtype
from .._convert import asarray
from .._core import Array, maths, solvers
from .._types import ArrayLike
from ._lanczos import eigsh, lsqr
from ._methods import AS_SUITS, BICGSTAB, CG, GMRES, MINRES
from ._operators import LinearOperator, as_function, as_matrix, as_vector, device_of, in_type_of, is_function

__all__ = ["LinearOperator", "bicgstab", "cg", "eigsh", "gmres", "lsqr", "minres"]

InnerProduct: TypeAlias = Callable[[Array, Array], ArrayLike]
Callback: TypeAlias = Callable[[Any], object]

_BREAKDOWN = -10
_MOST_STEPS = 2**63 - 1
_STEPS_OF_A_PART = 100_000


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
        self.b = in_type_of(self.A, as_vector(self.b, device_of(self.A, self.b, self.M, self.x0)))

    def limit(self, maxiter: int | None) -> int:
        """By default it is the same for processes that hold parts of different lengths."""
        if maxiter is None:
            return _STEPS_OF_A_PART if self.inner_product else max(10 * int(self.b.size), 1)
        return at_least_one("maxiter", maxiter)

    def _start(self, preconditioner: Callable[[Array], Array] | None) -> Array | None:
        if not isinstance(self.x0, str):
            return None if self.x0 is None else as_vector(self.x0, self.b.device)
        if self.x0 != "Mb" or isinstance(self.M, str):
            raise ValueError("x0 must be a vector, or 'Mb' with a matrix or an operator as M")
        return as_vector(self.b, None) if preconditioner is None else preconditioner(self.b)

    def solve(
        self, method: int, steps: int, restart: int, progress: Callback | None, observe: Callback | None
    ) -> tuple[Array, str]:
        jacobi = isinstance(self.M, str) and not choose("M", self.M, ("jacobi",))
        matvec = as_function("A", self.A, self.b) if is_function(self.A) else None
        preconditioner = None if self.M is None or jacobi else as_function("M", self.M, self.b)
        # In a batch, functions would be called past the last step.
        users = matvec or is_function(self.M) or self.inner_product or observe is not None
        return solvers.solve(
            method, None if matvec else as_matrix(self.A, self.b.device), self.b, self._start(preconditioner),
            self.rtol, self.atol or math.ulp(0), min(steps, _MOST_STEPS), restart, 1 if users else AS_SUITS, jacobi,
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
    x, reason = system.solve(CG, limit, 0, None, callback)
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
    x, reason = system.solve(BICGSTAB, limit, 0, None, callback)
    return x, {"converged": 0, "breakdown": _BREAKDOWN}.get(reason, limit)


def minres(
    A: Any,
    b: ArrayLike,
    x0: ArrayLike | None = None,
    *,
    rtol: float = 1e-5,
    shift: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback | None = None,
    show: bool = False,
    check: bool = False,
    inner_product: InnerProduct | None = None,
) -> tuple[Array, int]:
    """Solves (A - shift * I) x = b, for a Hermitian A and a positive definite M. `callback` gets each iterate."""
    system = _System(A, b, x0, M, rtol, 0.0, inner_product)
    if isinstance(shift, Array) or shift:  # an array of 0 may still have a derivative
        if not is_function(A):
            A = as_matrix(A, system.b.device)
            system.b = cast(system.b, common_dtype([system.b.dtype, A.dtype], A.device))
        product = as_function("A", A, system.b)
        system.A = lambda x: product(x) - shift * x
    limit = system.limit(maxiter)
    x, reason = system.solve(MINRES, limit, 0, None, callback)
    return x, 0 if reason == "converged" else limit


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
        x, reason = system.solve(GMRES, limit * cycle, cycle, None, callback)
    else:
        steps = limit * cycle if callback_type == "pr_norm" else limit
        x, reason = system.solve(GMRES, steps, cycle, _relative(callback, system), None)
    return x, 0 if reason == "converged" else limit
