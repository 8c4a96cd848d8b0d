"""Rows that bench_suite lacks. Their sizes follow from one scale, and NumPy checks arrayrt's results."""

import argparse
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .rows import Array, Row, Workload, rng

Shape = tuple[int, ...]

# The inputs grow as the square of the scale. Most rows read about 40 MB on a CPU and 460 MB on a GPU.
SCALES = {"cpu": 14, "cuda": 48}


def program(function: Workload, *shapes: Shape, dtype: str = "f4", low: float = 0.0, in_place: bool = False) -> Row:
    """A row whose inputs have these shapes, and values from `low` up to 1."""

    def make_inputs() -> list[Array]:
        inputs = [rng.random(shape, dtype=np.dtype(dtype)) for shape in shapes]
        return [low + (1 - low) * a for a in inputs] if low else inputs

    return Row(make_inputs, [function], in_place=in_place)


def at_scale(table: Callable[[int], dict[str, Row]], options: argparse.Namespace) -> dict[str, Row]:
    """The rows of `table`. They are checked at no more than the CPU's size, since NumPy is slow at a GPU's."""
    scale = max(1, round(SCALES[options.device] / math.sqrt(options.shrink)))
    checked = table(min(scale, SCALES["cpu"]))
    return {name: replace(row, make_checked_inputs=checked[name].make_inputs) for name, row in table(scale).items()}
