"""Reductions, scans and moments against NumPy."""

import arrayrt as xp
import numpy
import pytest
from agreement import INPUTS, cases
from support import assert_matches, counting

test_sums_and_products = cases("""
    np.sum(m), m.sum(), m.sum(0), np.sum(t, (0, -1), keepdims=True), np.sum(t, ())
    np.sum(u), np.sum(b), np.sum(z), np.sum(f), np.sum(n), np.sum(e), np.sum(e, 0), np.sum(v.astype("f2"))
    np.sum([1, 2.5]), np.sum(3), np.sum(True), np.sum([]), np.sum(numpy.float32(2)), np.sum(numpy.ones((2, 3)), 1)
    np.sum(v[0], 0), np.sum(v[0, ...], -1), np.sum([v, w], 0), np.sum(range(5))
    np.sum(u, None, "u1"), np.sum(v, dtype=int), np.sum(f, 1, float), np.sum(b, dtype=bool), np.sum(i, dtype=complex)
    np.sum(m, 0, None, s[0])
    np.sum(m, 1, out=i[:3]), np.sum(v, out=w[0, ...]), np.sum(f, 0, out=numpy.zeros(4))
    np.sum(m, 1, where=m > 0, initial=10), np.sum(i, initial=2.5), np.sum(e, 0, initial=1), np.sum(v, where=False)
    np.sum(m, 0, out=v)
    np.sum(m, 2)
    np.sum(m, (0, 0))
    np.sum(m, 1.0)
    np.sum(v, where=i)
    np.prod(m), m.prod(1), np.prod(u), np.prod(b), np.prod(z[:4]), np.prod(e, 0), np.prod(u, dtype="u1"), np.prod([])
    np.prod(m, 0, where=[True, False, True, True], initial=2), np.prod(i, dtype=bool), np.prod(m, 0, out=s[1])
    np.trace(m), m.trace(1), np.trace(t, -1, 2, 1), np.trace(j, dtype=float), np.trace(e), np.trace(t, out=s[0])
    np.trace(j > 0), np.trace(u.reshape(2, 3))
    np.trace(v)
    np.trace(m, 0, 1, 1)
""")

test_extremes = cases("""
    np.max(m), m.max(0), m.min(1, keepdims=True), np.amax(u), np.amin(b), np.min(n), np.max([1, 5]), np.min(2.5)
    np.max(z), np.min(z), np.max(z.reshape(2, 3), 1), np.max(e, 1), np.max(v[0], 0)
    np.max(m, 1, initial=0.5), np.min(e, 0, initial=1), np.max(j, 0, where=j < 3, initial=-9), np.min(m, 0, s[0])
    np.max(e)
    np.min(v, where=b)
    np.ptp(m), np.ptp(j, 1, keepdims=True), np.ptp(u), np.ptp(z), np.ptp(m, 0, s[0])
    np.ptp(b)
    np.argmax(m), m.argmax(0), m.argmin(1, keepdims=True), np.argmin(v), np.argmax(n), np.argmax(b), np.argmin([2, 1])
    np.argmax(z), np.argmin(z), np.argmin(z + n), np.argmax(t, keepdims=True), np.argmax(3), np.argmax(m, 0, k)
    np.argmax(e)
    np.argmax(m, 0, s[0])
""")

test_truth = cases("""
    np.all(b), b.any(), m.all(0), np.any(j, 1, keepdims=True), np.all(e), np.any(e), np.all(n), np.any(z), np.all([1])
    np.all(b, where=b), np.any(v, where=v == 0), np.any(j, 1, b[:3]), np.all(j, 0, s[0]), np.all(z, where=b)
    np.count_nonzero(j), np.count_nonzero(j, 0), np.count_nonzero(z, keepdims=True), np.count_nonzero(e)
""")

test_scans = cases("""
    np.cumsum(m), m.cumsum(0), np.cumsum(u), np.cumsum(b), np.cumsum(z), np.cumsum(e, 1), np.cumsum(2), np.cumsum(2, 0)
    np.cumsum(u, 0, "u1"), np.cumsum(v, dtype=int), np.cumsum(i, dtype=bool), np.cumsum([1, 2]), np.cumsum(v, out=v)
    np.cumprod(m), m.cumprod(-1), np.cumprod(u), np.cumprod(i, dtype=bool), np.cumprod(i, out=w), np.cumprod(z)
    np.cumsum(m, 2)
    np.cumulative_sum(v, include_initial=True), np.cumulative_prod(j, axis=1, dtype=float, include_initial=True)
    np.cumulative_sum(v[1:], include_initial=True, out=w), np.cumulative_prod(3)
    np.cumulative_sum(m)
""")

