"""The calls set: what one operation on 1,000 elements costs from Python, with the release of its result.

arrayrt only records it, while an eager peer computes it too.
"""

import argparse
import timeit
from typing import Any

from .rows import Array, Peer, Row, uniform

STEPS = 5000
STATEMENTS = {
    "add": "a + b",
    "scale": "a * 2.0",
    "subtract_from": "2 - a",
    "negative": "-a",
    "less": "a < b",
    "matmul": "a @ b",
    "slice": "a[1:]",
    "exp": "xp.exp(a)",
    "sum": "xp.sum(a)",
    "zeros": "xp.zeros(8)",
}


def statement_row(statement: str) -> Row:
    names: dict[str, Any] = {}
    timer = timeit.Timer(statement, globals=names)

    def repeat(L: Peer, a: Array, b: Array) -> Array:
        names.update(xp=L.xp, a=a, b=b)
        timer.timeit(STEPS)
        return a

    return Row(lambda: [uniform(1000), uniform(1000)], [repeat], steps=STEPS)


def rows(options: argparse.Namespace) -> dict[str, Row]:
    return {name: statement_row(statement) for name, statement in STATEMENTS.items()}
