"""Special and other elementwise functions, products and derivatives, against SciPy and NumPy."""

import arrayrt as xp
import numpy as np
import pytest
import scipy.special
from support import assert_all_match, assert_matches, counting

EDGES = [0.0, -0.0, 1, -1, -2, 200, np.inf, -np.inf, np.nan]


@pytest.mark.parametrize("dtype", [pytest.param("float64", marks=pytest.mark.opencl), "float32", "int64"])
def test_special_functions(rng, dtype):
    a = (rng.integers(-4, 9, 30) if dtype == "int64" else np.append(rng.uniform(-4, 9, 30), EDGES)).astype(dtype)
    x = xp.asarray(a)
    assert_all_match(
        {name: (getattr(xp.special, name)(x), getattr(scipy.special, name)(a)) for name in xp.special.__all__}
    )


@pytest.mark.parametrize("name", ["cbrt", "erf", "erfc", "exp2", "expit", "gamma", "gammaln"])
def test_scipy_calls_them_and_they_stay_lazy(rng, name):
    a = rng.uniform(0.1, 4, 8)
    x = xp.asarray(a)
    with counting() as growth:
        y = getattr(scipy.special, name)(x + 1)
    assert growth["launches"] == 0
    assert_matches(y, getattr(scipy.special, name)(a + 1))


def test_scipy_falls_back_for_the_others_and_we_refuse_what_we_lack(rng):
    a = rng.random(5)
    x = xp.asarray(a)
    assert_matches(scipy.special.erfinv(x), scipy.special.erfinv(a))
    with pytest.raises(TypeError, match="c128"):
        scipy.special.erf(x * 1j)
    with pytest.raises(TypeError, match="keyword"):
        scipy.special.erf(x, out=x)


def test_elementwise(rng):
    a, b = rng.normal(size=(2, 9))
    x, z = xp.asarray(a), a + 1j * b
    assert_all_match(
        {
            "fmod": (xp.fmod(x, b), np.fmod(a, b)),
            "fmin": (xp.fmin(x, b), np.fmin(a, b)),
            "fmax": (xp.fmax(x, np.nan), a),
            "cbrt": (xp.cbrt(x), np.cbrt(a)),
            "exp2": (xp.exp2(x), np.exp2(a)),
            "rsqrt": (xp.rsqrt(abs(x)), abs(a) ** -0.5),
            "parts": (xp.complex_from_parts(x, b), z),
            "angle": (xp.angle(z), np.angle(z)),
            "degrees": (xp.angle(z, True), np.angle(z, True)),
        }
    )


@pytest.mark.parametrize(
    "first, second", [((), (3,)), ((3,), (3,)), ((2, 4, 3), (3,)), ((2, 4, 3), (3, 5)), ((4, 3), (2, 3, 5))]
)
def test_dot_does_not_conjugate_and_vdot_does(rng, first, second):
    a, b = (rng.normal(size=shape) + 1j * rng.normal(size=shape) for shape in (first, second))
    assert_matches(xp.dot(a, b), np.dot(a, b))
    assert_matches(xp.vdot(b, 1j * b), np.vdot(b, 1j * b))


@pytest.mark.parametrize(
    "subscripts", [pytest.param("bij,jk,k->bi", marks=pytest.mark.opencl), "...j,jk,k", "bii,jk,l->"]
)
def test_einsum(rng, subscripts):
    operands = rng.random((2, 3, 3)), rng.random((3, 4)), rng.random(4)
    assert_matches(xp.einsum(subscripts, *map(xp.asarray, operands)), np.einsum(subscripts, *operands))


def test_einsum_with_lists_and_options(rng):
    a, b = rng.integers(9, size=(2, 3, 3))
    for operands in [(a, [0, 30], b, [30, 2], [2, 0]), (a, [40, 1], b, [1, 3]), (a, [..., 0], [...])]:
        assert_matches(xp.einsum(*operands), np.einsum(*operands))
    assert_matches(xp.einsum("ij,ij", a, b, dtype=xp.float64, optimize="greedy"), np.einsum("ij,ij", a, b, dtype=float))
    with pytest.raises(NotImplementedError, match="order"):
        xp.einsum("ij,jk", a, b, optimize=["einsum_path", (0, 1)])
    with pytest.raises(TypeError, match="promote"):
        xp.einsum("ij,jk", a, b, dtype=xp.int8)
    with pytest.raises(ValueError, match="einsum"):
        xp.einsum("ij,jk->z", a, b)


def test_gradient(rng):
    f, places = rng.random((4, 5)), np.cumsum(rng.uniform(1, 2, 5))
    for spacings in [(), (0.5,), (2, places)]:
        for got, expected in zip(xp.gradient(f, *spacings), np.gradient(f, *spacings), strict=True):
            assert_matches(got, expected)
    assert_matches(xp.gradient(f, places, axis=-1, edge_order=2), np.gradient(f, places, axis=-1, edge_order=2))
    with pytest.raises(TypeError, match="spacing"):
        xp.gradient(f, places)
