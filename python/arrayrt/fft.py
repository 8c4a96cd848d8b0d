"""Discrete Fourier transforms: the standard's fft extension, the two-axis forms and next_fast_len."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

from ._base.choices import choose
from ._base.runtime import default_float, on
from ._core import Array
from ._core import fft as _fft
from ._types import ArrayLike, DeviceLike, DTypeLike, Ints

__all__ = [
    "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifft2", "ifftn", "ifftshift", "ihfft", "irfft",
    "irfft2", "irfftn", "next_fast_len", "rfft", "rfft2", "rfftfreq", "rfftn",
]  # fmt: skip

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Several: TypeAlias = Sequence[int] | None


def _points(n: int) -> int:
    if n < 1:
        raise ValueError(f"a transform needs at least one point, not {n}")
    return n


def _transform(function: Callable[..., Array], x: ArrayLike, lengths: Several, axes: Several, norm: Norm) -> Array:
    if lengths is not None and axes is None:
        axes = range(-len(lengths), 0)
    scaling = 0 if norm is None else choose("norm", norm, ("backward", "ortho", "forward"))
    return function(x, axes, () if lengths is None else lengths, scaling)


def fft(x: ArrayLike, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The discrete Fourier transform, along one axis."""
    return _transform(_fft.fftn, x, None if n is None else (_points(n),), (axis,), norm)


def ifft(x: ArrayLike, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of fft, along one axis."""
    return _transform(_fft.ifftn, x, None if n is None else (_points(n),), (axis,), norm)


def rfft(x: ArrayLike, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The transform of real data, to the frequencies from 0 up, along one axis."""
    return _transform(_fft.rfftn, x, None if n is None else (_points(n),), (axis,), norm)


def irfft(x: ArrayLike, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of rfft, along one axis."""
    return _transform(_fft.irfftn, x, None if n is None else (_points(n),), (axis,), norm)


def hfft(x: ArrayLike, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The real transform of half of a Hermitian signal, along one axis."""
    return _transform(_fft.hfftn, x, None if n is None else (_points(n),), (axis,), norm)


def ihfft(x: ArrayLike, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of hfft, along one axis."""
    return _transform(_fft.ihfftn, x, None if n is None else (_points(n),), (axis,), norm)


def fftn(x: ArrayLike, /, *, s: Several = None, axes: Several = None, norm: Norm = "backward") -> Array:
    """fft along several axes, by default all."""
    return _transform(_fft.fftn, x, s, axes, norm)


def ifftn(x: ArrayLike, /, *, s: Several = None, axes: Several = None, norm: Norm = "backward") -> Array:
    """ifft along several axes, by default all."""
    return _transform(_fft.ifftn, x, s, axes, norm)


def rfftn(x: ArrayLike, /, *, s: Several = None, axes: Several = None, norm: Norm = "backward") -> Array:
    """rfft along several axes, by default all."""
    return _transform(_fft.rfftn, x, s, axes, norm)


def irfftn(x: ArrayLike, /, *, s: Several = None, axes: Several = None, norm: Norm = "backward") -> Array:
    """irfft along several axes, by default all."""
    return _transform(_fft.irfftn, x, s, axes, norm)


def fft2(x: ArrayLike, /, *, s: Several = None, axes: Several = (-2, -1), norm: Norm = "backward") -> Array:
    """fftn, by default along the last two axes."""
    return _transform(_fft.fftn, x, s, axes, norm)


def ifft2(x: ArrayLike, /, *, s: Several = None, axes: Several = (-2, -1), norm: Norm = "backward") -> Array:
    """ifftn, by default along the last two axes."""
    return _transform(_fft.ifftn, x, s, axes, norm)


def rfft2(x: ArrayLike, /, *, s: Several = None, axes: Several = (-2, -1), norm: Norm = "backward") -> Array:
    """rfftn, by default along the last two axes."""
    return _transform(_fft.rfftn, x, s, axes, norm)


def irfft2(x: ArrayLike, /, *, s: Several = None, axes: Several = (-2, -1), norm: Norm = "backward") -> Array:
    """irfftn, by default along the last two axes."""
    return _transform(_fft.irfftn, x, s, axes, norm)


def fftfreq(n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: DeviceLike | None = None) -> Array:
    """The frequency of each entry of fft, for `n` samples that lie `d` apart."""
    return on(device, _fft.fftfreq, default_float(device) if dtype is None else dtype, n, d)


def rfftfreq(n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: DeviceLike | None = None) -> Array:
    """The frequency of each entry of rfft, for `n` samples that lie `d` apart."""
    return on(device, _fft.rfftfreq, default_float(device) if dtype is None else dtype, n, d)


def fftshift(x: ArrayLike, /, *, axes: Ints | None = None) -> Array:
    """`x` with frequency 0 rolled to the middle of the axes."""
    return _fft.fftshift(x, axes)


def ifftshift(x: ArrayLike, /, *, axes: Ints | None = None) -> Array:
    """The inverse of fftshift."""
    return _fft.ifftshift(x, axes)


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on that is fast on every backend."""
    return _fft.next_fast_len(target, real)
