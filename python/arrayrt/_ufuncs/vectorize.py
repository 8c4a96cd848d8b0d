"""Functions of Python's that are called for each element. NumPy makes the calls, on copies on the host."""

from __future__ import annotations

from typing import Any

import numpy

from .._base.operands import as_arrays
from .._convert import asarray
from .._core import Array, manipulation, runtime
from .._types import DTYPES, Device

__all__ = ["vectorize"]


def _on_device(result: Any, device: Device | None) -> Any:
    if isinstance(result, tuple):
        return tuple(_on_device(one, device) for one in result)
    return asarray(result, device=device) if isinstance(result, numpy.ndarray) and result.dtype in DTYPES else result


def _stacked(results: Any, shape: tuple[int, ...], dtype: str | None) -> Array:
    """As in NumPy, the first result gives the type, unless `dtype` does."""
    if not results:
        return asarray(numpy.empty(shape, dtype))
    parts = as_arrays(*results)
    joined = manipulation.stack([asarray(x, dtype=dtype or parts[0].dtype) for x in parts], 0)
    return manipulation.reshape(joined, shape)


class vectorize(numpy.vectorize):
    """A function of numbers as one of arrays, which broadcast. It takes NumPy's arguments, and may be a decorator.

    It waits for its operands, copies them to the host and calls Python for each element, so it is slow and nothing
    fuses with it. Array expressions and map_function stay on the device. With a `signature` the function is given
    NumPy's arrays. Results that are not numbers, such as strings, stay in NumPy's arrays. If an operand is being
    differentiated, the function is given scalars of arrayrt's, and there can be no `signature`.
    """

    __module__ = "arrayrt"  # type: ignore[assignment]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        def on_host(place: int | str, value: Any) -> Any:
            return numpy.asarray(value) if isinstance(value, Array) and place not in self.excluded else value

        arrays = [x for x in (*args, *kwargs.values()) if isinstance(x, Array)]
        if self.signature is None and any(map(runtime.tapes_watching, arrays)):
            return self._on_tape(args, kwargs)
        device = arrays[0].device if arrays else None
        named = {name: on_host(name, value) for name, value in kwargs.items()}
        return _on_device(super().__call__(*(on_host(k, x) for k, x in enumerate(args)), **named), device)

    def _on_tape(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Makes the calls here, since NumPy's numbers would lose the derivatives."""
        given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
        varied = {
            k: x if isinstance(x, Array) else numpy.asarray(x) for k, x in given.items() if k not in self.excluded
        }
        shape = numpy.broadcast_shapes(*(x.shape for x in varied.values()))
        varied = {k: numpy.broadcast_to(x, shape) for k, x in varied.items()}
        results = []
        for index in numpy.ndindex(shape):
            one = given | {k: x[index] for k, x in varied.items()}
            results.append(self.pyfunc(*(one[k] for k in range(len(args))), **{k: one[k] for k in kwargs}))
        several = bool(results) and isinstance(results[0], tuple)
        columns = zip(*results, strict=True) if several else [results]
        outputs = tuple(_stacked(x, shape, self.otypes[k] if self.otypes else None) for k, x in enumerate(columns))
        return outputs if several else outputs[0]
