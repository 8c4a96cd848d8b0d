"""The ufuncs, their options and their methods, against NumPy's."""

import inspect
import pickle
import pydoc

import arrayrt as xp
import numpy
import pytest
from agreement import cases, check
from support import counting

UFUNCS = {name: value for name, value in vars(xp).items() if isinstance(value, xp.ufunc)}
OPERANDS = {1: ["n", "e", "v[1]", "i[0, ...]", "2"], 2: ["n, 1.5", "n, n[:, None]", "e, 1", "7, i[0]", "i[0, ...], 2"]}


@pytest.mark.parametrize("name", sorted({f.__name__ for f in UFUNCS.values() if f.signature is None}))
def test_every_ufunc_on_special_values_and_shapes(name):
    """arrays/test_types.py tries every type."""
    for operands in OPERANDS[UFUNCS[name].nin]:
        if name not in ("floor_divide", "divmod") or "n" not in operands:  # an infinity's quotient is the standard's
            check(f"np.{name}({operands})")


def test_each_has_numpys_name_and_says_what_it_does():
    for name, ours in UFUNCS.items():
        theirs = getattr(numpy, name, ours)  # matvec and vecmat came with NumPy 2.2
        assert (ours.__name__, ours.nin, ours.nout) == (theirs.__name__, theirs.nin, theirs.nout)
        assert pickle.loads(pickle.dumps(ours)) is ours
    assert list(inspect.signature(xp.add).parameters)[:4] == ["x1", "x2", "out", "where"]
    text = pydoc.plain(pydoc.render_doc(xp.sin))
    assert "sin(x, /, out=None, *, where=True" in text and "The sine of an angle" in text


test_values = cases("""
    np.add(v, 1), np.subtract(1, v), np.multiply(b, b), np.divide(i, 2), np.true_divide(u, u[0]), np.square(u)
    np.floor_divide(i, -2), np.remainder(i, -2), np.mod(v, -1), np.fmod(i, -2), np.divmod(v, 0.75), divmod(i, 0)
    np.power(v, 2), np.pow(2, k), np.float_power(i, -1), np.float_power(f, 2), np.reciprocal(k + 1)
    np.power(i, -1)
    np.negative(u), np.positive(v), np.abs(z), np.absolute(b), np.fabs(i), np.sign(z), np.conj(z), np.conjugate(i)
    np.sqrt(u), np.cbrt(v), np.hypot(3, i), np.exp(f), np.exp2(z), np.expm1(v), np.heaviside(n, [[0.5], [np.nan]])
    np.log(w), np.log2(w), np.log10(w), np.log1p(w), np.logaddexp(n, n), np.logaddexp2(n, n), np.logaddexp2(2000, v)
    np.sin(v), np.cos(v), np.tan(v), np.sinh(v), np.cosh(v), np.tanh(v), np.arctan2(v, -1), np.atan2(0, n)
    np.arcsin(v), np.asin(f), np.arccos(v), np.acos(f), np.arctan(n), np.atan(f)
    np.arcsinh(v), np.asinh(f), np.arccosh(v), np.acosh(f), np.arctanh(v), np.atanh(f)
    np.deg2rad(i), np.radians(f), np.rad2deg(u), np.degrees(np.pi)
    np.floor(v), np.ceil(i), np.trunc(v), np.rint(v), np.rint(i), np.modf(n), np.signbit(np.modf(-w)[0])
    np.frexp(n), np.frexp(u), np.frexp(5e-324), np.ldexp(*np.frexp(f)), np.ldexp(1, i), np.ldexp(v, 2000)
    np.ldexp(v, w)
    np.ldexp(f, j * 2**40), np.ldexp(f, np.int8(3)), np.ldexp(np.float32(2), 3), np.ldexp(u, 1)
    np.copysign(w, n), np.nextafter(w, 0) < w, np.spacing(v) / 2**-52, np.spacing(n), np.spacing(f) * 2**23
    np.signbit(n), np.isfinite(n), np.isinf(n), np.isnan(n), np.isnan([1, np.nan]), np.isnan(3)
    np.equal(i, 3), np.not_equal(n, n), np.less(u, -1), np.less_equal(z, 0), np.greater(i, 2**70)
    np.greater_equal(i, u.astype("u8")), np.maximum(n, 0), np.minimum(z, 0), np.fmax(n, 0), np.fmin(n, v)
    v == None, None != m, i == "text", b != object(), v[0] == None, v[v != None], v[0] in (None, "auto", 0.5)
    np.logical_and(v, i), np.logical_or(z, 0), np.logical_xor(b, 2), np.logical_not(n)
    np.bitwise_and(i, 6), np.bitwise_or(b, u), np.bitwise_xor(b, True), np.invert(b), np.bitwise_not(u)
    np.bitwise_invert(i), np.left_shift(u, 3), np.bitwise_left_shift(1, k), np.right_shift(i, 1)
    np.bitwise_right_shift(u, 9), np.bitwise_count(i - 2**62), np.bitwise_count(np.uint64(2**64 - 1))
    np.gcd(j, 6), np.lcm(j, -6), np.gcd(0, 0), np.lcm(u, u[::-1]), np.gcd.reduce(j * 6, 1), np.lcm.reduce(k + 2)
    np.matmul(m, s), np.vecdot(z, z), np.vecdot(m, m, axis=0, keepdims=True), np.matmul(m, s, out=m)
    np.add([1, 2], (3.5, 4)), np.add(numpy.arange(6), v), np.add(1, 2), np.add(numpy.float32(1), 2), np.sin(range(3))
    np.add(v, k)
    np.add(u, 300)
    np.add(v, None)
    np.add(v)
    isinstance(np.add, np.ufunc), np.add.identity, np.maximum.identity, np.modf.nargs, repr(np.abs)
    "dd->d" in np.add.types, np.add.ntypes > 10, np.add.resolve_dtypes((f.dtype, int, None))
""")

