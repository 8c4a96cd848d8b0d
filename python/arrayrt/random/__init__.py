"""Random numbers, drawn as from NumPy's Generator. They are lazy and fuse, and are not NumPy's values."""

from __future__ import annotations

import numbers
import operator
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any

from .._base.dtypes import finfo
from .._base.operands import as_arrays, is_single
from .._base.runtime import default_float, on
from .._convert import asarray
from .._core import Array, elementwise, manipulation, reductions
from .._core import random as _random
from .._shape.manipulation import broadcast_arrays, broadcast_shapes
from .._types import COMPLEXES, ArrayLike, DeviceLike, DTypeLike, Ints, as_dtype, bool_, int64, uint8, uint64

__all__ = ["Generator", "default_rng", "philox"]


def _key(seed: Any) -> int:
    """A seed of 64 bits is the key itself, as in C. Any other is hashed."""
    if seed is None:
        return int.from_bytes(os.urandom(8), "little")
    words = [operator.index(word) for word in ([seed] if is_single(seed) else seed)]
    if any(word < 0 for word in words):
        raise ValueError("a seed cannot be negative")
    if len(words) == 1 and words[0] < 2**64:
        return words[0]
    import hashlib  # it loads OpenSSL, which few programs need

    return int.from_bytes(hashlib.sha256(",".join(map(hex, words)).encode()).digest()[:8], "little")


def _check_interval(low: float, high: float, dtype: DTypeLike) -> None:
    if high < low:
        raise ValueError(f"high cannot be below low, as {high} is below {low}")
    if not all(abs(value) <= finfo(dtype).max for value in (low, high, high - low)):
        raise OverflowError(f"the bounds {low} and {high}, and their distance, must be finite in {as_dtype(dtype)}")


def _parameters(pair: tuple[Any, Any], device: DeviceLike | None) -> list[Array]:
    return as_arrays(*pair) if device is None else [asarray(value, device=device) for value in pair]


def _check_intervals(low: Array, high: Array, dtype: DTypeLike | None) -> None:
    """_check_interval of the first pair that would fail it. Complex bounds have no order."""
    if low.dtype in COMPLEXES or high.dtype in COMPLEXES:
        return
    widest = default_float(low.device)
    dtype = widest if dtype is None else dtype
    least, most = broadcast_arrays(asarray(low, dtype=widest), asarray(high, dtype=widest))
    reach = elementwise.maximum(elementwise.maximum(abs(least), abs(most)), most - least)
    unfit = ~((least <= most) & (reach <= finfo(dtype).max))
    if reductions.any(unfit, None, False):
        _check_interval(float(least[unfit][0]), float(most[unfit][0]), dtype)


def _shape_with(first: Array, second: Array, size: Ints | None) -> tuple[int, ...]:
    """The shape of a draw with two parameters."""
    shape = broadcast_shapes(first.shape, second.shape, () if size is None else size)
    if size is not None and shape != broadcast_shapes(size):
        raise ValueError(f"parameters of shapes {first.shape} and {second.shape} do not broadcast to {size}")
    return shape


def _check_scale(scale: ArrayLike) -> None:
    if isinstance(scale, numbers.Real):
        if float(scale) < 0:
            raise ValueError(f"scale cannot be negative, as {scale} is")
        return
    scales = asarray(scale)
    if scales.dtype not in COMPLEXES and reductions.any(scales < 0, None, False):
        _check_scale(float(scales[scales < 0][0]))


