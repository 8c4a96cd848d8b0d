"""SciPy and scikit-learn, unmodified, on arrays of ours."""

import arrayrt as xp
import numpy as np
import pytest
from support import assert_matches


@pytest.mark.parametrize("options", [{}, {"axis": 1, "keepdims": True}], ids=["all", "rows"])
def test_logsumexp(rng, options):
    from scipy.special import logsumexp

    a, b = rng.normal(size=(2, 5, 7)) * [[[300]], [[1]]]
    assert_matches(logsumexp(xp.asarray(a), **options), logsumexp(a, **options))
    ours = logsumexp(xp.asarray(a), b=xp.asarray(b), return_sign=True, **options)
    for got, expected in zip(ours, logsumexp(a, b=b, return_sign=True, **options), strict=True):
        assert_matches(got, expected)


@pytest.mark.parametrize("options", [{}, {"axis": 1, "ddof": 1}], ids=["columns", "rows"])
def test_zscore(rng, options):
    from scipy.stats import zscore

    a = rng.normal(5, 2, (6, 9))
    assert_matches(zscore(xp.asarray(a), **options), zscore(a, **options))


@pytest.mark.opencl
def test_functions_that_write_through_views():
    import scipy.integrate
    import scipy.signal

    assert float(xp.sum(scipy.signal.oaconvolve(xp.ones(100), xp.ones(4)))) == pytest.approx(400)
    if xp.get_backend() != "opencl":  # its hundreds of kernels would take PoCL minutes
        found = scipy.integrate.tanhsinh(lambda x: xp.exp(-x), xp.asarray(0.0), xp.asarray(xp.inf))
        assert float(found.integral) == pytest.approx(1)


def test_gaussian_mixture_keeps_its_regularisation(classes):
    from sklearn.mixture import GaussianMixture

    fitted = GaussianMixture(reg_covar=1, init_params="random").fit(xp.asarray([[0.0], [2.0]]))
    assert_matches(fitted.covariances_, [[[2.0]]])


@pytest.fixture
def classes(rng):
    sklearn = pytest.importorskip("sklearn")
    labels = rng.integers(0, 3, 90)
    with sklearn.config_context(array_api_dispatch=True):
        yield rng.normal(size=(90, 5)) * [5, 4, 3, 2, 1] + 3 * rng.normal(size=(3, 5))[labels], labels


@pytest.mark.parametrize("solver", ["full", "covariance_eigh", "randomized"])
def test_pca(classes, solver):
    from sklearn.decomposition import PCA

    data, _ = classes
    options = {"n_components": 3, "svd_solver": solver, "power_iteration_normalizer": "QR", "random_state": 0}
    ours, theirs = PCA(**options).fit(xp.asarray(data)), PCA(**options).fit(data)
    assert_matches(ours.components_, theirs.components_, tolerance=1e-9)
    assert_matches(ours.explained_variance_ratio_, theirs.explained_variance_ratio_, tolerance=1e-9)
    assert_matches(ours.transform(xp.asarray(data)), theirs.transform(data), tolerance=1e-9)
    assert_matches(PCA(**options).fit_transform(xp.asarray(data)), theirs.transform(data), tolerance=1e-9)


def test_linear_discriminant_analysis(classes):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    data, labels = classes
    x = xp.asarray(data)
    ours, theirs = LinearDiscriminantAnalysis().fit(x, xp.asarray(labels)), LinearDiscriminantAnalysis().fit(*classes)
    assert_matches(ours.predict(x), theirs.predict(data))
    assert_matches(ours.predict_proba(x), theirs.predict_proba(data), tolerance=1e-9)
    assert_matches(abs(ours.transform(x)), np.abs(theirs.transform(data)), tolerance=1e-9)  # an axis has either sign
