"""Indexing, assignment, and the warning of a lost write."""

import arrayrt as xp
import numpy as np
import pytest
from numpy import s_
from support import assert_all_match, assert_matches, counting

MASK = np.arange(20).reshape(4, 5) % 3 == 0
KEYS = [
    1, -1, (), ..., None, True, np.int32(2), s_[1:], s_[::-1], s_[3:0:-2, None, -2:], s_[:10**30:-1], s_[-99:99, 9:],
    s_[..., 1], s_[1, 2, 0], [3, 0], [], s_[[0, 1], :, [2, 0]], s_[:, np.array([[4], [0]])], MASK, s_[MASK, 1],
    [True, False, True, False],
]  # fmt: skip


def as_ours(key):
    if isinstance(key, tuple):
        return tuple(map(as_ours, key))
    return xp.asarray(key) if isinstance(key, np.ndarray) else key


def test_reading(rng):
    host = rng.random((4, 5, 3))
    x = xp.asarray(host)
    assert_all_match({repr(key): (x[key], host[key]) for key in KEYS})
    assert_all_match({repr(key): (x[as_ours(key)], host[key]) for key in KEYS})
    assert_matches(x[xp.asarray(1) : xp.asarray(3), xp.asarray(2)], host[1:3, 2])


def test_assigning(rng):
    pairs = {}
    for key in KEYS:
        host = rng.random((4, 5, 3))
        x, values = xp.asarray(host), rng.random(host[key].shape)
        x[as_ours(key)], host[key] = xp.asarray(values), values
        pairs[repr(key)] = x, host
    assert_all_match(pairs)


@pytest.mark.opencl
def test_assignment_changes_the_object_and_no_earlier_value():
    x = xp.arange(4.0)
    alias, head, twice = x, x[:2].copy(), 2 * x
    x[0] = 9
    x[1:] += xp.asarray([10, 20, 30])
    x[x > 30] *= -1
    assert_all_match({"alias": (alias, [9.0, 11, 22, -33]), "head": (head, [0.0, 1]), "twice": (twice, [0.0, 2, 4, 6])})


@pytest.mark.opencl
def test_a_loop_of_assignments_reuses_the_memory():
    x = xp.asarray(np.zeros((64, 1024)))
    xp.reset_peak()
    with counting() as growth:
        for i in range(20):
            x[i] = i
            xp.eval(x)
    assert growth["peak_bytes"] < x.size * 8 / 2
    assert np.asarray(x)[:21, 5].tolist() == [*range(20), 0]


@pytest.mark.parametrize(
    "key", [3, -4, 2**70, s_[0, 0, 0], s_[..., ...], 1.0, "a", [0.5], [0, 7], [True], (None,) * 41], ids=repr
)
def test_a_bad_index_is_an_index_error(key):
    x = xp.zeros((3, 2))
    with pytest.raises(IndexError):
        x[key]
    with pytest.raises(IndexError):
        x[key] = 1
    assert_matches(x, np.zeros((3, 2)))


@pytest.mark.parametrize("columns", [[2, 0], [1, 3, 1], [-1, 0, 0, 3, -1]])
def test_a_few_columns_of_many_rows_keep_the_last_value_or_the_sum(columns):
    host, values = np.zeros((2, 9001, 4)), np.arange(2.0 * 9001 * len(columns)).reshape(2, 9001, -1)
    x, ours = xp.asarray(host), xp.asarray(values)
    for library, target, given in [(np, host, values), (xp, x, ours)]:
        target[:, 1:, columns] = given[:, 1:]
        library.add.at(target, s_[:, :, columns], given)
    assert_matches(x, host)


def test_bad_assignments():
    x = xp.zeros(3, dtype=xp.int8)
    for value, error in [(xp.ones(2), ValueError), (300, OverflowError), (1j, TypeError), ("a", ValueError)]:
        with pytest.raises(error):
            x[:] = value
    with pytest.raises(ValueError, match="step"):
        x[::0]
    with pytest.raises(TypeError, match="cannot be deleted"):
        del x[0]


def test_listed_numbers_go_straight_to_the_type_of_the_array():
    small, large = xp.zeros(2, dtype=xp.uint8), xp.zeros(2, dtype=xp.uint64)
    for values in ([300, 1], (0, -1), range(255, 257)):
        with pytest.raises(OverflowError):
            small[:] = values
    large[:] = [2**63 + 1, 1.0]
    assert (small.tolist(), large.tolist()) == ([0, 0], [2**63 + 1, 1])
