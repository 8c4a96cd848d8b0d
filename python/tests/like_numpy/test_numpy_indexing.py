"""Picking, placing and making indices: cases for agreement.py."""

import os

import arrayrt as xp
import numpy
import pytest
from agreement import cases, check
from support import counting

test_picking = cases("""
    np.take(m, k), np.take(m, [[0], [-1]], 1), np.take(m, 5), np.take(v, k[0]), np.take(m, 1, 0), np.take(v, b)
    np.take(v, 3 * i, mode="wrap"), np.take(m, i, 1, mode="clip")
    np.take(m, []), np.take(3, 0, 0), np.take([4, 5], k % 2)
    np.take(v, k, out=m[0]), m.take(k, axis=0)
    np.take(v, [6])
    np.take(e, [0], 0, mode="wrap")
    np.take(v, w)
    np.take(v, 0, mode="other")
    np.take_along_axis(m, j % 4), np.take_along_axis(m, k[None], 0), np.take_along_axis(m, k, None)
    np.take_along_axis(m, k, 0)
    np.take_along_axis(v, w, 0)
    np.compress([0, 1, 1], m), np.compress(b[:3], m, 0), m.compress([1, 0, 1], 1), np.compress(b, v, out=w[:3])
    np.extract(j > 2, m), np.flatnonzero(j), np.flatnonzero(0)
    np.compress(j, m)
    np.diagonal(m), np.diagonal(t, 1, 2, 0), m.diagonal(-1), np.diagonal(m, 9), np.diagonal(t, axis1=-1)
    np.diagonal(v)
    np.diagonal(m, 0, 1, 1)
""")

test_placing = cases("""
    np.put(m, [0, 5, -1], [7, 8, 9]), np.put(t, [[0, 1], [2, 3], [4, 5]], [7, 8]), np.put(i, 3, 7.9), np.put(v, [1], w)
    np.put(m, [13, -14], 7, "wrap"), j.T.put([13, -14], [7, 8], mode="clip"), np.put(v, [], []), np.put(w, k, [])
    np.put(v, [6], 1)
    np.put([1], [0], 1)
    np.put_along_axis(m, k[None, :3].T, [[5], [6], [7]], 1), np.put_along_axis(j, k, -1, None)
    np.putmask(m, j > 2, [1, 2, 3, 4, 5]), np.putmask(v, b, w), np.putmask(i, i, 2.5), np.putmask(j.T, m > 0, 0)
    np.putmask(i, b, v)
    np.putmask(v, k, 1)
    np.place(m, j > 2, [1, 2]), np.place(v, b, w), np.place(i, i > 9, []), np.place(j.T, m > 0, k)
    np.place(v, b, [])
    np.fill_diagonal(m, 5), np.fill_diagonal(j.T, [1, 2]), np.fill_diagonal(t[:, :2, :2], v), np.fill_diagonal(s, k)
    np.fill_diagonal(m.reshape(6, 2), 9, wrap=True), np.fill_diagonal(j.reshape(6, 2), 9), np.fill_diagonal(e, 1)
    np.fill_diagonal(t, 1)
    np.copyto(m, k), np.copyto(v, 3, where=b), np.copyto(i, w, "unsafe"), np.copyto(f, m[None], where=j[0] > 0)
    x = numpy.zeros(6); np.copyto(x, v, where=b); x.tolist()
    np.copyto(i, 1.5)
    np.copyto(u, 300)
    np.copyto(v, m)
    np.copyto(v, 1, where=i)
""")

