"""Files and text, against NumPy's and SciPy's."""

import arrayrt as xp
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support import assert_matches


@pytest.mark.opencl
@pytest.mark.parametrize("kind", [str, bytes, lambda path: path])
def test_npy_both_ways(rng, tmp_path, kind):
    a, path = rng.integers(99, size=(2, 3), dtype="int16"), tmp_path / "é %s.npy"
    np.save(path, a)
    assert_matches(xp.load(kind(path)), a)
    xp.save(kind(path), xp.asarray(a + 1))
    assert_matches(xp.asarray(a + 1), np.load(path))
    assert xp.load(path, device="cpu").device == xp.Device("cpu")


def test_matrix_market_both_ways(tmp_path):
    theirs, path = scipy.sparse.csr_array([[2.0, 0, -1], [0, 3, 0], [-1, 0, 4]]), tmp_path / "a.mtx"
    scipy.io.mmwrite(path, theirs)
    ours = xp.load(path)
    assert_matches(ours.toarray(), theirs.toarray())
    for matrix in (ours, theirs):
        xp.save(path, 2 * matrix, field="integer", symmetry="symmetric")
        assert scipy.io.mminfo(path) == (3, 3, 4, "coordinate", "integer", "symmetric")
        assert_matches(2 * ours.toarray(), scipy.io.mmread(path).toarray().astype(float))
    xp.save(tmp_path / "plain", ours, file_type="mtx", format="array")
    assert_matches(xp.load(tmp_path / "plain"), theirs.toarray())


def test_failures_name_the_file_and_lose_nothing(tmp_path):
    path = tmp_path / "a.mtx"
    with pytest.raises(FileNotFoundError, match=r"a\.mtx"):
        xp.load(path)
    path.write_text("not a matrix")
    with pytest.raises(ValueError, match=r"a\.mtx"):
        xp.load(path)
    with pytest.raises(ValueError, match="symmetric"):
        xp.save(path, [[1, 2], [3, 4]], symmetry="symmetric")
    with pytest.raises(ValueError, match="file_type"):
        xp.save(tmp_path / "a.txt", [1])
    assert path.read_text() == "not a matrix"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"precision": 0},
        {"precision": 3, "max_line_width": 30, "suppress_small": True},
        {"threshold": 0, "edgeitems": 2},
    ],
)
def test_array_str(rng, options):
    a = rng.normal(size=9) * 10.0 ** np.arange(-6, 3)
    assert xp.array_str(a, **options) == np.array2string(a, **options)