test_moments = cases("""
    np.mean(m), m.mean(0), np.mean(u), np.mean(b), np.mean(z), np.mean(f, 1), np.mean(e, 0), np.mean([1, 2]), np.mean(2)
    np.mean(f, None, float), np.mean(i, dtype=int), np.mean(j, 1, "f4")
    np.mean(m, 0, out=s[0]), np.mean(u.astype("f2"))
    np.mean(m, 1, where=m > 0), np.mean(i, where=b), np.mean(v, where=False), np.mean(z, where=b, keepdims=True)
    np.var(m), m.var(0, ddof=1), m.std(1, keepdims=True), np.std(u), np.var(b), np.var(z), np.std(f), np.var(e)
    np.var(f, 0, float), np.std(m, 0, None, s[0], 1), np.std(v, correction=1.5), np.var(z, dtype=complex)
    np.var(m, 1, where=m < 0.3), np.std(m, 1, mean=m.mean(1, keepdims=True)), np.var(z, where=b, ddof=1)
    np.var(v[:1], ddof=1), np.std(v, ddof=1, where=v > 2.9), np.var(2)
    np.var(v, ddof=1, correction=1)
    np.average(j), np.average(m, 1, w[:4]), np.average(j, 0, abs(m), True), np.average(m, 1, returned=True)
    np.average(t, (2, 1), abs(m.T), True, keepdims=True), np.average(f, 1, [1, 2, 3, 4]), np.average(z, weights=w)
    np.average(v, weights=v * 0)
    np.average(m, weights=w[:4])
    np.average(m, 0, w[:4])
""")

test_without_nan = cases("""
    m[0, 1] = m[2] = np.nan; np.nansum(m), np.nanprod(m, 1), np.nanmean(m, 1), np.nanvar(m, 0), np.nanstd(m, 1, ddof=1)
    m[0, 1] = m[2] = np.nan; np.nanmin(m, 1), np.nanmax(m), np.nanargmin(m, 0), np.nanargmax(m, keepdims=True)
    m[0, 1] = m[2] = np.nan; np.nancumsum(m), np.nancumprod(m, 1), np.nansum(9 * m, 1, "i4"), np.nanprod(m, 1, "f4")
    m[0, 1] = np.nan; np.nanmean(m, 1, where=j > 0), np.nanvar(m, where=j > 0), np.nanmax(m, 1, None, False, 0, j > 0)
    m[0, 1] = np.nan; np.nansum(m, 0, out=s[0], initial=1), np.nanstd(m, 0, out=s[1]), np.nanmin(m, 0, s[2])
    z[1] = np.nan; np.nansum(z), np.nanmean(z), np.nanvar(z), np.nanmax(z)
    z[1] = np.nan; np.nanmin(z), np.nanargmax(z), np.nanargmin(z)
    np.nansum(u), np.nanmean(i), np.nanstd(b), np.nanmax(i), np.nanargmin(u), np.nancumsum(b), np.nanmean(f, 1, float)
    np.nansum([1, np.nan]), np.nanmax([1, np.nan]), np.nansum(e), np.nanmean(np.nan), np.nanvar(n[:2], ddof=1)
    np.nanargmax(n[1:2])
    np.nanmean(v, dtype=int)
    np.nanmax(e)
""")


@pytest.mark.parametrize(
    "reduce",
    [
        lambda x: x.sum(1, where=x > 2, initial=1),
        lambda x: x.max(1, where=x < 5, initial=0),
        lambda x: x.mean(1, where=x > 2),
        lambda x: xp.ptp(x, 1),
        lambda x: xp.trace(x, dtype="f4"),
    ],
)
def test_options_stay_lazy_and_fuse(reduce):
    x = xp.arange(12.0).reshape(3, 4)
    xp.eval(x)
    with counting() as recording:
        result = reduce(x * 2)
    with counting() as running:
        xp.eval(result)
    assert (recording["launches"], running["launches"]) == (0, 1)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_the_spread_of_complex_numbers_in_a_real_type_keeps_the_whole_mean(dtype):
    z = (INPUTS["z"] + 3j).astype("complex64")
    assert_matches(xp.nanstd(z, 0, dtype, ddof=1), numpy.nanstd(z.astype("complex128"), ddof=1).astype(dtype))


def test_a_variance_with_nothing_to_divide_by_is_nan_as_the_standard_asks():
    assert_matches(xp.var(INPUTS["v"], ddof=6), numpy.nan)


def test_a_wrong_axis_is_caught_as_numpys_error():
    with pytest.raises(numpy.exceptions.AxisError, match="axis 2"):
        xp.sum(INPUTS["m"], 2)
