"""Polynomials as vectors of coefficients, from the highest power down, or as poly1d."""

from __future__ import annotations

import functools
import operator
import warnings
from typing import Any, Literal

import numpy

from .._base.operands import as_array, as_arrays, as_pair, is_single
from .._base.promotion import cast, common_dtype, inexact, promoted
from .._base.runtime import default_float, on
from .._core import Array, creation, elementwise, manipulation, reductions, runtime, selection
from .._types import COMPLEXES, HALVES, ArrayLike, float16, float64, int64
from ..linalg import eigvals, inv, lstsq, norm
from . import poly1d as objects
from .contractions import convolve
from .sorting import sort

__all__ = ["poly", "polyadd", "polyder", "polydiv", "polyfit", "polyint", "polymul", "polysub", "polyval", "roots"]


def _plain(p: Any) -> Any:
    return p.coeffs if isinstance(p, objects.poly1d) else p


def _vectors(*polynomials: Any) -> list[Array]:
    arrays = as_arrays(*map(_plain, polynomials))
    if any(x.ndim > 1 for x in arrays):
        raise ValueError("a polynomial is a vector of coefficients")
    return [x if x.ndim else x[None] for x in arrays]


def _like(coefficients: Array, *given: Any) -> Any:
    """A poly1d if any argument was one."""
    return objects.poly1d(coefficients) if any(isinstance(p, objects.poly1d) for p in given) else coefficients


def _powers(highest: int, like: Array, lowest: int = 0) -> Array:
    return on(like.device, creation.arange_int, highest, lowest - 1, -1, int64, False)


def poly(seq_of_zeros: ArrayLike) -> Any:
    """The polynomial with these roots, or a square matrix's characteristic one. Conjugate pairs make it real."""
    zeros = as_array(seq_of_zeros)
    real_matrix = zeros.ndim == 2 and zeros.dtype not in COMPLEXES
    if zeros.ndim == 2 and zeros.shape[0] == zeros.shape[1] > 0:
        zeros = eigvals(zeros)
    (zeros,) = _vectors(zeros)
    zeros = cast(zeros, float64) if zeros.dtype in HALVES else inexact(zeros)
    if not zeros.size:
        return 1.0
    factors = manipulation.stack([on(zeros.device, creation.ones, zeros.dtype, zeros.size), -zeros], 1)
    result = functools.reduce(convolve, factors.copy()).copy()
    if zeros.dtype not in COMPLEXES:
        return result
    paired = real_matrix or reductions.all(sort(zeros) == sort(elementwise.conj(zeros)), None, False)
    return result.real.copy() if paired else result


def roots(p: Any) -> Array:
    """The roots, as the eigenvalues of the companion matrix. They are real if it and all of them are. It waits."""
    if is_single(p):
        raise TypeError("a polynomial is a sequence of coefficients, not a number")
    (c,) = _vectors(p)
    places = selection.flatnonzero(c).tolist()
    if places and places[-1] < c.size - 1 and runtime.tapes_watching(c):
        places.append(c.size - 1)  # roots at 0 move with the last coefficients
    if len(places) < 2:
        return on(c.device, creation.zeros, default_float(c.device), c.size - 1 - places[0] if places else 0)
    kept = inexact(c[places[0] : places[-1] + 1])
    below = on(c.device, creation.eye, kept.dtype, kept.size - 2, kept.size - 1, 0)
    found = eigvals(manipulation.concat([-kept[None, 1:] / kept[0], below], 0))
    if c.dtype not in COMPLEXES and not reductions.any(found.imag, None, False):
        found = found.real
    return selection.pad(found, 0, c.size - 1 - places[-1], 0)


def _aligned(a1: Any, a2: Any) -> list[Array]:
    pair = _vectors(a1, a2)
    return [selection.pad(x, max(map(len, pair)) - len(x), 0, 0) for x in pair]


def polyadd(a1: Any, a2: Any) -> Any:
    """The sum of two polynomials."""
    return _like(operator.add(*_aligned(a1, a2)), a1, a2)


def polysub(a1: Any, a2: Any) -> Any:
    """The first polynomial less the second."""
    return _like(operator.sub(*_aligned(a1, a2)), a1, a2)


def polymul(a1: Any, a2: Any) -> Any:
    """The product of two polynomials. It waits, to drop their leading zeros."""
    first, second = (objects.poly1d(x).coeffs for x in _vectors(a1, a2))
    return _like(convolve(first, second), a1, a2)