test_options = cases("""
    np.add(v, w, v), np.multiply(w, 2, out=w) is w, np.negative(i, out=(i,)) is i
    np.add(m[:, :2], m[:, 1:3], out=m[:, 2:]), np.sqrt(w[::-1], w)
    np.add(i, 1, out=v), np.add(m, 1, out=f), np.add(1, 2, out=w), np.sin(m[0], out=t)
    np.add(v, 1, out=i)
    np.add(v, 1, out=i, casting="unsafe")
    np.add(m, 1, out=m[0])
    np.add(v, 1, out=np.broadcast_to(w, (6,)))
    np.add(v[0], 1, out=v[1])
    np.add(v[0], 1, out=v[1, ...]), np.add(1, 2, out=None), np.add(1, 2, out=(None,))
    np.add(v, 1, out=[0] * 6)
    np.add(v, 1, v, out=v)
    np.add(v, 1, out=(v, v))
    np.add(v, 1, colour=2)
    x = numpy.zeros(6); np.add(v, 1, out=x) is x, x.tolist()
    np.divide(1, v, out=np.zeros_like(v), where=v != 0), np.add(m, 1, out=t, where=[True, False, True, False])
    np.add(v, 1, where=b)[b], np.add(v, 1, out=w, where=False), np.add(1, 2, out=i, where=b)
    np.add(v, 1, out=v, where=i)
    np.add(v, 1, out=v, where=b[:4])
    np.add(u, u, dtype=int), np.sqrt(i, dtype="f4"), np.multiply(m, 2, dtype=np.float32), np.less(v, w, dtype=bool)
    np.add(u, 300, dtype="i4"), np.divide(u, 3, dtype="f4"), np.power(i, -1, dtype=float), np.add(1, 2, dtype="i1")
    np.add(v, w, dtype=int)
    np.add(v, w, dtype=int, casting="unsafe"), np.add(i, i, signature="dd->d"), np.add(v, w, order="F", subok=False)
    np.add(f, m, casting="no")
    np.add(m, m, out=f, casting="safe")
    np.add(v, w, casting="loose")
    np.sqrt(v, dtype=int)
    np.modf(v, w, n), np.divmod(i, 2, out=(None, i)), np.frexp(f, out=(m, j), where=f > 0)
    np.modf(v, out=w)
""")

