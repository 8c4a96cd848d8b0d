"""numpy.linalg. Factors that are not unique are multiplied together again, or lose their signs."""

from agreement import cases

test_systems = cases("""
    np.linalg.solve(s, k), np.linalg.solve(s, m.T), np.linalg.solve([s, s.T], z[:4]), np.linalg.solve([[2]], [1])
    np.linalg.solve(s * 0, k)
    np.linalg.solve(m, k)
    np.linalg.solve(s, v)
    np.linalg.inv(s), np.linalg.inv(j[:, :3]), np.linalg.inv(t[..., :3])
    np.linalg.inv(e[:, :0]), np.linalg.inv(f[:, 1:])
    np.linalg.inv(v)
    np.linalg.pinv(m), np.linalg.pinv(f), np.linalg.pinv(t, 0.5)
    np.linalg.pinv(m, rtol=None), np.linalg.pinv(s, hermitian=True)
    np.linalg.pinv(e)
    np.linalg.pinv(j[:, :0]), np.linalg.pinv(j[None][:0]), np.linalg.det(s[:0, :0]), np.linalg.slogdet(t[:0, :, :3])
    [tuple(np.linalg.lstsq(*given)) for given in ((m.T, k), (m, j, None), (j.T, s), (m.T, k, 0.9))]
    tuple(np.linalg.lstsq([[1, 0], [0, 1e-20]], [1, 1], rcond=-1))
    np.linalg.lstsq(m, k)
    np.linalg.tensorsolve(s.reshape(4, 2, 2), k), np.linalg.tensorsolve(s.reshape(2, 2, 4), k, (0, 1))
    np.linalg.tensorinv(s.reshape(2, 2, 4)), np.linalg.tensorinv(s.reshape(4, 2, 2), 1)
    np.linalg.tensorsolve(t, v[:2])
    np.linalg.tensorinv(s, 0)
""")

test_factorisations = cases("""
    np.linalg.det(s), np.linalg.det(t[..., :3]), np.linalg.det(j[:, :3])
    np.linalg.slogdet(s * 1j), np.linalg.slogdet(s * 0)
    np.linalg.det(m)
    np.linalg.cholesky(s @ s.T), np.linalg.cholesky(f @ f.T, upper=True), np.linalg.cholesky(s)
    np.linalg.cholesky(-s)
    r = np.linalg.qr(m.T); r._fields, abs(r.Q), abs(r.R)
    r = np.linalg.qr(m.T); abs(np.linalg.qr(t, "r")), abs(np.linalg.qr(j.T, "complete").R)
    np.linalg.qr(m, "best")
    [np.linalg.qr(x, "raw") for x in (j.T[:, :2], t[:, :2], z.reshape(3, 2), np.eye(2, dtype="f4"), e)]
    r = np.linalg.svd(m); r._fields, abs(r.U), r.S, abs(r.Vh), np.linalg.svd(t, compute_uv=False), np.linalg.svdvals(j)
    U, S, Vh = np.linalg.svd(f, False); U * S @ Vh
    a = s + s.T - 8 * np.eye(4); U, S, Vh = np.linalg.svd(a, hermitian=True); S, U * S @ Vh
    a = s + s.T - 8 * np.eye(4); U, S, Vh = np.linalg.svd(a, hermitian=True); np.linalg.svd(a, 1, 0, True)
    np.linalg.svd(v)
    r = np.linalg.eigh(s); type(r).__name__, r.eigenvalues, abs(r.eigenvectors), np.linalg.eigvalsh(s, "U")
    values, vectors = np.linalg.eigh(s + 1j * np.triu(s, k=1), UPLO="U"); vectors * values @ np.conj(vectors).T
    np.linalg.eigh(s, "X")
    a = s + 1j; values, vectors = np.linalg.eig(a); a @ vectors - vectors * values, np.sort(np.linalg.eigvals(a))
    np.linalg.eig(s * np.nan)
    np.linalg.eigvals(m)
""")

test_norms = cases("""
    np.linalg.norm(t), np.linalg.norm(z), np.linalg.norm(u)
    np.linalg.norm(f, axis=1), np.linalg.norm(e), np.linalg.norm(-2)
    [np.linalg.norm(v, order) for order in (0, 1, 2, 3, -1, 0.5, np.inf, -np.inf)]
    np.linalg.norm([3, 4], keepdims=True)
    [np.linalg.norm(m, order) for order in ("fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf)]
    np.linalg.norm(t, 1, (2, 0), True), np.linalg.norm(t, None, (0, 1)), np.linalg.norm(j, np.inf, -1)
    np.linalg.vector_norm(t, axis=(0, 2), ord=3), np.linalg.matrix_norm(t, keepdims=True)
    np.linalg.norm(t, 1)
    np.linalg.norm(v, "fro")
    np.linalg.norm(m, 3)
    [np.linalg.cond(s, p) for p in (None, -2, 1, np.inf, "fro")], np.linalg.cond(t), np.linalg.cond([s, s * 0], 1)
    np.linalg.cond(m, 1)
    np.linalg.matrix_rank(m[[0, 1, 0]]), np.linalg.matrix_rank(t, 1.0)
    np.linalg.matrix_rank(s, rtol=0.9, hermitian=True)
    int(np.linalg.matrix_rank(v))
""")

test_products = cases("""
    np.linalg.matmul(t, s), np.linalg.matrix_transpose(t), np.linalg.cross(m.T, v[:3]), np.linalg.outer(v, k)
    np.linalg.tensordot(t, s, axes=1), np.linalg.vecdot(z, z), np.linalg.trace(t, offset=1), np.linalg.diagonal(t)
    np.linalg.matrix_power(s, 3), np.linalg.matrix_power(j[:, :3], 0)
    np.linalg.matrix_power(s, -2), np.linalg.matrix_power(s > 0, 5)
    np.linalg.matrix_power(s, 0.5)
    np.linalg.matrix_power(m, 2)
    np.linalg.multi_dot([m, s, j.T, f]), np.linalg.multi_dot([k, s, s, k]), np.linalg.multi_dot([m, k])
    np.linalg.multi_dot([m, s, s], out=m)
    np.linalg.multi_dot([m])
    np.linalg.multi_dot([s, k, s])
    issubclass(np.linalg.LinAlgError, ValueError)
""")
