"""softmax, log_softmax and logsumexp, against SciPy."""

import arrayrt as xp
import numpy as np
import pytest
import scipy.special
from support import assert_matches

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

NAMES = ["log_softmax", "logsumexp", "softmax"]
INF, NAN = np.inf, np.nan
SPECIAL = np.array([[-INF, -INF, -INF], [-INF, 1, 2], [1, INF, -INF], [INF, INF, 0], [1, NAN, INF], [900, 900, -900]])


def check(name, a, *arguments, **keywords):
    got = getattr(xp.special, name)(xp.asarray(a), *arguments, **keywords)
    expected = getattr(scipy.special, name)(a, *arguments, **keywords)
    for ours, theirs in zip(got, expected, strict=True) if isinstance(expected, tuple) else [(got, expected)]:
        assert_matches(ours, theirs)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("dtype", ["float32", "float64", "int64", "complex128"])
def test_along_any_axes(rng, name, dtype):
    a = 4 * rng.normal(size=(5, 1, 7)) + (5j * rng.normal(size=(5, 1, 7)) if dtype == "complex128" else 0)
    for axis in (None, 0, 1, -1, (0, 2)):
        check(name, a.astype(dtype), axis)
    check(name, np.asarray(a[0, 0, 0]).astype(dtype))


@pytest.mark.parametrize("name", NAMES)
def test_special_values(name):
    check(name, SPECIAL, 1)
    check(name, SPECIAL.T.copy(), 0)
    check(name, SPECIAL[..., None], 2)


@pytest.mark.parametrize("name", NAMES)
def test_halves_are_rounded_once(rng, name):
    a = rng.normal(size=(300, 3)).astype("float16")
    expected = getattr(scipy.special, name)(a.astype("float64"), 0).astype("float16")
    assert_matches(getattr(xp.special, name)(xp.asarray(a), 0), expected)


def test_empty_axes():
    a = np.zeros((0, 3))
    assert xp.special.logsumexp(a) == -INF
    for axis in (0, 1):
        check("logsumexp", a, axis)
    check("logsumexp", a, 0, a)
    for name in ("softmax", "log_softmax"):
        check(name, a, 1)
        with pytest.raises(ValueError, match="no elements"):
            getattr(xp.special, name)(a, 0)


@pytest.mark.parametrize("signed", [False, True])
def test_weights_and_signs(rng, signed):
    a, b = 300 * rng.normal(size=(4, 6)), rng.normal(size=6)
    for keepdims in (False, True):
        check("logsumexp", a, 1, b, keepdims, signed)
    check("logsumexp", a[0], 0, abs(a), return_sign=signed)
    check("logsumexp", a.astype("float32"), b=2, return_sign=signed)
    check("logsumexp", a / 100 + 1j * b, 0, return_sign=signed)
    check("logsumexp", SPECIAL, 1, return_sign=signed)
    check("logsumexp", SPECIAL[[0, 1, 2, 5]], 1, np.array([1, 0, 2]), return_sign=signed)


def test_a_weight_of_zero_leaves_out_anything():
    """Beside another infinity, SciPy lets the one that is left out make NaN."""
    assert_matches(xp.special.logsumexp([[INF, INF], [1, NAN]], 1, [1, 0]), np.array([INF, 1]))
