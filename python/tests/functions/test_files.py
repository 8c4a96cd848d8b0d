"""Files and text, against NumPy's and SciPy's."""

import gzip
import io
import os
import pickle
import stat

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
    with pytest.raises(ValueError, match=r"Matrix Market, not \.npy"):
        xp.save(tmp_path / "a.txt", [1], field="real")
    assert path.read_text() == "not a matrix"
    assert list(tmp_path.iterdir()) == [path]


def test_compressed_matrix_market(tmp_path):
    theirs, path = scipy.sparse.random_array((300, 300), density=0.1, rng=1), tmp_path / "a.mtx.gz"
    xp.save(path, theirs)
    assert_matches(xp.load(path).toarray(), scipy.io.mmread(path).toarray(), tolerance=0)
    whole = path.read_bytes()
    with pytest.raises(ValueError, match="symmetric"):
        xp.save(path, theirs, symmetry="symmetric")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (whole, [path])
    for damaged, words in [(whole[:-4], "ended"), (whole[:-8] + bytes(8), "CRC"), (gzip.compress(b"x\n" * 10**6), "")]:
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=rf"a\.mtx\.gz.*{words}"):
            xp.load(path)


def test_file_objects():
    stream, x = io.BytesIO(), xp.arange(6.0).reshape(2, 3)
    xp.save(stream, x)
    xp.save(stream, [1, 2])
    xp.save(stream, x.T, file_type="mtx")
    stream.seek(0)
    assert [xp.load(stream).tolist() for _ in range(3)] == [x.tolist(), [1, 2], x.T.tolist()]
    with pytest.raises(EOFError):
        xp.load(stream)


def test_what_is_not_numbers_stays_numpys(tmp_path):
    xp.save(tmp_path / "words", ["a", "b"])
    xp.save(tmp_path / "settings", {"rate": 2})
    assert xp.load(tmp_path / "words.npy").tolist() == ["a", "b"]
    assert xp.load(tmp_path / "settings.npy", allow_pickle=True).item() == {"rate": 2}
    with pytest.raises(ValueError, match=r"settings\.npy.*allow_pickle"):
        xp.load(tmp_path / "settings.npy")


def test_a_mapped_file_takes_no_writes(tmp_path):
    xp.save(path := tmp_path / "a.npy", xp.ones(2))
    assert not xp.load(path, mmap_mode="r").flags.writeable
    with pytest.raises(NotImplementedError, match="mmap_mode"):
        xp.load(path, "r+")


@pytest.mark.parametrize("save", [xp.savez, xp.savez_compressed])
def test_archives(tmp_path, save):
    x = xp.arange(6).reshape(2, 3)
    save(tmp_path / "a", x.T, total=x.sum(), name="run")
    with np.load(tmp_path / "a.npz") as theirs, xp.load(tmp_path / "a.npz") as ours:
        assert ours.files == list(ours) == theirs.files and "total" in ours and "other" not in ours
        assert_matches(ours["arr_0"], np.arange(6).reshape(2, 3).T)
        assert_matches(ours.f.total, theirs["total"])
        assert ours["name"] == "run"


def test_text_tables_and_bare_files(rng, tmp_path):
    a, path = rng.random((3, 2)), tmp_path / "a.csv.gz"
    xp.savetxt(path, xp.asarray(a), delimiter=",", header="x,y")
    assert_matches(xp.loadtxt(path, delimiter=",", unpack=True), a.T, tolerance=0)
    assert_matches(xp.genfromtxt(["1,", "3,4"], delimiter=",", filling_values=9), [[1.0, 9], [3, 4]])
    assert xp.genfromtxt(path, delimiter=",", names=True)["y"].tolist() == a[:, 1].tolist()
    xp.savetxt(text := io.StringIO(), xp.arange(2), "%d")
    assert text.getvalue() == "0\n1\n"
    for sep in ("", " "):
        xp.asarray(a).T.tofile(tmp_path / "bare", sep)
        assert_matches(xp.fromfile(tmp_path / "bare", sep=sep), a.T.ravel(), tolerance=0)


@pytest.mark.parametrize(
    "write",
    [
        lambda path: xp.savetxt(path, xp.ones((2, 2, 2))),
        lambda path: xp.savetxt(path, np.array([1, None])),
        lambda path: xp.savez(path, xp.ones(2), np.array([lambda: 0])),
        lambda path: xp.savez(path, xp.ones(2, dtype=xp.bfloat16)),
        lambda path: xp.ones(2).tofile(path, " ", "%d %d"),
    ],
)
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, write):
    (path := tmp_path / "a.npz").write_text("old")
    with pytest.raises((ValueError, TypeError, pickle.PicklingError, AttributeError)):
        write(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_file_keeps_its_permissions_and_its_links(tmp_path):
    (path := tmp_path / "a.txt").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    xp.savetxt(link, [1], "%d")
    assert link.is_symlink() and (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("1\n", 0o600)
    source, sink = os.pipe()
    with open(source) as pipe:
        xp.savetxt(f"/dev/fd/{sink}", [2], "%d")
        os.close(sink)
        assert pipe.read() == "2\n"
    with pytest.raises(FileNotFoundError, match=r"absent/a\.txt"):
        xp.savetxt(tmp_path / "absent" / "a.txt", [1])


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
