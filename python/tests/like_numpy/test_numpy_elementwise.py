"""The elementwise functions that are not ufuncs, against NumPy's."""

import arrayrt as xp
import numpy
import pytest
from agreement import cases
from support import counting

test_bounds_and_rounding = cases("""
    np.clip(v, -1, 1), np.clip(n, None, 0), np.clip(i, 0, None), np.clip(v, min=w), np.clip(v, 2, 1), np.clip(3, 0, 1)
    np.clip(u, -5, 999), np.clip(i, 0.5, 2), np.clip(f, 0, m), np.clip(u, np.int64(-5), 300), np.clip(z, 0, 1)
    np.clip(f, np.float64(0), 1), np.clip(u, 0.5, np.float32(9)), np.clip(b, False, True), np.clip(e, 0, 1)
    v.clip(0, 1), v.clip(max=1), v.clip(0), v.clip(0, max=1), v.clip(), b.clip(0, 1), np.clip([1, 5], 2, 3)
    np.clip(v, 0, 1, out=v), np.clip(w, 1, 2, n, where=b), np.clip(i, 0, 2, dtype=float), m.clip(0, None, m)
    np.clip(u, np.int64(-5), np.int64(999)), np.clip(u[:2], [300, -9], [400, -1]), np.clip(f, min=m)
    np.clip(v, 0, 1, out=i)
    np.clip(v, 0, 1, min=0)
    np.round(v), np.round(m, 2), np.around(f, 1), np.round(i * 25, -1), np.round(u, 2), np.round(z / 3, 1), np.round(b)
    v.round(1), v[0].round(), np.round(2.567, 1), np.round(n, 3), np.round([15, 25], -1), np.round(m, 1, out=m)
    np.round(v, 1.5)
    np.fix(v), np.fix(i), np.fix(-2.5), np.fix(v, out=w)
    np.nan_to_num(n), np.nan_to_num(n.astype("f4")), np.nan_to_num(n, nan=-1, posinf=9, neginf=v), np.nan_to_num(i)
    np.nan_to_num(np.nan), np.nan_to_num([complex(np.nan, np.inf)]), np.nan_to_num(n, copy=False) is n
""")

test_complex_numbers = cases("""
    np.real(v), np.real([1j]), np.imag(z[0]), np.imag([1, 2]), z.conj(), z.conjugate(), v.conj(), z[0].conj()
    np.angle(z), np.angle(z, deg=True), np.angle(v), np.angle(i), np.angle(u), np.angle(b), np.angle(1j)
    np.iscomplex(z), np.iscomplex(v), np.isreal(z), np.isreal(b), np.iscomplex(1j), np.isreal([1, 2j])
    np.real_if_close(z), np.real_if_close(v + 1e-15j), np.real_if_close(v), np.real_if_close(z / 9, tol=0.5)
""")

test_choosing = cases("""
    np.where(b, v, w), np.where(v, 1, 0), np.where(b, u, 2.5), np.where(f > 0, f, 0), np.where(True, 1, 2.0)
    np.where(b), np.where(m > 0), np.where([1, 0], [[1], [2]], 5), np.where(b, b, False), np.where(e, e, 1)
    np.where(b, v)
    np.where(b, v, k)
    np.select([v > 1, v > 0], [v, w]), np.select([b, ~b], [1, 2.5]), np.select([f > 0], [f], np.nan)
    np.select([b], [u], default=7), np.select([True, False], [1, 2]), np.select(m > 0, j)
    np.select([i], [v])
    np.select([b], [v, w])
    np.select([], [])
    np.choose(k, m), np.choose(k, [1, 2.5, m]), k.choose([10, 20, 30]), np.choose(b, [u, 9]), np.choose(1, [2, 3])
    np.choose(i, [v, w], mode="wrap"), np.choose(i, [v, w], mode="clip"), np.choose(k, m, out=s[0]), np.choose(k, w)
    np.choose(i, [v, w])
    np.choose(v, [v, w])
    np.piecewise(v, [v < 0, v > 1], [-1, lambda x: x * x]), np.piecewise(i, [i > 0], [np.negative, 2.5])
    np.piecewise(v, b, [lambda x, p, q: x * p + q], 2, q=1), np.piecewise(2.0, [True, False], [1, 2])
    np.piecewise(v, [b], [1, 2, 3])
""")

