"""Arrays on their way to and from the files that NumPy reads and writes."""

from __future__ import annotations

from typing import Any

import numpy

from .._convert import asarray, to_numpy
from .._core import Array
from .._types import DTYPES, DeviceLike, bfloat16, check_plain


def is_numeric(value: object) -> bool:
    """Whether it is an array of NumPy's that one of ours can stand for."""
    return type(value) is numpy.ndarray and value.dtype.kind in "biufc" and value.dtype.newbyteorder("=") in DTYPES


def from_file(value: Any, device: DeviceLike | None) -> Any:
    """Numbers go to the device. Strings, dates, records and objects stay as NumPy gives them."""
    if isinstance(value, list):
        return [from_file(column, device) for column in value]
    return asarray(value, device=device) if is_numeric(value) else value


def for_file(value: Any) -> numpy.ndarray[Any, Any]:
    check_plain(value)
    elements = to_numpy(value) if isinstance(value, Array) else numpy.asarray(value)
    if elements.dtype == bfloat16:
        raise TypeError("NumPy's files have no code for bfloat16; cast it to float32")
    return elements
