"""An array's attributes, the methods that are no functions, and its text: cases for agreement.py."""

import arrayrt as xp
import numpy
import pytest
from agreement import cases

test_attributes = cases("""
    t.shape, t.ndim, t.size, t.dtype, t.itemsize, t.nbytes, t.strides, t.T.strides, z.imag.strides, f[::-1, 1].nbytes
    t.T, t.mT, z.real, z.imag, m[1:].base is m, m.base
    x = m[1]; m.shape = 2, -1; x += 1; v[0, ...].shape = 1; m, x
    x = m[:, :2]; x.shape = 3, 1, 2; y = v[:1] + 0; y.shape = (); x, y
    m.shape = 5; m
    z.real = v; z[1:].imag = 3; z
    [repr(x.flags) for x in (m, m.T, v, m[:, 1], m[:1], e.T, z.real, np.broadcast_to(v, (2, 6)), v[0])]
    [(m.flags[key], m.T.flags[key]) for key in "C F W O A B CA FA FORC FNC CONTIGUOUS FORTRAN".split()]
    x = m[0]; m.flags.writeable = False; v.setflags(write=False); v.flags["W"] = True; x, m[1], v
    m.setflags(write=False); m[0].flags.writeable = True; m
""")

test_methods = cases("""
    t.reshape(4, 6), t.reshape((-1,)), m.reshape(2, 6, order="F"), t.transpose(1, 0, 2), t.transpose(), t.swapaxes(0, 1)
    m.ravel(), m.flatten(), m.flatten("F"), t[:1].squeeze(), m.repeat(2, 0), m.copy(), m.astype("i2"), m.tolist()
    v[:1].item(), m.item(5), m.T.item(-2), m.item(1, 2), t.item((1, 2, 3)), z.item(0), b.item(k[0])
    m.item(12)
    t.item(1, 2)
    m.fill(3), j.T[1].fill(2.7), v.fill(w[0]), z.fill(numpy.float32(2))
    v.fill([1, 2])
    m.tobytes(), j.tobytes("F"), j.T.tobytes("A"), b.tobytes(), e.tobytes(), v[0].tobytes()
    bytes(j.T), bytes(v), bytes(k[0])
""")

test_another_type = cases("""
    m.view(), m.view(float), m.view("i8"), f.T.view("u4"), v[0].view("i8"), v[0, ...].view("u8"), b.view("u1")
    m.view("u1"), z.view(float), m.view(complex)
    f[::2].view("u8"), z.imag.view("i8"), e.view("u2"), j[:, :1].view("i4")
    u[1:5].view("u4"), u.reshape(2, 3)[:, 1:].view("i2")
    m.view("u2")[1, 4:12].view(float), (u > 7).view("i1").view(bool)
    x = f.view("u4"); x[0] ^= 1 << 31; x[[1, 2], [0, 3]] = 0; f[2] *= 2; x
    x = v.view(complex); x.imag = 1; x[1] *= 2j; x.shape = 3, 1; x.real
    x = i.view("u1").reshape(6, 8); x[:, 1] += 1; x[np.argmax(i)] = 0; x[x == 3] = 4; x.strides
    m.T.view("f4")
    u.view("u4")
    v[0, ...].view("f4")
""")

test_text = cases("""
    [(str(x), repr(x)) for x in (m, f, n, u, b, z, e, t.T, v[0], f[0, 0], b[0], v[0, ...])], f"{v} {v[0]:.2f} {[i[0]]}"
    x = np.arange(6000.0).reshape(2, 1000, 3) ** 2; str(x), repr(x), repr(x.T.astype("f4")), repr(x.ravel() > 5)
    [repr(np.arange(1001) * 10**digits) for digits in range(3, 9)], repr(np.ones((7,) * 4, "i1"))
    np.array2string(m, 30, 2, True, ", ", "x = "), np.array2string(t, threshold=5, edgeitems=1, sign="+")
    np.array2string(i, formatter={"int": hex}), np.array2string(v, threshold=0), np.array2string(v[0], threshold=0)
    np.array_repr(m, 40, 3), np.array_repr(np.arange(2000), 30), np.array_str(m, precision=1)
    np.binary_repr(5, 8), np.base_repr(35, 36), np.format_float_positional(0.5), np.format_float_scientific(0.5)
""")


@pytest.mark.parametrize(
    "options",
    [
        {"precision": 2, "threshold": 4, "edgeitems": 2},
        {"formatter": {"float": "{:.1f}".format}, "linewidth": 30, "threshold": 9},
        {"threshold": 2**62, "suppress": True},
        {"legacy": "1.25", "threshold": 9},
    ],
)
def test_the_options_for_printing_are_numpys(options):
    host = numpy.geomspace(1e-6, 1e3, 1100).reshape(11, 100)
    with xp.printoptions(**options):
        assert (str(xp.asarray(host)), repr(xp.asarray(host))) == (str(host), repr(host))
        assert xp.get_printoptions().items() >= options.items()
    assert xp.set_printoptions is numpy.set_printoptions


@pytest.mark.opencl
def test_the_text_of_a_vast_array_computes_only_what_it_shows():
    x = xp.arange(2**44).reshape(2**22, -1).T % 10
    assert repr(x).endswith("[3, 7, 1, ..., 7, 1, 5]], shape=(4194304, 4194304))")


def test_a_shape_that_needs_a_copy_cannot_be_assigned():
    x = xp.arange(6).reshape(2, 3).T
    for target in (x, x[0, 0], xp.asarray(numpy.ones(6), copy=False)):
        with pytest.raises(AttributeError, match="shape"):
            target.shape = -1
    xp.eval(x)
    x.shape = 3, 1, 2
    assert x.tolist() == [[[0, 3]], [[1, 4]], [[2, 5]]]


@pytest.mark.parametrize("arguments", [(">f8",), (numpy.ndarray,), (None, numpy.matrix)])
def test_views_that_are_not_offered(arguments):
    with pytest.raises(NotImplementedError):
        xp.ones(2).view(*arguments)


test_bytes_and_layout = cases("""
    i.byteswap(), j.T.astype("i2").byteswap(), u.byteswap(), z.byteswap().view("i8"), e.byteswap(), b.byteswap()
    j[1].byteswap(True)
    np.isfortran(m), np.isfortran(m.T), np.isfortran(v), np.common_type(f), np.common_type(i, z), np.common_type()
    np.apply_over_axes(np.sum, t, [0, -1]), np.apply_over_axes(np.cumsum, m, 1)
    np.apply_over_axes(lambda x, axis: x.sum(), t, 0)
""")