test_reduce_and_accumulate = cases("""
    np.add.reduce(m), np.add.reduce(u), np.add.reduce(b), np.multiply.reduce(t, (0, 2)), np.add.reduce(t, None)
    np.add.reduce(t, 1, "f4", None, True), np.add.reduce(m, ()), np.add.reduce(3), np.add.reduce([1, 2], initial=4)
    np.add.reduce(m, out=m[0]), np.add.reduce(j, 1, out=v[:3]), np.add.reduce(u, dtype="u1")
    np.maximum.reduce(n), np.fmin.reduce(n), np.minimum.reduce(z), np.maximum.reduce(v, initial=9, where=b)
    np.logical_and.reduce([b, v > 0]), np.logical_or.reduce(j, 1), np.logical_xor.reduce(b), np.equal.reduce(b)
    np.bitwise_and.reduce(u[2:5]), np.bitwise_or.reduce(j, None), np.bitwise_xor.reduce(j, 1)
    np.hypot.reduce(m, 1), np.logaddexp.reduce(t, (0, 1)), np.hypot.reduce(v[1:2]), np.logaddexp2.reduce(v, where=b)
    np.subtract.reduce(m), np.divide.reduce(w), np.power.reduce(k + 1), np.subtract.reduce(i, initial=9, where=b)
    np.add.reduce(e), np.multiply.reduce(e), np.maximum.reduce(e, 1), np.bitwise_and.reduce(u[:0])
    np.maximum.reduce(e)
    np.maximum.reduce(v, where=b)
    np.add.reduce(e, initial=None)
    np.subtract.reduce(m, None)
    np.add.reduce(m, 2)
    np.sin.reduce(v)
    np.less.reduce(v)
    np.add.accumulate(m, 1), np.multiply.accumulate(u), np.maximum.accumulate(n), np.fmax.accumulate(n)
    np.logical_or.accumulate(~b), np.logical_xor.accumulate(b), np.bitwise_xor.accumulate(j, -1), np.gcd.accumulate(u)
    np.subtract.accumulate(m, 1), np.logaddexp.accumulate(t, 1), np.add.accumulate(e), np.subtract.accumulate(e)
    np.add.accumulate(v, out=v), np.add.accumulate(u, dtype="u1"), np.minimum.accumulate(v[:1])
    np.add.accumulate(m, None)
    np.add.accumulate(v[0])
""")

test_outer_at_and_reduceat = cases("""
    np.multiply.outer(k, m), np.subtract.outer([1, 2], v), np.add.outer(1, 2), np.divmod.outer(i, [2, 3])
    np.add.outer(k[:3], k, out=j), np.less.outer(e, v), np.add.outer(u, u, dtype=int)
    np.sin.outer(v, v)
    np.add.at(v, k, 1), np.subtract.at(i, [0, 0, -1], [1, 2, 3]), np.add.at(m, (k, k), w[:4]), np.add.at(t, (0, k), 2)
    np.multiply.at(w, k, 2), np.maximum.at(m, k, s), np.minimum.at(i, k, k - 1), np.bitwise_or.at(u, k, u[:4])
    np.divide.at(w, k, 2), np.power.at(i, k, 2), np.negative.at(v, k), np.logical_or.at(b, [1, 1], True)
    np.add.at(v, b, 1), np.add.at(m, slice(1, None), 1), np.multiply.at(w[::2], k, 3), np.maximum.at(v, [], 1)
    np.add.at(i, k, 0.6), np.add.at(u, k, 100), np.add.at(f, k, s), np.add.at(b, k, True), np.add.at(z, k, 1j)
    x = numpy.zeros(3); np.add.at(x, k, 1); x.tolist()
    np.add.at(v, [6], 1)
    np.maximum.at(v, [6], 1)
    np.add.at(v, k)
    np.add.at(v, k, w)
    np.add.reduceat(v, [0, 2, 5]), np.add.reduceat(u, k), np.maximum.reduceat(m, [0, 2], 1), np.add.reduceat(v, [])
    np.subtract.reduceat(v, [0, 3, 1]), np.hypot.reduceat(m, [0, 1]), np.add.reduceat(v, [0, 3], out=w[:2])
    np.add.reduceat(v, [6])
    np.add.reduceat(v, [[0]])
""")


def test_options_and_methods_are_lazy_and_fuse():
    x, y = xp.asarray(numpy.arange(12.0)), xp.asarray(numpy.ones(12))
    with counting() as recorded:
        xp.divide(xp.ldexp(*xp.frexp(x)), xp.gcd(xp.arange(12), 8), out=y, where=x > 3)
        total = xp.add.reduce(xp.multiply.outer(x, y, dtype="f4"), None, where=x < 9)
    del y
    with counting() as evaluated:
        xp.eval(total)
    assert (recorded["launches"], evaluated["launches"]) == (0, 1)
    assert float(total) == pytest.approx(66 * (4 + 4 / 4 + 5 + 6 / 2 + 7 + 8 / 8))


@pytest.mark.parametrize("method", ["reduce", "accumulate"])
def test_an_associative_function_takes_few_launches(method):
    host = numpy.arange(4097)
    x = xp.asarray(host)
    with counting() as growth:
        got = numpy.asarray(getattr(xp.bitwise_xor, method)(x))
    assert growth["launches"] < 64
    numpy.testing.assert_array_equal(got, getattr(numpy.bitwise_xor, method)(host))
