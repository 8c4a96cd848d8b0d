"""The libraries that peers.py times, each behind the same few names.

`put(a)` places an input on the device, `prepare(function, inputs)` returns the call to time, and
`wait(result)` blocks until that call's work is done.
"""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
import scipy.sparse
from sets.rows import BINDING, Array, Peer, Workload


def eager(L: Peer) -> Peer:
    L.prepare = lambda f, args: lambda: f(L, *args)
    return L


def binding_peer(backend: str) -> Peer:
    """arrayrt itself, through its Python package."""
    import arrayrt as xp

    xp.set_backend(backend)
    xp.trim_memory()

    def put(a: Array) -> Array:
        placed = xp.sparse.csr_array(a) if scipy.sparse.issparse(a) else xp.asarray(a)
        xp.eval(placed)
        return placed

    def prepare(f: Workload, args: Sequence[Array]) -> Callable[[], None]:
        """Every call's outputs are evaluated, since a lazy one that is dropped costs nothing, and then released."""
        return lambda: xp.eval(f(L, *args))

    L = SimpleNamespace(
        xp=SimpleNamespace(**{**vars(xp), "amax": xp.max, "roll": lambda a, shift, axis: xp.roll(a, shift, axis=axis)}),
        erf=xp.special.erf,
        eye=lambda n: xp.eye(n, dtype=xp.float32),
        fft2=xp.fft.fft2,
        put=put,
        prepare=prepare,
        wait=lambda _: xp.sync(),
        launches=lambda: xp.stats()["launches"],
    )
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

# Those that a named set is timed on by default.
SET_PEERS = {"cuda": [BINDING, "cupy", "torch"], "cpu": [BINDING, "numpy"]}
