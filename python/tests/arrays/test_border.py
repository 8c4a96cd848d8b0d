"""No write and no meaning is lost between NumPy's arrays and ours."""

import arrayrt as xp
import numpy as np
import pytest
from support import assert_matches

pytestmark = pytest.mark.opencl


def test_numpy_gets_a_read_only_copy_unless_it_asks_for_one():
    x = xp.asarray([1.5, 2])
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(x)[0] = 0
    for own in (np.array(x), np.asarray(x, dtype="int8"), np.asarray(x).copy()):
        own[0] = 0
    assert x.tolist() == [1.5, 2]


def test_a_library_that_writes_to_our_array_on_the_host_raises():
    import scipy.ndimage

    x, out = xp.ones(5), xp.zeros(5)
    with pytest.raises(ValueError, match="read-only"):
        scipy.ndimage.correlate1d(x, xp.ones(2), output=out)
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(out).sort()
    with pytest.raises(TypeError):
        scipy.ndimage.label(x, output=out)
    assert out.tolist() == [0] * 5


def test_numpys_array_is_updated_in_place():
    def update(n, x):
        n += x
        n[:1] *= x[1:]

    n = np.ones(2, np.float32)
    update(n, xp.asarray([1.0, 2.0]))
    assert n.tolist() == [4, 3]
    with pytest.raises(TypeError, match="same_kind"):
        update(np.ones(2, int), xp.ones(2))


def test_numpys_ufuncs_give_and_write_our_arrays():
    x = xp.asarray([1.0, 4.0])
    assert_matches(np.sqrt(x), [1.0, 2.0])
    assert_matches(np.ones(2) < x, [False, True])
    assert np.add.reduce(x) == 5
    assert np.multiply(x, 2, out=x) is x
    np.add.at(x[1:], [0, 0], 1)
    assert x.tolist() == [2, 10]


class Length(np.ndarray):
    def __array_ufunc__(self, *arguments, **options):
        return NotImplemented


@pytest.mark.parametrize("value", [np.ma.array([1, 99], mask=[0, 1]), np.ones(2).view(Length)], ids=["mask", "units"])
def test_input_whose_meaning_would_be_lost_is_refused(value):
    x = xp.ones(2)
    for use in (
        xp.mean,
        xp.asarray,
        xp.from_dlpack,
        x.__add__,
        x.__getitem__,
        lambda v: xp.asarray(v, copy=False),
        lambda v: xp.asarray([v, v]),
        lambda v: xp.concat([x, v]),
        lambda v: x.__setitem__(..., v),
    ):
        with pytest.raises((TypeError, IndexError), match=r"mask|units"):
            use(value)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_matrix_is_an_array_only_when_asked():
    matrix = np.matrix([[1.0, 2], [3, 4]])
    with pytest.raises(TypeError, match="another meaning"):
        xp.eye(2) * matrix
    assert_matches(xp.asarray(matrix), np.asarray(matrix))


def test_a_view_shares_its_owners_memory():
    x = xp.reshape(xp.arange(12.0, device="cpu"), (3, 4))
    column = x[1:, 2]
    xp.eval(column)
    host = np.from_dlpack(x.T[2:])
    host[0] = -1
    x[0] += 100
    assert (column.tolist(), host[:, 0].tolist()) == ([-1, -1], [99, 103])
    for unshared in (x[::-1], xp.broadcast_to(x, (2, 3, 4)), xp.imag(x * 1j)):
        stand_in = np.from_dlpack(unshared)
        assert not stand_in.flags.writeable and stand_in.tolist() == unshared.tolist()
        assert np.from_dlpack(unshared, copy=True).flags.writeable
        with pytest.raises(BufferError, match="can only be copied"):
            np.from_dlpack(unshared, copy=False)


def test_running_out_of_memory_gives_advice_for_python():
    held = xp.asarray(np.ones(2**20))
    xp.set_memory_limit(xp.stats()["bytes_in_use"] + 2**20)
    try:
        with pytest.raises(MemoryError, match=r"still refers to hold \d+ bytes: del") as caught:
            xp.eval(held + 1)
    finally:
        xp.set_memory_limit(0)
    assert "ar_release" not in str(caught.value) and "AR_SWEEP" not in str(caught.value)
