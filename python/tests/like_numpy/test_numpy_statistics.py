"""Quantiles, covariances and histograms against NumPy."""

import arrayrt as xp
import pytest
from agreement import cases, check

METHODS = (
    "linear lower higher nearest midpoint inverted_cdf averaged_inverted_cdf closest_observation "
    "interpolated_inverted_cdf hazen weibull median_unbiased normal_unbiased"
)


@pytest.mark.parametrize("method", METHODS.split())
def test_every_method(method):
    check(f"np.quantile(t, [0, 0.125, 0.3, 0.375, 0.5, 0.625, 0.99, 1], -1, method={method!r})")
    check(f"np.percentile(j, 30, method={method!r}), np.quantile(f, 0.5, 0, method={method!r})")
    check(f"m[0, 1] = np.nan; np.nanpercentile(m, [25, 80], 1, method={method!r})")


test_quantiles = cases("""
    np.median(m), np.median(j, 1), np.median(t, (0, 2), keepdims=True), np.median(n), np.median(f, 0), np.median([1, 4])
    np.median(z), np.median(b), np.median(e, 0), np.median(2), np.median(m, 0, s[0])
    m[0, 1] = m[2] = np.nan; np.nanmedian(m), np.nanmedian(m, 1), np.nanquantile(m, 0.3, 1, keepdims=True)
    z[1] = np.nan; np.nanmedian(z)
    np.quantile(m, [[0.1], [0.7]], 1), np.quantile(f, [0.5]).dtype
    np.quantile(f, numpy.float32(0.2)), np.quantile(n, 0.5)
    np.percentile(m, w * 20, 0, keepdims=True), np.percentile(f, 20), np.percentile(u, 50), np.quantile(m, 0.5, 0, s[0])
    np.quantile(i, 1), np.quantile(i, [0, 1]), np.percentile(i, 100), np.percentile(f, [10, 20])
    np.quantile(v, [0, 0.1, 0.3, 0.5, 0.9, 1], weights=w, method="inverted_cdf")
    np.percentile(j, [0, 40, 100], 1, weights=k, method="inverted_cdf", keepdims=True)
    np.nanquantile(n, [0.5], weights=w, method="inverted_cdf"), np.quantile(n, 0.5, weights=w, method="inverted_cdf")
    np.quantile(v, 0.5, weights=w)
    np.quantile(v, 0.5, weights=v, method="inverted_cdf")
    np.quantile(v, 1.5)
    np.nanpercentile(v, [[5, -5]])
    np.quantile(v, 0.5, method="best")
    np.quantile(z, 0.5)
    np.median(v, 3)
""")

test_covariances = cases("""
    np.cov(f), np.cov(m, s[0], bias=True), np.cov(m, rowvar=False, ddof=2)
    np.cov(v), np.cov(m[:1]), np.cov(v, z, False)
    np.cov(f, dtype="f4"), np.cov(j), np.cov([[1, 2, 4], [0, 1, 0]]), np.cov(e), np.cov(v[:1])
    np.cov(m, fweights=k), np.cov(m, aweights=w[:4], ddof=2), np.cov(v, z, fweights=abs(i), aweights=w)
    np.cov(v, fweights=w)
    np.cov(v, aweights=v)
    np.cov(v, ddof=0.5)
    np.cov(m.T, s[:1], rowvar=False), np.corrcoef(m.T, s[:, :1], rowvar=False)
    np.cov(t)
    np.cov(j, dtype=int)
    np.corrcoef(m), np.corrcoef(v, w), np.corrcoef(m, rowvar=False), np.corrcoef(v), np.corrcoef(z, i)
    np.corrcoef(f, dtype="f4")
""")

test_histograms = cases("""
    np.histogram(t), np.histogram(f, 3), np.histogram(j, 4, (-1, 1)), np.histogram(e), np.histogram([2, 2], 2)
    np.histogram(t, [-1, 0, 0.5, 2], density=True), np.histogram(i, k[1:] * 2), np.histogram(v, 3, weights=i)
    np.histogram(v, weights=w, density=True), np.histogram(v, 2, weights=z), np.histogram(v, 2, (v.min(), w.max()))
    [np.histogram(t, rule) for rule in ("auto", "fd", "doane", "scott", "rice", "sturges", "sqrt")]
    np.histogram(j, "stone")
    np.histogram_bin_edges(j, "auto"), np.histogram_bin_edges(t, "fd", (0, 1)), np.histogram_bin_edges(e, "auto")
    np.histogram(v, 0)
    np.histogram(v, 2.5)
    np.histogram(n)
    np.histogram(v, v)
    np.histogram(v, "best")
    np.histogram(v, "auto", weights=w)
    np.histogram2d(v, w), np.histogram2d(v, i, (2, 3), [(0, 3), (0, 4)], True)
    np.histogram2d(v, w, [0, 1, 3], weights=i)
    np.histogram2d(f[0], f[1], 2), np.histogram2d([1, 2], [3, 4], [2, [0, 3, 5]])
    np.histogramdd(m.T, 2), np.histogramdd([v, w], [[0, 1, 9], 2], density=True)
    np.histogramdd(v, 3), np.histogramdd(e, 2)
    np.histogramdd(j.T, 2, [None, (0, 5), None], weights=k), np.histogramdd(f.T, 2)
    np.histogramdd(m, [2, 2])
    np.histogram2d(v, k)
    np.bincount(k), np.bincount(k, w[:4], 5), np.bincount(b)
    np.bincount(u), np.bincount(k, k), np.bincount(k[:0], minlength=2)
    np.bincount(i)
    np.bincount(v)
    np.bincount(m)
    np.digitize(m, [-1, 0, 0.5]), np.digitize(i, [0, 3], True), np.digitize(i, [3, 3, 0]), np.digitize(i, [3, 0], True)
    np.digitize(n, [0, 2]), np.digitize(1.5, [1, 2]), np.digitize(v, [])
    np.digitize(v, w)
    np.digitize(z, [1, 2])
""")


@pytest.mark.opencl
def test_on_a_gpu_dialect():
    check("m[0, 1] = np.nan; np.nanmedian(m, 1), np.nanvar(m, 1), np.histogram(t, 4, (-1, 1))")


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda a: xp.percentile(a, 150), "0 to 100, not 150"),
        (lambda a: xp.quantile(a, 0.5, method="best"), "method must be one of"),
        (lambda a: xp.histogram(a, 0), "bins must be at least 1"),
    ],
)
def test_errors_name_the_argument(call, words):
    with pytest.raises(ValueError, match=words):
        call(xp.ones(4))
