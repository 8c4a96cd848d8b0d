"""The peers' side of the twenty workloads that run when no set is named."""

import argparse
from functools import partial

import numpy as np
import scipy.sparse

from .rows import Array, Maker, Peer, Row, Workload, uniform

CG_STEPS = 10


# Workloads, written once against the NumPy-like namespace `L.xp`.


def copy(L: Peer, a: Array) -> Array:
    return a + 1.0


def fma(L: Peer, a: Array, b: Array, c: Array) -> Array:
    return a * b + c


def black_scholes(L: Peer, spot: Array, strike: Array, years: Array) -> tuple[Array, Array]:
    xp, rate, vol = L.xp, 0.02, 0.3
    spread = vol * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (rate + 0.5 * vol * vol) * years) / spread
    n1 = 0.5 + 0.5 * L.erf(d1 * 0.70710678)
    n2 = 0.5 + 0.5 * L.erf((d1 - spread) * 0.70710678)
    discounted = strike * xp.exp(-rate * years)
    call = spot * n1 - discounted * n2
    return call, call - spot + discounted


def sqdist(L: Peer, x: Array, y: Array) -> Array:
    d = x - y
    return L.xp.sum(d * d)


def symmetrize(L: Peer, a: Array) -> Array:
    n = a.shape[0]
    return a.T + a + float(n) * L.eye(n)


def softmax(L: Peer, a: Array) -> Array:
    e = L.xp.exp(a - L.xp.amax(a, axis=1, keepdims=True))
    return e / L.xp.sum(e, axis=1, keepdims=True)


def standardize(L: Peer, a: Array) -> Array:
    d = a - L.xp.mean(a, axis=0, keepdims=True)
    return d / L.xp.sqrt(L.xp.mean(d * d, axis=0, keepdims=True))


def jacobi(L: Peer, u: Array) -> Array:
    return 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def nearest(L: Peer, points: Array, centres: Array) -> Array:
    d = points[:, None, :] - centres[None, :, :]
    return L.xp.argmin(L.xp.sum(d * d, axis=2), axis=1)


def cg(L: Peer, a: Array, b: Array) -> Array:
    x, r, p = b * 0.0, b, b
    rr = L.xp.sum(r * r)
    for _ in range(CG_STEPS):
        ap = a @ p
        alpha = rr / L.xp.sum(p * ap)
        x = x + alpha * p
        r = r - alpha * ap
        rr, previous = L.xp.sum(r * r), rr
        p = r + (rr / previous) * p
    return x


def fft2(L: Peer, a: Array) -> Array:
    return L.fft2(a)


# Inputs.


def square(side: int) -> list[Array]:
    return [uniform(side, side)]


def cg_system(n: int, sparse: bool) -> tuple[Array, Array]:
    """A symmetric, diagonally dominant matrix with about 26% non-zeros, and a right-hand side."""
    a = np.floor(uniform(n, n) * 1000)
    a = a * (a % 7 == 0) / np.float32(1000)
    a = a.T + a + n * np.eye(n, dtype=np.float32)
    return scipy.sparse.csr_matrix(a) if sparse else a, a @ uniform(n)


def poisson_system(side: int) -> tuple[Array, Array]:
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (side, side))
    return scipy.sparse.kronsum(line, line, "csr").astype(np.float32), uniform(side * side)


def rows(options: argparse.Namespace) -> dict[str, Row]:
    gpu = options.device == "cuda"
    n, side, grid, points = (1 << 28, 16384, 2048, 1 << 20) if gpu else (1 << 24, 4096, 1024, 1 << 16)
    table: dict[str, tuple[Workload, Maker]] = {
        "copy": (copy, lambda: [uniform(n)]),
        "fma": (fma, lambda: [uniform(n) for _ in range(3)]),
        "fma_small": (fma, lambda: [uniform(1024) for _ in range(3)]),
        "black_scholes": (
            black_scholes,
            lambda: [uniform(n, low=5, high=30), uniform(n, low=1, high=100), uniform(n, low=0.25, high=10)],
        ),
        "sqdist": (sqdist, lambda: [uniform(n), uniform(n)]),
        "symmetrize": (symmetrize, lambda: [uniform(side, side)]),
        "softmax": (softmax, lambda: [uniform(n // 4096, 4096)]),
        "standardize": (standardize, lambda: [uniform(n // 256, 256)]),
        "jacobi": (jacobi, lambda: [uniform(side, side)]),
        "nearest": (nearest, lambda: [uniform(points, 16), uniform(64, 16)]),
    }
    for size in (128, 1024, 4096):
        table[f"cg_dense_{size}"] = (cg, partial(cg_system, size, False))
        table[f"cg_csr_{size}"] = (cg, partial(cg_system, size, True))
    table["cg_poisson"] = (cg, lambda: poisson_system(grid))
    for size in (256, 1024, 4096):
        table[f"fft2_{size}"] = (fft2, partial(square, size))
    return {name: Row(maker, [function]) for name, (function, maker) in table.items()}
