"""The peers' side of the loading set: Matrix Market files in the page cache, like those of workloads/loading.c."""

import argparse
import math
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

from .rows import BINDING, Array, Peer, Row, rng, shrunk

ENTRIES = 3_000_000
ENTRIES_A_ROW = 16


def sparse_matrix(entries: int, by_rows: bool) -> Array:
    n = entries // ENTRIES_A_ROW + 1
    row = np.arange(entries) // ENTRIES_A_ROW if by_rows else rng.integers(n, size=entries)
    return scipy.sparse.coo_matrix((rng.uniform(-1, 1, entries), (row, rng.integers(n, size=entries))), (n, n))


def file_row(folder: "tempfile.TemporaryDirectory[str]", make_matrix: Callable[[], Array]) -> Row:
    def path() -> Path:
        return Path(folder.name, "matrix.mtx")

    def write() -> list[Array]:
        scipy.io.mmwrite(path(), make_matrix(), precision=17, symmetry="general")
        return []

    def with_scipy(L: Peer) -> Array:
        matrix = scipy.io.mmread(path())
        return matrix.tocsr() if scipy.sparse.issparse(matrix) else matrix

    return Row(write, [], {"numpy": [with_scipy], BINDING: [lambda L: L.xp.load(path())]})


def rows(options: argparse.Namespace) -> dict[str, Row]:
    entries = shrunk(ENTRIES, options.shrink)
    side = math.isqrt(entries)
    folder = tempfile.TemporaryDirectory()  # removed once the rows let go of it
    return {
        "load_rows": file_row(folder, lambda: sparse_matrix(entries, by_rows=True)),
        "load_random": file_row(folder, lambda: sparse_matrix(entries, by_rows=False)),
        "load_dense": file_row(folder, lambda: rng.uniform(-1, 1, (side, side))),
    }
