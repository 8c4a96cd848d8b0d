"""The patterns set: fourteen everyday expressions, at sizes that are not round."""

import argparse
import itertools

from .rows import Array, Peer, Row
from .scaled import at_scale, program

HEAT_STEPS = 4
RELAXATION = 1.2
VELOCITIES = list(itertools.product((-1, 0, 1), repeat=2))
WEIGHTS = [4 / 9, 1 / 9, 1 / 36]  # of a velocity that moves along no axis, one or two


def normal_equations(L: Peer, a: Array, x: Array) -> Array:
    return a.T @ (a @ x)


def both_products(L: Peer, a: Array, right: Array, left: Array) -> tuple[Array, Array]:
    return a @ right, left @ a


def heat_four_steps(L: Peer, u: Array) -> Array:
    roll = L.xp.roll
    for _ in range(HEAT_STEPS):
        u = 0.25 * (roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1))
    return u


def fourth_difference(L: Peer, u: Array) -> Array:
    second = u[2:] - 2.0 * u[1:-1] + u[:-2]
    return second[2:] - 2.0 * second[1:-1] + second[:-2]


def transposed_dot(L: Peer, a: Array, b: Array) -> Array:
    return L.xp.sum(a.T * b)


def softmax_columns(L: Peer, a: Array) -> Array:
    weights = L.xp.exp(a - L.xp.amax(a, axis=0, keepdims=True))
    return weights / L.xp.sum(weights, axis=0, keepdims=True)


def layer_norm(L: Peer, a: Array, gain: Array) -> Array:
    centred = a - L.xp.mean(a, axis=1, keepdims=True)
    variance = L.xp.mean(centred**2, axis=1, keepdims=True)
    return centred / L.xp.sqrt(variance + 1e-5) * gain


def unit_vectors(L: Peer, a: Array) -> Array:
    lengths = L.xp.sqrt(L.xp.sum(a**2, axis=1, keepdims=True))
    return a / lengths


def narrow_moments(L: Peer, a: Array) -> tuple[Array, Array]:
    tilted = L.xp.exp(a) * a
    return L.xp.mean(a, axis=0), L.xp.mean(tilted, axis=0)


def small_matrices(L: Peer, a: Array, b: Array) -> Array:
    return a @ b + a


def powers(L: Peer, a: Array, b: Array) -> Array:
    return (a - b) ** 2 + a**3 + b**0.5


def max_pool(L: Peer, image: Array) -> Array:
    height, width, channels = image.shape
    blocks = L.xp.reshape(image, (height // 2, 2, width // 2, 2, channels))
    return L.xp.amax(blocks, axis=(1, 3))


def density(L: Peer, x: Array, samples: Array) -> Array:
    apart = x[:, None] - samples[None, :]
    return L.xp.mean(L.xp.exp(-50.0 * apart**2), axis=1)


def collide(moved: list[Array]) -> list[Array]:
    """Relaxes the nine populations of a lattice Boltzmann fluid towards their equilibrium."""
    mass = sum(moved[1:], moved[0])
    u = (moved[6] + moved[7] + moved[8] - moved[0] - moved[1] - moved[2]) / mass
    v = (moved[2] + moved[5] + moved[8] - moved[0] - moved[3] - moved[6]) / mass

    def equilibrium(x: int, y: int) -> Array:
        along = 3.0 * (x * u + y * v)
        return WEIGHTS[abs(x) + abs(y)] * mass * (1.0 + along + 0.5 * along**2 - 1.5 * (u**2 + v**2))

    return [f + RELAXATION * (equilibrium(*VELOCITIES[i]) - f) for i, f in enumerate(moved)]


def boltzmann(L: Peer, f: Array) -> Array:
    roll = L.xp.roll
    return L.xp.stack(collide([roll(roll(f[i], x, 0), y, 1) for i, (x, y) in enumerate(VELOCITIES)]))


def table(k: int) -> dict[str, Row]:
    area = k * k
    listed = [
        program(normal_equations, (500 * area + 1, 100), (100,)),
        program(both_products, (200 * k + 1, 250 * k), (250 * k,), (200 * k + 1,)),
        program(heat_four_steps, (200 * k, 250 * k)),
        program(fourth_difference, (50_000 * area + 3,)),
        program(transposed_dot, (150 * k + 1, 200 * k), (200 * k, 150 * k + 1)),
        program(softmax_columns, (1000, 50 * area)),
        program(layer_norm, (50 * area, 1001), (1001,)),
        program(unit_vectors, (16_000 * area + 1, 3)),
        program(narrow_moments, (1700 * area + 1, 29)),
        program(small_matrices, (2000 * area, 3, 3), (2000 * area, 3, 3)),
        program(powers, (30_000 * area + 1,), (30_000 * area + 1,)),
        program(max_pool, (120 * k, 140 * k, 3)),
        program(density, (300 * k + 1,), (400 * k + 1,)),
        program(boltzmann, (9, 70 * k, 80 * k), low=0.5),
    ]
    return {row.common[0].__name__: row for row in listed}


def rows(options: argparse.Namespace) -> dict[str, Row]:
    return at_scale(table, options)
