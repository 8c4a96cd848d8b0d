"""Derivatives of Python's functions. The rules of single functions are tested in C."""

import collections
import functools
import gc
import math
import pickle
import types
import weakref

import arrayrt as xp
import numpy as np
import pytest
import scipy.optimize
from numpy.testing import assert_allclose


@pytest.fixture(autouse=True, scope="module")
def no_garbage_from_other_modules():
    gc.collect()


@pytest.fixture(autouse=True)
def no_handle_is_left():
    """Even without the collector of cycles, which may wait while arrays fill the device."""
    before = xp.stats()["live_handles"]
    yield
    assert xp.stats()["live_handles"] == before
    assert xp._core.runtime.tapes_recording() == 0


def by_differences(function, x, step=1e-6):
    """Of the function as NumPy runs it."""
    steps = step * np.eye(x.size).reshape(-1, *x.shape)
    rises = [np.asarray(function(x + each)) - np.asarray(function(x - each)) for each in steps]
    return np.stack(rises, -1).reshape(rises[0].shape + x.shape) / (2 * step)


def with_views(x):
    y = x.copy()
    rows, corner = y.T, y[:2, :2]
    rows[1] *= np.sin(y[:, 0])
    corner += corner[::-1] ** 2
    y.reshape(-1)[::5] = y[0, 1]
    return (y * x).sum()


def with_assignments(x):
    x = x * 1
    x[x > 0.7] = 0.25
    x[[0, 0, 2], [1, 2, 1]] += x[1, :3]
    for i in range(1, 3):
        x[i, i] = x[i - 1, i] * x[i, i - 1]
    np.add.at(x, ([0, 0], 3), x[2, :2])
    return np.prod(x + 1)


def with_out(x):
    y = np.empty_like(x)
    np.exp(x, out=y)
    np.multiply(y[0], x[1], out=y[2], where=x[0] > 0.4)
    np.cumsum(y, axis=1, out=y)
    y.sort(axis=0)
    return y.var() + y[1] @ x[2]


def with_control_flow(x):
    total, steps = x[0, 0], 0
    while total < 5:
        total = total * 1.5 + max(x[1, steps % 4], x[2, 1])
        steps += 1
    return total if x.sum() > 0 else -total + int(x[0, 0]) + math.floor(x[0, 1])


def with_complex_parts(x):
    z = np.fft.rfft(x) + 0
    z.imag[0] = z.real[1]
    return np.abs(z.view(np.float64)).sum() + np.array([x[0, 0], 2.0, x[1, 1] ** 2]).dot(x[:, 0])


@pytest.mark.parametrize("f", [with_views, with_assignments, with_out, with_control_flow, with_complex_parts])
def test_numpys_programs_have_their_derivatives(f, rng, monkeypatch):
    x, v = rng.random((2, 3, 4))
    expected = by_differences(f, x)
    monkeypatch.setitem(f.__globals__, "np", xp)
    value, gradient = xp.value_and_grad(f)(x)
    assert_allclose(gradient, expected, 1e-5, 1e-7)
    assert_allclose(xp.grad(lambda y: xp.checkpoint(f)(y.T))(x.T).T, gradient, 1e-12)
    assert_allclose(xp.jvp(f, (x,), (v,)), (value, (expected * v).sum()), 1e-5)


@pytest.mark.opencl
def test_trees_argnums_and_aux():
    Layer = collections.namedtuple("Layer", "weights bias")

    def loss(x, model, scale, *, shift):
        y = (model["layer"].weights @ x + model["layer"].bias + shift).sum() * scale
        return y, {"note": "text", "y": y}

    model = {"layer": Layer(np.ones((1, 2), "f4"), np.float32(1)), "unused": [xp.ones(2), None]}
    (by_model, by_scale), aux = xp.grad(loss, (1, -1), has_aux=True)(np.array([1, 2], "f4"), model, 2.0, shift=1)
    assert (by_model["layer"].weights.tolist(), by_model["layer"].bias, by_scale) == ([[2, 4]], 2, 5)
    assert by_model["layer"].weights.dtype == "f4"
    assert (by_model["unused"][0].tolist(), by_model["unused"][1]) == ([0, 0], None)
    assert (aux["note"], float(aux["y"])) == ("text", 10)


def test_a_constant_function_has_a_gradient_of_zero():
    assert xp.grad(lambda x: 3.0)(1.0) == xp.grad(lambda x: xp.asarray([1.0, 2.0])[1])(1.0) == 0


