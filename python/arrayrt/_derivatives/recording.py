"""One call of a function on a reverse tape, and the arrays that go into a derivative and come out of it."""

from __future__ import annotations

import functools
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy

from .._convert import asarray
from .._core import Array, runtime
from .._shape.creation import zeros_like
from .._types import INEXACT
from ..sparse._csr import is_any_sparse
from .trees import leaves, map_tree, of_kind, rebuilt

Function = Callable[..., Any]


def own_array(leaf: Any) -> Array:
    """An array that no later write changes, and that has its handle now. A number becomes a scalar."""
    if isinstance(leaf, Array):
        return leaf.copy()
    if is_any_sparse(leaf):
        raise TypeError("a sparse matrix cannot be an input or an output of a derivative; use its data")
    try:
        return asarray(leaf) if isinstance(leaf, numpy.ndarray) else asarray(leaf)[()].copy()
    except TypeError as error:
        raise TypeError(
            f"{error}; a derivative takes arrays and numbers, alone or in tuples, lists and dicts"
        ) from None


def derivative_for(value: Array, given: Any) -> Array:
    """A tangent or a cotangent as an array on its value's device. None, and any for integers, is zeros."""
    if given is None or value.dtype not in INEXACT:
        return zeros_like(value)
    return asarray(given, value.dtype if isinstance(given, int | float) else None, device=value.device)


def _watched(tape: int, x: Array, tangent: Array | None = None) -> Array:
    return of_kind(runtime.watch(tape, x, tangent), x) if x.dtype in INEXACT else x


def watched_along(tape: int, x: Array, tangent: Any) -> Array:
    if x.dtype not in INEXACT and tangent is not None and asarray(tangent).any():
        raise TypeError(f"cannot differentiate by an input of {x.dtype}; pass floats, or None as its tangent")
    return _watched(tape, x, derivative_for(x, tangent))


def split_aux(result: Any, has_aux: bool) -> tuple[Any, tuple[Any, ...]]:
    """The output, and a tuple of the rest if there is one."""
    if has_aux and not (isinstance(result, tuple | list) and len(result) == 2):
        raise TypeError(f"with has_aux the function must return a pair, not a {type(result).__name__}")
    return (result[0], (result[1],)) if has_aux else (result, ())


class _Busy(threading.local):
    def __init__(self) -> None:
        self.recordings: list[Recording] = []


_busy = _Busy()


def for_tapes(callback: Function) -> Function:
    """What to give the library in place of a callback.

    The collector cannot see a cycle that goes through a tape, as from a model to its pullback and back to its method.
    So the recordings hold the callback, for as long as the library holds what stands in for it. With no recording, no
    tape outlasts the present derivative.
    """
    if not _busy.recordings:
        return callback
    stand_in = functools.partial(weakref.proxy(callback))
    for recording in _busy.recordings:
        recording.callbacks[stand_in] = callback
    return stand_in


class Recording:
    """One call of a function on a reverse tape, which lasts as long as this object or until `end`."""

    def __init__(self, fun: Function, primals: tuple[Any, ...], has_aux: bool) -> None:
        self.tape = tape = runtime.tape_begin(False)
        self.end = weakref.finalize(self, runtime.tape_end, tape)
        self.end.atexit = False
        self.callbacks: weakref.WeakKeyDictionary[Function, Function] = weakref.WeakKeyDictionary()
        _busy.recordings.append(self)
        try:
            self.variables = map_tree(lambda leaf: _watched(tape, own_array(leaf)), primals)
            output, self.aux = split_aux(fun(*map_tree(own_array, self.variables)), has_aux)
            self.output = map_tree(own_array, output)
            runtime.tape_stop(tape)
        except BaseException:
            self.end()
            raise
        finally:
            _busy.recordings.pop()

    def pull_back(self, outputs: Sequence[Array], cotangents: Sequence[Array], keep: bool = True) -> Any:
        """A gradient for each variable. Without `keep` that ends the tape."""
        variables = leaves(self.variables)
        watched = [x for x in variables if x.dtype in INEXACT]
        if not keep:
            self.end.detach()
        _busy.recordings.append(self)
        try:
            found = iter(runtime.pull_back(self.tape, outputs, cotangents, watched, keep))
        finally:
            _busy.recordings.pop()
        return rebuilt(
            self.variables, [of_kind(next(found), x) if x.dtype in INEXACT else zeros_like(x) for x in variables]
        )

    def require(self, kinds: str, inputs: bool, advice: str) -> None:
        for x in leaves(self.variables if inputs else self.output):
            if ("f" if x.dtype in INEXACT and x.dtype.kind != "c" else x.dtype.kind) not in kinds:
                raise TypeError(
                    f"cannot differentiate {'by an input' if inputs else 'an output'} of {x.dtype}; {advice}"
                )
