"""Least squares and a few eigenvalues, of matrices that are known by their products."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy

from .._base.choices import choose
from .._base.operands import at_least_one
from .._base.promotion import cast, common_dtype, inexact
from .._convert import asarray
from .._core import Array, solvers
from .._types import ArrayLike, as_dtype
from ._methods import AS_SUITS, MINRES
from ._operators import as_function, as_matrix, as_vector, device_of, in_type_of, is_function

Product = Callable[[Array], Array]

_WHICH = ("LM", "SM", "LA", "SA", "BE")


def lsqr(
    A: Any,
    b: ArrayLike,
    damp: float = 0.0,
    atol: float = 1e-6,
    btol: float = 1e-6,
    conlim: float = 1e8,
    iter_lim: int | None = None,
    show: bool = False,
    calc_var: bool = False,
    x0: ArrayLike | None = None,
) -> tuple[Array, int, int, float, float, float, float, float, float, Array]:
    """Minimises |b - A @ x|**2 + damp**2 * |x - x0|**2. An operator needs a shape and `rmatvec`.

    It gives (x, istop, itn, r1norm, r2norm, anorm, acond, arnorm, xnorm, var), as SciPy does.
    """
    right = in_type_of(A, as_vector(b, device_of(A, b, x0)))
    device, functions, columns = right.device, [None, None], 0
    if is_function(A):
        if getattr(A, "rmatvec", None) is None:
            raise TypeError("lsqr needs a matrix, or an operator with rmatvec")
        functions = [lambda x, f=f: as_vector(f(x), device) for f in (A.matvec, A.rmatvec)]  # type: ignore[misc]
        columns = A.shape[1]
    (x, variance), report = solvers.lsqr(
        None if is_function(A) else as_matrix(A, device), right, None if x0 is None else as_vector(x0, device),
        abs(damp), atol or math.ulp(0), btol or math.ulp(0), conlim or math.inf,
        0 if iter_lim is None else at_least_one("iter_lim", iter_lim), columns, calc_var, *functions,
    )  # fmt: skip
    return x, *report, variance


def _inverse(name: str, product: Product, like: Array) -> Product:
    """Of a Hermitian matrix, to three fifths of the type's digits."""
    rtol = float(numpy.finfo(like.dtype).eps) ** 0.6

    def solve(b: Array) -> Array:
        x, reason = solvers.solve(MINRES, None, b, None, rtol, 0, 0, 0, AS_SUITS, False, product, *[None] * 4)
        if reason != "converged":
            raise numpy.linalg.LinAlgError(f"an inner solve did not converge ({reason}); give {name}")
        return x

    return solve


def _transformed(
    A: Any, M: Any, sigma: float | None, Minv: Any, OPinv: Any, like: Array
) -> tuple[Product, Product | None]:
    """An operator with the same eigenvectors, and the metric in which it is Hermitian."""
    product = as_function("A", A, like)
    metric = None if M is None else as_function("M", M, like)
    weighed = metric or (lambda x: x)
    if sigma is not None:
        shifted: Product = lambda x: product(x) - sigma * weighed(x)  # noqa: E731
        inverse = _inverse("OPinv", shifted, like) if OPinv is None else as_function("OPinv", OPinv, like)
        return lambda x: inverse(weighed(x)), metric
    if metric is None:
        return product, None
    inverse = _inverse("Minv", metric, like) if Minv is None else as_function("Minv", Minv, like)
    return lambda x: inverse(product(x)), metric


def eigsh(
    A: Any,
    k: int = 6,
    M: Any = None,
    sigma: float | None = None,
    which: Literal["LM", "SM", "LA", "SA", "BE"] = "LM",
    v0: ArrayLike | None = None,
    ncv: int | None = None,
    maxiter: int | None = None,
    tol: float = 0,
    return_eigenvectors: bool = True,
    Minv: Any = None,
    OPinv: Any = None,
    mode: Literal["normal"] = "normal",
    rng: Any = None,
) -> Any:
    """`k` eigenvalues w of A x = w M x in rising order, and their vectors, for a Hermitian A and a positive definite M.

    With `sigma`, `which` is about 1 / (w - sigma). An inverse that is needed and not given is applied by minres.
    """
    if mode != "normal":
        raise NotImplementedError(f"mode must be 'normal', not {mode!r}")
    if (Minv is not None and (M is None or sigma is not None)) or (OPinv is not None and sigma is None):
        raise ValueError("Minv goes with M and no sigma, and OPinv with sigma")
    device = asarray(0, device=device_of(A, M, v0)).device
    A, M = (x if x is None or is_function(x) else as_matrix(x, device) for x in (A, M))
    start = numpy.random.default_rng(0 if rng is None else rng).uniform(-1, 1, A.shape[0]) if v0 is None else v0
    dtypes = [as_dtype(x.dtype) for x in (A, M) if getattr(x, "dtype", None) is not None]
    like = inexact(as_vector(start, device))
    like = inexact(cast(like, common_dtype(dtypes, device))) if dtypes else like
    plain = isinstance(A, Array) and M is None and sigma is None
    values, vectors = solvers.eigsh(
        A if plain else None, k, like, tol, 0 if ncv is None else at_least_one("ncv", ncv),
        0 if maxiter is None else at_least_one("maxiter", maxiter), choose("which", which, _WHICH),
        *((None, None) if plain else _transformed(A, M, sigma, Minv, OPinv, like)),
    )  # fmt: skip
    if sigma is not None:
        values = sigma + 1 / values
        order = values.argsort()
        values, vectors = values[order], vectors[:, order]
    return (values, vectors) if return_eigenvectors else values
