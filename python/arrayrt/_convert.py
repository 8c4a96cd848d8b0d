"""From Python's numbers, lists and buffers to arrays, and back."""

from __future__ import annotations

import array
import itertools
import numbers
import operator
import sys
from collections.abc import Iterable
from typing import Any

from . import _types as types
from ._core import Array, creation, dlpack, dtypes, host, manipulation, runtime
from ._dlpack import from_dlpack
from ._runtime import default_complex, default_float, get_device, on, place_of
from ._types import COMPLEXES, HALVES, INTEGERS, Device, DeviceLike, DType, DTypeLike, as_dtype

_MAX_RANK = 32
_SEQUENCES = (list, tuple, range)
_KINDS_BY_FORMAT = {
    "?": "bool",
    **dict.fromkeys("bhilqn", "signed integer"),
    **dict.fromkeys("BHILQN", "unsigned integer"),
    **dict.fromkeys("efd", "real floating"),
    **dict.fromkeys(("Zf", "Zd", "F", "D"), "complex floating"),
}
_DTYPES_BY_LAYOUT = {(dtype._kind, dtype.itemsize): dtype for dtype in (*types.STANDARD_DTYPES, types.float16)}
_NATIVE_ORDERS = "@=" + ("<" if sys.byteorder == "little" else ">!")


def asarray(
    obj: object, /, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None, copy: bool | None = None
) -> Array:
    """An array from an array, a number, nested lists, or a buffer such as NumPy's arrays are.

    Others' memory is copied, so that work on it can be lazy. With copy=False it is shared, as by from_dlpack.
    """
    wanted = None if dtype is None else as_dtype(dtype)
    if isinstance(obj, Array):
        return converted(obj, wanted, device, copy)
    if copy is not None and not copy:
        return converted(_share(obj), wanted, device, False)
    return on(device, _from_host, obj, wanted)


def _share(obj: object) -> Array:
    if hasattr(obj, "__dlpack__"):
        return from_dlpack(obj, copy=False)
    view = _view_of(obj)
    if view is None:
        raise ValueError(f"a {type(obj).__name__} cannot become an array without a copy")
    return dlpack.share_buffer(view, dtype_of_view(view))


def converted(x: Array, dtype: DType | None, device: DeviceLike | None, copy: bool | None) -> Array:
    """`x` in a type and on a device. It is `x` itself if it needs no change, unless `copy`."""
    moves = device is not None and place_of(device) != runtime.device_of(x)
    casts = dtype is not None and dtype is not x.dtype
    if (moves or casts) and copy is not None and not copy:
        raise ValueError("another type or device needs a copy")
    narrows = dtype is not None and (dtype.itemsize < x.dtype.itemsize or x.dtype is types.float64)
    if moves and not narrows:
        x = runtime.to_device(x, *place_of(device))
    if casts or (copy and not moves):
        x = dtypes.astype(x, dtype or x.dtype)
    return runtime.to_device(x, *place_of(device)) if moves and narrows else x


def _from_host(obj: Any, dtype: DType | None) -> Array:
    if isinstance(obj, range):
        whole = dtype if dtype in INTEGERS else types.int64
        return converted(creation.arange_int(obj.start, obj.stop, obj.step, whole, False), dtype, None, None)
    if isinstance(obj, _SEQUENCES):
        return _from_nested(obj, dtype)
    view = _view_of(obj)
    if view is not None:
        return _from_view(view, dtype)
    if isinstance(obj, numbers.Number):
        return _from_numbers([obj], {type(obj)}, (), dtype)
    if hasattr(obj, "__dlpack__"):
        return converted(from_dlpack(obj, device=get_device(), copy=True), dtype, None, None)
    if hasattr(obj, "__array__") and (view := _view_of(obj.__array__())) is not None:
        return _from_view(view, dtype)
    raise TypeError(f"a {type(obj).__name__} cannot become an array")


def _view_of(obj: Any) -> memoryview | None:
    try:
        view = memoryview(obj)
    except (TypeError, ValueError, BufferError):  # the last two for dates, and for arrays that are not on the host
        return None
    return view if view.ndim == getattr(obj, "ndim", view.ndim) else None  # one date of NumPy's shows as bytes


def dtype_of_view(view: memoryview) -> DType:
    dtype = _DTYPES_BY_LAYOUT.get((_KINDS_BY_FORMAT.get(view.format.lstrip(_NATIVE_ORDERS), ""), view.itemsize))
    if dtype is None:
        raise TypeError(f"arrayrt has no element type for a buffer of format {view.format!r}")
    return dtype


def _from_view(view: memoryview, dtype: DType | None) -> Array:
    source: Any = view.obj
    is_numpy = hasattr(source, "__array_interface__") and hasattr(source, "astype")
    if is_numpy and (not source.dtype.isnative or not view.contiguous):  # NumPy is the faster at these
        import numpy

        part: Any = numpy.asarray(view)  # which may be a slice of the source
        view = memoryview(part.astype(part.dtype.newbyteorder("="), order="A"))
    own, shape = dtype_of_view(view), view.shape or ()
    if dtype is not None and own in (types.float64, types.complex128) and default_float() is not types.float64:
        return converted(on("cpu", _from_view, view, None), dtype, get_device(), None)  # cast on the host
    if view.f_contiguous and not view.c_contiguous:
        axes = range(view.ndim)[::-1]
        x = manipulation.permute_dims(host.from_buffer(view, own, shape[::-1]), axes)
    else:
        x = host.from_buffer(view if view.contiguous else view.tobytes(), own, shape)
    return converted(x, dtype, None, None)


