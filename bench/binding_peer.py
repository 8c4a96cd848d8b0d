"""The peer arrayrt.python: arrayrt itself, through its Python package."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace

import scipy.sparse
from sets.rows import Array, Peer, Workload


def binding_peer(backend: str) -> Peer:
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