test_comparing = cases("""
    np.isclose(v, v + 1e-9), np.isclose(n, n), np.isclose(n, n, equal_nan=True), np.isclose(i, 3), np.isclose(1, 1)
    np.isclose(v, w, 0.5, 1), np.isclose(v, 0, atol=w), np.isclose(z, 0, atol=2), np.isclose(u, u + 1, 0.01)
    np.isclose(f, m, atol=1), np.isclose(b, True), np.isclose(0.1, f, atol=np.float64(1)), np.isclose(v, np.inf)
    np.allclose(v, v + 1e-9), np.allclose(n, n), np.allclose(n, n, equal_nan=True), np.allclose(e, 1)
    np.allclose([1, 2], [1.0, 2.1], atol=0.2), type(np.allclose(v, w))
    np.allclose(v, k)
    np.array_equal(i, i * 1.0), np.array_equal(v, k), np.array_equal(n, n), np.array_equal(n, n, equal_nan=True)
    np.array_equal(e, e), np.array_equal([1, 2], (1, 2)), np.array_equal(v, None), np.array_equal([[1], []], v)
    np.array_equiv(v, [v, v]), np.array_equiv(v, k), np.array_equiv(i * 0, 0), np.array_equiv(v, w)
    np.isposinf(n), np.isneginf(n), np.isposinf(i), np.isneginf(-np.inf), np.isposinf(n, out=b), np.isneginf(n, i)
    np.isposinf(z)
""")

test_analysis = cases("""
    np.sinc(v), np.sinc(i), np.sinc(f), np.sinc(z), np.sinc(0), np.sinc(u)
    np.i0(v), np.i0(i * 5), np.i0(f * 9), np.i0(2.0), np.i0([15.9, 16.1, 700, np.nan])
    np.i0(z)
    np.unwrap(v * 4), np.unwrap(m * 5, axis=0), np.unwrap(f * 5), np.unwrap(v * 4, 9), np.unwrap(i * 2), np.unwrap(e)
    np.unwrap(i, period=4), np.unwrap(j, period=5), np.unwrap([0, 180, 360, 180, 0.0], period=360), np.unwrap(v[:1])
    np.bartlett(6), np.blackman(7), np.hamming(6), np.hanning(5), np.kaiser(7, 14), np.kaiser(4, 0), np.hanning(4.0)
    np.bartlett(0), np.blackman(1), np.hamming(-1), np.hanning(2), np.kaiser(1, 2), np.kaiser(0, 2)
""")

test_bits = cases("""
    np.packbits(b), np.packbits(j), np.packbits(j, 0), np.packbits(j, axis=-1, bitorder="little"), np.packbits(i[:0])
    np.packbits(v)
    np.packbits(b, bitorder="middle")
    np.unpackbits(u), np.unpackbits(u[:, None], 1), np.unpackbits(u[None], 0, bitorder="little"), np.unpackbits(u[0])
    np.unpackbits(u, count=5), np.unpackbits(u, count=-5), np.unpackbits(u, count=50), np.unpackbits(u[:0])
    np.unpackbits(i)
    np.unpackbits(u, count=-49)
""")

test_vectorize = cases("""
    np.vectorize(lambda x, y: x if x > y else y)(m, m[0]), np.vectorize(abs, otypes=[float])(i), np.vectorize(abs)(-2)
    np.vectorize(divmod)(i, 2), np.vectorize(lambda x: np.sin(x) + 1)(v), np.vectorize(abs, "d")(e)
    np.vectorize(lambda x, p: x * p.sum(), excluded=["p"])(v, p=w), np.vectorize(lambda x, p: p[x], excluded=[1])(k, w)
    np.vectorize(np.sum, signature="(n)->()")(t), np.vectorize(lambda a: a[::-1], signature="(n)->(n)")(j)
    np.vectorize(otypes=[int])(round)(v), np.vectorize(str)(k).tolist(), np.vectorize(abs, doc="Size.").__doc__
    np.vectorize(abs)(e)
""")


def test_errors_may_be_ignored_and_the_setting_restored():
    before = xp.geterr()
    with xp.errstate(divide="ignore", invalid="ignore"):
        assert xp.geterr()["divide"] == "ignore"
        assert xp.isinf(1 / xp.zeros(1))
    old = xp.seterr(all="ignore")
    assert xp.seterr(**old)["over"] == "ignore" and xp.geterr() == before


test_unknown_modes = cases("""
    np.seterr(all="shout")
    np.errstate(size="ignore")
""")


@pytest.mark.parametrize("mode", ["raise", "call", "log", "print"])
def test_a_mode_that_cannot_be_honoured_is_refused(mode):
    before = xp.geterr()
    for function in (xp.seterr, xp.errstate):
        with pytest.raises(NotImplementedError, match=f"over='{mode}'"):
            function(divide="ignore", over=mode)
    assert xp.geterr() == before


def test_they_are_lazy_and_fuse():
    x = xp.asarray(numpy.linspace(-2, 2, 16))
    with counting() as recorded:
        y = xp.select([x < -1, xp.isclose(x, 2)], [xp.sinc(x), x.round(1)], xp.nan_to_num(x).clip(0, 1))
        y = y * xp.hanning(16)
    with counting() as evaluated:
        xp.eval(y)
    assert (recorded["launches"], evaluated["launches"]) == (0, 1)
