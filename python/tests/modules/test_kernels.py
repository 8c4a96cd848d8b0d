"""Users' kernels and elementwise functions."""

import gc

import arrayrt as xp
import numpy as np
import pytest
from support import assert_matches, counting

SOURCE = """
T smooth(T x, T top) { return x * x * (top - 2 * x); }
void spread(i64 i, const T *x, T weight, T *y, U *sign) {
    for (int k = 0; k < WIDTH; k++)
        ATOMIC_ADD(T, y[i + k], weight * smooth(x[i], 3));
    sign[i] = x[i] > 0;
}
void twice(i64 i, const f32 *x, f32 *y) { y[i] = 2 * x[i]; }
void wrong(i64 i, f32 *y) { y[i] = undeclared; }
"""


@pytest.mark.opencl
def test_a_function_broadcasts_and_fuses(rng):
    a, tops = rng.random((2, 5)), rng.random(5)
    x, top = xp.asarray(a), xp.asarray(tops)
    with counting() as growth:
        y = xp.map_function(SOURCE, "smooth", x + 1, top) * 2
        xp.eval(y)
    assert growth["launches"] == 1
    assert_matches(y, 2 * (a + 1) ** 2 * (tops - 2 * (a + 1)))


@pytest.mark.opencl
def test_a_kernel_with_every_kind_of_argument(rng):
    a = rng.normal(size=6).astype("float32")
    start = xp.ones(8, dtype=xp.float32)
    y, sign = xp.run_kernel(SOURCE, "spread", 6, a, 0.5, xp.param_update(start), xp.param_out(6), U=xp.int8, WIDTH=3)
    assert_matches(y, 1 + np.convolve(0.5 * a * a * (3 - 2 * a), np.ones(3, "float32")))
    assert_matches(sign, (a > 0).astype("int8"))
    assert_matches(start, np.ones(8, "float32"))


def test_one_result_comes_alone():
    a = np.arange(6, dtype="float32").reshape(2, 3)
    assert_matches(xp.run_kernel(SOURCE, "twice", 6, a, xp.param_out((2, 3))), 2 * a)


def test_a_compile_error_has_the_log():
    with pytest.raises(RuntimeError, match="undeclared"):
        xp.run_kernel(SOURCE, "wrong", 1, xp.param_out(1)).tolist()


def test_bad_arguments_leak_nothing():
    x = xp.ones(2, dtype=xp.float32)
    failures = [
        (lambda: xp.run_kernel(SOURCE, "absent", 2, x, xp.param_out(2)), ValueError, "absent"),
        (lambda: xp.run_kernel(SOURCE, "twice", 2, x), ValueError, "twice"),
        (lambda: xp.run_kernel(SOURCE, "twice", 2, xp.ones(2, dtype=xp.int64) * 1j, xp.param_out(2)), TypeError, "f32"),
        (lambda: xp.run_kernel(SOURCE, "twice", 2, x, xp.param_out("x")), TypeError, "integer"),
        (lambda: xp.run_kernel(SOURCE, "twice", 2, x, xp.param_out(2), T=1.5), TypeError, "type"),
        (lambda: xp.map_function(SOURCE, "smooth", x, xp.param_out(2)), ValueError, "smooth"),
    ]
    gc.collect()
    with counting() as growth:
        for call, error, words in failures:
            with pytest.raises(error, match=words):
                call()
        gc.collect()
    assert growth["live_handles"] == 0


def test_a_scalar_of_numpy_is_taken_as_a_number():
    source = "void fill(i64 i, i32 k, i32 *y) { y[i] = k; }"
    assert xp.run_kernel(source, "fill", 2, np.int64(3), xp.param_out(2)).dtype == xp.int32
