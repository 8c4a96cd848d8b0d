"""Quantiles, reductions that leave out NaN, covariances and histograms, against NumPy."""

import arrayrt as xp
import numpy as np
import pytest
from support import assert_all_match, assert_matches

NAN_REDUCTIONS = [
    "nansum",
    "nanprod",
    "nanmean",
    "nanmin",
    "nanmax",
    "nanargmin",
    "nanargmax",
    "nanvar",
    "nanstd",
    "nanmedian",
]


@pytest.fixture
def holed(rng):
    a = rng.normal(size=(5, 7))
    a[[0, 2, 2], [1, 3, 6]] = np.nan
    return a


@pytest.mark.parametrize("axis, keepdims", [(None, False), pytest.param(1, True, marks=pytest.mark.opencl), (0, False)])
def test_reductions_that_leave_out_nan(holed, axis, keepdims):
    x = xp.asarray(holed)
    assert_all_match(
        {
            name: (getattr(xp, name)(x, axis, keepdims=keepdims), getattr(np, name)(holed, axis, keepdims=keepdims))
            for name in NAN_REDUCTIONS
        }
    )


def test_their_types_and_corrections(holed):
    x, narrow = xp.asarray(holed), holed.astype("float32")
    assert_all_match(
        {
            "ddof": (xp.nanvar(x, (0, 1), ddof=1), np.nanvar(holed, (0, 1), ddof=1)),
            "correction": (xp.nanstd(x, 0, correction=1), np.nanstd(holed, 0, ddof=1)),
            "wider": (xp.nanmean(narrow, 1, xp.float64), np.nanmean(narrow, 1, np.float64)),
            "integer sum": (xp.nansum(9 * x, 1, xp.int32), np.nansum(9 * holed, 1, np.int32)),
            "narrower": (xp.nanprod(x, 1, xp.float32), np.nanprod(holed, 1, np.float32)),
        }
    )
    with pytest.raises(ValueError, match="either"):
        xp.nanvar(x, ddof=1, correction=1)
    with pytest.raises(TypeError, match="floating"):
        xp.nanmean(x, dtype=xp.int32)


@pytest.mark.parametrize("name", ["nanvar", "nanstd"])
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_the_spread_of_complex_numbers_in_a_real_type(rng, holed, name, dtype):
    z = (holed + 1j * rng.normal(3, 1, holed.shape)).astype("complex64")
    expected = getattr(np, name)(z.astype("complex128"), 1, ddof=1).astype(dtype)
    assert_matches(getattr(xp, name)(z, 1, dtype, ddof=1), expected)


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "nearest", "midpoint"])
def test_quantiles(rng, holed, method):
    a, q = rng.normal(size=(5, 7)), [0, 0.3, 0.8]
    assert_all_match(
        {
            "list": (xp.quantile(a, q, 1, method=method), np.quantile(a, q, 1, method=method)),
            "nan": (
                xp.nanquantile(holed, 0.3, method=method, keepdims=True),
                np.nanquantile(holed, 0.3, method=method, keepdims=True),
            ),
            "percent": (xp.percentile(a, [30, 80], 0, method=method), np.percentile(a, [30, 80], 0, method=method)),
            "nan percent": (
                xp.nanpercentile(holed, 30, 1, method=method),
                np.nanpercentile(holed, 30, 1, method=method),
            ),
        }
    )


def test_medians_and_averages(rng, holed):
    a, weights = rng.integers(20, size=(4, 6)), rng.random((4, 6))
    assert_matches(xp.median(a, 1), np.median(a, 1))
    assert_matches(xp.median(holed, axis=0, keepdims=True), np.median(holed, axis=0, keepdims=True))
    for axis, given in [(None, None), (1, weights), (1, weights[0]), (0, None), ((1, 0), weights.T)]:
        assert_matches(xp.average(a, axis, given), np.average(a, axis, given))
        for got, expected in zip(xp.average(a, axis, given, True), np.average(a, axis, given, True), strict=True):
            assert_matches(got, expected)


def test_covariances(rng):
    m, y = rng.normal(size=(3, 9)).astype("float32"), rng.normal(size=9)
    calls = [
        ((m,), {}),
        ((m, y), {"bias": True}),
        ((m.T,), {"rowvar": False, "ddof": 2}),
        ((y,), {}),
        ((m[:1],), {}),
        ((m,), {"dtype": np.float32}),
        ((y, y + 1j * m[0]), {"rowvar": False}),
    ]
    for arguments, options in calls:
        assert_matches(xp.cov(*arguments, **options), np.cov(*arguments, **options))
    assert_matches(xp.corrcoef(m, y), np.corrcoef(m, y))
    assert_matches(xp.corrcoef(m.T, rowvar=False), np.corrcoef(m.T, rowvar=False))


@pytest.mark.parametrize(
    "options",
    [
        {},
        pytest.param({"bins": 4, "range": (-1, 1)}, marks=pytest.mark.opencl),
        {"bins": [-1.0, 0, 0.5, 2], "density": True},
        {"weights": np.linspace(0, 1, 200), "density": True},
    ],
)
def test_histogram(rng, options):
    a = rng.normal(size=200)
    for got, expected in zip(xp.histogram(xp.asarray(a), **options), np.histogram(a, **options), strict=True):
        assert_matches(got, expected)


def test_bincount(rng):
    a, weights = rng.integers(6, size=50), rng.random(50)
    assert_matches(xp.bincount(a), np.bincount(a))
    assert_matches(xp.bincount(xp.asarray(a), weights, minlength=9), np.bincount(a, weights, minlength=9))


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda a: xp.quantile(a, 1.5), ValueError, "quantile"),
        (lambda a: xp.percentile(a, 150), ValueError, "0 to 100, not 150"),
        (lambda a: xp.nanpercentile(a, [[5, -5]]), ValueError, "0 to 100, not -5"),
        (lambda a: xp.quantile(a, 0.5, method="hazen"), ValueError, "method"),
        (lambda a: xp.median(a, out=a), TypeError, "out"),
        (lambda a: xp.median(a, 3), xp.AxisError, "axis"),
        (lambda a: xp.histogram(a, "auto"), NotImplementedError, "auto"),
        (lambda a: xp.histogram(a, 0), ValueError, "bins"),
        (lambda a: xp.bincount([-1]), ValueError, "negative"),
        (lambda a: xp.cov(a[None, None]), ValueError, "matrix"),
    ],
)
def test_what_cannot_be_honoured_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call(xp.ones(4))
