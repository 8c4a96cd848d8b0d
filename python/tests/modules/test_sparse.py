"""csr_array, against SciPy's."""

import copy
import pickle

import arrayrt as xp
import numpy as np
import pytest
import scipy.sparse
from arrayrt.sparse import csr_array, issparse
from support import assert_all_match, assert_matches


@pytest.fixture
def theirs(rng):
    return scipy.sparse.csr_array(rng.normal(size=(5, 7)) * (rng.random((5, 7)) < 0.4))


def assert_same_matrix(got, expected):
    assert issparse(got)
    assert (got.shape, got.dtype.name) == (expected.shape, expected.dtype.name)
    assert isinstance(got.to_scipy(), scipy.sparse.csr_array)
    np.testing.assert_allclose(got.to_scipy().toarray(), expected.toarray(), rtol=1e-14)


@pytest.mark.parametrize(
    "given, options",
    [
        ([[0, 2], [3, 0]], {}),
        (np.eye(3), {"dtype": np.float32}),
        ((2, 3), {}),
        ((2, 3), {"dtype": np.int8}),
        (([1.0, 2, 4], ([2, 0, 2], [1, 3, 1])), {}),
        (([1, 2], np.array([[0, 1], [1, 0]])), {"shape": (3, 3)}),
        (([], ([], [])), {"shape": (2, 2)}),
        (([1j, 2, 3], [0, 2, 1], [0, 2, 2, 3]), {}),
        (([1, 2, 3], [0, 2, 1], [0, 2, 2, 3]), {"shape": (3, 5), "dtype": float}),
        (scipy.sparse.eye(3, 4, 1), {}),
        (scipy.sparse.csc_array([[0, 1], [2, 3]]), {"dtype": complex}),
    ],
)
def test_it_is_made_as_scipys_is(given, options):
    got, expected = csr_array(given, **options), scipy.sparse.csr_array(given, **options)
    assert_same_matrix(got, expected)
    assert_matches(got.toarray(), expected.toarray())
    assert got.nnz == expected.nnz


def test_parts(theirs):
    a, listed = csr_array(xp.asarray(theirs.toarray())), theirs.tocoo()
    parts = a.indptr, a.indices, a.data, *a.triplets()
    for got, expected in zip(
        parts, (theirs.indptr, theirs.indices, theirs.data, listed.row, listed.col, listed.data), strict=True
    ):
        assert_matches(got, expected)
    assert "(5, 7)" in repr(a)


@pytest.mark.opencl
def test_a_product_with_a_vector(rng, theirs):
    v = rng.random(7)
    assert_matches(csr_array(theirs) @ xp.asarray(v), theirs @ v)


def test_products_both_ways(rng, theirs):
    a, right, left = csr_array(theirs), rng.random((7, 2)), rng.random((3, 5))
    assert_all_match(
        {
            "matrix": (a @ xp.asarray(right), theirs @ right),
            "NumPy's": (a.dot(right), theirs @ right),
            "left": (xp.asarray(left) @ a, left @ theirs),
            "NumPy's on the left": (left[0] @ a, left[0] @ theirs),
        }
    )
    assert_same_matrix(a @ a.T, theirs @ theirs.T)
    assert_same_matrix(a @ theirs.T, theirs @ theirs.T)
    assert_same_matrix(theirs.T @ a, theirs.T @ theirs)


def test_algebra(rng, theirs):
    a, column = csr_array(theirs), rng.random((5, 1))
    sparse_results = [
        lambda m: m.T,
        lambda m: 2 * m,
        lambda m: np.float64(2) * m / 4,
        lambda m: -m,
        lambda m: m * column,
        lambda m: column * m,
        lambda m: m / column,
        lambda m: m.multiply(np.arange(7.0)),
        lambda m: m + 2 * m,
        lambda m: m - 3 * theirs,
        lambda m: sum([m, m]),
        lambda m: (1j * m).conj(),
        lambda m: m.astype(np.float32),
    ]
    for function in sparse_results:
        assert_same_matrix(function(a), function(theirs))
    dense = rng.random((5, 7))
    dense_results = [
        lambda m: m.sum(),
        lambda m: m.sum(0),
        lambda m: m.sum(axis=-1),
        lambda m: m + dense,
        lambda m: dense - m,
        lambda m: m - dense,
    ]
    for function in [*dense_results, *(lambda m, k=k: m.diagonal(k) for k in (0, 2, -1, 9))]:
        assert_matches(function(a), function(theirs))
    assert_matches(a.sum(1, xp.float32), theirs.sum(1).astype("float32"))


def test_unsigned_matrices_are_promoted_before_they_are_subtracted(rng, theirs):
    counts = scipy.sparse.csr_array(rng.integers(3, size=(5, 7), dtype="uint8"))
    a, unsigned = csr_array(theirs), csr_array(counts)
    assert_same_matrix(a - unsigned, theirs - counts)
    assert_same_matrix(0 - unsigned, -counts)
    assert_matches(a - counts.toarray(), theirs - counts.toarray())
    assert_matches(theirs.toarray() - unsigned, theirs.toarray() - counts)


def test_a_narrow_divisor_costs_no_digits(rng, theirs):
    column = rng.random((5, 1), "float32")
    assert_same_matrix(csr_array(theirs) / column, theirs / column.astype(float))


def test_bools_have_diagonals_and_a_conjugate(theirs):
    a, expected = csr_array(theirs, dtype=bool), theirs.astype(bool)
    assert_matches(a.diagonal(1), expected.diagonal(1))
    assert_matches(a.conj().toarray(), expected.toarray())


def test_copies(theirs):
    a = csr_array(theirs)
    xp.eval(a)
    for other in (pickle.loads(pickle.dumps(a)), copy.deepcopy(a), a.copy(), csr_array(a)):
        assert_same_matrix(other, theirs)
        assert other.device == a.device
    assert a.to_device("cpu").device == xp.Device("cpu")
    assert_same_matrix(a.to_device("cpu"), theirs)


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda a: csr_array(([1], ([0], [5])), shape=(2, 2)), IndexError, "5"),
        (lambda a: csr_array(([1, 2, 3], [0, 2, 1], [0, 2, 1, 3])), ValueError, "pointer"),
        (lambda a: csr_array(np.eye(2), shape=(3, 3)), ValueError, "shape"),
        (lambda a: csr_array([1, 2]), ValueError, "matri"),
        (lambda a: csr_array((1, 2, 3, 4)), ValueError, "tuple"),
        (lambda a: a @ xp.ones(3), ValueError, "matmul"),
        (lambda a: a @ "x", TypeError, "unsupported"),
        (lambda a: a * a, NotImplementedError, "entry by entry"),
        (lambda a: a + 1, NotImplementedError, "fill"),
        (lambda a: xp.exp(a), TypeError, "csr_array"),
        (lambda a: xp.asarray(a), TypeError, "csr_array"),
        (lambda a: a != 0, NotImplementedError, "compared"),
        (lambda a: bool(a), ValueError, "ambiguous"),
    ],
)
def test_bad_arguments(theirs, call, error, words):
    with pytest.raises(error, match=words):
        call(csr_array(theirs))
