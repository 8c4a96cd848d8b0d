"""Views write through, and scalars are values."""

import copy
import math
import pickle

import arrayrt as xp
import numpy as np
import pytest
import random_programs
from support import assert_matches, counting

PROGRAMS = [
    "v = a[1:3]; v += 1",
    "a[0][1] = 5",
    "a[0][1] += 5",
    "for row in a: row *= 2",
    "for column in a.T: column -= xp.max(column)",
    "v = a[::2, 1]; a += 1; a[1, :2] = v",
    "xp.reshape(a, -1)[1:-1:5] = 0",
    "xp.reshape(a.T, -1)[0] = 50",
    "xp.reshape(a[:, :2], (2, 2, 2))[1] = -1",
    "first, *_ = xp.unstack(xp.flip(a), axis=1); first += 100",
    "a[xp.argmax(a[:, 0])][2] = 7",
    "row = a[xp.argmin(a[:, 0])]; a += 1; row *= row; a[3] = row",
    "a[::-1].T[[0, 0, -1], [1, 2, 1]] = xp.asarray([7.0, 8, 9])",
    "v = a[1:, ::-2]; v[v > 6] = -v[v > 6]",
    "v = a[1:]; v[v > 6] = 0",
    "a[1:] += a[:-1]",
    "a += a.T",
    "a[0], a[1] = a[1], a[0]",
    "a[0, 0], a[1, 1] = a[1, 1], a[0, 0]",
    "xp.einsum('ii->i', a)[:] += 10",
    "d = xp.diag(a); wide = xp.broadcast_to(a[0], (4, 4)); a *= 2; a[:] = wide + d",
    "xp.put(a[:, 1:], [0, 4], [-1.0, -2.0])",
    "z = a * 1j; xp.real(z)[1:] = 2; xp.imag(z[0])[[1]] = 3; a[:] = abs(z) // 1",
    "zero = a[1, 1, ...]; zero += 5",
    "c = a[1:].copy(); c += 1; e = a[1, 1]; e += 1",
]


@pytest.mark.opencl
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_writes_what_it_does_in_numpy(program):
    ours, theirs = ({"xp": library, "a": library.reshape(library.arange(16.0), (4, 4))} for library in (xp, np))
    exec(program, ours)
    exec(program, theirs)
    assert_matches(ours["a"], theirs["a"], tolerance=0)


@pytest.mark.opencl
def test_random_programs():
    for seed in range(400 if xp.get_backend() == "cpu" else 3):
        random_programs.check(seed)


RESULTS = """
    +a; a * 1; a ** 1; a.copy(); a.astype(float); a.astype(float, copy=False); xp.asarray(a); xp.asarray(a, copy=True)
    a[...]; a[[0, 1]]; a[a > 0]; a[xp.asarray(0)]; a.T; a.mT; xp.matrix_transpose(a); xp.reshape(a, -1)
    xp.reshape(a, -1, copy=True); xp.squeeze(a); xp.expand_dims(a, axis=0); xp.flip(a); xp.moveaxis(a, 0, 1)
    xp.broadcast_arrays(a, a[0])[0]; xp.meshgrid(a[0], a[1])[0]; xp.real(a); xp.conj(a); xp.round(a); xp.floor(a)
    xp.clip(a, None, None); xp.roll(a, 0); xp.tile(a, 1); xp.repeat(a, 1, axis=0); xp.concat([a]); xp.stack([a])
    xp.pad(a, 0); xp.full((2, 2), a); xp.take(a, [0], axis=0); xp.sum(a, axis=()); xp.sort(a); xp.triu(a, k=-5)
    xp.einsum('ji', a); xp.einsum('...i->i...', a); xp.einsum('ij->i', a); xp.diag(a[0]); xp.where(a > 0, a, a)
    xp.fft.fftshift(a); xp.average(a, 0, returned=True)[1]; xp.union1d(a, a); xp.unique_values(a)
"""


@pytest.mark.parametrize("expression", [one.strip() for one in RESULTS.replace("\n", ";").split(";") if one.strip()])
def test_a_result_shares_its_elements_where_numpys_does(expression):
    def after_a_write(library):
        a = library.asarray([[1.0, 2], [3, 4]])
        result = eval(expression, {"xp": library, "a": a})
        result += 10
        return a

    assert_matches(after_a_write(xp), after_a_write(np))


