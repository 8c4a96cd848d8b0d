"""Guards that keep NaN out of derivatives. They change no value, and cost nothing unless a tape watches."""

from __future__ import annotations

from .._core import Array, elementwise, runtime


def varying_only_where(mask: Array, x: Array) -> Array:
    """`x` as an operand of work that counts only under the mask. Elsewhere no derivative reaches it, not even NaN."""
    return elementwise.where(mask, x, runtime.stop_gradient(x)) if runtime.tapes_watching(x) else x


def root_of_squares(total: Array) -> Array:
    """The root of a sum of squares, which like a norm has the derivative 0 at 0."""
    if not runtime.tapes_watching(total):
        return elementwise.sqrt(total)
    return elementwise.where(total == 0, 0, elementwise.sqrt(varying_only_where(total != 0, total)))
