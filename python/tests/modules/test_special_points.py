"""Derivatives where fits start: at zeros, the identity, ties, whole pixels and singular matrices."""

import itertools

import arrayrt as np
import numpy
import pytest
from arrayrt import image, linalg, ndimage, special
from arrayrt.sparse import csr_array
from numpy.testing import assert_allclose, assert_array_equal

EYE, ZEROS, ONES = numpy.eye(3), numpy.zeros((3, 3)), numpy.ones((3, 3))
RANK_ONE = numpy.outer([0.1, 0.7, 0.2], [0.3, 0.9, 0.4])
RAMP = numpy.arange(25.0).reshape(5, 5)
PICTURE = numpy.random.default_rng(0).uniform(0.1, 0.9, (6, 6))
STEP = 1e-4


def drawn(rng, like):
    parts = rng.uniform(0.3, 1, (2, *like.shape)) * rng.choice([-1, 1], like.shape)
    return parts[0] + 1j * parts[1] if like.dtype.kind == "c" else parts[0]


def check(f, *point, orders=2):
    """Holds both modes to central differences along a line through the point, and the value to that without a tape."""
    rng = numpy.random.default_rng(1)
    point = [numpy.asarray(x) + 0.0 for x in point]
    lines = [(np.asarray(x), drawn(rng, x)) for x in point]
    weights = drawn(rng, numpy.asarray(f(*(x for x, _ in lines)), complex))

    def along(t):
        return (f(*(x + t * direction for x, direction in lines)) * weights).real.sum()

    before, at, after = (float(along(np.asarray(t))) for t in (-STEP, 0.0, STEP))
    value, slope = np.value_and_grad(along)(0.0)
    assert value == pytest.approx(at, rel=1e-14)
    assert_allclose([slope, np.jvp(along, (0.0,), (1.0,))[1]], (after - before) / (2 * STEP), 1e-5, 1e-6)
    if orders > 1:
        found = [np.grad(np.grad(along))(0.0), np.jvp(np.grad(along), (0.0,), (1.0,))[1]]
        assert_allclose(found, (after - 2 * at + before) / STEP**2, 1e-4, 1e-5)


@pytest.mark.parametrize(
    "f",
    [np.sin, np.tan, np.arcsinh, np.arctan, np.tanh, np.expm1, np.exp2, np.square, np.sinc, np.i0]
    + [getattr(special, name) for name in ("erf", "expit", "ndtr", "i0", "i1", "j0", "j1")],
    ids=lambda f: f.__name__,
)
def test_smooth_functions_have_no_seams(f):
    check(f, [0, 1e-17, 1e-9, 1, -1, 0.125 / numpy.pi])
    if f.__module__ == special.__name__:
        check(f, [8, -8])


@pytest.mark.parametrize("f", [np.power, np.float_power, np.logaddexp, np.logaddexp2, np.hypot, special.xlogy])
def test_equal_and_whole_arguments(f):
    a, b = numpy.array([*itertools.product([1, 2], [0, 1, 2])]).T
    check(f, *((b, a) if f is special.xlogy else (a, b)))


def test_powers_of_zero_give_no_nan():
    assert_array_equal(np.grad(lambda p: p[0] ** p[1])(np.zeros(2)), [0, 0])
    assert np.isfinite(np.hessian(lambda p: p[0] ** p[1])(np.zeros(2))).all()
    assert np.hessian(lambda x: (x ** np.arange(3.0)).sum())(1e-200) == 2


def test_a_fraction_rises_at_whole_numbers():
    assert_array_equal(np.grad(lambda x: np.modf(x)[0].sum())(np.array([0.0, 2, -1, np.inf])), [1, 1, 1, 0])


def test_what_a_mask_leaves_out_gives_no_nan():
    x = np.array([0.0, -1, 4])
    assert_array_equal(np.grad(lambda x: np.sqrt(x, where=x > 0, out=np.zeros(3)).sum())(x), [0, 0, 0.25])
    assert_array_equal(np.grad(lambda x: np.divide(1, x, where=x != 0, out=np.zeros(3)).sum())(x), [0, -1, -1 / 16])
    assert_array_equal(np.grad(lambda x: np.var(x, where=x == x))(np.array([1, np.nan, 3])), [-1, 0, 1])


