"""Compares a row's results from arrayrt with those of the same program from NumPy in f64."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from libraries import numpy_peer
from sets.rows import Array, Peer, Workload

# Of the largest error, as a share of the result's largest value.
TOLERANCES = {"float32": 2e-5, "float64": 1e-11}


def as_tuple(results: Any) -> tuple[Array, ...]:
    return results if isinstance(results, tuple) else (results,)


def check(L: Peer, function: Workload, inputs: Sequence[Array]) -> None:
    """Raises a ValueError unless each result has the inputs' type, and NumPy's shape and values."""
    dtype = inputs[0].dtype
    results = as_tuple(function(L, *map(L.put, inputs)))
    L.xp.eval(results)  # together, so that the plan is the one that is timed
    expected = as_tuple(function(numpy_peer("cpu"), *(a.astype(np.float64) for a in inputs)))
    for got, want in zip(map(np.asarray, results), expected, strict=True):
        if (got.dtype, got.shape) != (dtype, want.shape):
            raise ValueError(f"a result is {got.dtype} {got.shape}, and should be {dtype} {want.shape}")
        error = np.max(np.abs(got - want)) / np.max(np.abs(want))
        if not error <= TOLERANCES[dtype.name]:
            raise ValueError(f"wrong result: relative error {error:.3g}, allowed {TOLERANCES[dtype.name]:.3g}")
