"""Sharing memory with NumPy, and with PyTorch, JAX and CuPy where they are installed."""

import array
import gc
import weakref

import arrayrt as xp
import numpy as np
import pytest
from support import NUMPY_DTYPES, assert_matches, counting


class Producer:
    """Only the protocol, so that neither side knows the other's type."""

    def __init__(self, held):
        self.__dlpack__, self.__dlpack_device__ = held.__dlpack__, held.__dlpack_device__


class LegacyProducer(Producer):
    def __init__(self, held):
        super().__init__(held)
        self.__dlpack__ = lambda stream=None: held.__dlpack__(stream=stream)


@pytest.mark.parametrize("wrap", [Producer, LegacyProducer])
def test_an_import_shares_memory_and_earlier_results_keep_their_values(wrap):
    host = np.arange(4.0)
    x = xp.from_dlpack(wrap(host))
    y = x + 1
    host[:] = 0
    x[1] = 7
    x *= 2
    assert (y.tolist(), x.tolist(), host.tolist()) == ([1, 2, 3, 4], [0, 14, 0, 0], [0, 14, 0, 0])


def test_an_export_shares_memory_with_one_array_alone():
    x = xp.arange(3.0, device="cpu")
    earlier = x.copy()
    host = np.from_dlpack(x)
    host[0], x[1] = 5, 6
    assert (x.tolist(), host.tolist(), earlier.tolist()) == ([5, 6, 2], [5, 6, 2], [0, 1, 2])
    assert np.shares_memory(host, np.asarray(x, copy=False))
    del x
    assert host.tolist() == [5, 6, 2]


@pytest.mark.opencl
@pytest.mark.parametrize("wrap", [Producer, LegacyProducer])
def test_a_round_trip_on_the_device(wrap):
    x = xp.asarray([1.0, 2.0])
    y = xp.from_dlpack(wrap(x))
    x += 1
    assert (y.device, y.tolist()) == (x.device, [2, 3])
    assert np.from_dlpack(x, device="cpu").tolist() == [2, 3]
    assert xp.from_dlpack(wrap(x), device="cpu").tolist() == [2, 3]
    assert xp.from_dlpack(wrap(np.ones(2)), device=x.device).device == x.device


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_types_and_strides(dtype):
    host = np.arange(12).reshape(3, 4).astype(dtype)[::-1, ::2].T
    assert_matches(xp.from_dlpack(host), host, tolerance=0)
    np.testing.assert_array_equal(np.from_dlpack(xp.asarray(host, device="cpu")), host, strict=True)


def test_copies_stay_lazy():
    host = np.ones(3)
    imported, exported = xp.from_dlpack(host, copy=True), xp.ones(3, device="cpu")
    np.from_dlpack(exported, copy=True)[:] = host[:] = 0
    with counting() as growth:
        total = imported + exported + xp.from_dlpack(exported)
    assert (growth["launches"], total.tolist()) == (0, [3, 3, 3])


def test_each_side_keeps_the_others_memory_alive_and_no_longer():
    host = np.ones(3)
    x, watcher = xp.from_dlpack(host), weakref.ref(host)
    del host
    assert watcher() is not None
    del x
    assert watcher() is None
    gc.collect()
    with counting() as growth:
        xp.ones(3).__dlpack__()
        xp.ones(3).__dlpack__(max_version=(1, 0))
        xp.from_dlpack(np.from_dlpack(xp.ones(3, device="cpu")))
    assert growth["live_handles"] == 0


def test_asarray_shares_on_request():
    for source in (np.zeros(2), array.array("d", [0, 0])):
        x = xp.asarray(source, copy=False)
        source[0], x[1] = 1, 2
        assert x.tolist() == list(source) == [1, 2]
    del x
    source.append(3)  # refused while its buffer is lent
    with pytest.raises(ValueError, match="only a writable"):
        xp.asarray(b"ab", copy=False)


def test_refusals():
    frozen = np.ones((2, 2))
    frozen.flags.writeable = False
    for source, message in [(frozen, "read-only"), (np.ones((2, 2)).T, "not row-major")]:
        x = xp.from_dlpack(source)
        with pytest.raises(ValueError, match=message):
            x[0] = 0
        assert source.min() == 1
    with pytest.raises(BufferError, match="read-only"):
        xp.from_dlpack(frozen).__dlpack__()
    with pytest.raises(BufferError, match="device type 8"):
        x.__dlpack__(dl_device=(8, 0))
    with pytest.raises(ValueError, match="not a stream"):
        x.__dlpack__(stream=5)
    with pytest.raises(AttributeError):
        xp.from_dlpack([1])
    used = Producer(np.ones(1))
    used.__dlpack__ = lambda capsule=used.__dlpack__(), **options: capsule  # noqa: B008
    xp.from_dlpack(used)
    with pytest.raises(BufferError, match="no unused"):
        xp.from_dlpack(used)


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize("name", ["torch", "jax.numpy", "cupy"])
def test_other_libraries(name):
    if name == "cupy" and xp.get_backend() != "cuda":
        pytest.skip("CuPy needs CUDA")
    other = pytest.importorskip(name)
    theirs = other.arange(6, dtype=other.float32)
    x = xp.from_dlpack(theirs)
    assert x.__dlpack_device__() == tuple(theirs.__dlpack_device__())
    assert xp.asarray(theirs).tolist() == x.tolist() == [0, 1, 2, 3, 4, 5]
    assert (other.from_dlpack(2 * x) + theirs).tolist() == [0, 3, 6, 9, 12, 15]


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_work_on_another_librarys_stream_is_ordered_both_ways(name):
    if xp.get_backend() != "cuda":
        pytest.skip("streams need CUDA")
    other = pytest.importorskip(name)
    on_gpu = {"device": "cuda"} if name == "torch" else {}
    stream = other.cuda.stream(other.cuda.Stream()) if name == "torch" else other.cuda.Stream(non_blocking=True)
    with stream:
        for start in (0, 1000):  # the second time, no compiler holds the host back
            theirs = other.full((1 << 26,), start, dtype=other.float32, **on_gpu)
            for _ in range(100):
                theirs += 1
            x = xp.from_dlpack(theirs)
            assert float(xp.min(x)) == start + 100
            for _ in range(100):
                x += 1
            assert float(other.from_dlpack(x).min()) == float(theirs.min()) == start + 200


def test_a_copy_to_the_host_may_name_a_stream_of_cuda():
    assert [xp._base.dlpack._stream_to_order(7, *types) for types in [(2, 1), (2, 2), (1, 2)]] == [0, 7, 7]
    if xp.get_backend() == "cuda":
        assert xp.ones(2).__dlpack__(stream=1, dl_device=(1, 0)) is not None
