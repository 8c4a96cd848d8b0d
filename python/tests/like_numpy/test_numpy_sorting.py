"""Sorting, searching and sets against NumPy."""

import arrayrt as xp
from agreement import cases
from support import counting

test_sorts = cases("""
    np.sort(m), np.sort(j, 0), np.sort(t, None), np.sort(n)
    np.sort(b), np.sort(z), np.sort(e), np.sort([3, 1], kind="stable")
    z[1] = np.nan; z[2] = complex(1, np.nan); z[3] = complex(np.nan, np.nan); np.argsort(z), np.sort(z)
    np.argsort(m), m.argsort(0), np.argsort(i, stable=True), np.argsort(m, None), np.argsort(z), np.argsort(2)
    m.sort(), j[1:].sort(0), t.T.sort(kind="mergesort")
    np.broadcast_to(v, (2, 6)).sort()
    np.sort(2)
    np.sort(m, 2)
    np.sort(v, kind="bogus")
    np.sort(v, order="name")
    np.sort_complex(i), np.sort_complex(u), np.sort_complex(z), np.sort_complex(f)
    np.lexsort((v, i)), np.lexsort(j), np.lexsort([j, j > 2], 0)
    np.lexsort((z, b)), np.lexsort([[2, 1]]), np.lexsort(v)
    np.lexsort((v, k))
    np.lexsort(())
""")

# The order on either side of `kth` is not set.
test_partitions = cases("""
    np.partition(m, 2)[:, 2], np.partition(j, -1, 0)[-1], np.partition(t, [3, 20], None)[[3, 20]], np.partition(z, 1)[1]
    x = np.sin(np.arange(2000)); np.sort(np.partition(x, 5)[:5]), np.sort(np.argpartition(x, -4)[-4:])
    m.argpartition(1)[:, 1], np.argpartition(w, (0, 2))[[0, 2]], np.argpartition(3, 0), np.partition(e, 1)
    w.partition(2); middle = w[2]; w.sort(); middle
    np.partition(v, 6)
    np.partition(v, 1.0)
    np.argpartition(v, 1, kind="quick")
""")

test_searches = cases("""
    x = np.sort(i); np.searchsorted(x, j), x.searchsorted(3, "right")
    x = np.sort(i); np.searchsorted(x, v), np.searchsorted([1, 2], 1.5)
    np.searchsorted(w, v, sorter=np.argsort(w)), np.searchsorted(np.sort(u), 300), np.searchsorted(np.sort(n), n)
    np.searchsorted(np.sort(z), z), np.searchsorted(np.sort(z), 1, "right"), np.searchsorted(v[:0], w)
    np.searchsorted(m, 1)
    np.searchsorted(v, 1, "middle")
    np.nonzero(j), b.nonzero(), np.nonzero(z), np.nonzero(e), np.nonzero([0, 2])
    np.nonzero(v[0])
    np.argwhere(t > 1), np.argwhere(b), np.argwhere(e), np.argwhere(1), np.argwhere(0)
    np.flatnonzero(j), np.flatnonzero(n), np.flatnonzero(3)
""")

test_sets = cases("""
    np.unique(j), np.unique(b), np.unique(z), np.unique(e)
    np.unique(2), np.unique([2, 1, 2]), np.unique(j, True, True, True)
    np.unique(v, return_counts=True), np.unique(j, return_inverse=True), np.unique(u, return_index=True)
    v[::2] = np.nan; np.unique(v, True, True, True), np.unique(v, equal_nan=False), np.unique(v, return_counts=True)
    z[::2] = np.nan; np.unique(z, True, True, True)
    np.unique(j > 1, True, True, True, 1), np.unique(j % 2, axis=0)
    np.unique(t[[1, 0, 1]], True, axis=0), np.unique(i, axis=0)
    np.unique(z[[[0, 1], [3, 1], [0, 1]]], True, axis=0), np.unique(e, axis=0), np.unique(m[[0, 0]] + n[:4], axis=0)
    np.unique(m, axis=2)
    np.unique_all(j), np.unique_counts(v), np.unique_inverse(j), np.sort(np.unique_values(n))
    np.isin(j, i), np.isin(v, [3, 0.5], invert=True), np.isin(3, i), np.isin(n, n)
    np.isin(u, 300), np.isin(z, 3), np.isin(i, [])
    np.union1d(j, u), np.union1d(n, n), np.union1d([1], [0.5]), np.union1d(z, i)
    np.intersect1d(j, i), np.intersect1d(v, i, return_indices=True)
    np.intersect1d(n, n), np.intersect1d(w, [4, 1], True)
    np.setdiff1d(j, i), np.setdiff1d(w, [4], True), np.setdiff1d(u, v), np.setdiff1d(n, n)
    np.setxor1d(j, i), np.setxor1d(w, [4, 9], True), np.setxor1d(n, n), np.setxor1d([], [])
""")


def test_sorts_and_searches_stay_lazy():
    x = xp.sin(xp.arange(1000.0))
    with counting() as growth:
        x[:500].sort()
        xp.searchsorted(xp.partition(x, 3), x[xp.lexsort((x, x > 0))])
    assert growth["launches"] == 0
