"""Handing a result over as NumPy's `out` asks."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy

from .._convert import to_numpy
from .._core import Array

Casting: TypeAlias = Literal["no", "equiv", "safe", "same_kind", "unsafe"]
Out: TypeAlias = "Array | numpy.ndarray[Any, Any] | None"


def deliver(result: Array, out: Out, casting: Casting = "same_kind") -> Any:
    """The result, or `out` with the result written to it. That is lazy and in place, as any assignment is."""
    if out is None:
        return result
    if not isinstance(out, Array | numpy.ndarray):
        raise TypeError(f"out must be an array, not a {type(out).__name__}")
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but the result {result.shape}")
    if not numpy.can_cast(result.dtype, out.dtype, casting):
        raise TypeError(f"the rule {casting!r} does not let a result of {result.dtype} go to an out of {out.dtype}")
    out[...] = result if isinstance(out, Array) else to_numpy(result)
    return out


def refuse(**arguments: object) -> None:
    """Raises for the first of these arguments of NumPy's that is given, which is to say not None."""
    for name, value in arguments.items():
        if value is not None:
            raise NotImplementedError(f"the argument {name} is not offered")