def test_what_cannot_be_written_through_is_read_only():
    a = xp.ones((2, 2))
    matrix = xp.sparse.csr_array(a)
    for x in (xp.broadcast_to(a, (3, 2, 2))[0], xp.diag(a), xp.linalg.diagonal(a), xp.imag(a), matrix.data[:1]):
        with pytest.raises(ValueError, match="read-only"):
            x += 1
        with pytest.raises(ValueError, match="read-only"):
            x[0] = 1
        own = x.copy()
        own += 1
    with pytest.raises(TypeError, match="element"):
        a[0][0][...] = 5
    with pytest.raises(ValueError, match="avoid creating a copy"):
        xp.reshape(a.T, -1, copy=False)
    assert_matches(a, np.ones((2, 2)))


@pytest.mark.opencl
@pytest.mark.parametrize(
    "write",
    ["rows[i] += 1", "grid[i][i] = 1", "grid.T[i, 5:9] *= 2", "flat[i * 7] = 1", "inner[[i, 3], [2, i]] = 1.0"],
)
def test_a_write_through_a_view_is_in_place(write):
    grid = xp.asarray(np.zeros((1024, 1024)))
    names = {"grid": grid, "rows": list(grid[:20]), "flat": xp.reshape(grid, -1), "inner": grid[1:-1, ::-1]}
    xp.reset_peak()
    before = xp.stats()["bytes_in_use"]
    for i in range(10, 16):
        exec(write, names, {"i": i})
        xp.eval(grid)
    assert xp.stats()["peak_bytes"] - before < 8 * grid.size * 0.6  # a GPU's table of repeated indices is half


@pytest.mark.opencl
def test_work_on_views_fuses():
    u = xp.asarray(np.arange(64.0 * 64).reshape(64, 64))
    left, right, middle = u[:, :-2], u[:, 2:], u[:, 1:-1]
    for update in ("middle += 0.25 * (left + right)", "u[:, 1:-1] += 0.25 * (left + right)"):
        with counting() as growth:
            exec(update, {"u": u, "left": left, "right": right, "middle": middle})
            xp.eval(u)
        assert growth["launches"] == 1


def test_a_lazy_integer_as_an_index_waits_for_nothing():
    a = xp.asarray(np.arange(12.0).reshape(3, 4))
    with counting() as growth:
        best = xp.argmax(xp.sum(a, axis=1))
        a[best] += a[best][0] * a[best]
    assert growth["launches"] == 0
    assert a[2].tolist() == [72, 81, 90, 99]


def test_an_evaluated_view_is_kept_until_the_next_write():
    vast = xp.arange(2**40)
    head = vast[5:8]
    xp.eval(head)
    with counting() as growth:
        assert head.tolist() == [5, 6, 7]
    assert growth["launches"] == 0
    vast += 1
    assert head.tolist() == [6, 7, 8]
    assert head.base is vast and vast.base is None


@pytest.mark.opencl
def test_scalars_are_values():
    x = xp.arange(3) * 0.1
    dx, t, times = x[1] - x[0], 0, []
    with counting() as growth:
        for _ in range(4):
            t += dx
            times.append(t)
        first = total = xp.sum(x)
        total *= 2
        total += x
    assert growth["launches"] == 0
    assert [float(t) for t in times] == pytest.approx([0.1, 0.2, 0.3, 0.4])
    assert (float(first), total.shape) == (pytest.approx(0.3), (3,))
    for same in (first.copy(), first.astype(xp.float32), copy.deepcopy(first), pickle.loads(pickle.dumps(first))):
        alias = same
        same += 1
        assert same is not alias


def test_an_array_of_rank_0_is_not_a_scalar():
    total = xp.sum(xp.ones(2))
    for x in (xp.zeros(()), xp.asarray(0.0), xp.asarray(total), xp.reshape(xp.ones(1), ()), xp.zeros(()).copy()):
        alias, before = x, float(x)
        x += 1
        assert float(alias) == before + 1
        with pytest.raises(TypeError, match="only a scalar"):
            hash(x)
    assert float(total) == 2


def test_a_scalar_works_where_a_number_does():
    n, x = xp.sum(xp.arange(4)), xp.max(xp.asarray([2.675, -1]))
    assert (list(range(n))[-1], [0] * n, n * (1,), "ab"[n - 5]) == (5, [0] * 6, (1,) * 6, "b")
    assert (round(x), round(x, 1), round(n, -1), type(round(x))) == (3, 2.7, 10, int)
    assert (divmod(n, 4), divmod(20, n), math.floor(x), math.ceil(x), math.trunc(-x)) == ((1, 2), (3, 2), 2, 3, -2)
    assert (f"{x:.2f} {n:3d} {x}", str(x / 3)) == ("2.67   6 2.675", str(np.float64(2.675) / 3))
    assert {6: "six"}[n] == "six" and {x: 1}[2.675] == 1 and len({n, n + 0, 6.0}) == 1
    assert math.floor(xp.asarray([2**62 + 1])[0]) == 2**62 + 1