def test_the_function_writes_to_copies():
    def f(x):
        x[0] = x[1] * x[0]
        return x.sum()

    x = xp.asarray([2.0, 3.0])
    assert (xp.grad(f)(x).tolist(), x.tolist()) == ([3, 3], [2, 3])


def test_vjp_may_be_called_again_and_differentiated():
    y, back, aux = xp.vjp(lambda a, b: ({"p": a * b, "s": xp.sin(a)}, 7), 2.0, np.array([3.0, 4.0]), has_aux=True)
    y["p"][:] = 0
    assert [part.tolist() for part in back({"p": [1, 0], "s": None})] == [3, [2, 0]]
    assert_allclose(back({"s": 1.0, "p": np.zeros(2)})[0], math.cos(2))
    assert (aux, xp.grad(lambda g: back({"p": g, "s": 0.0})[0])(np.ones(2)).tolist()) == (7, [3, 4])
    with pytest.raises(TypeError, match="structure"):
        back((1, 2))


def test_jacobians_and_hessians(rng):
    def f(x):
        return np.sin(x) * x[::-1].sum(0) ** 2

    x = rng.random((2, 3))
    assert_allclose(xp.jacobian(f)(x), by_differences(f, x), 1e-6, 1e-9)
    assert_allclose(xp.hessian(lambda x: f(x).sum())(x), by_differences(xp.grad(lambda x: f(x).sum()), x), 1e-6, 1e-8)
    assert xp.hessian(lambda a, b: a * a * b, (0, 1))(3.0, 5.0) == ((10, 6), (6, 0))
    assert xp.jacobian(lambda x: x[:0])(np.ones(2)).shape == (0, 2)


def test_nested_derivatives_keep_their_variables_apart():
    assert xp.grad(lambda x: x * xp.grad(lambda y: x + y)(x))(1.0) == 1
    assert xp.grad(xp.grad(xp.grad(lambda x: x**4)))(2.0) == 48
    assert xp.grad(lambda x: x * xp.stop_gradient({"x": x})["x"])(3.0) == 3


def test_complex_and_integer_arguments():
    assert xp.grad(abs)(3 + 4j) == pytest.approx(0.6 + 0.8j)
    assert xp.grad(lambda z: z * z, holomorphic=True)(3 + 4j) == 6 + 8j
    assert xp.grad(lambda n, x: n * x, (0, 1), allow_int=True)(2, 1.5) == (0, 2)
    for f, x, words in [(abs, 1, "allow_int"), (xp.exp, 1j, "holomorphic"), (xp.exp, np.ones(2), "only a scalar")]:
        with pytest.raises(TypeError, match=words):
            xp.grad(f)(x)


def test_an_integer_gets_no_derivative_that_could_pass_for_one():
    with pytest.raises(TypeError, match="pass floats"):
        xp.jvp(xp.sin, (np.array([1, 2]),), (np.ones(2),))
    for nothing in (None, 0):
        assert xp.jvp(lambda n, x: n * x, (3, 2.0), (nothing, 1.0)) == (6, 3)
    assert xp.vjp(lambda n, x: n * x, 3, 2.0)[1](1.0) == (None, 3)


def test_a_branch_may_give_a_whole_number():
    assert [xp.grad(lambda x: max(0, x))(x) for x in (-2.0, 2.0)] == [0, 1]
    assert xp.value_and_grad(lambda x: (0, 7), has_aux=True)(1.0) == ((0, 7), 0)


def test_an_object_is_refused_with_what_to_pass():
    with pytest.raises(TypeError, match="tuples, lists and dicts"):
        xp.grad(lambda p: p.x)(types.SimpleNamespace(x=1.0))


def into_numpys_array(x):
    host = np.zeros(2)
    host += x


def into_shared_memory(x):
    xp.asarray(np.zeros(2), device="cpu", copy=False)[:] = x.to_device("cpu")


def by_dlpack(x):
    np.from_dlpack(x, device="cpu")


@pytest.mark.parametrize(
    "leave",
    [np.asarray, by_dlpack, np.i0.__wrapped__, pickle.dumps, into_numpys_array, into_shared_memory,
     xp.Array.tolist, lambda x: float(x[0]), lambda x: math.sin(x[0]), lambda x: x[0].item(),
     lambda x: complex(x[0]), lambda x: scipy.linalg.expm(xp.diag(x)), lambda x: xp.vectorize(math.exp)(x)],
)  # fmt: skip
def test_a_watched_value_cannot_leave(leave):
    with pytest.raises((TypeError, BufferError), match="derivative would be lost"):
        xp.grad(leave)(np.ones(2))
    assert xp.grad(lambda x: (leave(xp.stop_gradient(x)), x.sum())[1])(np.ones(2)).tolist() == [1, 1]