@pytest.mark.parametrize(
    "f",
    [
        lambda a: linalg.vector_norm(a, ord=3),
        lambda a: linalg.vector_norm(a, ord=1.5),
        lambda a: np.std(a, where=EYE == 0),
        ndimage.standard_deviation,
        lambda a: ndimage.gaussian_gradient_magnitude(a, 1).sum(),
    ],
)
def test_lengths_have_the_derivative_zero_at_zero(f):
    assert_array_equal(np.grad(f)(ZEROS), ZEROS)
    assert np.jvp(f, (ZEROS,), (RANK_ONE,))[1] == 0
    check(f, PICTURE[:3, :3])


def test_constant_and_perfectly_correlated_variables():
    check(np.cov, numpy.diag([2, 1, 0]))
    check(np.corrcoef, RANK_ONE)


@pytest.mark.parametrize(
    "a", [EYE, ZEROS, ONES, RANK_ONE, numpy.diag([1, 1, 0]), numpy.diag([1j, 1e-17, 2]), [ONES, EYE], [[0]]]
)
def test_determinants_of_singular_matrices(a):
    check(linalg.det, a)


def test_determinants_beyond_their_limits():
    for size in (1e-25, 1e25):
        assert_allclose(np.grad(linalg.det)(np.eye(2, dtype="f4") * size), size * numpy.eye(2), 1e-6)

    def third(a):
        return np.grad(np.grad(np.grad(lambda t: linalg.det(a + t * EYE))))(0.0)

    assert third(EYE) == pytest.approx(6)
    with pytest.raises(Exception, match="only two derivatives"):
        third(ONES)


@pytest.mark.parametrize("a", [EYE, ZEROS, numpy.diag([1, 2, 1]), numpy.kron(numpy.eye(2), [[0, 1], [-1, 0]])])
def test_tied_eigenvalues(a):
    check(lambda a: np.exp(linalg.eigvals(a)).sum(), a, orders=1)
    check(np.poly, a, orders=1)


def test_tied_eigenvectors_give_no_wrong_number():
    def logarithm(a):
        values, vectors = linalg.eigh(a)
        return ((vectors * np.log(values)) @ vectors.T)[1, 0]

    assert np.isnan(np.grad(logarithm)(numpy.diag([1.0, 1, 2]))[1, 0])


@pytest.mark.parametrize("shape", [(4, 3), (3, 4)])
def test_a_full_svd_lacks_only_the_derivative_of_its_larger_factor(shape):
    a, larger = PICTURE[: shape[0], : shape[1]], 0 if shape[0] > shape[1] else 2
    check(lambda a: linalg.svd(a).S * linalg.svd(a)[2 - larger] ** 2, a)
    assert np.isnan(np.jvp(lambda a: linalg.svd(a)[larger], (a,), (a,))[1]).all()
    with pytest.raises(Exception, match="reduced factors"):
        np.grad(lambda a: linalg.svd(a)[larger].sum())(a)


@pytest.mark.parametrize("method", ["svd", "eigh"])
def test_normal_vectors_with_tied_variances(method):
    def draw(cov, size=None):
        return np.random.default_rng(0).multivariate_normal(np.zeros(2), cov, size, method=method)

    check(lambda s: draw(s * np.eye(2)), 1)
    moments = np.grad(lambda r: draw(np.eye(2) + r * (1 - np.eye(2)), 10000).prod(1).mean())(0.0)
    assert moments == pytest.approx(1, abs=0.05)


def test_what_is_real_without_a_tape_is_real_with_one():
    check(lambda a: np.real_if_close(np.fft.ifft(np.fft.fft(a))), [1, 2, 3], orders=1)
    assert np.grad(lambda t: np.poly(np.exp(np.array([1j, -1j]) * t))[1])(1.0) == pytest.approx(2 * numpy.sin(1))


def test_scalars_and_empty_arrays_keep_their_kinds():
    assert repr(np.vjp(lambda x: np.modf(x)[0], 1.5)[0]) == repr(np.modf(1.5)[0])
    assert np.grad(lambda x: np.vectorize(abs, otypes="d")(x).sum())(np.zeros((0, 2))).shape == (0, 2)


