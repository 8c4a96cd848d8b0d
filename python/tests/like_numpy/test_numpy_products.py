"""Products and Fourier transforms against NumPy."""

import arrayrt as xp
import numpy
import pytest
from agreement import cases, check
from support import counting

test_products = cases("""
    np.dot(v, w), m.dot(s), np.dot(t, k), np.dot(m.T, t), np.dot(z, z)
    np.dot(2, u), np.dot(b, b), np.dot(e.T, e), np.dot([1], [2])
    np.dot(m, s, m), np.dot(u, u), np.dot(f, j.T), np.dot(2, 3.0)
    np.dot(v, k)
    np.dot(m, s, f)
    np.vdot(z, z * w), np.vdot(m, j.T), np.vdot(2, 3), np.vdot(b, b)
    np.inner(z, z), np.inner(t, m), np.inner(2.5, i), np.inner(b, b)
    np.inner(m, v)
    np.outer(z, z), np.outer(u, u)
    np.outer(v, z), np.outer(j, k), np.outer(2, b), np.outer(b, b), np.outer(k, k, s)
    np.matmul(t, s), np.matmul(k, s, out=m[0]), np.vecdot(z, z), np.vecdot(t, m, axis=-2)
    np.tensordot(t, m), np.tensordot(t, s, 1), np.tensordot(v, k, 0)
    np.tensordot(t, j, ([2, 1], [1, 0])), np.tensordot(m, j)
    np.tensordot(m, j, (0, 0)), np.tensordot(2, 3, 0)
    np.tensordot(m, s)
    np.matmul(t, m, axes=[(0, 2), (1, 0), (1, 0)]), np.matmul(m, v[:3], axes=[(1, 0), 0, 0])
    np.vecdot(m, j.T, axes=[0, 1])
    np.matmul(t, m, axes=[0, 0, 0])
    np.kron(m, j), np.kron(k, t), np.kron(2, v), np.kron(b, b), np.kron(e, m), np.kron(2, 3)
    np.cross(v[:3], i[:3]), np.cross(m, j, axis=0), np.cross(t, z[:3], 1, 0, 0), np.cross([1, 0, 0], [0, 1, 0])
    np.cross(v, w)
""")

test_einsum = cases("""
    np.einsum("bij,jk,k->bi", t, s, k), np.einsum("...j,jk", t, s), np.einsum("ii", s)
    np.einsum("i,i", b, b), np.einsum("i->", u)
    np.einsum("ij->ji", m), np.einsum("ii->i", s), np.einsum("ba", j), np.einsum("i...->...i", t)
    np.einsum(m, [0, 30], s, [30, 2], [2, 0]), np.einsum(t, [..., 0], [...]), np.einsum(",i", 2, v)
    np.einsum("ij,ij->i", j, j, dtype=float, optimize="greedy"), np.einsum("ij,j", m, k, out=v[:3])
    path = np.einsum_path("ij,jk,k", m, s, k)[0]; path, np.einsum("ij,jk,k", m, s, k, optimize=path)
    np.einsum("ij,ij", j, j, dtype="i1")
    np.einsum("ij->ji", j, dtype=float), np.einsum("i->", u, dtype="i4"), np.einsum("", 2.0, dtype="f4")
    np.einsum("ij->ji", j, out=np.zeros((4, 3)))
    np.einsum("ij,jk->z", m, s)
    np.einsum("ij,jk", m, m)
""")

test_transforms = cases("""
    np.fft.fft(z), np.fft.fft(f, 7, 0, "ortho"), np.fft.ifft(m, 3)
    np.fft.fft(i), np.fft.fft(b), np.fft.ifft([1, 2], norm="forward")
    np.fft.rfft(v), np.fft.rfft(f, 5, 0), np.fft.irfft(z), np.fft.irfft(m, 7, norm="ortho"), np.fft.fft(v, out=z)
    np.fft.hfft(z), np.fft.hfft(m, 5, 0), np.fft.ihfft(v), np.fft.ihfft(f, 3, norm="forward"), np.fft.fft(e)
    np.fft.fft2(t), np.fft.ifft2(f, (2, 5)), np.fft.rfft2(t, (3, 8), (2, 0), "forward")
    np.fft.irfft2(t), np.fft.fft2(m, (-1, 3))
    np.fft.fftn(t), np.fft.ifftn(t, (3, 8), (2, 0)), np.fft.rfftn(f)
    np.fft.irfftn(t, (2, 5), (0, 1)), np.fft.fftn(t, (2, 2))
    np.fft.fftn(m, axes=(0, 0)), np.fft.irfftn(m, axes=(1, 0, 1))
    np.fft.fft(v, 0)
    np.fft.fft(v, axis=1)
    np.fft.fft(v, norm="none")
    np.fft.rfft(z)
    np.fft.fftn(m, (2,), (0, 1))
    np.fft.fftfreq(7), np.fft.fftfreq(4, 0.5), np.fft.rfftfreq(7, d=v[0]), np.fft.rfftfreq(1)
    np.fft.fftshift(m), np.fft.ifftshift(t, 1), np.fft.fftshift([1, 2, 3]), np.fft.ifftshift(j, (0, 1))
""")


def test_next_fast_len():
    assert xp.fft.next_fast_len(97) == 98


@pytest.mark.parametrize(
    "function",
    [
        xp.kron,
        xp.outer,
        xp.inner,
        xp.polyval,
        xp.trapezoid,
        pytest.param(lambda x, y: xp.einsum("i,j,j->i", x, y, x), marks=pytest.mark.opencl),
    ],
)
def test_they_fuse_with_their_operands_and_results(function):
    x = xp.arange(3.0)
    xp.eval(x)
    with counting() as growth:
        xp.eval(function(x + 1, x * 2) - 1)
    assert growth["launches"] == 1


@pytest.mark.skipif(numpy.lib.NumpyVersion(numpy.__version__) >= "2.5.0", reason="NumPy no longer has it to compare")
def test_cross_in_the_plane():
    check("np.cross(m[:, :2], v[:2]), np.cross(v[:2], w[:3]), np.cross(v[:2], w[:2])")
