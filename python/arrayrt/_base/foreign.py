"""Calls that are left to NumPy, because their first argument is another library's array."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec

import numpy

from .._core import Array

P = ParamSpec("P")


def has_own(a: object, name: str) -> bool:
    """Whether NumPy's function of this name would call a method of `a`. That of pandas keeps labels and skips NaN."""
    return hasattr(a, name) and not isinstance(a, Array | numpy.ndarray | numpy.generic)


def by_own_method(ours: Callable[..., Any], a: object, **options: object) -> Array:
    """NumPy's function in place of ours. Options at their defaults are left out, since the method may lack them."""
    parameters = inspect.signature(ours).parameters
    given = {name: value for name, value in options.items() if value is not parameters[name].default}
    result: Array = getattr(numpy, ours.__name__)(a, **given)
    return result


def also_updates_numpys(ours: Callable[P, None]) -> Callable[P, None]:
    """For a function that writes to its first argument. That may be an array of NumPy's, as SciPy's results are."""
    target = next(iter(inspect.signature(ours).parameters))

    @functools.wraps(ours)
    def update(*arguments: P.args, **options: P.kwargs) -> None:
        on_host = isinstance(arguments[0] if arguments else options.get(target), numpy.ndarray)
        (getattr(numpy, ours.__name__) if on_host else ours)(*arguments, **options)

    return update
