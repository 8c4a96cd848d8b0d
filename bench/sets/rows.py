"""What the rows of peers.py are made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np

Array = Any  # of whichever library is being timed
Peer = SimpleNamespace
Workload = Callable[..., Any]  # takes the peer, and then the inputs
Maker = Callable[[], Sequence[Array]]

BINDING = "arrayrt.python"

rng = np.random.default_rng(1)


@dataclass
class Row:
    """The ways to write one workload: those for any peer, and by name those of a peer that has its own."""

    make_inputs: Maker
    common: Sequence[Workload]
    own: Mapping[str, Sequence[Workload]] = field(default_factory=dict)
    steps: int = 1  # a call has this many like steps, and the time is for one
    in_place: bool = False  # a call updates its first input and returns it
    make_checked_inputs: Maker | None = None  # if given, arrayrt's results on these are compared with NumPy's

    def ways(self, peer: str) -> Sequence[Workload]:
        return self.own.get(peer, self.common)


def uniform(*shape: int, low: float = 0.0, high: float = 1.0) -> Array:
    return low + (high - low) * rng.random(shape, dtype=np.float32)


def shrunk(extent: int, shrink: int) -> int:
    return max(1, extent // shrink)
