"""The Array object: conversions, text, pickles and copies."""

import copy
import inspect
import operator
import pickle
import weakref

import arrayrt as xp
import pytest
from support import assert_matches


def test_attributes():
    x = xp.zeros((2, 3), dtype=xp.int8)
    assert (x.shape, x.ndim, x.size, len(x), x.dtype, x.device) == ((2, 3), 2, 6, 2, xp.int8, xp.get_device())
    assert x.__array_namespace__() is x.__array_namespace__(api_version="2023.12") is xp
    assert weakref.ref(x)() is x
    assert str(inspect.signature(xp.add)).startswith("(x1, x2, /, out=None, ")
    with pytest.raises(ValueError, match="not supported"):
        x.__array_namespace__(api_version="2099.12")
    for refused in (xp.Array, lambda: hash(x), lambda: iter(x[0, 0]), lambda: float(x)):
        with pytest.raises(TypeError):
            refused()


def test_numbers():
    x = xp.asarray(-2.75)
    assert (float(x), int(x), complex(x), bool(x), f"{x:.1f}") == (-2.75, -2, -2.75 + 0j, True, "-2.8")
    assert operator.index(xp.asarray(2**64 - 1, dtype=xp.uint64)) == 2**64 - 1
    assert [row.tolist() for row in xp.eye(2)] == [[1, 0], [0, 1]]
    assert [int(value) for value in reversed(xp.arange(3))] == [2, 1, 0]
    assert 1 in xp.eye(2) and 2 not in xp.eye(2)
    with pytest.raises(ValueError, match="ambiguous"):
        bool(xp.ones(2))
    with pytest.raises(TypeError, match="not an index"):
        operator.index(x)


@pytest.mark.parametrize("protocol", [0, 2, pickle.HIGHEST_PROTOCOL])
def test_pickles(rng, protocol):
    host = rng.random((3, 2))
    values = [xp.asarray(host).T, xp.asarray(1.5, dtype=xp.bfloat16), xp.zeros((0, 2))]
    values += [xp.int8, xp.get_device(), xp.sin]
    matrix, half, empty, *others = pickle.loads(pickle.dumps(values, protocol))
    assert_matches(matrix, host.T, tolerance=0)
    assert (matrix.device, half.dtype, float(half), empty.shape) == (xp.get_device(), xp.bfloat16, 1.5, (0, 2))
    assert others == values[3:]


def test_a_pickle_from_a_missing_device_loads_on_the_selected_one():
    load, (*contents, _, _) = xp.asarray([1, 2]).__reduce__()
    x = load(*contents, "cuda", 99)
    assert (x.device, x.tolist()) == (xp.get_device(), [1, 2])


def test_copies_are_independent():
    x = xp.zeros(2)
    shallow, deep = copy.copy(x), copy.deepcopy({"x": x, "dtype": x.dtype})
    x += 1
    assert (shallow.tolist(), deep["x"].tolist(), deep["dtype"]) == ([0, 0], [0, 0], xp.float64)