def test_numpy_gives_the_cause_of_a_failed_assignment():
    with pytest.raises((TypeError, ValueError)) as caught:
        xp.grad(lambda x: np.zeros(2).__setitem__(0, x))(1.0)
    assert "derivative would be lost" in str(caught.value.__cause__ or caught.value)
    del caught  # its traceback holds this frame, and the arrays


@pytest.mark.parametrize(
    "f",
    [
        lambda x: xp.poly1d(x)(2.0),
        lambda x: xp.polyval(xp.polymul(x, [1.0, 2.0]), 3.0),
        lambda x: xp.polyval(xp.polydiv(x, [1.0, 0, 2])[1], 3.0),
        lambda x: xp.polydiv(xp.concat([xp.ones(2), x]), [1.0, 0, 2])[1][0],
        lambda x: xp.roots(xp.concat([xp.ones(1), x + xp.asarray([3.0, 0])])).max(),
        lambda x: xp.sinc(x).sum() + xp.grad(lambda y: xp.sinc(y).sum())(x).sum(),
        lambda x: xp.special.logsumexp([1.0, 2.0], b=x + xp.asarray([1.0, 0])),
        lambda x: xp.sparse.linalg.minres(xp.eye(2), xp.ones(2), shift=x[0], rtol=1e-13)[0].sum(),
    ],
)
def test_no_shortcut_for_zero_loses_a_derivative(f):
    assert_allclose(xp.grad(f)(np.zeros(2)), by_differences(lambda x: f(xp.asarray(x)), np.zeros(2), 1e-4), 1e-5)


def test_nor_does_one_hide_that_there_is_none():
    with pytest.raises(NotImplementedError, match="ar_lsqr: has no derivative"):
        xp.grad(lambda b: xp.sparse.linalg.lsqr(xp.eye(2), b)[0].sum())(np.zeros(2))
    with pytest.raises(TypeError, match="derivative would be lost"):
        xp.grad(lambda c: xp.signal.resample_poly(xp.ones(8), 3, 2, cval=c).sum())(0.0)


def test_printing_is_allowed_and_a_missing_rule_is_named(tmp_path):
    def f(x):
        assert (str(x), repr(x[0]), f"{x[1]:.1f}", round(x[1])) == ("[1. 2.]", "np.float64(1.0)", "2.0", 2)
        with pytest.raises(TypeError, match="derivative would be lost"):
            xp.save(tmp_path / "x.npy", x)
        return xp.random.default_rng(0).gamma(x).sum()

    with pytest.raises(NotImplementedError, match=r"gamma.*no derivative"):
        xp.grad(f)(np.array([1.0, 2.0]))


def test_a_rule_may_use_numpy():
    @xp.custom_vjp
    def cube(x, unused=1.0):
        return np.asarray(x) ** 3

    cube.defvjp(lambda x, _: (cube(x), x), lambda x, g: (3 * g * x * x, None))
    x = np.array([1.0, 2.0])
    assert xp.grad(lambda x: cube(x, unused=x).sum())(x).tolist() == [3, 12]
    assert xp.hessian(lambda x: cube(x, 0.0).sum())(x).tolist() == [[6, 0], [0, 12]]
    assert xp.jvp(lambda x: cube(x, 0.0), (x,), (x,))[1].tolist() == [3, 24]


def test_a_rule_may_use_a_function_with_a_rule_in_either_mode():
    triple = xp.custom_vjp(lambda x: 3 * x)
    triple.defvjp(lambda x: (3 * x, None), lambda _, cotangent: (3 * cotangent,))
    cube = xp.custom_vjp(lambda x: x**3)
    cube.defvjp(lambda x: (x**3, x), lambda x, cotangent: (triple(x * x * cotangent),))
    assert xp.jvp(cube, (2.0,), (1.0,)) == xp.jvp(xp.grad(lambda x: x * cube(x) / 4), (2.0,), (1.0,)) == (8, 12)


def test_a_rule_with_other_arguments_and_with_faults():
    def fail(*_):
        raise KeyError("mine")

    clipped = xp.custom_vjp(lambda limit, x: x, nondiff_argnums=(0,))
    clipped.defvjp(lambda limit, x: (x, None), lambda limit, _, g: (xp.clip(g, -limit, limit),))
    assert xp.grad(lambda x: 5 * clipped(2, x))(1.0) == 2
    with pytest.raises(TypeError, match="not an input"):
        xp.grad(lambda x: clipped(x, x))(1.0)
    with pytest.raises(TypeError, match="not an input"):
        xp.grad(lambda x: xp.custom_vjp(lambda box: 2 * box.x)(types.SimpleNamespace(x=x)))(1.0)
    clipped.defvjp(lambda limit, x: (x, None), fail)
    with pytest.raises(KeyError, match="mine"):
        xp.grad(lambda x: clipped(2, x))(1.0)


