"""Functions of Python's that are called for each element. NumPy makes the calls, on copies on the host."""

from __future__ import annotations

from typing import Any

import numpy

from .._convert import asarray
from .._core import Array
from .._types import DTYPES, Device

__all__ = ["vectorize"]


def _on_device(result: Any, device: Device | None) -> Any:
    if isinstance(result, tuple):
        return tuple(_on_device(one, device) for one in result)
    return asarray(result, device=device) if isinstance(result, numpy.ndarray) and result.dtype in DTYPES else result


class vectorize(numpy.vectorize):
    """A function of numbers as one of arrays, which broadcast. It takes NumPy's arguments, and may be a decorator.

    It waits for its operands, copies them to the host and calls Python for each element, so it is slow and nothing
    fuses with it. Array expressions and map_function stay on the device. With a `signature` the function is given
    NumPy's arrays. Results that are not numbers, such as strings, stay in NumPy's arrays.
    """

    __module__ = "arrayrt"  # type: ignore[assignment]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        def on_host(place: int | str, value: Any) -> Any:
            return numpy.asarray(value) if isinstance(value, Array) and place not in self.excluded else value

        device = next((x.device for x in (*args, *kwargs.values()) if isinstance(x, Array)), None)
        named = {name: on_host(name, value) for name, value in kwargs.items()}
        return _on_device(super().__call__(*(on_host(k, x) for k, x in enumerate(args)), **named), device)
