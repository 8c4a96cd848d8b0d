"""What each release pickled opens whole. The files in pickles/ were written by that release, and never change."""

import copy
import pickle
from pathlib import Path

import arrayrt as xp
import numpy as np
import pytest

NAMES = (
    "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
    "float16", "bfloat16", "float32", "float64", "complex64", "complex128",
)  # fmt: skip


def expected(name):
    """The elements of the pickled array of a type."""
    values = np.array([[0, 1, 2], [3, 64, 127]])
    if name == "bool":
        return (values % 2 == 1).tolist()
    return (values * (0.5 - 2j if "complex" in name else -0.5 if "float" in name else 1)).tolist()


@pytest.fixture(params=[2, 4, 5], scope="module")
def stored(request):
    return pickle.loads((Path(__file__).parent / "pickles" / f"version_1_protocol_{request.param}.pickle").read_bytes())


@pytest.mark.parametrize("name", NAMES)
def test_arrays_and_types(stored, name):
    x = stored["arrays"][name]
    assert x.dtype == getattr(xp, name) == stored["dtypes"][name]
    assert x.tolist() == expected(name)
    assert x.device == xp.Device("cpu")
    assert xp.zeros(1, dtype=stored["dtypes"][name]).dtype == x.dtype


def test_arrays_of_every_shape_are_writable(stored):
    single, empty, sliced = copy.deepcopy([stored["single"], stored["empty"], stored["sliced"]])
    assert (single.shape, single.item(), empty.shape) == ((), 2.5, (0, 3))
    single[...] = 4
    sliced[0] = 7
    assert (single.item(), sliced.tolist()) == (4, [[7, 7], [5, 11]])


def test_an_array_of_an_absent_device_opens_on_the_selected_one(stored):
    assert stored["elsewhere"].tolist() == [1, 2]
    assert stored["elsewhere"].device == xp.get_device()


def test_sparse_matrices(stored):
    assert isinstance(stored["sparse"], xp.sparse.csr_array)
    assert (stored["sparse"].nnz, stored["sparse"].dtype) == (3, xp.float32)
    assert stored["sparse"].toarray().tolist() == [[1, 0, 2], [0, 0, 3]]


def test_devices(stored):
    assert stored["devices"] == [xp.Device("cpu"), xp.Device("cuda", 1)]


def test_a_generator_goes_on_where_it_stopped(stored):
    rng = copy.copy(stored["generator"])
    assert (rng.seed, rng.stream) == (2024, 1)
    assert rng.bits(4).tolist() == stored["next_bits"]
