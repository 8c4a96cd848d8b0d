"""The variants set: programs of the same kinds as the patterns, in other types, sizes, axes and spellings.

A name begins with its kind, so that `--only 'stencil_*'` picks one kind.
"""

import argparse

from ..rows import Row
from ..scaled import at_scale
from . import products, reductions, shapes, stencils, stores


def table(k: int) -> dict[str, Row]:
    return stores.table(k) | shapes.table(k) | reductions.table(k) | stencils.table(k) | products.table(k)


def rows(options: argparse.Namespace) -> dict[str, Row]:
    return at_scale(table, options)
