"""Your own kernels and elementwise functions, in the subset of C that docs/kernels.md describes."""

from __future__ import annotations

import numbers
from dataclasses import dataclass
from typing import Any

from .._base.operands import as_number
from .._core import Array, kernels
from .._types import ArrayLike, DTypeLike, Ints

__all__ = ["map_function", "param_out", "param_update", "run_kernel"]

_INPUT, _OUTPUT, _UPDATE, _TYPE, _CONSTANT = range(5)


@dataclass(frozen=True, eq=False)
class Parameter:
    """An argument that a kernel writes to."""

    kind: int
    value: Any


def param_out(shape: Ints) -> Parameter:
    """A new array for a `T *`. Elements that the kernel does not write are undefined."""
    return Parameter(_OUTPUT, shape)


def param_update(x: ArrayLike) -> Parameter:
    """A new array for a `T *`, which starts with the elements of `x`. That keeps its own."""
    return Parameter(_UPDATE, x)


def _listed(arguments: tuple[Any, ...], definitions: dict[str, Any]) -> tuple[list[Any], tuple[tuple[int, Any], ...]]:
    given = [value if isinstance(value, Parameter) else Parameter(_INPUT, as_number(value)) for value in arguments]
    pairs = [(parameter.kind, parameter.value) for parameter in given]
    pairs += [(_CONSTANT if isinstance(item[1], numbers.Integral) else _TYPE, item) for item in definitions.items()]
    return [parameter.value for parameter in given if parameter.kind != _OUTPUT], tuple(pairs)


def run_kernel(
    source: str, name: str, threads: int, /, *arguments: ArrayLike | Parameter, **definitions: DTypeLike | int
) -> Any:
    """Call the function `name` for each index below `threads`. Gives the array that it writes, or a tuple of several.

    A keyword gives a type to a type parameter, or makes its name an integer constant.
    """
    results = kernels.run_kernel(source, name, threads, *_listed(arguments, definitions))
    return results[0] if len(results) == 1 else results


def map_function(source: str, name: str, /, *inputs: ArrayLike, **definitions: DTypeLike | int) -> Array:
    """Apply the function `name` to each element of the inputs, which broadcast. It fuses like a built-in one."""
    return kernels.map_function(source, name, *_listed(inputs, definitions))
