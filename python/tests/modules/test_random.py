"""The generator: its streams and its state, and what it offers beyond NumPy's."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import arrayrt as xp
import numpy as np
import pytest
from arrayrt.random import default_rng, philox
from support import assert_matches, counting


@pytest.mark.opencl
def test_the_first_block_is_the_published_one():
    assert philox(default_rng(0), 0, 1).tolist() == [[0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]]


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


def test_a_copy_spawns_the_same_children():
    g = default_rng(4)
    g.spawn(2)
    copies = [pickle.loads(pickle.dumps(g)), copy.copy(g)]
    assert [other.spawn(1)[0].seed for other in copies] == [g.spawn(1)[0].seed] * 2


def test_a_random_state_is_copied_and_draws_as_a_generator():
    state = xp.random.RandomState(4)
    assert (
        copy.copy(state).rand() == pickle.loads(pickle.dumps(state)).rand() == state.rand() == default_rng(4).random()
    )
    with pytest.raises(ValueError, match="not that of"):
        state.set_state(np.random.get_state())


def test_numpys_generator_gives_a_seed():
    assert default_rng(np.random.default_rng(1)).seed == default_rng(np.random.default_rng(1)).seed


@pytest.mark.filterwarnings("ignore:.*fork")
def test_only_unseeded_generators_differ_in_forked_children():
    xp.random.seed()
    sources = [default_rng(), xp.random.RandomState(), xp.random, default_rng(1), copy.copy(default_rng())]
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    for _ in range(2):
        child = context.Process(target=lambda: results.put([source.random() for source in sources]))
        child.start()
        child.join()
        assert child.exitcode == 0
    draws = zip([source.random() for source in sources], results.get(), results.get(), strict=True)
    assert [len(set(three)) for three in draws] == [3, 3, 3, 1, 1]


@pytest.mark.parametrize("name, parameters", [("normal", (1, 2)), ("beta", (2, 0.5)), ("binomial", (100, 0.7))])
def test_a_value_does_not_depend_on_the_size_or_on_how_parameters_are_given(name, parameters):
    def draw(*arguments):
        return getattr(default_rng(6), name)(*arguments)

    many = draw(*parameters, 100).tolist()
    assert draw(*parameters) == pytest.approx(many[0])
    assert draw(*(xp.full(100, value) for value in parameters)).tolist() == many
    assert draw(*parameters, (10, 10)).T[3].tolist() == many[3::10]


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "complex64"])
def test_normal_is_the_standard_one_scaled_and_moved(dtype):
    standard = default_rng(6).standard_normal(50, dtype)
    assert default_rng(6).normal(0.1, 2.3, 50, dtype=dtype).tolist() == (standard * 2.3 + 0.1).tolist()


@pytest.mark.parametrize(
    "draw",
    [
        lambda g, n: g.normal(1, 2, n),
        lambda g, n: g.beta(0.5, 3, n),
        lambda g, n: g.noncentral_f(1, 1, 3, n),
        lambda g, n: g.negative_binomial(0.5, 0.5, n),
        lambda g, n: g.hypergeometric(30, 40, 50, n),
        lambda g, n: g.poisson(np.linspace(0, 50, n // 100)),
        lambda g, n: g.normal(xp.arange(n), 1),
        lambda g, n: xp.arange(9.0)[g.integers(9, size=n)],
        lambda g, n: g.choice(xp.arange(9.0), n),
    ],
)
def test_a_draw_is_lazy_and_fuses_with_its_sum(draw):
    xp.reset_peak()
    before = xp.stats()["bytes_in_use"]
    with counting() as growth:
        xp.eval(draw(default_rng(6), 20000).sum())
    assert growth["launches"] == 1
    assert xp.stats()["peak_bytes"] - before < 20000


def test_an_indefinite_covariance_warns():
    with pytest.warns(RuntimeWarning, match="positive semidefinite"):
        default_rng(1).multivariate_normal([0, 0], [[1, 2], [2, 1]])


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda g: g.integers(3, 3), ValueError),
        (lambda g: g.integers(300, dtype=xp.uint8), ValueError),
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
        (lambda g: g.choice(3, 4, replace=False), ValueError),
        (lambda g: default_rng(-1), ValueError),
    ],
)
def test_a_refused_draw_leaves_the_stream(call, error):
    g = default_rng(7)
    with pytest.raises(error):
        call(g)
    assert g.stream == 0
