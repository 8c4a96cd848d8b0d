"""The peers' side of the numerics set: dense algebra, transforms, filters and sparse matrices.

The numpy peer uses SciPy wherever that has the function and is quicker.
"""

import argparse
import inspect
import math
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.fft
import scipy.io
import scipy.linalg
import scipy.ndimage
import scipy.sparse
import scipy.sparse.linalg

from .rows import BINDING, Array, Peer, Row, Workload, rng, shrunk, uniform

CG_RTOL = 1e-8


def centred(*shape: int) -> Array:
    return uniform(*shape, low=-0.5, high=0.5)


def product(L: Peer, a: Array, b: Array) -> Array:
    return a @ b


def product_row(dtype: type, *shape: int) -> Row:
    return Row(lambda: [centred(*shape).astype(dtype) for _ in range(2)], [product])


def solve_row(dtype: type, n: int) -> Row:
    def by_lu(L: Peer, a: Array, b: Array) -> Array:
        return scipy.linalg.lu_solve(scipy.linalg.lu_factor(a, check_finite=False), b, check_finite=False)

    common: list[Workload] = [lambda L, a, b: L.xp.linalg.solve(a, b)]
    return Row(lambda: [centred(n, n).astype(dtype), centred(n).astype(dtype)], common, {"numpy": [*common, by_lu]})


def cholesky_row(dtype: type, n: int) -> Row:
    def positive_definite() -> list[Array]:
        a = centred(n, n).astype(dtype)
        a = a + a.T
        a[np.diag_indices(n)] += 2 * math.sqrt(n)
        return [a]

    # The transpose is the same matrix, in LAPACK's order.
    return Row(
        positive_definite,
        [lambda L, a: L.xp.linalg.cholesky(a)],
        {"numpy": [lambda L, a: scipy.linalg.cholesky(a.T, lower=True, check_finite=False)]},
    )


def dense_rows(gpu: bool, shrink: int) -> dict[str, Row]:
    side, order, svd_order = (shrunk(n, shrink) for n in ((4096, 4096, 2048) if gpu else (1024, 2048, 512)))
    table = {"matmul": product_row(np.float32, side, side)}
    if gpu:
        table["matmul_f16"] = product_row(np.float16, side, side)
        table["matmul_stack"] = product_row(np.float32, shrunk(64, shrink), 512, 512)
    for name, row in (("solve", solve_row), ("cholesky", cholesky_row)):
        table[name] = row(np.float32, order)
        table[f"{name}_f64"] = row(np.float64, order)
    table["svd"] = Row(
        lambda: [centred(svd_order, svd_order)],
        [lambda L, a: L.xp.linalg.svd(a, full_matrices=False)],
        {"numpy": [lambda L, a: scipy.linalg.svd(a, full_matrices=False, check_finite=False)]},
    )
    return table


def transform_row(function: str, shape: tuple[int, ...]) -> Row:
    def signal() -> list[Array]:
        if function == "rfft2":
            return [centred(*shape)]
        if function == "irfft2":
            return [scipy.fft.rfft2(centred(*shape), workers=-1)]
        return [centred(*shape[:-1], 2 * shape[-1]).view(np.complex64)]

    return Row(
        signal,
        [lambda L, a: getattr(L.xp.fft, function)(a)],
        {"numpy": [lambda L, a: getattr(scipy.fft, function)(a, workers=-1)]},
    )


def gaussian_row(sigma: float, shape: tuple[int, ...]) -> Row:
    def on_cupy(L: Peer, image: Array) -> Array:
        import cupyx.scipy.ndimage

        return cupyx.scipy.ndimage.gaussian_filter(image, sigma, mode="reflect")

    return Row(
        lambda: [centred(*shape)],
        [],
        {
            "cupy": [on_cupy],
            "numpy": [lambda L, image: scipy.ndimage.gaussian_filter(image, sigma, mode="reflect")],
            BINDING: [lambda L, image: L.xp.ndimage.gaussian_filter(image, sigma, mode="reflect")],
        },
    )


