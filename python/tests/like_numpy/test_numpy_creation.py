"""Making arrays, and questions about types: cases for agreement.py."""

from agreement import cases

test_names = cases("""
    np.e, np.pi, np.inf, np.nan, np.euler_gamma, np.newaxis, np.True_, np.False_
    np.bool, np.bool_, np.byte, np.ubyte, np.short, np.ushort, np.intc, np.uintc, np.int_, np.uint, np.intp, np.uintp
    np.long, np.ulong, np.longlong, np.ulonglong, np.half, np.single, np.double, np.csingle, np.cdouble, np.dtype("f4")
    np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64
    np.float16, np.float32, np.float64, np.complex64, np.complex128, np.exceptions.AxisError
    np.generic, np.number, np.integer, np.signedinteger, np.unsignedinteger, np.inexact, np.floating, np.complexfloating
    np.can_cast(f, "f8"), np.can_cast(float, "f4", "same_kind"), np.promote_types("u1", "i1"), np.result_type(f, 1j)
    np.issubdtype(u.dtype, np.integer), np.isdtype(z.dtype, "numeric"), np.min_scalar_type(i[2]), np.min_scalar_type(f)
    float(np.finfo(f.dtype).eps), np.iinfo(u.dtype).max, np.iscomplexobj(z), np.isrealobj([1j])
    np.isscalar(v[0]), np.isscalar(v[0, ...]), np.iterable(v), np.iterable(v[0])
    np.shape([v, v]), np.ndim(3), np.size(t), np.size(t, 1), isinstance(v, np.ndarray), np.ndarray[int, int].__args__
""")

test_conversion = cases("""
    np.array(m), np.array(3), np.array(2.5, "f4"), np.array([v[0], v[1]]), np.array([v, w], "f4"), np.array([i[0], 1.5])
    np.array(v, ndmin=3), np.array(v, copy=False), np.array(2**63), np.array(True), np.array(1j), np.array(m.flat) + 0
    np.array(300, "u1")
    np.asarray(m), np.asanyarray(v[0]), np.ascontiguousarray(m.T), np.asfortranarray(m.T), np.ascontiguousarray(3)
    np.asarray_chkfinite(v), np.copy(m), np.copy(v[0]), np.copy(m, "F").strides, np.astype(v, "f4")
    np.asarray_chkfinite(n)
    np.require(m.T, "f8", "C"), np.require(m.T, None, ["F_CONTIGUOUS"]), np.require(np.broadcast_to(v, 6), None, "W")
    np.frombuffer(b"abcdef", "u2", 2, 2), np.fromiter(range(9), "f4", 3), np.fromstring("1, 2", int, sep=",")
    np.from_dlpack(numpy.arange(3), copy=True)
    np.fromfunction(lambda r, c, by: r * by + c, (2, 3), by=10), np.fromfunction(lambda r: r, (2,), dtype=int)
""")

test_constants = cases("""
    np.zeros(3), np.zeros((2, 3), int), np.ones((), "c8"), np.ones([2, 0], bool), np.ones((2, 3), order="F").strides
    np.empty((2, 3), "i2").shape, np.empty_like(f).dtype
    np.ndarray((2, 1), "u1").shape, np.zeros(k[0]), np.ones(k[::2])
    np.full(3, 7), np.full((), True), np.full(2, 2**70, float)
    np.full((2, 6), v), np.full(2, 2.7, int), np.full(2, v[0])
    np.zeros_like(j), np.ones_like(v[0]), np.zeros_like([1, 2]), np.ones_like(m, bool, shape=2), np.full_like(i, 2.5)
    np.zeros_like(m, order="F").strides, np.zeros_like(m.T, order="A").strides, np.full_like(z, w, shape=(1, 6))
    np.zeros(-1)
    np.zeros(2.0)
    np.zeros(2, order="K")
""")

