"""Rearranging, joining, splitting and padding: cases for agreement.py."""

import arrayrt as xp
import numpy
import pytest
from agreement import cases
from support import counting

test_views = cases("""
    np.reshape(t, (4, -1)), np.reshape(m.T, -1), np.reshape(m, (2, 6), "F"), np.reshape(m, 12, copy=True)
    np.reshape(m, 5)
    np.ravel(m), np.ravel(m.T), np.ravel(m.T, "F"), np.ravel(v[::2]), np.ravel(m.T, "K"), np.ravel(3)
    np.broadcast_to(m[:2, :1], (3, 2, 4)).ravel("K"), np.broadcast_to(m.T[:, None], (2, 4, 2, 3)).flatten("K")
    np.transpose(t), np.transpose(t, (1, 0, 2)), np.permute_dims(t, (2, 0, 1)), np.matrix_transpose(t)
    np.moveaxis(t, 0, -1), np.moveaxis(t, (0, 1), (-1, 0)), np.swapaxes(t, 0, -1), np.swapaxes(m, 1, 1)
    np.rollaxis(t, 2), np.rollaxis(t, 0, 3), np.rollaxis(t, 1, -1), np.rollaxis(t, 1, 1)
    np.swapaxes(m, 0, 2)
    np.rollaxis(t, 0, 4)
    np.squeeze(t[:1, :, :1]), np.squeeze(t[:1], 0), np.squeeze(v[0, ...], 0), np.expand_dims(m, (0, -1))
    np.squeeze(m, 0)
    np.atleast_1d(3), np.atleast_1d(v[0], m), np.atleast_2d(v), np.atleast_3d(1, v, m, t), np.atleast_2d(v[0, ...])
    np.broadcast_to(v, (2, 6)), np.broadcast_to(3, ()), np.broadcast_shapes((2, 1), 3, ()), np.broadcast_arrays(m, m[0])
    np.broadcast_to(m, 4)
    x = np.broadcast(k[:2, None], k); x.shape, x.size, x.ndim, x.numiter, list(x), x.index, np.broadcast(x, 1).numiter
    np.flip(t), np.flip(t, (0, 2)), np.flip(v[0, ...]), np.fliplr(m), np.flipud(v), np.flip([1, 2])
    np.fliplr(v)
    [np.rot90(m, turns) for turns in range(-1, 4)], np.rot90(t, 1, (2, 1))
    np.rot90(m, 1, (0, -2))
""")

test_joining = cases("""
    np.concatenate([m, m], 1), np.concatenate((i, f[0], [1j])), np.concat([m, v], axis=None), np.concatenate(t)
    np.concatenate([f, 1.0], None), np.concatenate([i, u], dtype="f4"), np.concatenate([v], dtype=int, casting="unsafe")
    np.concatenate([v[:2], i[:4]], out=w), np.stack([v[:3], i[:3]], 1, m[:, :2])
    np.concatenate([v, v], dtype=int)
    np.concatenate([v, i], casting="no")
    np.concatenate([v], out=w, dtype=float)
    np.concatenate([m, v])
    np.concatenate([1, 2])
    np.concatenate([])
    np.stack([v, w], -1), np.stack([f[0, 0], 2.0])
    np.stack([e, e]), np.stack([u, u], dtype="i2"), np.unstack(m, axis=1)
    np.stack([v, k])
    np.hstack([v, 1, i[0]]), np.hstack([m, j]), np.vstack([v, i]), np.vstack([m, k], dtype="f4"), np.dstack([v, w])
    np.column_stack([m, v[:3]]), np.column_stack([1, 2]), np.dstack([m, j])
    np.block([[m, m], [v, 1, 2]]), np.block([1, v]), np.block(m), np.block([[[1]], [[2]]]), np.block(3)
    np.block([v, [v]])
    np.block([[]])
    np.block((v, v))
    np.r_[v, 0, 1:3], np.r_[f[0], 1.5], np.r_[0:1:3j, [7]], np.r_["0,2", v, w], np.r_["1,2,0", k, k], np.r_[1, 2]
    np.c_[v, i], np.c_[m, k[:3]], np.c_[1:4, 4:7], np.c_[m[:1], 0, 0], np.r_["-1", m, m], np.r_[True, b]
    np.split(v, 3), np.split(m, [1, 3, 9], 1), np.array_split(v, 4), np.array_split(v, k[:2]), np.array_split(e, 2)
    np.hsplit(m, 2), np.hsplit(v, [-2]), np.vsplit(m, 3), np.dsplit(t, 2)
    np.split(v, 4)
    np.array_split(v, 0)
    np.vsplit(v, 2)
""")

