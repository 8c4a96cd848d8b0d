"""Rearranging, reducing, sorting and searching, against NumPy."""

import arrayrt as xp
import numpy as np
import pytest
from support import assert_all_match, assert_matches, on_both

REARRANGING = {
    "reshape": lambda m, x: m.reshape(x, (4, -1)),
    "permute_dims": lambda m, x: m.permute_dims(x, (2, 0, 1)),
    "T": lambda m, x: x.T,
    "mT": lambda m, x: x.mT + m.matrix_transpose(x),
    "moveaxis": lambda m, x: m.moveaxis(x, (0, 1), (-1, 0)),
    "expand_dims": lambda m, x: m.expand_dims(x, axis=(0, -1)),
    "squeeze": lambda m, x: m.squeeze(x[:1], axis=0),
    "flip": lambda m, x: m.flip(x) + m.flip(x, axis=1),
    "roll": lambda m, x: m.roll(x, 5) + m.roll(x, (1, -1), axis=(1, 2)),
    "broadcast_to": lambda m, x: m.broadcast_to(x, m.broadcast_shapes(x.shape, (2, 1, 1, 1), ())),
    "broadcast_arrays": lambda m, x: m.broadcast_arrays(x[0, 0], x)[0],
    "concat": lambda m, x: m.concat([x, x[:, :1]], axis=1),
    "flat concat": lambda m, x: m.concat((x, x[0]), axis=None),
    "stack and unstack": lambda m, x: m.stack(m.unstack(x, axis=1), axis=-1),
    "tile": lambda m, x: m.tile(x, (2, 1)),
    "repeat": lambda m, x: m.repeat(x, 2),
    "repeat by counts": lambda m, x: m.repeat(x, m.asarray([2, 0, 1]), axis=1),
    "take": lambda m, x: m.take(x, m.asarray([3, -4]), axis=2),
    "take_along_axis": lambda m, x: m.take_along_axis(x, m.argsort(x), axis=-1),
}
SCANNING = {
    "var": lambda m, x: m.var(x, axis=1, correction=1),
    "std": lambda m, x: m.std(x, keepdims=True),
    "sum in a type": lambda m, x: m.sum(x > 0, dtype=m.int8),
    "cumulative_sum": lambda m, x: m.cumulative_sum(x, axis=1, include_initial=True),
    "cumulative_prod": lambda m, x: m.cumulative_prod(x[0, 0]),
    "diff": lambda m, x: m.diff(x, axis=1, n=2, prepend=x[:, :1], append=x),
}
SEARCHING = {
    "sort": lambda m, x: m.sort(x, axis=0),
    "argsort": lambda m, x: m.argsort(x, stable=True),
    "searchsorted": lambda m, x: m.searchsorted(m.sort(x[0]), x, side="right"),
    "searchsorted with a sorter": lambda m, x: m.searchsorted(x[0], 3, sorter=m.argsort(x[0])),
    "nonzero": lambda m, x: m.stack(m.nonzero(x)),
    "isin": lambda m, x: m.isin(x, x[0, :2], invert=True),
}


def test_rearranging(rng):
    assert_all_match(on_both(REARRANGING, rng.normal(size=(2, 3, 4))))


@pytest.mark.parametrize(
    ("axis", "keepdims"), [(None, False), pytest.param(-1, True, marks=pytest.mark.opencl), ((0, 2), False)]
)
def test_reductions(rng, axis, keepdims):
    names = ["sum", "prod", "mean", "min", "max", "all", "any", "count_nonzero"]
    names += [] if isinstance(axis, tuple) else ["argmin", "argmax"]
    cases = {name: lambda m, x, name=name: getattr(m, name)(x, axis=axis, keepdims=keepdims) for name in names}
    assert_all_match(on_both(cases, rng.normal(size=(2, 3, 4)).round(0)))


def test_statistics_and_scans(rng):
    assert_all_match(on_both(SCANNING, rng.normal(size=(2, 3, 4))))
    with pytest.raises(ValueError, match="needs `axis`"):
        xp.cumulative_sum(xp.ones((2, 2)))


def test_sorting_and_searching(rng):
    host = rng.integers(0, 6, (3, 8))
    assert_all_match(on_both(SEARCHING, host))
    assert_matches(xp.argsort(xp.asarray(host), descending=True), np.argsort(-host, stable=True))


def test_unique(rng):
    host = rng.integers(0, 6, (3, 8))
    x, expected = xp.asarray(host), np.unique_all(host)
    for result in (xp.unique_all(x), xp.unique_counts(x), xp.unique_inverse(x)):
        for field, got in result._asdict().items():
            assert_matches(got, getattr(expected, field))
    assert_matches(xp.unique_values(x), expected.values)


def test_an_empty_list_serves_as_indices_or_counts():
    cases = {
        "take": lambda m, x: m.take(x, []),
        "take rows": lambda m, x: m.take(x, [[], []], axis=1),
        "repeat": lambda m, x: m.repeat(x[:0], (), axis=0),
        "bincount": lambda m, x: m.bincount([], minlength=2),
    }
    assert_all_match(on_both(cases, np.ones((2, 3))))
    x = xp.ones(3)
    xp.put_along_axis(x, [], 5, 0)
    assert x.tolist() == [1, 1, 1] and xp.take_along_axis(x, []).shape == (0,)
    with pytest.raises(TypeError, match="must be integers"):
        xp.take(x, [0.0])


@pytest.mark.parametrize(
    ("shift", "axis"), [((1, 2, 1), (1, 0, -1)), (1, (1, 1)), ((1, 2), 1), ((1, 2), None), (2**70, 0), (1, ())]
)
def test_shifts_of_one_axis_add_up(shift, axis):
    for host in (np.arange(15).reshape(3, 5), np.ones((0, 5))):
        assert_matches(xp.roll(host, shift, axis=axis), np.roll(host, shift, axis))


def test_shifts_must_suit_the_axes():
    with pytest.raises(ValueError, match="each of 2 axes, not 3"):
        xp.roll(xp.ones((2, 2)), (1, 2, 3), axis=(0, 1))
    with pytest.raises(xp.AxisError):
        xp.roll(xp.ones(2), 1, axis=1)


def test_a_scalar_of_numpy_does_not_widen_a_stack():
    for dtype in (np.float32, np.uint64):
        assert_matches(xp.stack([xp.asarray(1, dtype=dtype), dtype(2)]), dtype([1, 2]))


def test_a_count_must_be_an_integer():
    with pytest.raises(TypeError, match="must be an integer"):
        xp.repeat(xp.ones(2), 2.0)
