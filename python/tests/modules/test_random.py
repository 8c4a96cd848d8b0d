"""The generator: its distributions against SciPy's, and its state."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import arrayrt as xp
import numpy as np
import pytest
import scipy.stats
from arrayrt.random import default_rng, philox
from support import assert_matches, counting


@pytest.mark.parametrize(
    "draw, distribution",
    [
        (lambda g: g.random(4000), scipy.stats.uniform()),
        (lambda g: g.uniform(-2, 5, 4000), scipy.stats.uniform(-2, 7)),
        (lambda g: g.standard_normal(4000, xp.float32), scipy.stats.norm()),
        pytest.param(lambda g: g.normal(3, 0.5, 4000), scipy.stats.norm(3, 0.5), marks=pytest.mark.opencl),
        (lambda g: g.bits(4000, xp.uint32) / 2**32, scipy.stats.uniform()),
    ],
)
def test_distributions(draw, distribution):
    assert scipy.stats.kstest(np.asarray(draw(default_rng(1))), distribution.cdf).pvalue > 0.01


@pytest.mark.opencl
def test_the_first_block_is_the_published_one():
    assert philox(default_rng(0), 0, 1).tolist() == [[0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]]


@pytest.mark.parametrize(
    "name, arguments",
    [
        ("random", ()),
        ("random", ((2, 3), np.float32)),
        ("uniform", ([0, 1], [[2], [3]])),
        ("normal", (np.ones(3), 2, (2, 3))),
        ("standard_normal", (0,)),
        ("normal", (0, [0, np.nan, 2])),
        ("normal", (0, np.ones((0, 2)))),
        ("uniform", (np.ones((0, 2)), 2)),
        ("uniform", (np.array([-100, 100], np.int8), np.int8(100))),
        ("integers", (5,)),
        ("integers", (0, 0, 0)),
        ("integers", (5, 2, (3, 0), bool)),
        ("integers", (0, 256, 3, np.uint8)),
        ("integers", (0, 2, 3, bool)),
        ("integers", (0, 2**64, 3, np.uint64)),
        ("permutation", (4,)),
    ],
)
def test_shapes_and_types_are_numpys(rng, name, arguments):
    got, expected = getattr(default_rng(1), name)(*arguments), np.asarray(getattr(rng, name)(*arguments))
    assert (got.shape, got.dtype.name) == (expected.shape, expected.dtype.name)


def test_bounds():
    g = default_rng(2)
    assert set(g.integers(-2, 2, 200).tolist()) == {-2, -1, 0, 1}
    assert set(g.integers(2, size=200, endpoint=True).tolist()) == {0, 1, 2}
    assert xp.floor(g.uniform(xp.arange(5), xp.arange(1, 6))).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("high", [2, [2]])
def test_uniform_never_gives_high(high):
    drawn = np.asarray(default_rng(2).uniform(1, high, 100000, dtype=xp.float16))
    assert (drawn.min(), drawn.max()) == (1, 2 - 2**-10)


def test_permutations_move_whole_slices():
    order, a = np.asarray(default_rng(3).permutation(20)), np.arange(40).reshape(2, 20)
    assert sorted(order) == list(range(20)) != list(order)
    assert_matches(default_rng(3).permutation(a, axis=1), a[:, order])
    x = xp.asarray(a.T)
    default_rng(3).shuffle(x)
    assert_matches(x, a.T[order])


def test_a_copy_repeats_the_draws_that_are_to_come():
    g = default_rng(4)
    first = g.random(3).tolist()
    copies = [pickle.loads(pickle.dumps(g)), copy.copy(g), copy.deepcopy(g)]
    second = g.random(3).tolist()
    assert first == default_rng(4).random(3).tolist() != second
    assert [other.random(3).tolist() for other in copies] == [second] * 3
    assert default_rng(g) is g


def test_seeds_differ():
    seeds = [None, None, 0, 1, 2**64, 2**64 + 1, [1, 2], [2, 1], np.int32(7)]
    assert len({default_rng(seed).seed for seed in seeds}) == len(seeds)
    assert default_rng([1, 2]).seed == default_rng(np.array([1, 2])).seed


def test_threads_never_share_a_stream():
    g = default_rng(5)
    with ThreadPoolExecutor(4) as pool:
        draws = list(pool.map(lambda _: g.bits(), range(200)))
    assert len({int(draw) for draw in draws}) == g.stream == 200


def test_a_draw_fuses():
    with counting() as growth:
        xp.eval(xp.exp(default_rng(6).normal(1, 2, 100)))
    assert growth["launches"] == 1


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda g: g.integers(3, 3), ValueError),
        (lambda g: g.integers(300, dtype=xp.uint8), OverflowError),
        (lambda g: g.integers([1, 2], 5), TypeError),
        (lambda g: g.normal(0, -1), ValueError),
        (lambda g: g.normal(0, [np.nan, 1, -1]), ValueError),
        (lambda g: g.normal([0, 1], xp.asarray(-1)), ValueError),
        (lambda g: g.uniform(5, 2), ValueError),
        (lambda g: g.uniform([1, 5], 2), ValueError),
        (lambda g: g.uniform(np.array(5, np.uint8), np.array(2, np.uint8)), ValueError),
        (lambda g: g.uniform(0, [1, np.inf]), OverflowError),
        (lambda g: g.uniform([0, -60000], 60000, dtype=xp.float16), OverflowError),
        (lambda g: g.uniform(-1e308, 1e308), OverflowError),
        (lambda g: g.uniform(-60000, 60000, dtype=xp.float16), OverflowError),
        (lambda g: g.uniform([0, 1], 2, size=()), ValueError),
        (lambda g: g.random(2, xp.int32), TypeError),
        (lambda g: g.random(-1), ValueError),
        (lambda g: g.shuffle([1, 2]), TypeError),
        (lambda g: default_rng(-1), ValueError),
    ],
)
def test_a_refused_draw_leaves_the_stream(call, error):
    g = default_rng(7)
    with pytest.raises(error):
        call(g)
    assert g.stream == 0