def test_a_checkpoint_sees_what_it_closed_over_as_it_was():
    def run(wrap, w):
        generator, u, scale = xp.random.default_rng(1), xp.ones(3), xp.ones(3)
        for t in range(4):

            def step(u, *, gain):
                u[0] = u[1] * w[0]
                return {"u": xp.sin(u * w + t) * scale * gain + generator.random(3) * u}  # noqa: B023

            u = wrap(step)(u, gain=2)["u"]
            scale *= 0.5
        return u.sum()

    w = np.array([0.3, 0.5, 0.7])
    for derivative in (xp.grad, xp.hessian):
        assert_allclose(derivative(run, 1)(xp.checkpoint, w), derivative(run, 1)(lambda f: f, w), 1e-12)


@pytest.mark.parametrize("change", ["attribute", "buffer", "draws"])
def test_a_checkpoint_that_reads_what_has_changed_is_an_error(change):
    model, buffer = types.SimpleNamespace(gain=2.0), np.ones(3)

    def f(x):
        y = xp.checkpoint(lambda x: x * model.gain * buffer * (xp.random.rand(3) if change == "draws" else 1))(x)
        model.gain += change == "attribute"
        buffer[1] += change == "buffer"
        return y.sum()

    with pytest.raises(ValueError, match="other results when it was called again"):
        xp.grad(f)(np.ones(3))


@pytest.mark.parametrize("gain", ["view", "element", "product", "index"])
@pytest.mark.parametrize("wrap", [xp.checkpoint, lambda f: xp.checkpoint(xp.checkpoint(f))])
def test_so_is_one_that_reads_another_variable_of_equal_value(gain, wrap):
    def f(x):
        u, model = xp.ones(2), types.SimpleNamespace()
        for model.gain in {"view": x, "element": list(x[:, 0]), "product": (1 * r for r in x), "index": (0, 1)}[gain]:
            u = wrap(lambda u: u * (x[model.gain] if gain == "index" else model.gain))(u)
        return u.sum()

    with pytest.raises(ValueError, match="other watched values"):
        xp.grad(f)(np.ones((3, 2)))


def test_a_checkpoint_may_read_views_and_values_that_it_has_cached():
    def f(wrap, x):
        model = types.SimpleNamespace(gain=x[1], shift=x[2, 0], kernel=functools.cache(lambda: xp.exp(x[0])))
        u, column = (2 * x)[2], x[:, 1]

        def step(u):
            u[1:] += column[1:][0]
            return xp.sin(u * model.gain + model.shift) * model.kernel() * x[0, 0]

        for _ in range(3):
            u = wrap(step)(u)[::-1]
        return u.sum()

    x = np.linspace(0, 1, 6).reshape(3, 2)
    for derivative in (xp.grad, xp.hessian):
        assert_allclose(derivative(f, 1)(xp.checkpoint, x), derivative(f, 1)(lambda f: f, x), 1e-12)


def test_a_checkpoint_may_write_into_a_view_and_into_a_buffer():
    def f(wrap, x):
        model, rows, u = types.SimpleNamespace(halo=xp.zeros(5)), xp.zeros((3, 3)), x

        def step(u, out):
            model.halo[1:-1] = u
            return xp.sin(model.halo[2:] + model.halo[:-2] * x, out=out)

        for row in rows:
            u = wrap(step)(u, row)
        return (u * rows).sum()

    x = np.array([0.2, 0.5, 0.9])
    assert_allclose(xp.grad(f, 1)(xp.checkpoint, x), xp.grad(f, 1)(lambda f: f, x), 1e-12)


def test_a_model_that_keeps_its_own_pullback_is_collected():
    class Model:
        def square(self, x):
            return xp.checkpoint(lambda x: x * x)(x)

    model = Model()
    _, model.back = xp.vjp(xp.checkpoint(model.square), 3.0)
    gc.collect()
    assert model.back(1.0) == model.back(1.0) == (6,)
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None


sine_by_rule = xp.custom_vjp(lambda x: xp.sin(x))
sine_by_rule.defvjp(lambda x: (xp.sin(x), x), lambda x, cotangent: (cotangent * xp.cos(x),))


