"""numpy.testing. Two of its functions know an array only by NumPy's type, so they are given copies of ours."""

from __future__ import annotations

from typing import Any

import numpy
from numpy.testing import *  # noqa: F403

from ._core import Array


def _on_host(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _on_host(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_on_host(item) for item in value]
    return numpy.asarray(value)[()] if isinstance(value, Array) else value


def assert_equal(actual: Any, desired: Any, *args: Any, **options: Any) -> None:  # type: ignore[no-redef]
    """numpy.testing.assert_equal, also of our arrays and of containers that hold them."""
    numpy.testing.assert_equal(_on_host(actual), _on_host(desired), *args, **options)


def assert_almost_equal(actual: Any, desired: Any, *args: Any, **options: Any) -> None:  # type: ignore[no-redef]
    """numpy.testing.assert_almost_equal, also of our arrays."""
    numpy.testing.assert_almost_equal(_on_host(actual), _on_host(desired), *args, **options)
