"""The transfers set: copies between NumPy's arrays and a GPU.

A call moves 10^9 bytes, in one copy or in several, so a row that takes 50,000 us moves 20 GB/s.
A download goes to a new array, whose pages may not be mapped yet.
"""

import argparse
from functools import cache

from .rows import Array, Peer, Row, shrunk, uniform

ELEMENTS = 250_000_000


def transfer_rows(ending: str, copies: int, shrink: int) -> dict[str, Row]:
    source = cache(lambda: uniform(shrunk(ELEMENTS // copies, shrink)))

    def upload(L: Peer) -> Array:
        for _ in range(copies):
            placed = L.put(source())
        return placed

    def download(L: Peer, a: Array) -> Array:
        for _ in range(copies):
            L.get(a)
        return a

    return {f"upload{ending}": Row(list, [upload]), f"download{ending}": Row(lambda: [source()], [download])}


def rows(options: argparse.Namespace) -> dict[str, Row]:
    return (
        transfer_rows("", 1, options.shrink)
        | transfer_rows("_40mb", 25, options.shrink)
        | transfer_rows("_10mb", 100, options.shrink)
    )