class Generator:
    """A seed, and a stream that each draw advances by one. Threads may share it, and a copy repeats its draws."""

    def __init__(self, seed: int | Sequence[int] | None = None, stream: int = 0) -> None:
        self.seed, self.stream = _key(seed), stream
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        return f"Generator(seed={self.seed}, stream={self.stream})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (self.seed, self.stream)

    def _draw(self, device: DeviceLike | None, function: Callable[..., Array], *arguments: object) -> Array:
        with self._lock:
            drawn = on(device, function, self.seed, self.stream, *arguments)
            self.stream = (self.stream + 1) % 2**64
        return drawn

    def _floats(
        self, function: Callable[..., Array], size: Ints | None, dtype: DTypeLike | None, device: DeviceLike | None
    ) -> Array:
        return self._draw(
            device, function, default_float(device) if dtype is None else dtype, () if size is None else size
        )

    def random(
        self, size: Ints | None = None, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None
    ) -> Array:
        """Uniform on [0, 1)."""
        return self._floats(_random.uniform, size, dtype, device)

    def standard_normal(
        self, size: Ints | None = None, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None
    ) -> Array:
        """Normal, with mean 0 and variance 1."""
        return self._floats(_random.normal, size, dtype, device)

    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        size: Ints | None = None,
        *,
        dtype: DTypeLike | None = None,
        device: DeviceLike | None = None,
    ) -> Array:
        """Uniform from `low` up to `high`, which is never drawn."""
        if isinstance(low, numbers.Real) and isinstance(high, numbers.Real):
            low, high, dtype = float(low), float(high), default_float(device) if dtype is None else dtype
            _check_interval(low, high, dtype)
            return self._draw(device, _random.uniform_between, low, high, dtype, () if size is None else size)
        least, most = _parameters((low, high), device)
        _check_intervals(least, most, dtype)
        dtype = default_float(least.device) if dtype is None else dtype
        return self._draw(None, _random.uniform_between, least, most, dtype, _shape_with(least, most, size))

    def normal(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Ints | None = None,
        *,
        dtype: DTypeLike | None = None,
        device: DeviceLike | None = None,
    ) -> Array:
        """Normal, with mean `loc` and standard deviation `scale`."""
        if isinstance(loc, numbers.Real) and isinstance(scale, numbers.Real):
            _check_scale(scale)
            return self._floats(_random.normal, size, dtype, device) * float(scale) + float(loc)
        mean, deviation = _parameters((loc, scale), device)
        _check_scale(scale if isinstance(scale, numbers.Real) else deviation)
        drawn = self._floats(_random.normal, _shape_with(mean, deviation, size), dtype, mean.device)
        return drawn * asarray(deviation, dtype=drawn.dtype) + asarray(mean, dtype=drawn.dtype)

    def integers(
        self,
        low: int,
        high: int | None = None,
        size: Ints | None = None,
        dtype: DTypeLike = int64,
        endpoint: bool = False,
        *,
        device: DeviceLike | None = None,
    ) -> Array:
        """Uniform on the integers from `low` up to `high`, or from 0 up to `low`. The bounds are single numbers."""
        least, most = map(operator.index, (0, low) if high is None else (low, high))
        most -= not endpoint
        shape = () if size is None else size
        if most < least and 0 in broadcast_shapes(shape):  # nothing is drawn, so nothing need lie between
            least = most = 0
        if as_dtype(dtype) is not bool_:
            return self._draw(device, _random.integers, least, most, dtype, shape)
        if most > 1:
            raise OverflowError(f"{most} does not fit in a bool")
        return self._draw(device, _random.integers, least, most, uint8, shape) != 0

    def bits(self, size: Ints | None = None, dtype: DTypeLike = uint64, *, device: DeviceLike | None = None) -> Array:
        """Uniform on all of an integer type."""
        return self._draw(device, _random.bits, dtype, () if size is None else size)

    def permutation(self, x: int | ArrayLike, axis: int = 0, *, device: DeviceLike | None = None) -> Array:
        """The slices along an axis in a random order, or for a count the numbers below it."""
        if is_single(x):
            return self._draw(device, _random.permutation, x)
        leading = manipulation.moveaxis(asarray(x, device=device), axis, 0)
        return manipulation.moveaxis(self._draw(None, _random.shuffle, leading), 0, axis)

    def shuffle(self, x: Array, axis: int = 0) -> None:
        """permutation, in place."""
        if not isinstance(x, Array) or not x.ndim:
            raise TypeError("only an Array with an axis can be shuffled")
        x[...] = self.permutation(x, axis)


def default_rng(seed: int | Sequence[int] | Generator | None = None) -> Generator:
    """A generator. Without a seed, the system supplies one. A Generator is returned as it is."""
    return seed if isinstance(seed, Generator) else Generator(seed)


def philox(rng: Generator, first: int, count: int, *, device: DeviceLike | None = None) -> Array:
    """Blocks of Philox4x32-10 from the generator's present stream, as uint32 of shape (count, 4)."""
    return on(device, _random.philox, rng.seed, rng.stream, first, count)
