"""The order of complex numbers and of whole columns, by sorts of reals.

Complex numbers go by their real and then their imaginary parts, and those with a NaN in either part come last.
"""

from __future__ import annotations

import math

from .._core import Array, dtypes, elementwise, manipulation, reductions, searching, views
from .._types import Ints, int8


def complex_keys(z: Array) -> list[Array]:
    """For lexsort."""
    return [z.imag, z.real, elementwise.isnan(z)]


def complex_argsort(z: Array, axis: int, descending: bool = False) -> Array:
    if not descending:
        return searching.lexsort(complex_keys(z), axis)
    return z.shape[axis] - 1 - views.flip(searching.lexsort(complex_keys(views.flip(z, axis)), axis), axis)


def complex_position(z: Array, axis: Ints | None, keepdims: bool, largest: bool) -> Array:
    """Where the first extreme is, or the first NaN."""
    real, imag = (z.real, z.imag) if largest else (-z.real, -z.imag)
    leads = real == reductions.max(real, axis, True)
    leads = leads & (imag == reductions.max(elementwise.where(leads, imag, -math.inf), axis, True))
    return reductions.argmax(elementwise.where(elementwise.isnan(z), 2, dtypes.astype(leads, int8)), axis, keepdims)


def _ranks_in_rows(x: Array) -> Array:
    order = searching.argsort(x, 1, False)
    ascending = manipulation.take_along_axis(x, order, 1)
    before, after = ascending[:, :-1], ascending[:, 1:]
    ranks = reductions.cumulative_sum((before != after) & (before == before), 1, None, True)
    return manipulation.take_along_axis(ranks, searching.argsort(order, 1, False), 1)


def ranks(keys: Array) -> Array:
    """For each column of a real matrix with elements, how many distinct columns come before it in a dictionary.

    NaNs equal one another. Rows are merged in pairs, so that many of them take few sorts.
    """
    keys = _ranks_in_rows(keys)
    while len(keys) > 1:
        paired = len(keys) // 2 * 2
        merged = keys[:paired:2] * keys.shape[1] + keys[1:paired:2]
        keys = _ranks_in_rows(manipulation.concat([merged, keys[paired:]], 0))
    return keys[0]


def real_keys(z: Array) -> Array:
    """For ranks: three rows for each row of a complex matrix."""
    parts = [dtypes.astype(key, z.real.dtype) for key in reversed(complex_keys(z))]
    return manipulation.reshape(manipulation.stack(parts, 1), (3 * len(z), z.shape[1]))
