"""The call of a ufunc that has more than its operands: out, where, dtype and casting."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy

from .._base.operands import as_arrays, is_single
from .._base.promotion import cast
from .._base.results import Casting, deliver
from .._base.watched import varying_only_where
from .._convert import asarray
from .._core import Array, elementwise, manipulation, runtime, views
from .._types import AxisError, DType, DTypeLike, Ints, as_dtype, bool_
from .operands import as_result, loop_types, plain_operands, sort_of

if TYPE_CHECKING:
    from .ufunc import ufunc


def _is_foreign(value: object) -> bool:
    """Whether it is another library's array, as those of pandas and xarray are."""
    return hasattr(value, "__array__") and not isinstance(value, Array | numpy.ndarray | numpy.generic)


def call(function: ufunc[Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    inputs, outs = arguments[: function.nin], arguments[function.nin :]
    if not function.nin <= len(arguments) <= function.nargs:
        raise TypeError(
            f"{function.__name__}() takes {function.nin} to {function.nargs} positional arguments, not {len(arguments)}"
        )
    if outs and "out" in options:
        raise TypeError(f"{function.__name__}() got out both by position and by name")
    out = outs + (None,) * (function.nout - len(outs)) if outs else options.pop("out", None)
    for value in inputs:
        if type(value) is not Array and _is_foreign(value):
            if getattr(value, "__array_ufunc__", None):
                return _leave_to(value, function, inputs, options if out is None else {**options, "out": out})
            inputs = tuple(plain_operands(function.__name__, inputs))
    if function.signature is not None:
        return _call_on_cores(function, inputs, out, **options)
    return _call(function, inputs, out, **options)


def _leave_to(owner: Any, function: ufunc[Any], inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Such an array keeps its labels, and comes back to us if its elements are an Array."""
    if "out" in options:
        options["out"] = _outs(function, options["out"])
    result = owner.__array_ufunc__(function._theirs, "__call__", *inputs, **options)
    if result is NotImplemented:
        raise TypeError(f"a {type(owner).__name__} does not take part in {function.__name__} with these operands")
    return result


def _outs(function: ufunc[Any], out: Any) -> tuple[Any, ...]:
    if type(out) is not tuple:
        if function.nout > 1 and out is not None and out is not ...:
            raise TypeError(f"out must be a tuple for {function.__name__}")
        return (out,) * function.nout
    if len(out) != function.nout:
        raise ValueError(f"out must have an item for each of {function.nout} results, not {len(out)}")
    return out


def _in_type(x: Any, dtype: DType) -> Any:
    """A number stays one, so that a power by it is still made of products."""
    return cast(x, dtype) if type(x) is Array else dtype.type(x)


def _converted(
    function: ufunc[Any],
    inputs: Any,
    casting: Casting,
    dtype: DTypeLike | None = None,
    signature: Any = None,
    order: str | None = "K",
    subok: bool = True,
) -> Any:
    """The operands in the types that the options ask for. No value depends on `order` or `subok`."""
    if order not in (None, *"KACFkacf"):
        raise ValueError(f"order must be 'K', 'A', 'C' or 'F', not {order!r}")
    if dtype is not None:
        if signature is not None:
            raise TypeError("dtype and signature cannot both be given")
        signature = (None,) * function.nin + (as_dtype(dtype),) * function.nout
    if signature is None and casting == "same_kind":
        return inputs
    operands = plain_operands(function.__name__, inputs)
    types = loop_types(function.__name__, tuple(map(sort_of, operands)), signature, casting)
    return operands if signature is None else list(map(_in_type, operands, types))


def _call(
    function: ufunc[Any], inputs: Any, out: Any, /, where: Any = True, casting: Casting = "same_kind", **options: Any
) -> Any:
    outs = _outs(function, out)
    if where is not True and runtime.tapes_recording():
        inputs = [varying_only_where(as_mask(where, x), x) if isinstance(x, Array) else x for x in inputs]
    results = function._function(*_converted(function, inputs, casting, **options))
    if function.nout == 1:
        return store(results, outs[0], where, casting)
    return tuple(store(result, one, where, casting) for result, one in zip(results, outs, strict=True))


def _call_on_cores(
    function: ufunc[Any],
    inputs: Any,
    out: Any,
    /,
    axes: Sequence[Ints] | None = None,
    axis: int | None = None,
    keepdims: bool = False,
    casting: Casting = "same_kind",
    **options: Any,
) -> Any:
    """For the products, which take whole rows and matrices of their operands."""
    if axes is not None:
        if axis is not None or keepdims:
            raise NotImplementedError("the argument axes is not offered with axis or keepdims")
        return deliver(_along(function, inputs, axes, casting, options), _outs(function, out)[0], casting)
    if (axis is not None or keepdims) and function.__name__ != "vecdot":
        raise TypeError(f"{function.__name__} takes neither axis nor keepdims")
    result = function._function(*_converted(function, inputs, casting, **options), *([] if axis is None else [axis]))
    result = views.expand_dims(result, -1 if axis is None else axis) if keepdims else result
    (out,) = _outs(function, out)
    return views.never_scalar(result) if out is ... else deliver(result, out, casting)


def _along(function: ufunc[Any], inputs: Any, axes: Sequence[Ints], casting: Casting, options: dict[str, Any]) -> Array:
    """`axes` says where each operand has its rows or matrices, and then where the result is to have its own."""
    cores: list[Any] = [[core] if is_single(core) else core for core in axes]
    if function.__name__ == "vecdot" and len(cores) == 2:
        cores.append(())
    if len(cores) != 3:
        raise ValueError(f"axes must have an item for each operand and for the result, not {len(cores)}")
    counts = [sum(map(bool, core.split(","))) for core in re.findall(r"\((.*?)\)", function.signature or "")]
    operands = as_arrays(*inputs)
    if any(len(core) != min(count, x.ndim) for core, count, x in zip(cores, counts, operands, strict=False)):
        raise AxisError(f"axes {axes} do not fit the signature {function.signature}")
    moved = [views.moveaxis(x, core, range(-len(core), 0)) for x, core in zip(operands, cores, strict=False)]
    result = function._function(*_converted(function, moved, casting, **options))
    return manipulation.moveaxis(result, range(-len(cores[2]), 0), cores[2])


def as_mask(where: Any, like: Array) -> Array:
    if isinstance(where, Array | numpy.ndarray) and where.dtype != bool_:
        raise TypeError(f"where must be bools, not {where.dtype}")
    return where if isinstance(where, Array) else asarray(where, dtype=bool_, device=like.device)


def store(result: Array, out: Any, where: Any = True, casting: Casting = "same_kind") -> Any:
    """As deliver, but the result is broadcast, and kept only where the mask is true. Without `out` the rest is 0."""
    if out is None or out is ...:
        if where is not True:
            result = elementwise.where(as_mask(where, result), result, result.dtype.type(0))
        return views.never_scalar(result) if out is ... else as_result(result)
    if not isinstance(out, Array | numpy.ndarray):
        raise TypeError(f"out must be an array, not a {type(out).__name__}")
    if not numpy.can_cast(result.dtype, out.dtype, casting):
        raise TypeError(f"the rule {casting!r} does not let a result of {result.dtype} go to an out of {out.dtype}")
    if where is not True:
        kept = out if isinstance(out, Array) else asarray(out, device=result.device)
        result = elementwise.where(as_mask(where, result), cast(result, kept.dtype), kept)
    if manipulation.broadcast_shapes(result.shape, out.shape) != out.shape:
        raise ValueError(f"out has shape {out.shape}, but the result {result.shape}")
    return deliver(manipulation.broadcast_to(result, out.shape), out, "unsafe")
