#!/usr/bin/env python3
"""Time the reference workloads on every peer library that is installed.

usage: peers.py cuda|cpu [--set NAME] [--shrink N] [--only NAME,...] [--peers NAME,...] [--backend NAME]

Prints one tab-separated row per result: workload, peer, microseconds per call, seconds for the
first call. Data is random, float32 unless a row says otherwise, and on the device before the clock
starts. A figure is the median of 7 batches; a batch is several calls followed by one wait for the
device. Where a named set gives a peer several ways to write a row, the quickest counts.

The peer arrayrt.python is the package `arrayrt`, if it can be imported. Its launches a call go to stderr.
"""

import argparse
import math
import statistics
import sys
import time
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import scipy.sparse
from binding_peer import binding_peer
from sets import add_set_options, check_set_options, numerics, simulations, vocabulary
from sets.rows import BINDING, Array, Maker, Peer, Row, Workload, uniform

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


def workloads(device: str) -> dict[str, tuple[Workload, Maker]]:
    """Name -> (function, maker of its inputs)."""
    n, side, grid, points = (1 << 28, 16384, 2048, 1 << 20) if device == "cuda" else (1 << 24, 4096, 1024, 1 << 16)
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
    return table


# Peers. `prepare(function, inputs)` returns the call to time; `wait(result)` blocks until it is done.


def eager(L: Peer) -> Peer:
    L.prepare = lambda f, args: lambda: f(L, *args)
    return L


def numpy_peer(device: str) -> Peer:
    import scipy.fft
    import scipy.special

    return eager(
        SimpleNamespace(
            xp=np,
            erf=scipy.special.erf,
            eye=lambda n: np.eye(n, dtype=np.float32),
            fft2=lambda a: scipy.fft.fft2(a, workers=-1),
            put=lambda a: a,
            wait=lambda _: None,
        )
    )


def cupy_peer(device: str) -> Peer:
    import cupy
    import cupyx.scipy.sparse
    import cupyx.scipy.special

    cupy.get_default_memory_pool().free_all_blocks()
    return eager(
        SimpleNamespace(
            xp=cupy,
            erf=cupyx.scipy.special.erf,
            eye=lambda n: cupy.eye(n, dtype=cupy.float32),
            fft2=cupy.fft.fft2,
            put=lambda a: cupyx.scipy.sparse.csr_matrix(a) if scipy.sparse.issparse(a) else cupy.asarray(a),
            wait=lambda _: cupy.cuda.Device().synchronize(),
        )
    )


def torch_peer(device: str) -> Peer:
    import torch

    def put(a: Array) -> Array:
        if scipy.sparse.issparse(a):
            return torch.sparse_csr_tensor(a.indptr, a.indices, a.data, a.shape, device=device)
        return torch.as_tensor(a, device=device)

    return eager(
        SimpleNamespace(
            xp=torch,
            erf=torch.erf,
            eye=lambda n: torch.eye(n, device=device),
            fft2=torch.fft.fft2,
            put=put,
            wait=lambda _: torch.cuda.synchronize() if device == "cuda" else None,
        )
    )


def torch_compile_peer(device: str) -> Peer:
    import torch

    L = torch_peer(device)

    def prepare(f: Workload, args: Sequence[Array]) -> Any:
        torch.compiler.reset()
        compiled = torch.compile(lambda *a: f(L, *a), dynamic=False)
        return lambda: compiled(*args)

    L.prepare = prepare
    return L


def torch_graph_peer(device: str) -> Peer:
    """torch.compile, then captured as a CUDA graph: the least launch overhead that PyTorch offers."""
    import torch

    L = torch_compile_peer(device)
    compile_call = L.prepare

    def prepare(f: Workload, args: Sequence[Array]) -> Any:
        call, graph = compile_call(f, args), torch.cuda.CUDAGraph()
        for _ in range(3):
            call()
        with torch.cuda.graph(graph):
            call()
        return graph.replay

    L.prepare = prepare
    return L