def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    """The quotient and the remainder. It waits, to drop the remainder's leading terms of at most 1e-8."""
    rest, divisor = promoted(*(x + 0.0 for x in _vectors(u, v)))
    quotient = on(rest.device, creation.zeros, rest.dtype, max(rest.size - divisor.size + 1, 1))
    for k in range(rest.size - divisor.size + 1):
        quotient[k] = factor = rest[k] / divisor[0]
        rest[k : k + divisor.size] -= factor * divisor
    used = ~(abs(rest) <= 1e-8)
    if runtime.tapes_watching(rest):  # even a 0 has a derivative, unless the division has cancelled it
        used[max(rest.size - divisor.size + 1, 0) :] = True
    kept = selection.flatnonzero(used)
    return _like(quotient, u, v), _like(rest[int(kept[0]) if kept.size else -1 :], u, v)


def polyval(p: Any, x: Any) -> Any:
    """The polynomial at each of `x`, by Horner's rule. With a poly1d as `x`, it is their composition."""
    coefficients, at = as_arrays(_plain(p), _plain(x))
    if not coefficients.ndim:
        raise TypeError("a polynomial is a sequence of coefficients, not a number")
    if isinstance(x, objects.poly1d):
        return functools.reduce(lambda y, c: y * x + c, coefficients, objects.poly1d(coefficients[:0]))
    y = on(at.device, creation.zeros, at.dtype, at.shape)
    for coefficient in coefficients:
        y = y * at + coefficient
    return y


def _order(m: int) -> int:
    if int(m) < 0:
        raise ValueError(f"the order cannot be {m}")
    return int(m)


def polyder(p: Any, m: int = 1) -> Any:
    """The derivative of order `m`."""
    (c,) = _vectors(p)
    for _ in range(_order(m)):
        c = c[:-1] * _powers(c.size - 1, c, 1)
    return _like(c, p)


def polyint(p: Any, m: int = 1, k: ArrayLike | None = None) -> Any:
    """The integral, taken `m` times over. `k` has the constant of each time, or one for all, and is otherwise 0."""
    c, constants = _vectors(p, 0.0 if k is None else k)
    if 1 != constants.size < _order(m):
        raise ValueError(f"k must be one number, or at least {m}")
    for step in range(_order(m)):
        c = manipulation.concat(as_pair(c / _powers(c.size, c, 1), constants[step % constants.size, None]), 0)
    return _like(c, p)


def _samples(x: ArrayLike, y: ArrayLike, w: ArrayLike | None) -> list[Array]:
    x, y, weights = as_arrays(x, y, 1 if w is None else w)
    if x.ndim != 1 or not x.size or y.ndim not in (1, 2) or len(y) != x.size:
        raise TypeError(f"x must be a vector, and y one or a matrix of as many rows, not {x.shape} and {y.shape}")
    if w is not None and weights.shape != x.shape:
        raise TypeError(f"w must have the shape of x, {x.shape}, and not {weights.shape}")
    if y.dtype is float16:
        raise TypeError("float16 is too coarse for least squares; convert y to a wider type")
    if weights.dtype in COMPLEXES and not (x.dtype in COMPLEXES and y.dtype in COMPLEXES):
        raise TypeError("w may be complex only if x and y are")
    return [x + 0.0, y + 0.0, weights]


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike | None = None,
    cov: bool | Literal["unscaled"] = False,
) -> Any:
    """The polynomial of a degree that fits the points best by least squares, with `w` multiplying the residuals.

    `full` adds the rest of lstsq's results and `rcond`, and otherwise `cov` adds the coefficients' covariances.
    """
    count = _order(deg) + 1
    x, y, weights = _samples(x, y, w)
    cutoff = x.size * numpy.finfo(x.dtype).eps if rcond is None else rcond
    wide = cast(x, common_dtype([x.dtype, float64], x.device))
    basis = manipulation.stack([wide**power for power in reversed(range(count))], 1)
    if w is not None:
        basis, y = basis * weights[:, None], (y.T * weights).T
    sizes = norm(basis, axis=0)  # columns of one size make the problem better conditioned
    basis = basis / sizes
    scaled, residuals, rank, s = lstsq(basis, y, float(cutoff))
    coefficients = (scaled.T / sizes).T.copy()
    if full:
        return coefficients, residuals, rank, s, cutoff
    if rank != count:
        warnings.warn("the points do not settle every coefficient", numpy.exceptions.RankWarning, stacklevel=2)
    if not cov:
        return coefficients
    if cov != "unscaled" and x.size <= count:
        raise ValueError("scaling the covariances needs more points than coefficients")
    covariances = inv(basis.T @ basis) / (sizes[:, None] * sizes)
    factor = 1 if cov == "unscaled" else residuals / (x.size - count)
    return coefficients, (covariances if y.ndim == 1 else covariances[..., None]) * factor
