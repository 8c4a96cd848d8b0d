"""The tests run on the backend in AR_BACKEND, by default cpu. If that is absent, they are skipped.

PoCL takes a second for each kernel, so OpenCL runs only the tests marked `opencl`, unless AR_LONG_TESTS=1.
"""

import os

os.environ.setdefault("AR_BACKEND", "cpu")
os.environ.setdefault("AR_DIRECT", "0")  # small arrays are to test plans, unless the direct tier is asked for
os.environ["SCIPY_ARRAY_API"] = "1"  # read when SciPy is imported
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # else JAX takes most of a GPU that other tests share

import arrayrt as xp
import numpy as np
import pytest


def pytest_collection_modifyitems(config, items):
    try:
        backend = xp.get_backend()
    except RuntimeError as error:
        for item in items:
            item.add_marker(pytest.mark.skip(reason=str(error)))
        return
    if backend == "opencl" and os.environ.get("AR_LONG_TESTS") != "1":
        config.hook.pytest_deselected(items=[item for item in items if not item.get_closest_marker("opencl")])
        items[:] = [item for item in items if item.get_closest_marker("opencl")]


@pytest.fixture
def rng():
    return np.random.default_rng(2025)
