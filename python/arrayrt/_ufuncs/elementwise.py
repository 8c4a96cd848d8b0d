"""The elementwise functions that are not ufuncs: bounds, rounding, parts of complex numbers, and a few of analysis."""

from __future__ import annotations

import inspect
import math
import operator
from typing import Any

import ml_dtypes
import numpy

from .._base.direct import NUMBER, direct
from .._base.foreign import by_own_method, has_own
from .._base.operands import as_array, axes_of
from .._base.promotion import cast, inexact
from .._base.results import Out
from .._convert import asarray
from .._core import Array, elementwise, maths, reductions, runtime, views
from .._types import COMPLEXES, FLOATS, INEXACT, INTEGERS, ArrayLike, DType, bool_, float16
from . import catalog
from .calls import store
from .operands import as_result, common_type, plain_operands, widened

__all__ = [
    "angle", "around", "clip", "complex_from_parts", "fix", "i0", "imag", "nan_to_num", "real", "real_if_close",
    "round", "rsqrt", "sinc", "unwrap",
]  # fmt: skip

_RANGES = {dtype: (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max) for dtype in INTEGERS}


def _limits(dtype: DType) -> Any:
    return ml_dtypes.finfo(dtype)  # type: ignore[no-untyped-call]


_LARGEST = {dtype: float(_limits(dtype).max) for dtype in FLOATS}


@direct(elementwise.clip, "a", "a_min", "a_max", dtypes=FLOATS, a_min=(*NUMBER, Array), a_max=(*NUMBER, Array))
@direct(elementwise.clip, "a", "a_min", "a_max", dtypes=INTEGERS, a_min=int, a_max=int)
def clip(
    a: ArrayLike,
    a_min: ArrayLike | None = None,
    a_max: ArrayLike | None = None,
    out: Out = None,
    *,
    min: ArrayLike | None = None,
    max: ArrayLike | None = None,
    **kwargs: Any,
) -> Array:
    """`a` held between two bounds, or None. Where they cross, it is the upper. The other arguments are a ufunc's."""
    if min is not None or max is not None:
        if (a_min is not None and min is not None) or a_max is not None:
            raise ValueError("the bounds are given either as a_min and a_max, or as min and max")
        a_min, a_max = min if a_min is None else a_min, max
    if type(a) is not Array and has_own(a, "clip"):
        return by_own_method(clip, a, min=a_min, max=a_max, out=out)
    x = a if type(a) is Array else asarray(a)
    if x.dtype in _RANGES:  # a bound that no element can reach need not fit the type
        lowest, highest = _RANGES[x.dtype]
        a_min = None if type(a_min) is int and a_min < lowest else a_min
        a_max = None if type(a_max) is int and a_max > highest else a_max
    if type(a_min) is not type(a_max) and hasattr(a_max, "dtype") and a_min is not None:
        x = cast(x, common_type(plain_operands("clip", (x, a_min, a_max))))  # all three promote at once
    # Of equal values the second is taken, so a zero that is in range keeps its sign.
    if a_max is not None and a_min is not None and out is None and not kwargs:
        return elementwise.minimum(a_max, elementwise.maximum(a_min, x))
    if a_max is None:
        return catalog.maximum(x if a_min is None else a_min, x, out, **kwargs)
    typing = {name: kwargs[name] for name in ("dtype", "casting") if name in kwargs}
    return catalog.minimum(a_max, x if a_min is None else catalog.maximum(a_min, x, **typing), out, **kwargs)


# The bounds have two names each, and `help` shows those that the standard and NumPy share.
clip.__signature__ = inspect.signature(lambda a, min=None, max=None, out=None, **kwargs: None)  # type: ignore[attr-defined]


def _rounded(x: Array, decimals: int) -> Array:
    factor = 10.0 ** abs(decimals) if abs(decimals) <= 308 else math.inf
    return elementwise.round(x * factor) / factor if decimals > 0 else elementwise.round(x / factor) * factor


@direct(elementwise.round, "a", dtypes=INEXACT)
def round(a: ArrayLike, decimals: int = 0, out: Out = None) -> Array:
    """To the nearest multiple of 10 ** -decimals. A tie goes to the even one."""
    if type(a) is not Array and has_own(a, "round"):
        return by_own_method(round, a, decimals=decimals, out=out)
    x, decimals = a if type(a) is Array else asarray(a), operator.index(decimals)
    if x.dtype is bool_:
        if decimals:
            raise TypeError("bools cannot be rounded to decimals")
        result = as_result(cast(x, float16))
    elif not decimals or (decimals > 0 and x.dtype in INTEGERS):
        result = elementwise.round(x)
    elif x.dtype in COMPLEXES:
        result = maths.complex_from_parts(_rounded(x.real, decimals), _rounded(x.imag, decimals))
    else:
        result = cast(_rounded(x, decimals), x.dtype)
    return result if out is None else store(result, out)


around = round


def fix(x: ArrayLike, out: Out = None) -> Array:
    """The same as trunc."""
    return catalog.trunc(x, out)