test_ranges = cases("""
    np.arange(5), np.arange(2, 9, 3), np.arange(5, 2), np.arange(stop=3), np.arange(start=1, stop=3), np.arange(i[0])
    np.arange(2**60 + 5, 2**60, -2), np.arange(2**63 + 1, 2**63 + 3, dtype="u8"), np.arange(numpy.array(4))
    np.arange(0.5, 2, 0.25), np.arange(1, 1.3, 0.1), np.arange(3.0), np.arange(1, 0, -0.3, "f4"), np.arange(w[0])
    np.arange(1e9, 1e9 + 1, 1e-3)[-1] - 1e9, np.arange(0, 1, np.inf), np.arange(1 + 1j, 5 + 5j)
    np.arange(-3, 3, 0.5, dtype=int), np.arange(250, 260, dtype="u1")
    np.arange(4, 0, -1, "u2"), np.arange(2, dtype=bool)
    np.arange(3, dtype=bool)
    np.arange(1, 5, 0)
    np.arange(np.nan)
    np.arange(np.inf)
    np.arange()
    np.linspace(0, 1), np.linspace(0, 1, 5, False), np.linspace(0, 2j, 3), np.linspace(-2, 3, 4, dtype=int)
    np.linspace(0, 1, 5, retstep=True), np.linspace(0, 1, 1, retstep=True), np.linspace(0, 1, 0)
    np.linspace(f[0], 2, 3, axis=1, retstep=True), np.linspace(v[0], i[0], 3), np.linspace([0, 1], [[2], [3]], 2)
    np.linspace(numpy.float32(0), 1, 2), np.linspace(u[0], u[1], 3, retstep=True), np.linspace(0, 1, 3, dtype=bool)
    np.linspace(0, 1, -1)
    np.linspace(0, 1, 2.0)
    np.logspace(0, 3, 4), np.logspace(0, 1, 3, False, 2, "f4"), np.logspace(0, 2, 3, base=w[:2], axis=-1)
    np.logspace(0, 9, 10).astype(int), np.logspace(0, 12, 13, base=2, dtype=int)
    np.geomspace(1, 1000, 4), np.geomspace(-8, -1, 3, False), np.geomspace(1j, 8j, 4), np.geomspace(w, 9, 3, axis=1)
    np.geomspace(1, 9, 1), np.geomspace(1, 9, 0), np.geomspace(-1 + 0j, 1, 3), np.geomspace(1, 9, 3, dtype="f4")
    np.geomspace(v, 1)
""")

test_matrices = cases("""
    np.eye(3), np.eye(3, 4, 1, int), np.eye(2, k=2**63), np.eye(N=2, M=0), np.eye(2, 3, order="F").strides
    np.identity(2), np.identity(2, "i1"), np.tri(3), np.tri(2, 4, 1, bool), np.tri(3, k=-1)
    np.tril(m), np.tril(t, -1), np.triu(j, 1), np.triu(v), np.triu(e), np.tril([[1, 2], [3, 4]])
    np.diag(v, -2), np.diag(m, 1), np.diag(m, 9), np.diagflat(j[:2, :2], 1), np.diagflat(3)
    np.diag(t)
    np.vander(v), np.vander(u, 3), np.vander(z, 2, True), np.vander(f[0], 0), np.vander(b), np.vander(e[:, 0], 2)
    np.vander(m)
""")

test_grids = cases("""
    np.meshgrid(v, k), np.meshgrid(k, f, [1, 2], indexing="ij"), np.meshgrid(3), np.meshgrid()
    np.meshgrid(v, k, k, sparse=True), tuple(np.meshgrid(v, k, sparse=True, copy=False))
    [x + 0 for x in np.meshgrid(v, k, copy=False)]
    np.meshgrid(v, indexing="yx")
    np.mgrid[:3], np.mgrid[0:1:5j], np.mgrid[1:3, 0:5:2], np.mgrid[0:1:3j, -1:1], np.mgrid[0:1:0.5, 0:1:1j]
    np.ogrid[:2, :3], np.ogrid[-1:1:3j], np.ogrid[0:1:3j, :2], np.mgrid[v[0]:w[0]:3j, :2], np.mgrid[:2,]
    np.indices((2, 3)), np.indices((2, 0), float), np.indices((2, 3), sparse=True), np.indices(())
""")


test_lists_of_plain_numbers = cases("""
    np.array([[1, 2], (3, 4)]), np.array([[1, 2], [3, 4.5]]), np.asarray((1, 2), float), np.array([[[-0.0]]])
    np.array([1, True]), np.array([1.5, 2j]), np.array([1, 2**63]), np.array([0.5, 2**70], float), np.array([[], []])
    np.array([[1, 2], [3]])
    np.array([1.0, [2.0]])
    np.array([[1.0], 2.0])
""")
