"""Helpers for code that takes arrays."""

from __future__ import annotations

from typing import Any

from numpy.lib import array_utils
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .._shape.memory import in_host_memory

__all__ = ["byte_bounds", "normalize_axis_index", "normalize_axis_tuple"]


def byte_bounds(a: Any) -> tuple[int, int]:
    """The address of the lowest byte of an array on the CPU, and that just past its highest.

    To keep those true, its memory is shared as by DLPack, so work on it is not lazy from then on.
    """
    return array_utils.byte_bounds(in_host_memory(a))