def real(val: ArrayLike) -> Array:
    """A view of the real parts. A real array is given as it is."""
    return (val if type(val) is Array else as_result(asarray(val))).real


def imag(val: ArrayLike) -> Array:
    """A view of the imaginary parts. Those of a real array are zeros, and read-only."""
    return (val if type(val) is Array else as_result(asarray(val))).imag


def complex_from_parts(real: ArrayLike, imag: ArrayLike, /) -> Array:
    """real + 1j * imag, which is exact for infinities and NaN too."""
    return maths.complex_from_parts(real, imag)


def angle(z: ArrayLike, deg: bool = False) -> Array:
    """The argument of each complex number, in radians or degrees."""
    x = as_array(z)
    radians = elementwise.angle(x) if x.dtype in INEXACT else elementwise.atan2(0, x)
    return radians * (180 / math.pi) if deg else radians


def real_if_close(a: ArrayLike, tol: float = 100) -> Array:
    """The real parts if every imaginary one is less than `tol`, else `a`. Above 1, `tol` counts epsilons. It waits."""
    x = asarray(a)
    if x.dtype not in COMPLEXES:
        return x
    bound = tol * float(_limits(x.dtype).eps) if tol > 1 else tol
    return x.real if reductions.all(abs(x.imag) < bound, None, False) else x


def _with_finite(x: Array, nan: Any, posinf: Any, neginf: Any) -> Array:
    largest, result = _LARGEST[x.dtype], x
    if type(nan) is float and posinf is None and neginf is None:
        return elementwise.where(elementwise.isnan(x), nan, elementwise.clip(x, -largest, largest))
    for found, value in (
        (elementwise.isnan(x), nan),
        (x == math.inf, largest if posinf is None else posinf),
        (x == -math.inf, -largest if neginf is None else neginf),
    ):
        result = elementwise.where(found, value, result)
    if result.dtype in COMPLEXES:
        raise TypeError("what takes the place of NaN or an infinity must be real")
    return cast(views.broadcast_to(result, x.shape), x.dtype).copy()


def nan_to_num(
    x: ArrayLike,
    copy: bool = True,
    nan: ArrayLike = 0.0,
    posinf: ArrayLike | None = None,
    neginf: ArrayLike | None = None,
) -> Array:
    """With numbers for NaN and the infinities, which by default become the type's extremes. In place without `copy`."""
    given = as_array(x)
    if given.dtype in COMPLEXES:
        result = maths.complex_from_parts(*(_with_finite(p, nan, posinf, neginf) for p in (given.real, given.imag)))
    else:
        result = _with_finite(given, nan, posinf, neginf) if given.dtype in FLOATS else given.copy()
    if not copy and isinstance(x, Array | numpy.ndarray) and not views.is_scalar(given):
        result = store(result, x)
    return as_result(result)


def rsqrt(x: ArrayLike, /) -> Array:
    """1 / sqrt(x), of real numbers."""
    return elementwise.rsqrt(x)


def _sinc_for_tapes(turned: Array, value: Array) -> Array:
    """The same value. Near 0 the derivatives of the quotient would cancel, so there they are those of a series."""
    near = abs(turned) < 0.125
    square, away = elementwise.where(near, turned, 0) ** 2, elementwise.where(near, 1, turned)
    series = 1 - square / 6 * (1 - square / 20 * (1 - square / 42 * (1 - square / 72 * (1 - square / 110))))
    return elementwise.where(near, value + (series - runtime.stop_gradient(series)), elementwise.sin(away) / away)


def sinc(x: ArrayLike) -> Array:
    """sin(pi x) / (pi x), which is 1 at 0."""
    given = inexact(as_array(x))
    turned = widened(given) * math.pi
    away = elementwise.where(turned == 0, 1, turned)
    result = elementwise.where(turned == 0, 1, elementwise.sin(away) / away)
    if runtime.tapes_watching(turned):
        result = _sinc_for_tapes(turned, runtime.stop_gradient(result))
    return as_result(cast(result, given.dtype))


def i0(x: ArrayLike) -> Array:
    """The modified Bessel function of the first kind, of order 0."""
    return views.never_scalar(maths.i0(x))


def unwrap(p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi) -> Array:
    """With whole periods added, so that no step along the axis is over half a period. One under `discont` is kept."""
    x = as_array(p)
    (axis,) = axes_of(x, axis)
    before = (slice(None),) * axis
    steps = reductions.diff(x, None, None, axis, 1)
    shifted = steps + period  # for its type
    whole = shifted.dtype in INTEGERS
    half = period // 2 if whole else period / 2
    wrapped = (steps + half) % period - half
    if not whole or period % 2 == 0:  # a step of just half a period keeps its direction
        wrapped = elementwise.where((wrapped == -half) & (steps > 0), half, wrapped)
    added = elementwise.where(abs(steps) < (period / 2 if discont is None else discont), 0, wrapped - steps)
    result = cast(x, shifted.dtype).copy()
    result[(*before, slice(1, None))] += reductions.cumulative_sum(added, axis, shifted.dtype, False)
    return result
