"""Changes of sampling rate."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, overload

from .._base.choices import choose
from .._base.operands import as_array, as_arrays, at_least_one, axes_of
from .._base.promotion import inexact
from .._base.runtime import default_float, on
from .._convert import asarray
from .._core import Array, fft, filtering, reductions
from .._maths.quantiles import median
from .._shape.ranges import arange
from .._types import ArrayLike
from . import waves
from .design import firwin

__all__ = ["decimate", "resample", "resample_poly", "upfirdn"]

_MODES = {
    "constant": waves.CONSTANT, "edge": waves.EDGE, "reflect": waves.EVEN, "symmetric": waves.SYMMETRIC,
    "wrap": waves.WRAP, "antireflect": waves.ODD, "antisymmetric": waves.ANTISYMMETRIC, "smooth": waves.SMOOTH,
    "line": waves.LINE,
}  # fmt: skip
_BACKGROUNDS: dict[str, Callable[[Array, int], Array]] = {
    "mean": lambda x, axis: reductions.mean(x, axis, True),
    "median": lambda x, axis: median(x, axis, keepdims=True),
    "minimum": lambda x, axis: reductions.min(x, axis, True),
    "maximum": lambda x, axis: reductions.max(x, axis, True),
}
_KAISER_5 = ("kaiser", 5.0)
_NAMED = (str, tuple, int, float)  # what get_window takes; any other window is its own values


def _rate(name: str, rate: float) -> int:
    if rate != int(rate):
        raise ValueError(f"{name} must be a whole number, not {rate}")
    return at_least_one(name, int(rate))


def upfirdn(
    h: ArrayLike, x: ArrayLike, up: int = 1, down: int = 1, axis: int = -1, mode: str = "constant", cval: float = 0
) -> Array:
    """Each `down`th sample of the convolution of `h` with `x`, whose samples have been spread `up` apart."""
    signal, taps = map(waves.floats, as_arrays(x, h))
    boundary = waves.looked_up("mode", mode, _MODES)
    return filtering.between_rates(False, signal, taps, axis, _rate("up", up), _rate("down", down), cval, boundary)


def resample_poly(
    x: ArrayLike,
    up: int,
    down: int,
    axis: int = 0,
    window: waves.Window | ArrayLike = _KAISER_5,
    padtype: str = "constant",
    cval: float | None = None,
) -> Array:
    """The signal at `up / down` times its rate. `window` names that of the low-pass filter, or is the filter's taps."""
    up, down = _rate("up", up), _rate("down", down)
    if cval is not None and padtype != "constant":
        raise ValueError(f"cval has no effect when padtype is {padtype!r}")
    boundary = waves.looked_up("padtype", padtype, _MODES | dict.fromkeys(_BACKGROUNDS, waves.CONSTANT))
    if up == down:
        return as_array(x).copy()
    if not isinstance(window, _NAMED):
        signal, given = map(waves.floats, as_arrays(x, window))
        taps: Array | None = given
    else:
        signal, taps, most = waves.floats(inexact(as_array(x))), None, max(up, down) // math.gcd(up, down)
        if window != _KAISER_5:
            taps = firwin(20 * most + 1, 1 / most, window=window, dtype=signal.real.dtype, device=signal.device)
    if padtype not in _BACKGROUNDS:
        return filtering.between_rates(True, signal, taps, axis, up, down, 0 if cval is None else cval, boundary)
    background = _BACKGROUNDS[padtype](signal, axis)
    return filtering.between_rates(True, signal - background, taps, axis, up, down, 0, boundary) + background


Weights = Callable[[Array], ArrayLike]
Domain = Literal["time", "freq"]


def _spectral_weights(window: waves.Window | ArrayLike | Weights, count: int, like: Array) -> Array:
    real = default_float(like.device)
    if callable(window):
        return asarray(window(on(like.device, fft.fftfreq, real, count, 1.0)), device=like.device)
    if isinstance(window, _NAMED):
        return fft.fftshift(waves.get_window(window, count, device=like.device), None)
    return asarray(window, device=like.device)


@overload
def resample(
    x: ArrayLike, num: int, t: None = ..., axis: int = ..., window: waves.Window | ArrayLike | Weights | None = ...,
    domain: Domain = ...,
) -> Array: ...  # fmt: skip
@overload
def resample(
    x: ArrayLike, num: int, t: ArrayLike, axis: int = ..., window: waves.Window | ArrayLike | Weights | None = ...,
    domain: Domain = ...,
) -> tuple[Array, Array]: ...  # fmt: skip
def resample(
    x: ArrayLike,
    num: int,
    t: ArrayLike | None = None,
    axis: int = 0,
    window: waves.Window | ArrayLike | Weights | None = None,
    domain: Domain = "time",
) -> Array | tuple[Array, Array]:
    """A periodic signal in `num` samples, through its spectrum. Given its times `t`, it gives the new ones too."""
    signal = as_array(x)
    count = signal.shape[axes_of(signal, axis)[0]]
    weights = None if window is None else _spectral_weights(window, count, signal)
    result = filtering.resample(signal, axis, num, weights, bool(choose("domain", domain, ("time", "freq"))))
    if t is None:
        return result
    times = inexact(asarray(t, device=signal.device))
    return result, times[0] + (times[1] - times[0]) * (count / num) * arange(num, device=signal.device)


def decimate(
    x: ArrayLike,
    q: int,
    n: int | None = None,
    ftype: Literal["iir", "fir"] = "iir",
    axis: int = -1,
    zero_phase: bool = True,
) -> Array:
    """Each `q`th sample, after a low-pass filter of order `n`."""
    fir = bool(choose("ftype", ftype, ("iir", "fir")))
    return filtering.decimate(as_array(x), axis, q, 0 if n is None else at_least_one("n", n), fir, not zero_phase)