def _check_depth(obj: Any) -> None:
    for _ in range(_MAX_RANK + 1):
        if not isinstance(obj, _SEQUENCES):
            return
        obj = obj[0] if obj else None
    raise ValueError(f"the lists are nested more than {_MAX_RANK} deep")


def _from_nested(obj: Any, dtype: DType | None) -> Array:
    _check_depth(obj)
    shape: list[int] = []
    level: list[Any] = [obj]
    kinds: set[type] = {type(obj)}
    while level and all(issubclass(kind, _SEQUENCES) for kind in kinds):
        lengths = set(map(len, level))
        if len(lengths) > 1:
            raise ValueError(f"the lists along axis {len(shape)} have different lengths")
        shape.append(lengths.pop())
        level = list(itertools.chain.from_iterable(level))
        kinds = set(map(type, level))
    if all(issubclass(kind, numbers.Number) for kind in kinds):
        return _from_numbers(level, kinds, tuple(shape), dtype)
    device = next((item.device for item in level if isinstance(item, Array)), None)
    stacked = manipulation.stack([asarray(item, dtype=dtype, device=device) for item in level], 0)
    return manipulation.reshape(stacked, (*shape, *stacked.shape[1:]))


def dtype_for(kind: type[Any], device: DeviceLike | None = None) -> DType:
    """The type of an array of such numbers."""
    if issubclass(kind, bool):
        return types.bool_
    if hasattr(kind, "dtype"):  # one of NumPy's
        return as_dtype(kind().dtype.type)
    if issubclass(kind, numbers.Integral):
        return types.int64
    is_complex = issubclass(kind, numbers.Complex) and not issubclass(kind, numbers.Real)
    return default_complex(device) if is_complex else default_float(device)


def _from_numbers(values: list[Any], kinds: set[type], shape: tuple[int, ...], dtype: DType | None) -> Array:
    if dtype is None:
        dtype = common_dtype([], [dtype_for(kind) for kind in kinds or [float]])
    items: Iterable[Any] = values
    if dtype is types.bool_:
        return host.from_buffer(bytes(map(bool, values)), dtype, shape)
    if dtype in HALVES:
        return dtypes.astype(_from_numbers(values, kinds, shape, default_float()), dtype)
    if dtype in COMPLEXES:
        items = [part for value in map(complex, values) for part in (value.real, value.imag)]
    elif dtype in INTEGERS and not kinds <= {int, bool}:
        items = map(int, values)
    return host.from_buffer(array.array(dtype._format, items), dtype, shape)


def common_dtype(operands: Iterable[Any], listed: Iterable[DType]) -> DType:
    return dtypes.result_type(operands, bytes({dtype._code for dtype in listed}))


def as_operand(obj: Any, like: Array | None) -> Array | complex | None:
    """For the extension: an Array or a plain number for an argument that is neither, or None if it is foreign."""
    if isinstance(obj, int):
        if like is None or like.dtype._kind not in ("real floating", "complex floating"):
            raise OverflowError("the integer does not fit in 64 bits")
        return float(obj)
    if isinstance(obj, bytes | bytearray):
        return None
    if isinstance(obj, _SEQUENCES):
        return asarray(obj, device=None if like is None else like.device)
    view = _view_of(obj)
    if view is None:
        return None
    if like is not None and view.ndim == 0 and hasattr(obj, "item"):
        dtype_of_view(view)
        number: complex = obj.item()
        return number
    return asarray(obj, device=None if like is None else like.device)


def as_index(obj: Any, like: Array) -> Array | int:
    """For the extension: likewise for an item of an index."""
    item = obj if isinstance(obj, int) else as_operand(obj, like)
    if isinstance(item, bool):
        return asarray(item, device=like.device)
    if isinstance(item, Array):
        return dtypes.astype(item, types.int64) if item.size == 0 and isinstance(obj, _SEQUENCES) else item
    try:
        return int(operator.index(obj))
    except TypeError:
        raise IndexError(f"a {type(obj).__name__} is not an index") from None


def as_values(values: object, target: Array) -> Array:
    """What is to be written into `target`: unless it is an Array, in that one's type and on its device."""
    if not isinstance(target, Array):
        raise TypeError(f"only an Array can be updated, not a {type(target).__name__}")
    return values if isinstance(values, Array) else asarray(values, dtype=target.dtype, device=target.device)


def to_bytes(x: Array) -> bytearray:
    data = bytearray(x.size * x.dtype.itemsize)
    host.read_into(x, data)
    return data


def to_list(x: Array) -> Any:
    if x.ndim == 0:
        return host.item(x)
    if x.dtype in HALVES:
        x = dtypes.astype(x, types.float32)
    letter: Any = x.dtype._format
    items: list[Any] = memoryview(to_bytes(x)).cast(letter).tolist()
    if x.dtype in COMPLEXES:
        items = list(map(complex, items[::2], items[1::2]))
    counts = list(itertools.accumulate(x.shape, operator.mul))
    for count, extent in zip(counts[-2::-1], x.shape[:0:-1], strict=True):
        items = [items[i * extent : (i + 1) * extent] for i in range(count)]
    return items


def unpickle(data: bytes, dtype: str, shape: tuple[int, ...], backend: str, id: int) -> Array:
    """Pickles name this function. They load on their own device if that is usable, else on the selected one."""
    usable = id < runtime.backend_info(backend)["device_count"]
    return on(Device(backend, id) if usable else None, host.from_buffer, data, dtype, shape)
