"""Functions that differentiate functions, with JAX's signatures."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any

from .._core import Array, runtime
from .._shape.creation import ones_like, zeros
from .._shape.joining import stack
from .._shape.ranges import arange
from .._types import INEXACT
from ..sparse._csr import csr_array
from .recording import Function, Recording, derivative_for, own_array, split_aux, watched_along
from .trees import leaves, leaves_beside, map_tree, of_kind, rebuilt

__all__ = ["grad", "hessian", "jacobian", "jvp", "stop_gradient", "value_and_grad", "vjp"]

Argnums = int | Sequence[int]


def _record(
    fun: Function, argnums: Argnums, has_aux: bool, holomorphic: bool, allow_int: bool, args: Any, kwargs: Any
) -> Recording:
    """By the arguments that `argnums` names, with the checks of types that `grad` and `jacobian` share."""
    places = [operator.index(place) for place in (argnums if isinstance(argnums, Sequence) else [argnums])]
    if not all(-len(args) <= place < len(args) for place in places):
        raise TypeError(f"argnums is {argnums}, but {len(args)} arguments are given by position")
    places = [place % len(args) for place in places]
    if len(set(places)) < len(places):
        raise ValueError(f"argnums names an argument twice: {argnums}")

    def of_chosen(*chosen: Any) -> Any:
        given = dict(enumerate(args)) | dict(zip(places, chosen, strict=True))
        output, aux = split_aux(fun(*given.values(), **kwargs), has_aux)
        output = map_tree(lambda leaf: float(leaf) if type(leaf) is int else leaf, output)  # as max(0, x) may give
        return (output, *aux) if has_aux else output

    recording = Recording(of_chosen, tuple(args[place] for place in places), has_aux)
    if holomorphic:
        recording.require("c", True, "holomorphic=True needs complex numbers")
        recording.require("c", False, "holomorphic=True needs complex numbers")
    else:
        recording.require("fciub" if allow_int else "fc", True, "pass floats, or allow_int=True")
        recording.require("f", False, "it must be a real float, unless holomorphic=True; vjp and jvp take any")
    return recording


def _as_asked(gradients: Any, argnums: Argnums, holomorphic: bool) -> Any:
    """The gradient of a holomorphic function's real part is the conjugate of its derivative."""
    gradients = map_tree(lambda x: x.conj(), gradients) if holomorphic else gradients
    return gradients if isinstance(argnums, Sequence) else gradients[0]


def value_and_grad(
    fun: Function, argnums: Argnums = 0, has_aux: bool = False, holomorphic: bool = False, allow_int: bool = False
) -> Function:
    """A function that gives the value of `fun`, a real scalar, and its gradient by the arguments in `argnums`.

    Those may be nested tuples, lists and dicts of arrays and floats, and `fun` is given copies of them. By a complex
    argument the gradient is the direction of steepest ascent. With `has_aux`, the value is a pair of the scalar and
    anything else.
    """

    @functools.wraps(fun)
    def both(*args: Any, **kwargs: Any) -> tuple[Any, Any]:
        recording = _record(fun, argnums, has_aux, holomorphic, allow_int, args, kwargs)
        y = recording.output
        if not isinstance(y, Array) or y.ndim:
            found = f"shape {y.shape}" if isinstance(y, Array) else f"a {type(y).__name__}"
            raise TypeError(f"only a scalar has a gradient, and not {found}; use jacobian or vjp")
        gradients = _as_asked(recording.pull_back([y], [ones_like(y)], keep=False), argnums, holomorphic)
        return ((y, *recording.aux) if has_aux else y), gradients

    return both


def grad(
    fun: Function, argnums: Argnums = 0, has_aux: bool = False, holomorphic: bool = False, allow_int: bool = False
) -> Function:
    """As `value_and_grad`, for the gradient alone. With `has_aux` it comes in a pair with the second result."""
    both = value_and_grad(fun, argnums, has_aux, holomorphic, allow_int)

    @functools.wraps(fun)
    def gradient(*args: Any, **kwargs: Any) -> Any:
        value, gradients = both(*args, **kwargs)
        return (gradients, value[1]) if has_aux else gradients

    return gradient


