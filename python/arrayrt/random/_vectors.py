"""The distributions of vectors, which lie along the last axis of the result."""

from __future__ import annotations

import warnings
from typing import Literal

import numpy

from .. import linalg
from .._base.choices import choose
from .._base.runtime import default_float
from .._convert import asarray
from .._core import Array, manipulation, runtime
from .._core import random as _random
from .._types import ArrayLike, float64
from .._ufuncs.catalog import maximum, sqrt
from ._parameters import Parameter, chance, count, not_negative, real, require
from ._source import Place, Size, Source, Type, as_shape, device_for


def _factor(cov: Array, method: str) -> Array:
    """A matrix whose product with its transpose is `cov`, if that is symmetric and positive semidefinite."""
    if method == "cholesky":
        return linalg.cholesky(cov)
    if method == "eigh":
        values, vectors = linalg.eigh(cov)
    else:
        vectors, values, _ = linalg.svd(cov)
    factor: Array = vectors * sqrt(abs(values))
    return factor


def _has_ties(cov: Array) -> bool:
    """Whether it is positive definite, with eigenvalues that only rounding could tell apart. It waits."""
    values = linalg.eigvalsh(cov)
    rounding = 16 * len(cov) * float(numpy.finfo(values.dtype).eps) * values[-1]
    return bool((values[0] > rounding) & (values[1:] - values[:-1] <= rounding).any())


def _watched_factor(cov: Array, method: str) -> Array:
    """Where eigenvalues tie, their vectors have no derivative. Any factor that moves smoothly gives the same
    distribution, so there it moves as Cholesky's does.
    """
    fixed = runtime.stop_gradient(cov)
    if method == "cholesky" or len(cov) < 2 or not _has_ties(fixed):
        return _factor(cov, method)
    factor, moving = _factor(fixed, method), linalg.cholesky((cov + cov.T) / 2 if method == "svd" else cov)
    still = runtime.stop_gradient(moving)
    return factor + (moving - still) @ linalg.solve(still, factor)


def _is_factor(factor: Array, cov: Array, tolerance: float) -> bool:
    """Rounding errors grow with the largest entry, so they are allowed for besides the tolerance."""
    rounding = 16 * len(cov) * float(numpy.finfo(cov.dtype).eps) * abs(cov).max()
    return bool((abs(factor @ factor.T - cov) <= tolerance * (1 + abs(cov)) + rounding).all())


def _length(name: str, vectors: Parameter) -> int:
    if not getattr(vectors, "ndim", 0):
        raise ValueError(f"{name} must have an axis")
    return int(vectors.shape[-1])


class Vectors(Source):
    def multinomial(self, n: ArrayLike, pvals: ArrayLike, size: Size = None, *, device: Place = None) -> Array:
        """How often each outcome comes in `n` trials. The last one has whatever chance the others leave."""
        trials, chances = count("n", n), chance("pvals", pvals)
        require(_length("pvals", chances) > 0, "pvals cannot be empty")
        left = 1 - chances[..., :-1].sum(axis=-1, keepdims=True)
        require(left >= (-1e-12 if left.dtype == float64 else -1e-5), "pvals[:-1] add up to more than 1")
        device = device_for((trials, chances), device)
        others, last = asarray(chances, device=device)[..., :-1], maximum(asarray(left, device=device), 0)
        trials, weights = asarray(trials, device=device), manipulation.concat([others, last], -1)
        shape = numpy.broadcast_shapes(trials.shape, weights.shape[:-1]) if size is None else size
        return self.bit_generator._draw(device, _random.multinomial, trials, weights, shape)

    def dirichlet(self, alpha: ArrayLike, size: Size = None, *, dtype: Type = None, device: Place = None) -> Array:
        """Dirichlet's: shares that add up to 1, with means in proportion to `alpha`."""
        shapes = not_negative("alpha", alpha)
        require(getattr(shapes, "ndim", 0) == 1, "alpha must be a vector")
        device = device_for((shapes,), device)
        dtype = default_float(device) if dtype is None else dtype
        return self.bit_generator._draw(
            device, _random.dirichlet, asarray(shapes, device=device), dtype, as_shape(size)
        )

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Size = None,
        check_valid: Literal["warn", "raise", "ignore"] = "warn",
        tol: float = 1e-8,
        *,
        method: Literal["svd", "eigh", "cholesky"] = "svd",
        dtype: Type = None,
        device: Place = None,
    ) -> Array:
        """Normal vectors with a mean and a covariance, which `method` factorises. Checking that waits for it."""
        choose("method", method, ("svd", "eigh", "cholesky"))
        choose("check_valid", check_valid, ("warn", "raise", "ignore"))
        given = real(mean), real(cov)
        device = device_for(given, device)
        centre, spread = (asarray(x, device=device) for x in given)
        if centre.ndim != 1 or spread.shape != 2 * centre.shape:
            raise ValueError(f"mean must be a vector, and cov a square as wide, not {centre.shape} and {spread.shape}")
        factor = (_watched_factor if runtime.tapes_watching(spread) else _factor)(spread, method)
        if check_valid != "ignore" and method != "cholesky" and not _is_factor(factor, spread, tol):
            message = "the covariance is not symmetric and positive semidefinite"
            if check_valid == "raise":
                raise ValueError(message)
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        normal = self._sample(_random.standard_normal, (), as_shape(size) + centre.shape, centre.device, dtype)
        drawn: Array = normal @ asarray(factor.T, normal.dtype) + asarray(centre, normal.dtype)
        return drawn
