"""The peers' side of the simulations set: whole programs, written as a first draft would be."""

import argparse

import numpy as np

from .rows import Array, Peer, Row, shrunk, uniform

WAVE_STEPS = 4
COURANT_SQUARED = 0.25
DESCENT_STEPS = 10
LEARNING_RATE = 4.0
SOFTENING = 0.01
TIME_STEP = 0.001


def wave(L: Peer, u: Array, before: Array) -> tuple[Array, Array]:
    for _ in range(WAVE_STEPS):
        laplacian = -6 * u
        for axis in range(3):
            laplacian = laplacian + L.xp.roll(u, 1, axis) + L.xp.roll(u, -1, axis)
        u, before = 2 * u - before + COURANT_SQUARED * laplacian, u
    return u, before


def logistic(L: Peer, x: Array, labels: Array) -> Array:
    w = L.xp.zeros_like(x[0, :])
    for _ in range(DESCENT_STEPS):
        p = 1 / (1 + L.xp.exp(-(x @ w)))
        w = w - LEARNING_RATE / x.shape[0] * (x.T @ (p - labels))
    return w


def nbody(L: Peer, position: Array, velocity: Array, mass: Array) -> tuple[Array, Array]:
    apart = position - position[:, None, :]
    square = L.xp.sum(apart * apart, axis=2) + SOFTENING
    pull = mass / (square * L.xp.sqrt(square))
    velocity = velocity + TIME_STEP * L.xp.sum(apart * pull[:, :, None], axis=1)
    return position + TIME_STEP * velocity, velocity


def examples(count: int, features: int) -> list[Array]:
    x = uniform(count, features) - 0.5
    return [x, (x[:, 0] > 0).astype(np.float32)]


def rows(options: argparse.Namespace) -> dict[str, Row]:
    side, count, bodies = (512, 1 << 20, 1 << 14) if options.device == "cuda" else (192, 1 << 17, 1 << 12)
    planes, count, bodies = (shrunk(extent, options.shrink) for extent in (side, count, bodies))
    return {
        "wave": Row(lambda: [uniform(planes, side, side) for _ in range(2)], [wave]),
        "logistic": Row(lambda: examples(count, 128), [logistic]),
        "nbody": Row(lambda: [uniform(bodies, 3), uniform(bodies, 3), uniform(bodies)], [nbody]),
    }
