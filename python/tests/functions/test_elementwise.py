"""Elementwise functions, operators and promotion, against NumPy."""

import fractions
import operator

import arrayrt as xp
import numpy as np
import pytest
from support import assert_all_match, assert_matches

ANALYTIC = """acos acosh asin asinh atan atanh cos cosh exp expm1 log log10 log1p log2 reciprocal sin sinh sqrt tan tanh
    abs conj imag isfinite isinf isnan negative positive real round sign square""".split()  # noqa: SIM905
ROUNDING = ["ceil", "floor", "trunc"]
ARITHMETIC = ["add", "subtract", "multiply", "pow", "equal", "not_equal"]
ORDERED = ["floor_divide", "remainder", "maximum", "minimum", "less", "less_equal", "greater", "greater_equal"]
REAL = ["divide", "atan2", "copysign", "hypot", "logaddexp", "nextafter"]
BITWISE = ["bitwise_and", "bitwise_or", "bitwise_xor"]
LOGICAL = ["logical_and", "logical_or", "logical_xor"]


def apply_all(names, *hosts):
    arrays = [xp.asarray(host) for host in hosts]
    with np.errstate(all="ignore"):
        return {name: (getattr(xp, name)(*arrays), getattr(np, name)(*hosts)) for name in names}


@pytest.mark.parametrize("dtype", [pytest.param("float32", marks=pytest.mark.opencl), "float64"])
def test_real_functions(rng, dtype):
    a = np.append(rng.uniform(-1.4, 1.4, 60), [0, np.inf, np.nan]).astype(dtype)
    assert_all_match(apply_all([*ANALYTIC, *ROUNDING, "signbit"], a))
    b = rng.uniform(0.5, 3, (2, 1)).astype(dtype)
    assert_all_match(apply_all(ARITHMETIC + ORDERED + REAL, a[:-2], b))


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_complex_functions(rng, dtype):
    a, b = (rng.normal(size=(2, 40)) + 1j * rng.normal(size=(2, 40))).astype(dtype)
    assert_all_match(apply_all(ANALYTIC, a) | apply_all([*ARITHMETIC, "divide"], a, b))


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "uint64"])
def test_integer_functions(rng, dtype):
    a, b = rng.integers(-100, 100, 50).astype(dtype), rng.integers(1, 7, 50).astype(dtype)
    binary = [*ARITHMETIC, *ORDERED, *BITWISE, "bitwise_left_shift", "bitwise_right_shift"]
    assert_all_match(apply_all(binary, a, b) | apply_all(["abs", "sign", "bitwise_invert", *ROUNDING], a))


def test_logic(rng):
    a, b = rng.random((2, 30)) < 0.5
    assert_all_match(apply_all(LOGICAL + BITWISE, a, b) | apply_all(["logical_not", "bitwise_invert"], a))


@pytest.mark.opencl
def test_operators_on_either_side_and_in_place(rng):
    a, b = rng.integers(1, 6, (2, 12)).astype("int32")
    x, y = xp.asarray(a), xp.asarray(b)
    pairs = {name: (getattr(operator, name)(x), getattr(operator, name)(a)) for name in ("neg", "pos", "abs", "invert")}
    updating = ["add", "sub", "mul", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"]
    for name in [*updating, "truediv", "lt", "le", "eq", "ne", "gt", "ge"]:
        apply = getattr(operator, f"__{name}__")
        pairs[name] = apply(x, y), apply(a, b)
        pairs[f"reflected {name}"] = apply(3, y), apply(3, b)
    for name in updating:
        apply, target = getattr(operator, f"__i{name}__"), +x
        assert apply(target, 2) is target
        pairs[f"in-place {name}"] = target, apply(a.copy(), 2)
    assert_all_match(pairs)


def test_pythons_numbers_take_the_arrays_type_and_numpys_have_their_own():
    single, byte = xp.ones(2, dtype=xp.float32), xp.ones(2, dtype=xp.uint8)
    for scalar in (2, 2.5, True, 10**30, np.float32(2), np.int16(2)):
        assert (single * scalar).dtype == (scalar * single).dtype == xp.float32
    for scalar in (np.float64(2), np.int64(2), np.asarray(2.0)):
        assert (single * scalar).dtype == (scalar * single).dtype == xp.float64
    assert [(single * 1j).dtype, (byte + 1).dtype, (byte + 1.0).dtype] == [xp.complex64, xp.uint8, xp.float64]
    assert int(xp.zeros((), dtype=xp.uint64) + (2**64 - 1)) == 2**64 - 1
    for too_large in (256, -1, 2**64):
        with pytest.raises(OverflowError, match="does not fit"):
            byte + too_large


def test_lists_and_numpy_arrays_are_operands():
    x = xp.asarray([1.0, 2.0])
    assert_matches(np.array([10.0, 20.0]) - x, [9.0, 18.0])
    assert_matches(xp.maximum(x, [3, 0]), [3.0, 2.0])


def test_foreign_operands_get_their_turn():
    class Other:
        def __radd__(self, x):
            return "reflected"

    x = xp.ones(2)
    assert x + Other() == "reflected"
    with pytest.raises(TypeError, match="Fraction"):
        operator.eq(x, fractions.Fraction(1))
    with pytest.raises(TypeError, match="unsupported operand"):
        x - "text"
    with pytest.raises(TypeError, match="sin takes arrays and numbers, not str"):
        xp.sin("text")
    with pytest.raises(TypeError, match="takes 2 to 3 positional arguments, not 1"):
        xp.add(x)


def test_in_place_operators_keep_type_and_shape():
    x = xp.ones(2, dtype=xp.float32)
    alias, earlier = x, x * 1
    x += xp.ones(2, dtype=xp.float64)
    with pytest.raises(TypeError, match="cannot store c64 in an array of f32"):
        x *= 1j
    with pytest.raises(ValueError, match="cannot change the array's shape"):
        x += xp.ones((3, 2))
    assert_matches(alias, np.float32([2, 2]))
    assert_matches(earlier, np.float32([1, 1]))


def test_questions_about_types():
    assert xp.result_type(xp.int8, xp.ones(1, dtype=xp.uint8), 3) == xp.int16
    assert xp.result_type(xp.float32, 1j) == xp.complex64
    assert xp.can_cast(xp.uint8, xp.int16) and not xp.can_cast(xp.float64, xp.float32)
    assert xp.isdtype(xp.bfloat16, ("bool", "real floating")) and not xp.isdtype(xp.bool, "numeric")
    for name in ("float16", "float32", "complex128"):
        ours, theirs = xp.finfo(getattr(xp, name)), np.finfo(name)
        assert (ours.bits, ours.eps, ours.max, ours.min) == (theirs.bits, theirs.eps, theirs.max, theirs.min)
    assert (xp.iinfo(xp.uint64).max, xp.iinfo(xp.int64).min) == (2**64 - 1, -(2**63))
    for spelling in ("float64", "f8", float, np.float64, np.dtype("f8")):
        assert xp.zeros(1, dtype=spelling).dtype == spelling
    with pytest.raises(TypeError, match="not an element type"):
        xp.zeros(1, dtype="float128")
    with pytest.raises(ValueError, match="kind must be one of"):
        xp.isdtype(xp.int8, "whole")


@pytest.mark.parametrize(("dtype", "count"), [("float32", 11), ("float64", 23)])
def test_log10_of_a_power_of_ten_is_whole_on_the_cpu(dtype, count):
    powers = xp.asarray([10.0**k for k in range(count)], dtype, device="cpu")
    assert xp.log10(powers).tolist() == list(range(count))
