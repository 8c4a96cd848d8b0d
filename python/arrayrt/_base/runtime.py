"""Backends and devices, evaluation, and seeing what the runtime does."""

from __future__ import annotations

import collections
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, TypeVar

from .._core import Array, runtime, version
from .._types import Device, DeviceLike, DType, as_device, complex64, complex128, float32, float64
from .choices import choose

__all__ = [
    "devices", "eval", "explain", "get_backend", "get_debug", "get_device", "get_memory_limit", "info",
    "reset_peak", "set_backend", "set_debug", "set_device", "set_memory_limit", "stats", "sync", "trim_memory",
]  # fmt: skip

T = TypeVar("T")

_calls_in_numpy: collections.Counter[tuple[str, int]] = collections.Counter()


def set_backend(name: str) -> None:
    """Select device 0 of "cuda", "opencl" or "cpu", for this thread and for those that have none yet."""
    runtime.set_backend(name)


def get_backend() -> str:
    """The name of the backend in force. If none is usable, a RuntimeError says why."""
    return runtime.selected()[0]


def set_device(device: int | DeviceLike) -> None:
    """Select any device, or by its number one of the backend in force. A failure changes nothing."""
    if isinstance(device, Device | str):
        backend, device = place_of(device)
        runtime.set_thread_device(backend, device)
    runtime.set_device(device)


def get_device() -> Device:
    """The device that new arrays go to."""
    return Device(*runtime.selected())


def _backends() -> Iterator[dict[str, Any]]:
    for name in itertools.takewhile(bool, map(runtime.backend_name, itertools.count())):
        yield runtime.backend_info(name)


def devices() -> tuple[Device, ...]:
    """Every usable device. This starts each backend."""
    return tuple(Device(backend["name"], id) for backend in _backends() for id in range(backend["device_count"]))


def info() -> dict[str, Any]:
    """The version, the active backend, and each backend with its devices or the reason that it has none."""
    backends = list(_backends())
    for backend in backends:
        count = backend.pop("device_count")
        backend["devices"] = [runtime.device_info(backend["name"], id) for id in range(count)]
    try:
        return {"version": version, "active": get_backend(), "backends": backends}
    except RuntimeError as error:
        return {"version": version, "active": "none", "reason": str(error), "backends": backends}


def place_of(device: DeviceLike | None) -> tuple[str, int]:
    """The backend and number of a device, or of the selected one."""
    if device is None:
        return runtime.selected()
    wanted = as_device(device)
    return wanted.backend, wanted.id


def on(device: DeviceLike | None, function: Callable[..., T], *arguments: object) -> T:
    """Call a function that makes arrays, so that they go to `device`."""
    if device is None:
        return function(*arguments)
    return runtime.call_on(*place_of(device), function, arguments)


@functools.cache
def _has_f64(backend: str, id: int) -> bool:
    return bool(runtime.device_info(backend, id)["f64"])


def default_float(device: DeviceLike | None = None) -> DType:
    backend, id = runtime.selected() if device is None else place_of(device)
    return float64 if _has_f64(backend, id) else float32


def default_complex(device: DeviceLike | None = None) -> DType:
    return complex128 if _has_f64(*place_of(device)) else complex64


def _arrays_in(values: Iterable[object]) -> Iterator[Array]:
    for value in values:
        if isinstance(value, Array):
            yield value
        elif isinstance(value, tuple | list):
            yield from _arrays_in(value)
        elif isinstance(held := getattr(value, "_array", None), Array):  # as a sparse matrix has
            yield held
        else:
            raise TypeError(f"expected an Array, not {type(value).__name__}")


def eval(*arrays: object) -> None:
    """Plan arrays, or lists and tuples of them, together and start the work. On a GPU it does not wait."""
    runtime.eval(tuple(_arrays_in(arrays)))


def sync() -> None:
    """Wait for the work that has been started. It evaluates nothing."""
    runtime.sync()


def explain(x: Array, /, format: Literal["text", "graphviz", "source"] = "text") -> str:
    """How `x` would be computed now. It runs nothing, and the wording may change."""
    return runtime.explain(x, choose("format", format, ("text", "graphviz", "source")))


def stats(device: DeviceLike | None = None) -> dict[str, int]:
    """The counters of ar_stats, such as "launches" and "bytes_in_use", of one device or of all together."""
    place = None if device is None else place_of(device)
    counters = runtime.stats(*place) if place else runtime.stats(None, 0)
    counters["host_fallbacks"] += _calls_in_numpy[place] if place else _calls_in_numpy.total()
    return counters


def count_host_fallback(x: Array) -> None:
    """Notes that NumPy has been given a copy of `x`, for a function that we lack."""
    _calls_in_numpy[runtime.device_of(x)] += 1


def reset_peak() -> None:
    """Start the counter "peak_bytes" again."""
    runtime.reset_peak()


def trim_memory() -> None:
    """Give the memory that is held for reuse back to every device."""
    runtime.trim_memory()


def set_memory_limit(bytes: int, /, *, device: DeviceLike | None = None) -> None:
    """Cap the memory that arrays take on a device. 0 means no cap."""
    runtime.set_memory_limit(*place_of(device), bytes)


def get_memory_limit(*, device: DeviceLike | None = None) -> int:
    """The cap on a device's memory, or 0."""
    return runtime.get_memory_limit(*place_of(device))


def set_debug(on: bool, /) -> None:
    """Wait for each launch, and check the accesses of kernels."""
    runtime.set_debug(on)


def get_debug() -> bool:
    """Whether the debugging mode is on."""
    return runtime.get_debug()
