"""The iterative solvers against SciPy's, and with Python in their loops."""

import gc
import signal
from concurrent.futures import ThreadPoolExecutor

import arrayrt as xp
import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from arrayrt.sparse import csr_array
from arrayrt.sparse.linalg import LinearOperator, bicgstab, cg, gmres
from support import assert_matches, counting

N = 24
MATRIX = scipy.sparse.diags_array([-1.0, 2.5 + np.arange(N) % 5, -1.0], offsets=[-1, 0, 1], shape=(N, N)).tocsr()
RIGHT = np.random.default_rng(1).normal(size=N)
SOLUTION = np.linalg.solve(MATRIX.toarray(), RIGHT)

each_solver = pytest.mark.parametrize("solve", [cg, bicgstab, gmres])


def scipys(solve):
    return getattr(scipy.sparse.linalg, solve.__name__)


def assert_solves(outcome, expected=SOLUTION):
    assert outcome[1] == 0
    assert_matches(outcome[0], expected, tolerance=1e-8)


@each_solver
def test_every_kind_of_matrix_and_preconditioner(solve):
    a, inverse = csr_array(MATRIX), xp.asarray(1 / MATRIX.diagonal())
    for A in (
        a,
        a.toarray(),
        MATRIX,
        MATRIX.toarray(),
        LinearOperator((N, N), a.dot),
        a.dot,
        scipy.sparse.linalg.aslinearoperator(MATRIX),
    ):
        assert_solves(solve(A, RIGHT, rtol=1e-10))
    for M in ("jacobi", csr_array(xp.diag(inverse)), np.diag(1 / MATRIX.diagonal()), lambda r: (inverse * r)[:, None]):
        assert_solves(solve(a, RIGHT[:, None], rtol=0, atol=1e-10, M=M))
    assert_solves(solve(a, RIGHT, "Mb", rtol=1e-10, M=inverse.__mul__, inner_product=xp.vecdot))


@pytest.mark.parametrize("solve", [bicgstab, gmres])
def test_an_operator_decides_the_type(solve):
    matrix = MATRIX + scipy.sparse.eye_array(N, k=1) * 0.5j
    A = LinearOperator((N, N), csr_array(matrix).dot, dtype=complex)
    assert_solves(solve(A, RIGHT, rtol=1e-10), np.linalg.solve(matrix.toarray(), RIGHT))


@each_solver
@pytest.mark.parametrize("options", [{"maxiter": 3}, {"maxiter": 2, "x0": np.ones(N)}, {"maxiter": 1, "x0": SOLUTION}])
def test_the_last_iterate_and_info_are_scipys(solve, options):
    options = {"rtol": 1e-9, **options, **({"restart": 2} if solve is gmres else {})}
    (x, info), (expected, expected_info) = solve(MATRIX, RIGHT, **options), scipys(solve)(MATRIX, RIGHT, **options)
    assert info == expected_info
    assert_matches(x, expected, tolerance=1e-10)


@pytest.mark.parametrize(
    "solve, options",
    [
        pytest.param(cg, {}, marks=pytest.mark.opencl),
        (bicgstab, {}),
        *((gmres, {"restart": 2, "callback_type": kind}) for kind in ("x", "pr_norm", "legacy")),
    ],
)
def test_callbacks_get_what_scipys_get(solve, options):
    got, expected = [], []
    _, info = solve(csr_array(MATRIX).dot, RIGHT, maxiter=3, callback=got.append, **options)
    assert info == scipys(solve)(MATRIX, RIGHT, maxiter=3, callback=lambda x: expected.append(np.copy(x)), **options)[1]
    np.testing.assert_allclose([np.asarray(value) for value in got], expected, atol=1e-10)


@pytest.mark.parametrize("scale", [1e-25, 1e25])
def test_the_relative_residual_of_gmres_has_any_scale(scale):
    seen, b = [], xp.asarray([scale, scale], dtype=xp.float32)
    gmres(xp.asarray([[1, 0], [0, 2]], dtype=xp.float32), b, callback=seen.append)
    assert seen[0] == pytest.approx(0.1**0.5, rel=1e-5)


def test_a_tolerance_of_zero_is_not_the_default():
    x, info = cg(MATRIX, RIGHT, rtol=0, maxiter=22)
    assert info == 22
    assert np.linalg.norm(MATRIX @ np.asarray(x) - RIGHT) < 1e-8


def test_a_breakdown():
    assert bicgstab([[0.0, 1], [-1, 0]], [1.0, 0])[1] < 0


def test_without_functions_the_steps_go_in_batches():
    a, b = csr_array(MATRIX), xp.asarray(RIGHT)
    with counting() as growth:
        cg(a, b, rtol=0, maxiter=12)
    assert growth["plans"] + growth["plan_hits"] < 12


class Refusal(Exception):
    pass


@each_solver
@pytest.mark.parametrize("role", ["A", "M", "callback", "inner_product"])
def test_an_exception_propagates_at_once_and_leaks_nothing(solve, role):
    a, calls = csr_array(MATRIX), []
    working = {"A": a.dot, "M": xp.positive, "callback": str, "inner_product": xp.vecdot}[role]

    def failing(*arguments):
        calls.append(role)
        if len(calls) == 3:
            raise Refusal
        return working(*arguments)

    gc.collect()
    with counting() as growth:
        with pytest.raises(Refusal):
            solve(**{"A": a, "b": RIGHT, role: failing})
        gc.collect()
    assert (len(calls), growth["live_handles"]) == (3, 0)


def test_a_function_may_solve_and_read_while_other_threads_do():
    a = csr_array(MATRIX)

    def precondition(r):
        return np.asarray(cg(a.dot, r, rtol=1e-12)[0])

    with ThreadPoolExecutor(3) as pool:
        for outcome in pool.map(lambda _: gmres(a, RIGHT, M=precondition, rtol=1e-10), range(3), timeout=600):
            assert_solves(outcome)


def test_a_signal_stops_a_solve():
    def interrupt(number, frame):
        raise Refusal

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    try:
        with pytest.raises(Refusal):  # a rotation by nearly a right angle, on which each step gains next to nothing
            gmres([[1e-6, 1], [-1, 1e-6]], [1.0, 0], restart=1, maxiter=10**6)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize(
    "options, error, words",
    [
        ({"maxiter": 0}, ValueError, "maxiter"),
        ({"restart": 0}, ValueError, "restart"),
        ({"atol": -1}, ValueError, "atol"),
        ({"M": "ilu"}, ValueError, "jacobi"),
        ({"M": np.eye(3)}, ValueError, "M has shape"),
        ({"x0": np.ones(3)}, ValueError, "start"),
        ({"M": lambda r: r[1:]}, ValueError, "preconditioner"),
        ({"M": lambda r: None}, TypeError, "NoneType"),
        ({"callback_type": "y"}, ValueError, "callback_type"),
        ({"inner_product": lambda x, y: "x"}, TypeError, "str"),
    ],
)
def test_bad_arguments(options, error, words):
    with pytest.raises(error, match=words):
        gmres(MATRIX, RIGHT, **options)


def test_an_inner_product_may_give_a_scalar_of_numpy():
    b = xp.ones(2, dtype=xp.float32)
    x, info = xp.sparse.cg(lambda v: 2 * v, b, inner_product=lambda u, v: np.float16(float(u @ v)))
    assert (info, x.dtype, x.tolist()) == (0, xp.float32, [0.5, 0.5])