@pytest.mark.parametrize("sin", [xp.sin, sine_by_rule, lambda x: xp.checkpoint(lambda: xp.sin(x))()])
def test_a_loop_of_checkpoints_takes_little_memory(sin):
    def plain_loop(lower, upper, body, val):
        for i in range(lower, upper):
            val = body(i, val)
        return val

    def gradient_and_peak(loop):
        k = xp.linspace(0, 0.01, 4096)
        xp.eval(k)
        xp.reset_peak()
        before = xp.stats()["bytes_in_use"]
        gradient = xp.grad(lambda k: loop(0, 400, lambda i, u: u - k * sin(xp.roll(u, 1)), xp.ones(4096)).sum())(k)
        return np.asarray(gradient), (xp.stats()["peak_bytes"] - before) / k.nbytes

    (expected, whole), (actual, peak) = gradient_and_peak(plain_loop), gradient_and_peak(xp.checkpoint_loop)
    assert_allclose(actual, expected, 1e-12)
    assert peak <= 4 * 20 < 400 <= whole


def test_sparse_systems_are_differentiated_implicitly(rng):
    def f(values):
        a = xp.sparse.csr_array((values, [0, 2, 1, 0, 2], [0, 2, 3, 5]), (3, 3))
        by_matrix = xp.sparse.linalg.gmres(a, values[:3], rtol=1e-13)[0]
        by_function = xp.sparse.linalg.cg(lambda v: a.T @ (a @ v), by_matrix, rtol=1e-13)[0]
        return (by_function**2).sum()

    values = rng.random(5) + np.array([2, 0, 2, 0, 2])
    assert_allclose(xp.grad(f)(values), by_differences(lambda x: f(xp.asarray(x)), values), 1e-5)


def test_elements_that_a_mask_leaves_out_add_nothing():
    def roots_in_place(x):
        y = x.copy()
        y[y > 0] **= 0.5
        return y.sum()

    x = xp.asarray([-1.0, 0, 1, 4])
    assert_allclose(xp.grad(lambda x: xp.sqrt(x[x > 0]).sum())(x), [0, 0, 0.5, 0.25])
    assert_allclose(xp.grad(roots_in_place)(x), [1, 1, 0.5, 0.25])
    assert_allclose(xp.grad(lambda w: (w[0] * xp.log2(x[x > 0])).mean())(xp.ones(1)), [1])


@pytest.mark.parametrize("method", ["L-BFGS-B", "trust-ncg", "Newton-CG"])
def test_scipy_minimises_with_our_derivatives(method):
    def rosenbrock(x):
        return xp.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)

    def product(x, v):
        return xp.jvp(xp.grad(rosenbrock), (x,), (v,))[1]

    options = {} if method == "L-BFGS-B" else {"hessp": product}
    start = np.array([1.3, 0.7, 0.8, 1.9, 1.2])
    result = scipy.optimize.minimize(xp.value_and_grad(rosenbrock), start, method=method, jac=True, **options)
    assert result.success
    assert_allclose(result.x, 1, atol=1e-3)


@pytest.mark.parametrize(("parts", "dtype", "axis"), [(3, "f4", 2), (2, "f8", 0), (4, "f4", 1)])
def test_the_gradient_of_an_energy_of_many_bodies(parts, dtype, axis):
    def energy(xp, x):
        apart = xp.moveaxis(x[:, None] - x, 2, axis)
        return 1 / xp.sqrt(xp.sum(apart * apart, axis=axis) + 0.25)

    x = np.random.default_rng(1).random((1030, parts)).astype(dtype)
    value, gradient = xp.value_and_grad(lambda x: energy(xp, x).sum())(x)
    xp.eval(value, gradient)
    pairs = energy(np, x.astype("f8"))
    assert_allclose(value, pairs.sum(), rtol=1e-5)
    assert_allclose(gradient, 2 * (pairs**3 @ x - (pairs**3).sum(1)[:, None] * x), atol=1e-2)


def test_the_gradient_of_a_long_loop_repeats_its_plans():
    def misfit(speed):
        u = before = xp.cos(speed)
        for _ in range(100):
            u, before = 2 * u - before + speed * speed * (xp.roll(u, 1) + xp.roll(u, -1) - 2 * u), u
        return u.sum()

    speed, plans = xp.asarray(np.full(2**13, 0.01)), []
    xp.set_memory_limit(2**26)  # so that the values which the tape keeps cause flushes
    try:
        for _ in range(5):
            xp.eval(xp.value_and_grad(misfit)(speed))
            plans.append(xp.stats()["plans"])
    finally:
        xp.set_memory_limit(0)
    assert plans[-1] == plans[1]
