"""The peers' side of the vocabulary set: scans, indexing, counting, random numbers and sorts."""

import argparse
from functools import cache
from typing import Any

import numpy as np

from .rows import BINDING, Array, Peer, Row, rng, shrunk, uniform

SCATTER_BINS = 4096
HISTOGRAM_BINS = 256


def add_at(L: Peer, target: Array, indices: Array, values: Array) -> Array:
    L.xp.add.at(target, indices, values)
    return target


def added_at(L: Peer, target: Array, indices: Array, values: Array) -> Array:
    """For arrayrt, whose copies are lazy."""
    result = L.xp.asarray(target, copy=True)
    L.xp.add_at(result, indices, values)
    return result


@cache
def generator(module: Any) -> Any:
    return module.default_rng(1)


def draw_normals(L: Peer, a: Array) -> Array:
    return generator(L.xp.random).standard_normal(a.shape, dtype=np.float32)


def indexing_rows(n: int) -> dict[str, Row]:
    values, indices = cache(lambda: uniform(n)), cache(lambda: rng.integers(n, size=n))
    return {
        "gather": Row(
            lambda: [values(), indices()],
            [lambda L, a, i: a.take(i), lambda L, a, i: a[i]],
            {
                "torch": [lambda L, a, i: a.index_select(0, i), lambda L, a, i: a.gather(0, i), lambda L, a, i: a[i]],
                BINDING: [lambda L, a, i: a[i]],
            },
        ),
        "gather_new_indices": Row(
            lambda: [values(), indices().astype(np.float64)],
            [lambda L, a, i: a.take(i.astype(np.int64)), lambda L, a, i: a[i.astype(np.int64)]],
            {
                "torch": [lambda L, a, i: a.index_select(0, i.long()), lambda L, a, i: a[i.long()]],
                BINDING: [lambda L, a, i: a[L.xp.astype(i, np.int64)]],
            },
        ),
        "scatter_add": Row(
            lambda: [values(), indices(), values()],
            [lambda L, a, i, v: add_at(L, a.copy(), i, v)],
            {
                "torch": [lambda L, a, i, v: a.index_add(0, i, v), lambda L, a, i, v: a.scatter_add(0, i, v)],
                BINDING: [added_at],
            },
        ),
        "scatter_add_bins": Row(
            lambda: [rng.integers(SCATTER_BINS, size=n), values()],
            [
                lambda L, i, v: add_at(L, L.xp.zeros(SCATTER_BINS, np.float32), i, v),
                lambda L, i, v: L.xp.bincount(i, v, SCATTER_BINS),
            ],
            {
                "torch": [
                    lambda L, i, v: v.new_zeros(SCATTER_BINS).index_add_(0, i, v),
                    lambda L, i, v: L.xp.bincount(i, v, SCATTER_BINS),
                ],
                BINDING: [lambda L, i, v: added_at(L, L.xp.zeros(SCATTER_BINS, dtype=np.float32), i, v)],
            },
        ),
        "mask_select": Row(
            lambda: [values(), uniform(n) < 0.5],
            [lambda L, a, mask: a[mask], lambda L, a, mask: a.compress(mask)],
            {
                "torch": [lambda L, a, mask: a[mask], lambda L, a, mask: a.masked_select(mask)],
                BINDING: [lambda L, a, mask: a[mask]],
            },
        ),
    }


def rows(options: argparse.Namespace) -> dict[str, Row]:
    n = shrunk(1 << 26 if options.device == "cuda" else 1 << 22, options.shrink)
    vector = cache(lambda: [uniform(n)])
    return {
        "cumsum": Row(
            lambda: [vector()[0] - 0.5],
            [lambda L, a: a.cumsum()],
            {"torch": [lambda L, a: a.cumsum(0)], BINDING: [lambda L, a: L.xp.cumulative_sum(a)]},
        ),
        **indexing_rows(n),
        "histogram": Row(
            vector,
            [lambda L, a: L.xp.histogram(a, HISTOGRAM_BINS, (0.0, 1.0))],
            {"torch": [lambda L, a: a.histc(HISTOGRAM_BINS, 0.0, 1.0)]},
        ),
        "normal": Row(
            vector,
            [draw_normals],
            {
                "cupy": [draw_normals, lambda L, a: L.xp.random.standard_normal(a.shape, dtype=np.float32)],
                "torch": [lambda L, a: L.xp.randn_like(a)],
            },
        ),
        "sort": Row(vector, [lambda L, a: L.xp.sort(a)]),
        "argsort": Row(vector, [lambda L, a: L.xp.argsort(a)]),
    }
