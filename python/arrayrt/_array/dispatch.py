"""NumPy's ufuncs on arrays of ours."""

from __future__ import annotations

from typing import Any

import numpy

from .._convert import to_numpy
from .._core import Array, elementwise, linalg, maths

_OURS = {
    ufunc: function
    for name, function in {**vars(elementwise), **vars(maths), "matmul": linalg.matmul}.items()
    if isinstance(ufunc := getattr(numpy, name, None), numpy.ufunc)
}


def _is_plain(value: object) -> bool:
    """Whether it leaves a ufunc to us, and means no more than its elements."""
    return type(value) in (Array, numpy.ndarray, numpy.memmap) or not hasattr(value, "__array_ufunc__")


def _in_numpy(ufunc: numpy.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """NumPy works on copies, and what it writes to those goes back to the arrays."""
    copies: dict[int, tuple[Array, Any]] = {}

    def on_host(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(on_host, value))
        if isinstance(value, Array) and id(value) not in copies:
            copies[id(value)] = value, to_numpy(value)
        return copies[id(value)][1] if isinstance(value, Array) else value

    result = getattr(ufunc, method)(*on_host(inputs), **{name: on_host(value) for name, value in options.items()})
    written = [copies[id(x)] for x in (inputs[:1] if method == "at" else options.get("out", ())) if id(x) in copies]
    for x, copy in written:
        x[...] = copy
    results = [next((x for x, copy in written if copy is one), one) for one in _as_tuple(result)]
    return tuple(results) if isinstance(result, tuple) else results[0]


def _as_tuple(result: Any) -> tuple[Any, ...]:
    return result if isinstance(result, tuple) else (result,)


def array_ufunc(self: Array, ufunc: numpy.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    """A plain call of a ufunc that arrayrt has stays on the device. Any other runs in NumPy, on copies."""
    if not options and method == "__call__" and ufunc in _OURS and all(map(_is_plain, inputs)):
        return _OURS[ufunc](*inputs)
    operands = (*inputs, *options.get("out", ()))
    if not all(_is_plain(value) or isinstance(value, numpy.ndarray) for value in operands):
        return NotImplemented
    return _in_numpy(ufunc, method, inputs, options)
