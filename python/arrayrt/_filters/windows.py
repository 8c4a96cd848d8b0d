"""What signal and ndimage share: weights that slide along some of an array's axes."""

from __future__ import annotations

from collections.abc import Sequence

from .._base.choices import choose
from .._core import Array, dtypes, filters, manipulation
from .._shape.padding import PAD_MODES
from .._types import FLOATS, INEXACT, DType, int64, uint64

_MOST_AXES = 3


def slide(
    x: Array,
    weights: Array,
    reversed: bool,
    mode: str,
    method: str,
    boundary: str = "constant",
    value: float = 0.0,
    origin: Sequence[int] = (),
    *,
    integer_value: int = 0,
    skip_zeros: bool = False,
) -> Array:
    """The convolution, or correlation, with weights of the same rank. Axes along which they are 1 long are a batch."""
    codes = (
        choose("mode", mode, ("full", "same", "valid")),
        choose("method", method, ("auto", "direct", "fft")),
        PAD_MODES.index(boundary),
    )
    if not x.ndim:
        return slide(x[None], weights[None], reversed, mode, method, boundary, value, skip_zeros=skip_zeros)[0]
    axes = [axis for axis in range(x.ndim) if weights.shape[axis] != 1 or (origin and origin[axis])] or [x.ndim - 1]
    if method == "direct" and x.ndim - axes[0] <= _MOST_AXES:
        axes = list(range(axes[0], x.ndim))
    weights = manipulation.reshape(weights, [weights.shape[axis] for axis in axes])
    last = range(-len(axes), 0)
    shifts = [origin[axis] for axis in axes] if origin else ()
    result = filters.slide(
        manipulation.moveaxis(x, axes, last), weights, reversed, *codes, value, shifts, integer_value, skip_zeros
    )
    return manipulation.moveaxis(result, last, axes)


def wrapped_into(x: Array, dtype: DType) -> Array:
    """astype, but as in SciPy a float is truncated also for bool, and wraps around if it is too large."""
    if dtype not in INEXACT and dtype is not uint64 and x.dtype in FLOATS:
        x = dtypes.astype(x, int64)
    return x if x.dtype is dtype else dtypes.astype(x, dtype)