test_editing = cases("""
    np.tile(v, 2), np.tile(m, (2, 1, 2)), np.tile(3, 2), np.tile(m, 0), np.tile(v[0], ())
    np.repeat(m, 2), np.repeat(m, k, 1), np.repeat(3, 2), np.repeat(m, [2], axis=0), np.repeat(e, (), 0)
    np.repeat(v, b), np.repeat(v, k[0])
    np.repeat(v, -1)
    np.repeat(v, 6 / 2), np.repeat(k, [2.0, 1.0, 0.0, 1.5]), np.repeat(v[:0], [])
    np.repeat(v, w)
    np.roll(v, 5 / 2), np.roll(m, [-1.5, 1], (0, 1)), np.roll(v, w[0]), np.roll(v, w[:2])
    np.roll(v, "a")
    np.roll(m, 5), np.roll(m, -1, 1), np.roll(t, (1, -1), (1, 2)), np.roll(v, i[0]), np.roll(v[0], 1), np.roll(e, 1, 0)
    np.roll(m, (1, 2, 1), (1, 0, -1)), np.roll(m, 1, (1, 1))
    np.roll(m, (1, 2)), np.roll(m, 2**70, 0), np.roll(m, 1, ())
    np.roll(m, (1, 2, 3), (0, 1))
    np.roll(v, 1, 1)
    np.resize(m, 5), np.resize(k, (3, 3)), np.resize(m, (4, 3)), np.resize(e, 2), np.resize(v, 0), np.resize(v, ())
    np.resize(v, -1)
    m.reshape(-1, copy="False")
    x = m.copy(); x.resize(2, 3, refcheck=False); y = v.copy(); y.resize((3, 3), refcheck=False); y[2] += 1; x, y
    x = k.copy(); x.resize(0, refcheck=False), x.resize(2, refcheck=False), x.resize(), x.resize(None), x
    x = m[1:]; x.resize(4, 2); x
    m[1:].resize(3)
    m[:, ::2].resize(6)
    v.resize(-1)
    np.row_stack([v, w]) if hasattr(numpy, "row_stack") else None
    np.append(f, 1.0), np.append(m, [k], 0), np.append([], i), np.append(v[0], v[1])
    np.delete(m, 1, 0), np.delete(m, -1), np.delete(m, k, 1), np.delete(v, b), np.delete(v, []), np.delete(v, k[0])
    [np.delete(m, np.s_[x]) for x in (slice(2, 5), slice(1, None, 3), slice(9, 2, -2), slice(5, 5), slice(None))]
    np.delete(v, 6)
    np.delete(v, [0, 9])
    np.delete(v, b[:3])
    np.delete(v, [0.5])
    np.insert(v, 2, 9), np.insert(m, 1, [7, 8, 9], 1), np.insert(m, [1], [7, 8], 1), np.insert(i, -1, [1.5, 2])
    np.insert(v, k, [6, 7, 8, 9]), np.insert(m, [3, -3], 5, 0), np.insert(v, np.s_[1::2], 0), np.insert(v, [], [])
    np.insert(m, k[0], m, 0), np.insert(v, 6, w[0])
    np.insert(v, 7, 0)
    np.insert(v, [0, 7], 0)
    np.trim_zeros(i * b), np.trim_zeros(v[3:], "f"), np.trim_zeros(0 * v, "b"), np.trim_zeros([0, 1, 0])
    np.trim_zeros(np.pad(m, 1)), np.trim_zeros(np.pad(m, 1), "B", 1)
    np.apply_along_axis(lambda x, by: x[0] * by, 1, t, 2), np.apply_along_axis(np.diag, 0, m)
    np.apply_along_axis(np.sum, 0, v), np.apply_along_axis(lambda x: x[::-1], -1, j)
    np.apply_along_axis(np.sum, 1, e)
""")

