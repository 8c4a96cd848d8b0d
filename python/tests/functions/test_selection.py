"""Placing, and work by key, against NumPy."""

import itertools

import arrayrt as xp
import numpy as np
import pytest
from support import assert_all_match, assert_matches

UFUNCS = {"sum": np.add, "prod": np.multiply, "min": np.minimum, "max": np.maximum}


def test_put_along_axis_and_add_at(rng):
    expected = rng.random((3, 4))
    x, indices = xp.asarray(expected), np.argsort(expected, axis=1)[:, :2]
    for space, target, add_at in [(np, expected, np.add.at), (xp, x, xp.add_at)]:
        space.put_along_axis(target, indices, [5, 6], 1)
        add_at(target, ([2, 0, 2], [1, 1, 1]), [1.0, 10, 100])
    xp.put_along_axis(x, [11], -1, None)
    expected[2, 3] = -1
    assert_matches(x, expected)


def test_a_failed_update_loses_nothing():
    x = xp.arange(4)
    with pytest.raises(IndexError):
        xp.put(x, [0, 4], 9)
    with pytest.raises(TypeError, match="Array"):
        xp.put([0, 1], [0], 9)
    assert_matches(x, np.arange(4))


def test_top_k_and_sort_by_key(rng):
    a, keys = rng.random((3, 9)), rng.integers(4, size=9)
    largest, smallest = xp.top_k(a, 2), xp.top_k(a, 2, axis=0, mode="smallest")
    moved, order = xp.sort_by_key(keys, a, descending=True), np.argsort(-keys, stable=True)
    assert_all_match(
        {
            "largest": (largest.values, -np.sort(-a)[:, :2]),
            "where": (largest.indices, np.argsort(-a)[:, :2]),
            "smallest": (smallest.values, np.sort(a, 0)[:2]),
            "keys": (moved.keys, keys[order]),
            "values": (moved.values, a[:, order]),
        }
    )


@pytest.mark.parametrize("op", UFUNCS)
def test_scans_and_reductions_by_key(rng, op):
    a, keys, starts = rng.random((9, 2)), np.array([3, 3, 1, 3, 3, 3, 0, 0, 0]), [0, 2, 3, 6]
    runs = [UFUNCS[op].accumulate(a[first:end]) for first, end in itertools.pairwise([*starts, 9])]
    reduced = xp.reduce_by_key(keys, a, axis=0, op=op)
    assert_all_match(
        {
            "scan": (xp.scan(a, axis=0, op=op), UFUNCS[op].accumulate(a)),
            "exclusive": (xp.scan(a, axis=0, op=op, exclusive=True)[1:], UFUNCS[op].accumulate(a)[:-1]),
            "by key": (xp.scan_by_key(keys, a, axis=0, op=op), np.concatenate(runs)),
            "keys": (reduced.keys, keys[starts]),
            "values": (reduced.values, UFUNCS[op].reduceat(a, starts)),
        }
    )


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda a: xp.scan(a, op="mean"), "op"),
        (lambda a: xp.top_k(a, 5), "top_k"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(ValueError, match=words):
        call(xp.ones(4))
