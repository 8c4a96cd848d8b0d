"""Cases for agreement.py."""

from agreement import cases

test_views = cases("""
    m.T
    m[1]
    m[1, 2]
    m[1, 2, ...]
    m[k[:2]]
    m[5]
    np.real(z), np.imag(z), np.imag(v)
    np.broadcast_to(v, (2, 6))
    m[1:] += 1; m.copy()
    m.astype("f4"), m.astype(float, copy=False)
""")