test_padding = cases("""
    [np.pad(j, ((1, 2), (5, 0)), mode) for mode in ("constant", "edge", "reflect", "symmetric", "wrap")]
    [np.pad(j, (1, 2), constant_values=x) for x in (7, 2.7, (7, 8), ((1, 2), (3, 4)), v[2], numpy.int8(3), k[:2])]
    [np.pad(m, x) for x in (2, (2,), ((1,), (2,)), ((1, 2),), k.reshape(2, 2), [k[:2], range(2)], {-1: 1})]
    [np.pad(x, (2, 1), mode) for x in (f, j) for mode in ("maximum", "minimum", "mean", "median", "linear_ramp")]
    np.pad(m, 2, "mean", stat_length=(1, 2)), np.pad(j, 3, "linear_ramp", end_values=((1, -9), (20, 4)))
    [np.pad(x, (9, 14), mode, reflect_type="odd") for x in (j[:, :1], v) for mode in ("reflect", "symmetric")]
    np.pad(m, 1, "empty").shape, np.pad(e, 1)
    np.pad(e, ((0, 0), (1, 1)), "maximum"), np.pad(3, 1), np.pad(b, 1, "mean")
    np.pad(m, 1, lambda line, width, axis, options: line[: width[0]].fill(axis + options["by"]), by=5)
    np.pad(z, 1, "minimum"), np.pad(z, 1, "median"), np.pad(v, 1, "mean", stat_length=0)
    np.pad(e, 1, "edge")
    np.pad(e, 1, "mean")
    np.pad(v, 1, "maximum", stat_length=0)
    np.pad(v, 1, "edge", constant_values=1)
    np.pad(v, (1, 2, 3))
    np.pad(v, -1)
    np.pad(v, 1.5)
    np.pad(v, 1, "other")
""")

test_stride_tricks = cases("""
    np.lib.stride_tricks.sliding_window_view(v, 3), np.lib.stride_tricks.sliding_window_view(m.T, (2, 2))
    np.lib.stride_tricks.sliding_window_view(m[::-1], (2, 2), (1, 1))
    np.lib.stride_tricks.sliding_window_view(z.imag, 2)
    x = np.lib.stride_tricks.sliding_window_view(v, 2, writeable=True); v += 1; x[1] = 9; x[::2]
    np.lib.stride_tricks.sliding_window_view(v, 7)
    np.lib.stride_tricks.sliding_window_view(m, 2)
    np.lib.stride_tricks.as_strided(m[1], (2, 2), (32, -8)), np.lib.stride_tricks.as_strided(m, (2, 5))
    np.lib.stride_tricks.as_strided(v, (4, 3), v.strides * 2, writeable=False), np.lib.stride_tricks.as_strided(m.T)
""")


def test_strides_that_cannot_be_followed_are_refused():
    x, as_strided = xp.arange(4.0), xp.lib.stride_tricks.as_strided
    with pytest.raises(IndexError, match="outside"):
        as_strided(x, (5,), (8,))
    with pytest.raises(NotImplementedError, match="multiples of 8"):
        as_strided(x, (2,), (4,))
    with pytest.raises(ValueError, match="overlap"):
        as_strided(x, (2, 2), (8, 8))[...] = 0
    with pytest.raises(ValueError, match="other elements"):
        as_strided(numpy.arange(4.0)[::2], (2,), (16,))
    assert x.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "source",
    [
        "np.lib.stride_tricks.sliding_window_view(a, 3, 1).sum(-1)",
        "np.rot90(np.block([[a, a], [a, -a]])) + 1",
        "np.insert(a, 2, 5.0, 0) * np.delete(a[0], 3).reshape(7, 1, 1)",
        "a.view('u4') >> 3",
    ],
)
def test_rearranging_fuses(source):
    a = xp.asarray(numpy.arange(64.0).reshape(8, 8))
    with counting() as growth:
        xp.eval(eval(source, {"np": xp, "a": a}))
    assert growth["launches"] == 1


def test_ramps_ranges_and_steps_wait_for_nothing():
    a = xp.asarray(numpy.arange(64.0).reshape(8, 8))
    with counting() as growth:
        xp.delete(a, xp.s_[::3], 1)
        xp.pad(a, 2, "linear_ramp") * xp.hypot(*xp.mgrid[:1:12j, :12])
        xp.resize(a, 100) + xp.r_[a[0], 1, xp.geomspace(1, 9, 91)]
    assert growth["launches"] == 0


test_stacks_of_mixed_ranks = cases("""
    np.vstack([m, m[0]]), np.vstack([m[0], m]), np.hstack([v, v[0]]), np.hstack([v[0], v])
    np.vstack([v, v[:2]])
""")


def test_views_of_a_resized_array_keep_their_positions_or_raise():
    x = xp.arange(6)
    head, tail = x[:2], x[4:]
    assert tail.tolist() == [4, 5]
    x.resize(3)
    head += 1
    assert x.tolist() == [1, 2, 2]
    for use in (tail.tolist, lambda: int(tail[1]), lambda: tail.fill(1), lambda: tail.__setitem__(1, 1)):
        with pytest.raises(IndexError):
            use()
