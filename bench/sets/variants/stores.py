"""Results that are put together from pieces, and updates of a part of an array."""

from dataclasses import replace

from ..patterns import VELOCITIES, collide
from ..rows import BINDING, Array, Peer, Row
from ..scaled import program


def boltzmann_channels_last(L: Peer, f: Array) -> Array:
    moved = [L.xp.roll(f[:, :, i], velocity, (0, 1)) for i, velocity in enumerate(VELOCITIES)]
    result = L.xp.zeros_like(f)
    for i, population in enumerate(collide(moved)):
        result = L.assign(result, (..., i), population)
    return result


def euler_flux(L: Peer, state: Array) -> Array:
    mass, momentum, energy = state[0], state[1], state[2]
    speed = momentum / mass
    pressure = 0.4 * (energy - 0.5 * momentum * speed)
    flux = L.assign(L.xp.empty_like(state), 0, momentum)
    flux = L.assign(flux, 1, momentum * speed + pressure)
    return L.assign(flux, 2, (energy + pressure) * speed)


def cartesian(L: Peer, radius: Array, polar: Array, azimuth: Array) -> Array:
    ring = radius * L.xp.sin(polar)
    return L.xp.stack([ring * L.xp.cos(azimuth), ring * L.xp.sin(azimuth), radius * L.xp.cos(polar)], axis=-1)


def rotate_halves(L: Peer, a: Array, angle: Array) -> Array:
    half = a.shape[1] // 2
    x, y, cos, sin = a[:, :half], a[:, half:], L.xp.cos(angle), L.xp.sin(angle)
    return L.xp.concat([x * cos - y * sin, x * sin + y * cos], axis=1)


def update_box(L: Peer, a: Array) -> Array:
    """A ninth of the array."""
    box = tuple(slice(n // 3, 2 * n // 3) for n in a.shape)
    return L.assign(a, box, 1.0 - a[box])


def update_red_points(L: Peer, a: Array) -> Array:
    return L.assign(a, (slice(None), slice(0, None, 2)), 0.5 * (a[:, ::2] + a[:, 1::2]))


def update_masked(L: Peer, a: Array) -> Array:
    mask = a > 0.5
    a[mask] = 1.5 - a[mask]
    return a


def update_where(L: Peer, a: Array) -> Array:
    """For compilers that need to know every shape."""
    return L.assign(a, ..., L.xp.where(a > 0.5, 1.5 - a, a))


def masked_row(*shape: int, dtype: str) -> Row:
    row = program(update_where, shape, dtype=dtype, in_place=True)
    return replace(row, own={BINDING: [update_masked], "numpy": [update_masked, update_where]})


def table(k: int) -> dict[str, Row]:
    area = k * k
    return {
        "store_channels_f64": program(boltzmann_channels_last, (50 * k + 1, 55 * k, 9), dtype="f8", low=0.5),
        "store_planes": program(euler_flux, (3, 16_000 * area + 1), low=0.5),
        "store_stack_last": program(cartesian, *[(16_000 * area + 1,)] * 3),
        "store_concat": program(rotate_halves, (350 * area, 96), (350 * area, 48)),
        "store_box": program(update_box, (200 * k + 1, 250 * k + 3), in_place=True),
        "store_strided_f64": program(update_red_points, (150 * k + 1, 170 * k), dtype="f8", in_place=True),
        "store_masked": masked_row(50_000 * area + 1, dtype="f4"),
        "store_masked_f64": masked_row(150 * k + 1, 170 * k, dtype="f8"),
    }
