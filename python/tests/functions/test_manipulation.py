"""Rearranging, reducing, sorting and searching, against NumPy."""

import arrayrt as xp
import numpy as np
import pytest
from support import assert_all_match, assert_matches, on_both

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


def test_a_scalar_of_numpy_does_not_widen_a_stack():
    for dtype in (np.float32, np.uint64):
        assert_matches(xp.stack([xp.asarray(1, dtype=dtype), dtype(2)]), dtype([1, 2]))
