"""Reductions over operands in different layouts, and those that carry several values."""

from functools import partial

from ..rows import Array, Peer, Row
from ..scaled import program


def asymmetry(L: Peer, a: Array) -> Array:
    return L.xp.amax(L.xp.abs(a - a.T), axis=(0, 1))


def diagonal_of_product(L: Peer, a: Array, b: Array) -> Array:
    return L.xp.sum(a * b.T, axis=1)


def channel_errors(L: Peer, channels_first: Array, channels_last: Array) -> Array:
    return L.xp.mean((L.xp.moveaxis(channels_first, 0, -1) - channels_last) ** 2, axis=(0, 1))


def variance(L: Peer, a: Array, axis: int | None) -> Array:
    return L.xp.var(a, axis=axis, correction=0)


def batch_norm(L: Peer, a: Array) -> Array:
    mean = L.xp.mean(a, axis=(0, 2), keepdims=True)
    return (a - mean) / L.xp.std(a, axis=(0, 2), keepdims=True, correction=0)


def logsumexp(L: Peer, a: Array, axis: int) -> Array:
    largest = L.xp.amax(a, axis=axis, keepdims=True)
    return largest + L.xp.log(L.xp.sum(L.xp.exp(a - largest), axis=axis, keepdims=True))


def softmax(L: Peer, a: Array, axis: int) -> Array:
    weights = L.xp.exp(a - L.xp.amax(a, axis=axis, keepdims=True))
    return weights / L.xp.sum(weights, axis=axis, keepdims=True)


def cosines(L: Peer, a: Array, b: Array) -> Array:
    return L.xp.sum(a * b, axis=0) / L.xp.sqrt(L.xp.sum(a * a, axis=0) * L.xp.sum(b * b, axis=0))


def table(k: int) -> dict[str, Row]:
    area = k * k
    matrix, half_matrix = (200 * k + 1, 250 * k + 3), (150 * k + 1, 170 * k + 1)
    return {
        "reduce_asymmetry": program(asymmetry, (220 * k + 1, 220 * k + 1)),
        "reduce_diagonal_f64": program(diagonal_of_product, (100 * k + 1, 130 * k), (130 * k, 100 * k + 1), dtype="f8"),
        "reduce_layouts": program(channel_errors, (24, 30 * k + 1, 35 * k), (30 * k + 1, 35 * k, 24)),
        "reduce_var_0": program(partial(variance, axis=0), matrix),
        "reduce_var_1": program(partial(variance, axis=1), (area + 1, 40_001)),
        "reduce_var_middle_f64": program(partial(variance, axis=1), (5 * k, 50 * k + 1, 100), dtype="f8"),
        "reduce_var_all": program(partial(variance, axis=None), matrix),
        "reduce_batch_norm": program(batch_norm, (4 * k, 48, 260 * k + 1)),
        "reduce_logsumexp_0_f64": program(partial(logsumexp, axis=0), half_matrix, dtype="f8", low=-9),
        "reduce_logsumexp_1": program(partial(logsumexp, axis=1), (area, 50_257), low=-9),
        "reduce_softmax_long": program(partial(softmax, axis=1), (area, 50_257), low=-9),
        "reduce_softmax_middle": program(partial(softmax, axis=1), (2 * k, 21, 1200 * k + 1), low=-9),
        "reduce_cosines": program(cosines, half_matrix, half_matrix),
    }