def vjp(fun: Function, *primals: Any, has_aux: bool = False) -> tuple[Any, ...]:
    """The output of fun(*primals), and a function from its cotangent to a tuple of the primals'. Then any `aux`.

    An integer has no cotangent, and gets None.
    """
    recording = Recording(fun, primals, has_aux)
    outputs = leaves(recording.output)

    def pull_back(cotangent: Any) -> Any:
        cotangents = [*map(derivative_for, outputs, leaves_beside(recording.output, cotangent))]
        return map_tree(lambda x: x if x.dtype in INEXACT else None, recording.pull_back(outputs, cotangents))

    return map_tree(own_array, recording.output), pull_back, *recording.aux


def jvp(fun: Function, primals: Sequence[Any], tangents: Sequence[Any], has_aux: bool = False) -> tuple[Any, ...]:
    """The output of fun(*primals), and its derivative along the tangents, in one pass. Then any `aux`."""
    if not isinstance(primals, tuple | list) or not isinstance(tangents, tuple | list):
        raise TypeError("the primals and the tangents must be tuples or lists, with an item for each argument")
    tape = runtime.tape_begin(True)
    try:
        arguments = map_tree(functools.partial(watched_along, tape), map_tree(own_array, primals), tangents)
        output, aux = split_aux(fun(*arguments), has_aux)
        output = map_tree(own_array, output)
        return output, map_tree(lambda y: of_kind(runtime.tangent(tape, y), y), output), *aux
    finally:
        runtime.tape_end(tape)


def _blocks_of(recording: Recording, y: Array) -> Any:
    """The derivatives of one output, by each variable. Each row is evaluated, so that all have the same plan."""
    variables, places, rows = leaves(recording.variables), arange(y.size, device=y.device).reshape(y.shape), []
    for place in range(y.size):
        rows.append(leaves(recording.pull_back([y], [(places == place).astype(y.dtype)])))
        runtime.eval(tuple(rows[-1]))
    blocks = [
        stack([row[i] for row in rows]).reshape(y.shape + x.shape)
        if rows
        else zeros(y.shape + x.shape, x.dtype, device=x.device)
        for i, x in enumerate(variables)
    ]
    return rebuilt(recording.variables, blocks)


def jacobian(
    fun: Function, argnums: Argnums = 0, has_aux: bool = False, holomorphic: bool = False, allow_int: bool = False
) -> Function:
    """A function that gives the derivative of each output by each input, with the output's axes first.

    It calls `fun` once, and goes back through it for each element of the output.
    """

    @functools.wraps(fun)
    def matrix(*args: Any, **kwargs: Any) -> Any:
        recording = _record(fun, argnums, has_aux, holomorphic, allow_int, args, kwargs)
        blocks = map_tree(lambda y: _as_asked(_blocks_of(recording, y), argnums, holomorphic), recording.output)
        recording.end()
        return (blocks, *recording.aux) if has_aux else blocks

    return matrix


def hessian(fun: Function, argnums: Argnums = 0, has_aux: bool = False, holomorphic: bool = False) -> Function:
    """The Jacobian of the Jacobian. For its product with `v`, jvp(grad(fun), (x,), (v,)) is far cheaper."""
    return jacobian(jacobian(fun, argnums, has_aux, holomorphic), argnums, has_aux, holomorphic)


def stop_gradient(x: Any) -> Any:
    """The same values, as constants. They may be given to NumPy, or become Python's numbers."""

    def stopped(leaf: Any) -> Any:
        if isinstance(leaf, csr_array):
            matrix = csr_array(leaf)
            matrix._array = runtime.stop_gradient(leaf._array)
            return matrix
        return of_kind(runtime.stop_gradient(leaf), leaf) if isinstance(leaf, Array) else leaf

    return map_tree(stopped, x)