def signal_rows(gpu: bool, shrink: int) -> dict[str, Row]:
    batch, side, edge = (4096, 4096, 256) if gpu else (1024, 2048, 128)
    plane, image = (shrunk(side, shrink), side), (shrunk(4096, shrink), 4096)
    return {
        "fft_batched": transform_row("fft", (shrunk(batch, shrink), 4096)),
        "fft_2d": transform_row("fftn", plane),
        "fft_3d": transform_row("fftn", (shrunk(edge, shrink), edge, edge)),
        "rfft2": transform_row("rfft2", plane),
        "irfft2": transform_row("irfft2", plane),
        "gaussian_2": gaussian_row(2.0, image),
        "gaussian_16": gaussian_row(16.0, image),
    }


@cache
def tolerance_keyword(cg: Any) -> str:
    """Older releases of SciPy and CuPy have another name for it."""
    return "rtol" if "rtol" in inspect.signature(cg).parameters else "tol"


def converged(x: Array, info: int) -> Array:
    if info != 0:
        raise ArithmeticError(f"cg did not converge, and gave {info}")
    return x


def jacobi_cg(solvers: Any, a: Array, b: Array) -> Array:
    inverse = 1 / a.diagonal()
    jacobi = solvers.LinearOperator(a.shape, matvec=lambda r: inverse * r, dtype=a.dtype)
    return converged(*solvers.cg(a, b, M=jacobi, atol=0.0, **{tolerance_keyword(solvers.cg): CG_RTOL}))


def binding_cg(L: Peer, a: Array, b: Array) -> Array:
    return converged(*L.xp.sparse.cg(a, b, M="jacobi", rtol=CG_RTOL))


def cupy_cg(L: Peer, a: Array, b: Array) -> Array:
    import cupyx.scipy.sparse.linalg

    return jacobi_cg(cupyx.scipy.sparse.linalg, a, b)


def file_system(folder: Path | None, name: str) -> list[Array]:
    """The solution is all ones."""
    if folder is None:
        raise FileNotFoundError("it needs --files")
    a = scipy.sparse.csr_matrix(scipy.io.mmread(folder / f"{name}.mtx"))
    return [a, a @ np.ones(a.shape[1])]


def skewed_lengths(n: int) -> Array:
    """The very lengths of inputs.c, since with so long a tail two samples can differ much in their sums."""
    powers: Array = np.cumprod(np.full(n, 6364136223846793005, np.uint64))
    states = powers + np.uint64(1442695040888963407) * (np.cumsum(powers) - powers + np.uint64(1))
    return np.minimum(1 / (1 - (states >> np.uint64(11)) * 2.0**-53), n).astype(np.int32)


def skewed_system(n: int) -> list[Array]:
    """A row of k entries has one at random in each of k equal bands of columns."""
    lengths = skewed_lengths(n)
    pointers = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    entries = int(pointers[-1])
    bands = np.repeat(n // lengths, lengths)
    places = np.arange(entries, dtype=np.int32) - np.repeat(pointers[:-1], lengths)
    columns = places * bands + (rng.random(entries) * bands).astype(np.int32)
    return [scipy.sparse.csr_matrix((uniform(entries), columns, pointers), (n, n)), uniform(n)]


def rows(options: argparse.Namespace) -> dict[str, Row]:
    gpu = options.device == "cuda"
    table = dense_rows(gpu, options.shrink) | signal_rows(gpu, options.shrink)
    for name in ("1138_bus", "bcsstk13"):
        table[f"cg_{name}"] = Row(
            partial(file_system, options.files, name),
            [],
            {"cupy": [cupy_cg], "numpy": [lambda L, a, b: jacobi_cg(scipy.sparse.linalg, a, b)], BINDING: [binding_cg]},
        )
    table["csr_skewed"] = Row(partial(skewed_system, shrunk(1 << 21 if gpu else 1 << 18, options.shrink)), [product])
    return table
