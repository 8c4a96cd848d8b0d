"""Functions with a derivative of the user's, and functions that are run again in place of being remembered."""

from __future__ import annotations

import contextlib
import copy
import functools
import inspect
import math
import types
from collections.abc import Sequence
from typing import Any

import numpy

from .._convert import asarray
from .._core import Array, runtime
from ..random import Generator, RandomState
from .recording import Function, derivative_for, for_tapes
from .transforms import stop_gradient
from .trees import arrays_in, copied, filled, leaves, leaves_beside, map_tree, outline_of, with_arrays

__all__ = ["checkpoint", "checkpoint_loop", "custom_vjp"]


def _is_watched(tree: Any) -> bool:
    return any(map(runtime.tapes_watching, arrays_in(tree)))


def _constant(tree: Any) -> Any:
    """What a function with a rule made of constants. If it is watched, its derivative would go round the rule."""
    if _is_watched(tree):
        raise TypeError(
            "a function with a rule uses a value that is being differentiated, but is not an input; "
            "pass it as an argument, alone or in a tuple, list or dict"
        )
    return tree


class custom_vjp:
    """A function whose derivative is given by `defvjp`. The arguments in `nondiff_argnums` may be anything."""

    def __init__(self, fun: Function, nondiff_argnums: Sequence[int] = ()) -> None:
        functools.update_wrapper(self, fun)
        self.fun, self.nondiff_argnums = fun, sorted(nondiff_argnums)
        self.rule: tuple[Function, Function] | None = None

    def defvjp(self, fwd: Function, bwd: Function) -> None:
        """fwd(*args) gives the output and residuals. bwd(*nondiff_args, residuals, cotangent) gives a tuple with a
        cotangent, or None, for each other argument. `fwd` is given constants, so it may use NumPy or a kernel.
        """
        self.rule = fwd, bwd

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not runtime.tapes_recording():
            return self.fun(*args, **kwargs)
        if not _is_watched((args, kwargs)):
            return _constant(self.fun(*args, **kwargs))
        if self.rule is None:
            raise AttributeError(f"{self.fun!r} has no rule yet; call defvjp")
        # As in JAX, the rule is given every argument by position.
        bound = inspect.signature(self.fun).bind(*args, **kwargs)
        bound.apply_defaults()
        if any(name in bound.kwargs for name in kwargs):
            raise TypeError("a function with a rule takes no arguments that can only be given by keyword")
        return self._with_rule(*self.rule, bound.args)

    def _with_rule(self, fwd: Function, bwd: Function, args: tuple[Any, ...]) -> Any:
        fixed = {place: args[place] for place in self.nondiff_argnums}
        varied = tuple(arg for place, arg in enumerate(args) if place not in fixed)
        outline, count = outline_of(varied), len(args)

        def forward(arguments: Any) -> Any:
            remaining = iter(arguments)
            return fwd(*(fixed[place] if place in fixed else next(remaining) for place in range(count)))

        inputs = arrays_in(copied(varied))
        output, residuals = forward(filled(outline, stop_gradient(inputs)))
        _constant((output, residuals, [*fixed.values()]))
        output = map_tree(lambda leaf: leaf if isinstance(leaf, Array) else asarray(leaf), output)
        # For a derivative of the derivative, the residuals are found again as functions of the inputs.
        kept = [copied(residuals)] if runtime.tapes_recording() == 1 else []
        shape = outline_of(output)

        def backward(given: Sequence[Array], cotangents: Sequence[Array]) -> list[Array]:
            arguments = filled(outline, given)
            found = bwd(*fixed.values(), copied(kept[0]) if kept else forward(arguments)[1], filled(shape, cotangents))
            pairs = zip(leaves(arguments), leaves_beside(arguments, found), strict=True)
            return [derivative_for(x, cotangent) for x, cotangent in pairs if isinstance(x, Array)]

        return with_arrays(output, runtime.attach_rule(inputs, arrays_in(output), for_tapes(backward), bool(kept)))


def _frozen(value: Any, seen: dict[int, Any]) -> Any:
    """As it is now, whatever is later done to its arrays, its generators, or the variables that it closes over."""
    return map_tree(lambda leaf: _frozen_leaf(leaf, seen), value)


def _frozen_leaf(leaf: Any, seen: dict[int, Any]) -> Any:
    if id(leaf) in seen:
        return seen[id(leaf)]
    if isinstance(leaf, Array):
        return seen.setdefault(id(leaf), leaf.copy())
    if isinstance(leaf, Generator | RandomState | numpy.random.Generator | numpy.random.RandomState):
        return seen.setdefault(id(leaf), copy.deepcopy(leaf))
    if isinstance(leaf, functools.partial):
        return functools.partial(_frozen(leaf.func, seen), *_frozen(leaf.args, seen), **_frozen(leaf.keywords, seen))
    return _with_own_cells(leaf, seen) if isinstance(leaf, types.FunctionType) and leaf.__closure__ else leaf


def _with_own_cells(function: types.FunctionType, seen: dict[int, Any]) -> Function:
    cells = function.__closure__ or ()
    fresh = [cell for cell in cells if id(cell) not in seen]
    own = tuple(seen.setdefault(id(cell), types.CellType()) for cell in cells)
    twin = seen[id(function)] = types.FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, own
    )
    twin.__kwdefaults__ = function.__kwdefaults__
    vars(twin).update(vars(function))
    for cell in fresh:
        with contextlib.suppress(ValueError):  # the variable is not bound yet
            seen[id(cell)].cell_contents = _frozen(cell.cell_contents, seen)
    return twin


def checkpoint(fun: Function, *, static_argnums: int | Sequence[int] = ()) -> Function:
    """A function whose gradient keeps only its arguments, and calls it again on the way back.

    That call sees the arrays, generators and variables that `fun` is given or closes over as they were. If it gives
    other results or uses other variables of the derivative, as after a change to a global, an attribute or an array of
    NumPy's, that is a ValueError. `static_argnums` is only for JAX's programs: arguments may be anything.
    """

    @functools.wraps(fun)
    def stage(*args: Any, **kwargs: Any) -> Any:
        if not runtime.tapes_recording():
            return fun(*args, **kwargs)
        began, inputs = runtime.tape_clock(), arrays_in(copied((args, kwargs)))
        as_it_was = _frozen((fun, outline_of((args, kwargs))), {})
        output = fun(*args, **kwargs)
        first = [arrays_in(output)]

        def run(given: Sequence[Array]) -> list[Array]:
            if first:
                return first.pop()
            function, outline = _frozen(as_it_was, {})
            arguments, options = filled(outline, given)
            return arrays_in(function(*arguments, **options))

        return with_arrays(output, runtime.checkpoint(inputs, for_tapes(run), len(first[0]), began))

    return stage


def checkpoint_loop(lower: int, upper: int, body_fun: Function, init_val: Any) -> Any:
    """val = body_fun(i, val) for i in range(lower, upper), as JAX's fori_loop, with a checkpoint now and then.

    The gradient of n steps then takes the memory of about sqrt(n) states and sqrt(n) steps, and runs each step twice.
    """

    @checkpoint
    def some_steps(steps: range, val: Any) -> Any:
        for i in steps:
            val = body_fun(i, val)
        return val

    steps = range(lower, upper)
    val, length = copied(init_val), max(math.isqrt(len(steps)), 1)
    for start in range(0, len(steps), length):
        if start and runtime.tapes_recording():  # or the state would keep the steps before it in the graph
            runtime.eval(tuple(arrays_in(val)))
        val = some_steps(steps[start : start + length], val)
    return val