def jax_peer(device: str) -> Peer:
    import os

    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax
    import jax.numpy as jnp
    from jax.experimental import sparse

    jax.config.update("jax_default_matmul_precision", "highest")
    jax.config.update("jax_bcoo_cusparse_lowering", device == "cuda")
    L = SimpleNamespace(
        xp=jnp,
        erf=jax.scipy.special.erf,
        eye=jnp.eye,
        fft2=jnp.fft.fft2,
        wait=jax.block_until_ready,
        put=lambda a: sparse.BCSR.from_scipy_sparse(a) if scipy.sparse.issparse(a) else jnp.asarray(a),
    )

    def prepare(f: Workload, args: Sequence[Array]) -> Any:
        compiled = jax.jit(lambda *a: f(L, *a))
        return lambda: compiled(*args)

    L.prepare = prepare
    return L


PEERS = {
    "cuda": {
        BINDING: binding_peer,
        "cupy": cupy_peer,
        "torch": torch_peer,
        "torch.compile": torch_compile_peer,
        "torch.graph": torch_graph_peer,
        "jax.jit": jax_peer,
    },
    "cpu": {
        BINDING: binding_peer,
        "numpy": numpy_peer,
        "torch": torch_peer,
        "torch.compile": torch_compile_peer,
        "jax.jit": jax_peer,
    },
}

SET_PEERS = {"cuda": [BINDING, "cupy", "torch"], "cpu": [BINDING, "numpy"]}
SET_ROWS = {"vocabulary": vocabulary.rows, "numerics": numerics.rows, "simulations": simulations.rows}


def await_idle_threads() -> None:
    """BLAS and OpenMP threads spin for a while after a call, and would take cores from the next peer."""
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.02)
        if time.process_time() - used < 0.002:
            return


def measure(name: str, L: Peer, function: Workload, inputs: Sequence[Array]) -> tuple[float, float]:
    """Returns (seconds per call, seconds for the first call)."""
    args = [L.put(a) for a in inputs]
    L.wait(args)
    await_idle_threads()

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            result = call()
        L.wait(result)
        return (time.perf_counter() - start) / calls

    start = time.perf_counter()
    call = L.prepare(function, args)
    batch(1)
    first = time.perf_counter() - start
    calls = min(2000, math.ceil(0.02 / batch(2)))
    times = [batch(calls) for _ in range(7)]
    if hasattr(L, "launches"):
        before = L.launches()
        batch(1)
        print(f"{name}\t{BINDING}\tlaunches {L.launches() - before}", file=sys.stderr)
    return statistics.median(times), first


def report(name: str, peer: str, device: str, ways: Sequence[Workload], inputs: Sequence[Array]) -> None:
    """Prints the row of the quickest way that works."""
    times = []
    for function in ways:
        try:
            times.append(measure(name, PEERS[device][peer](device), function, inputs))
        except Exception as error:  # noqa: BLE001 - a peer that is missing or cannot run this workload
            print(f"{name}\t{peer}\tskipped: {type(error).__name__}: {str(error)[:80]!r}", file=sys.stderr)
    if not ways:
        print(f"{name}\t{peer}\tskipped: the row is not written for it", file=sys.stderr)
    if times:
        seconds, first = min(times)
        decimals = 3 if seconds < 10e-6 else 1
        print(f"{name}\t{peer}\t{seconds * 1e6:.{decimals}f}\t{first:.2f}", flush=True)


def chosen_rows(options: argparse.Namespace) -> dict[str, Row]:
    if options.set:
        return SET_ROWS[options.set](options)
    return {name: Row(maker, [function]) for name, (function, maker) in workloads(options.device).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=PEERS)
    parser.add_argument("--only", type=lambda s: s.split(","))
    parser.add_argument("--peers", type=lambda s: s.split(","))
    parser.add_argument("--backend", metavar="NAME", help=f"that of {BINDING}, if it is not the device's name")
    add_set_options(parser)
    options = parser.parse_args()
    check_set_options(parser, options)
    if options.backend:
        PEERS[options.device][BINDING] = lambda _: binding_peer(options.backend)
    for name, row in chosen_rows(options).items():
        if options.only and name not in options.only:
            continue
        try:
            inputs = row.make_inputs()
        except (OSError, ValueError) as error:  # a file that is missing or malformed
            print(f"{name}\tskipped: {error}", file=sys.stderr)
            continue
        for peer in options.peers or (SET_PEERS if options.set else PEERS)[options.device]:
            report(name, peer, options.device, row.ways(peer), inputs)


if __name__ == "__main__":
    main()