def test_zeros_are_not_dropped_with_their_derivatives():
    check(lambda d: csr_array((d, ([0, 1], [0, 1]))) @ np.ones(2), [1, 0])
    check(lambda a: (csr_array(a) - csr_array(ONES)) @ csr_array(EYE) @ np.ones(3), ONES)
    with pytest.raises(Exception, match="values, rows and columns"):
        np.grad(lambda d: csr_array(np.diag(d)).sum())(np.array([1.0, 0, 2]))


@pytest.mark.parametrize("name", ["rgb2lab", "rgb2xyz", "xyz2lab", "lab2xyz", "rgb2ycbcr", "ycbcr2rgb", "rgb2gray"])
def test_colours_at_black_grey_and_white(name):
    check(getattr(image, name), numpy.outer([-0.1, 0, 0.5, 1], numpy.ones(3)), orders=1)


@pytest.mark.parametrize("name", ["rgb2hsv", "hsv2rgb", "xyz2rgb", "lab2rgb"])
def test_colours_with_kinks_give_no_nan(name):
    greys = numpy.outer([-0.1, 0, 0.5, 1], numpy.ones(3))
    assert np.isfinite(np.grad(lambda a: getattr(image, name)(a).sum())(greys)).all()


def test_a_warp_has_slopes_at_whole_pixels():
    check(lambda m: image.warp(RAMP, m)[1:-1, 1:-1], EYE)
    check(lambda m: image.warp(RAMP, m, order=3)[2, 2], EYE)
    check(image.warp, PICTURE, [[1, 0, 0.7], [0, 1, -0.4], [0, 0, 1]])
    # The pixels of an edge lie on the bounds that the result is clipped to.
    edge = (RAMP % 5 > 2).astype(float)
    assert np.grad(lambda m: image.warp(edge, m)[2, 2])(EYE)[0, 2] == 1
    assert_array_equal(np.grad(lambda a: image.warp(a, EYE).sum())(edge), numpy.ones((5, 5)))


def test_a_warp_keeps_neighbours_without_weight_out():
    holed = numpy.where(RAMP == 13, numpy.nan, RAMP)
    assert_array_equal(np.vjp(lambda m: image.warp(holed, m, cval=numpy.nan), EYE)[0], holed)
    assert np.isfinite(np.grad(lambda m: image.warp(RAMP, m, cval=numpy.nan).sum())(EYE)).all()


def test_perfect_matches_flat_windows_and_zeros_of_a_spectrum():
    check(lambda a: image.match_template(a, PICTURE[:3, :3]), PICTURE)
    check(lambda t: image.match_template(numpy.pad(PICTURE, 3), t), PICTURE[:3, :3], orders=1)
    assert np.isfinite(np.grad(lambda a: image.match_template(a, EYE).sum())(numpy.pad(PICTURE, 3))).all()
    check(lambda reg: image.wiener(PICTURE, [[1.0]], 0.1, reg, clip=False), [[1, -1]])


def test_the_incomplete_gamma_function_at_zero():
    def total(x):
        return special.gammainc(np.array([1.0, 2, 3]), x).sum()

    assert_array_equal(np.grad(total)(np.zeros(3)), [1, 0, 0])
    assert_array_equal(np.hessian(total)(np.zeros(3)), numpy.diag([-1, 1, 0]))
    check(lambda a, rate: special.gammainc(a, rate * np.arange(3)), 0.5, 2)


def test_quantiles_by_their_share():
    data = np.array([7.0, 0, 3, 1, 15])
    assert_array_equal(np.grad(lambda q: np.quantile(data, q).sum())(np.array([0, 0.3, 0.5, 1])), [4, 8, 16, 32])
    check(np.percentile, data, 30)


def test_centres_of_mass():
    check(lambda a: np.stack(ndimage.center_of_mass(a)), PICTURE)
    check(lambda a: np.array(ndimage.center_of_mass(a, (PICTURE > 0.5) + 1, [1, 2])), PICTURE)


def test_vectorized_functions():
    bent = np.vectorize(lambda x, power, kind: (x**power if x > 0 and kind == "bent" else 0.0, x), excluded={"kind"})
    check(lambda x: np.stack(bent(x, [[2], [3]], kind="bent")), [-1, 0.5, 2])