test_indices = cases("""
    m[np.ix_([0, 2], k)], np.ix_(b, [], k), m[np.s_[1:, ::2]], np.index_exp[1], list(np.ndindex(2, 3))
    np.ix_(j)
    list(np.ndenumerate(j[:2, :2].T)), list(np.ndenumerate(3)), list(np.ndenumerate(e))
    np.diag_indices(3), np.diag_indices(2, 3), np.diag_indices_from(s), np.mask_indices(3, np.triu, 1)
    np.tril_indices(3), np.tril_indices(2, 1, 4)
    np.triu_indices(3, 1), np.tril_indices_from(m), np.triu_indices_from(m, -1)
    np.diag_indices_from(m)
    np.triu_indices_from(t)
    np.ravel_multi_index((k, k[::-1]), (3, 4))
    np.ravel_multi_index((1, 2), (3, 4)), np.ravel_multi_index(j % 2, (2, 3, 4))
    np.ravel_multi_index((i, 9), (3, 4), ("wrap", "clip"), "F"), np.ravel_multi_index((k[0], k[1]), (3, 4))
    np.ravel_multi_index((i, i), (9, 9))
    np.ravel_multi_index((k,), (3, 4))
    np.ravel_multi_index((w,), (9,))
    np.unravel_index(k * 5, (3, 4)), np.unravel_index([7], (2, 3, 4), "F"), np.unravel_index(7, (3, 4))
    np.unravel_index(np.argmax(t), t.shape), np.unravel_index(u, 256), np.unravel_index(k[1], ())
    np.unravel_index(i, (3, 4))
    np.unravel_index(k, 2)
    np.unravel_index(w, 9)
""")

test_flat = cases("""
    m.flat[5], m.T.flat[-2], m.flat[1:7:2], m.T.flat[k], m.flat[...], m.flat[(j > 2).ravel()], m.flat[[[1], [2]]]
    len(m.flat), list(j.T.flat), m.flat.copy(), m.flat.base is m, j.flat > 2, np.sum(m.flat), v[:3] + j[0, :3].flat
    x = t.flat; next(x), next(x), x.index, x.coords
    m.flat[::5] += 1; j.T.flat[1:8] = [1, 2]; t.flat[k] = 3; v[::-1].flat[b] = w; f.T.flat[3] = 9; m
    m.flat = [1, 2]; j.T.flat = k; v.flat[:] = []; i.flat[2] = 1.5; m
    m.flat[12]
    m.T.flat[1:4] = z[:3]; np.put(v, k[:2], z); np.put_along_axis(w, k[:2], z[:2], 0); m
    m.flat[None]
    m.flat[1, 2]
""")

test_sharing = cases("""
    [np.shares_memory(m, x) for x in (m, m.T, m[1], m.copy(), m + 0, m[0, 0], m[:0], numpy.ones(3), 1)]
    [ask(v[::2], v[1::2]) for ask in (np.shares_memory, np.may_share_memory)], np.may_share_memory(v[:3], v[3:])
    np.shares_memory(z.real, z.imag), np.shares_memory(z.imag, z.view(float)[1]), np.shares_memory(v[::-1][:2], v[4:5])
    np.shares_memory(v[1:2], v.view("u1")[15:16]), np.shares_memory(v[1:2], v.view("u1")[16:])
""")


def test_memory_that_is_shared_with_numpy_is_found():
    host = numpy.arange(6.0)
    x, y = (xp.asarray(part, copy=False, device="cpu") for part in (host, host[3:]))
    assert xp.shares_memory(x[1:], host) and xp.shares_memory(x, y)
    assert not xp.shares_memory(x[:3], y) and not xp.shares_memory(xp.asarray(host), host)


def test_positions_and_masks_wait_for_nothing():
    a = xp.asarray(numpy.arange(12.0).reshape(3, 4))
    with counting() as growth:
        a[xp.unravel_index(xp.argmax(a), a.shape)] = -1
        xp.putmask(a, a > 8, [20, 30])
        xp.place(a, a < 2, [40, 50])
        xp.copyto(a, 0, where=a == 5)
        xp.fill_diagonal(a[1:], 7)
    assert growth["launches"] == 0
    assert a.tolist() == [[40, 50, 2, 3], [7, 0, 6, 7], [8, 7, 20, 40]]


@pytest.mark.skipif(os.environ["AR_BACKEND"] != "cpu", reason="only the CPU's arrays have addresses on the host")
def test_byte_bounds():
    check("at = np.lib.array_utils.byte_bounds; [e - at(m)[0] for x in (m, m[1:, ::2], m[::-1].T) for e in at(x)]")
