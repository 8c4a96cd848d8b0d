"""Lists and NumPy's arrays go to the device of the arrays beside them, whichever is selected."""

import os

import arrayrt as xp
import numpy as np
import pytest
from arrayrt.sparse import csr_array

pytestmark = pytest.mark.opencl

CALLS = [
    lambda x: xp.percentile(x, [10, 20]),
    lambda x: xp.average(x, 0, [1, 2], returned=True)[1],
    lambda x: xp.cov(x, [1, 2]),
    lambda x: xp.histogram(x, [0, 1, 2], density=True)[0],
    lambda x: xp.histogramdd(x, [2, [0, 1, 4]], weights=[1, 2])[0],
    lambda x: xp.quantile(x, [0.5], 0, weights=[1, 2], method="inverted_cdf"),
    lambda x: x.mean(0, where=[True, False]) + x.max(0, initial=1),
    lambda x: xp.interp([0.5], [0, 1], x[0]),
    lambda x: xp.digitize(x, [0, 2]),
    lambda x: xp.lexsort(([1, 0], x[0])),
    lambda x: xp.unique(x, axis=0),
    lambda x: xp.setxor1d([1], x),
    lambda x: xp.polyfit([0, 1], x[0], 1),
    lambda x: xp.roots(xp.polyint(x[0])),
    lambda x: xp.linalg.cond(xp.kron([1], x), 1),
    lambda x: xp.compress([True], x),
    lambda x: xp.concat([[1], x], axis=None),
    lambda x: xp.take(x, []),
    lambda x: xp.stack([x[0, 0], np.float32(1), 2]),
    lambda x: xp.bincount([0, 1], x[0]),
    lambda x: xp.pad(x, 1, constant_values=(1, 2)),
    lambda x: xp.put(x, [0, 1, 2], [5, 6]) or x,
    lambda x: xp.einsum("i,ij", [1, 2], x),
    lambda x: xp.gradient(x, [0, 3], axis=0),
    lambda x: xp.random.default_rng(1).normal([1, 2], x),
    lambda x: xp.random.default_rng(1).permutation(x),
    lambda x: xp.random.default_rng(1).integers(5, device=x.device),
    lambda x: xp.signal.lfilter([1], [1, 2], x, zi=[[0], [0]])[0],
    lambda x: xp.signal.convolve([[1, 2]], x),
    lambda x: xp.ndimage.map_coordinates(x, [[0.5], [0.5]]),
    lambda x: xp.ndimage.gaussian_filter(x, 1),
    lambda x: csr_array((x[0], ([0, 1], [1, 0]))).diagonal(1),
    lambda x: (np.ones(2) * -csr_array(x)).toarray(),
    lambda x: xp.sparse.cg(x, [1, 2], [0, 1], M=np.eye(2))[0],
    lambda x: xp.sparse.gmres(lambda v: np.asarray(x @ v), x[0])[0],
    pytest.param(
        lambda x: xp.run_kernel("void f(i64 i, const T *x, T *y) { y[i] += x[i]; }", "f", 1, x, xp.param_update([1.0])),
        marks=pytest.mark.skipif(os.environ.get("AR_CC") == "none", reason="a user's kernel needs a C compiler"),
    ),
]


@pytest.mark.parametrize("call", CALLS)
def test_the_result_is_beside_the_operand(call):
    result = call(xp.asarray([[2.0, 1], [1, 3]], device="cpu"))
    xp.eval(result)
    assert result.device == xp.Device("cpu")
