"""Several steps of a stencil, by rolling, by shrinking slices and by assignment to the interior."""

from ..rows import Array, Peer, Row
from ..scaled import program

INNER = slice(1, -1)


def burgers(L: Peer, u: Array) -> Array:
    for _ in range(6):
        left, right = L.xp.roll(u, 1, 0), L.xp.roll(u, -1, 0)
        u = u - 0.1 * u * (u - left) + 0.2 * (left - 2.0 * u + right)
    return u


def smooth_line(L: Peer, u: Array) -> Array:
    for _ in range(4):
        u = L.assign(u, INNER, (u[:-2] + u[1:-1] + u[2:]) / 3.0)
    return u


def box_blur(L: Peer, u: Array) -> Array:
    for _ in range(3):
        across = u[:, :-2] + u[:, 1:-1] + u[:, 2:]
        u = (across[:-2] + across[1:-1] + across[2:]) / 9.0
    return u


def poisson(L: Peer, u: Array, source: Array) -> Array:
    for _ in range(4):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u = L.assign(u, (INNER, INNER), 0.25 * (around - 1e-3 * source[1:-1, 1:-1]))
    return u


def periodic_laplacian(L: Peer, u: Array) -> Array:
    total = -2.0 * u.ndim * u
    for axis in range(u.ndim):
        total = total + L.xp.roll(u, 1, axis) + L.xp.roll(u, -1, axis)
    return total


def gray_scott(L: Peer, u: Array, v: Array) -> tuple[Array, Array]:
    for _ in range(3):
        reaction = 0.5 * u * v * v
        u = u + 0.16 * periodic_laplacian(L, u) - reaction + 0.035 * (1.0 - u)
        v = v + 0.08 * periodic_laplacian(L, v) + reaction - 0.1 * v
    return u, v


def periodic_heat(L: Peer, u: Array) -> Array:
    for _ in range(3):
        u = u + 0.1 * periodic_laplacian(L, u)
    return u


def heat_inside_box(u: Array) -> Array:
    around = u[:-2, 1:-1, 1:-1] + u[2:, 1:-1, 1:-1] + u[1:-1, :-2, 1:-1] + u[1:-1, 2:, 1:-1]
    return 0.4 * u[1:-1, 1:-1, 1:-1] + 0.1 * (around + u[1:-1, 1:-1, :-2] + u[1:-1, 1:-1, 2:])


def shrinking_heat(L: Peer, u: Array) -> Array:
    return heat_inside_box(heat_inside_box(u))


def heat_by_turns(L: Peer, u: Array) -> Array:
    other = L.assign(L.xp.zeros_like(u), (INNER,) * 3, heat_inside_box(u))
    return L.assign(u, (INNER,) * 3, heat_inside_box(other))


def table(k: int) -> dict[str, Row]:
    side, short_side = (round((elements * k * k) ** (1 / 3)) for elements in (50_000, 25_000))
    return {
        "stencil_1d_roll_f64": program(burgers, (25_000 * k * k + 1,), dtype="f8"),
        "stencil_1d_interior": program(smooth_line, (50_000 * k * k + 1,), in_place=True),
        "stencil_2d_shrinking": program(box_blur, (200 * k + 1, 250 * k + 3)),
        "stencil_2d_interior_f64": program(poisson, *[(110 * k + 2, 120 * k + 2)] * 2, dtype="f8", in_place=True),
        "stencil_2d_two_fields": program(gray_scott, *[(150 * k, 170 * k)] * 2),
        "stencil_3d_roll": program(periodic_heat, (side, side + 1, side + 3)),
        "stencil_3d_shrinking_f64": program(shrinking_heat, (short_side,) * 3, dtype="f8"),
        "stencil_3d_interior": program(heat_by_turns, (side,) * 3, in_place=True),
    }
