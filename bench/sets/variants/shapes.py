"""Short and odd rows, narrow columns, slices at any offset, and outer products."""

from ..patterns import layer_norm, narrow_moments, unit_vectors
from ..rows import Array, Peer, Row
from ..scaled import program


def unit_columns(L: Peer, a: Array) -> Array:
    return a / L.xp.sqrt(L.xp.sum(a * a, axis=0))


def softmax_rows(L: Peer, a: Array) -> Array:
    weights = L.xp.exp(a - L.xp.amax(a, axis=-1, keepdims=True))
    return weights / L.xp.sum(weights, axis=-1, keepdims=True)


def normalise_channels(L: Peer, image: Array, mean: Array, deviation: Array) -> Array:
    return (image - mean) / deviation


def grey(L: Peer, image: Array) -> Array:
    return 0.299 * image[..., 0] + 0.587 * image[..., 1] + 0.114 * image[..., 2]


def mean_pool(L: Peer, image: Array) -> Array:
    height, width, channels = image.shape
    return L.xp.mean(L.xp.reshape(image, (height // 3, 3, width // 3, 3, channels)), axis=(1, 3))


def transform_points(L: Peer, matrices: Array, points: Array) -> Array:
    return (matrices @ points[:, :, None])[:, :, 0]


def offset_slices(L: Peer, a: Array, b: Array) -> Array:
    return a[1:-2, 3:] * b[3:, 1:-2] + a[2:-1, :-3]


def gaussian_kernel(L: Peer, x: Array, y: Array) -> Array:
    return L.xp.exp(-L.xp.sum((x[:, None, :] - y[None, :, :]) ** 2, axis=2))


def sum_of_waves(L: Peer, frequencies: Array, amplitudes: Array, times: Array) -> Array:
    return L.xp.sum(amplitudes[:, None] * L.xp.cos(20.0 * frequencies[:, None] * times), axis=0)


def table(k: int) -> dict[str, Row]:
    area = k * k
    return {
        "rows_of_2": program(unit_vectors, (25_000 * area + 1, 2), low=0.1),
        "rows_of_5_f64": program(unit_vectors, (5000 * area + 1, 5), dtype="f8"),
        "rows_of_17": program(softmax_rows, (3000 * area + 1, 17)),
        "rows_of_50": program(layer_norm, (1000 * area + 1, 50), (50,)),
        "rows_of_333_f64": program(layer_norm, (75 * area, 333), (333,), dtype="f8"),
        "rows_three_long": program(unit_columns, (3, 16_000 * area + 1)),
        "rows_narrow_f64": program(narrow_moments, (3500 * area + 1, 7), dtype="f8"),
        "rows_channels": program(normalise_channels, (120 * k + 1, 140 * k + 1, 3), (3,), (3,), low=0.1),
        "rows_grey": program(grey, (120 * k + 1, 140 * k + 1, 3)),
        "rows_mean_pool": program(mean_pool, (99 * k, 102 * k, 5)),
        "rows_matrices_f64": program(transform_points, (1200 * area + 1, 4, 4), (1200 * area + 1, 4), dtype="f8"),
        "rows_offset": program(offset_slices, *[(150 * k + 1, 170 * k + 1)] * 2),
        "rows_outer": program(gaussian_kernel, (180 * k + 1, 2), (210 * k + 1, 2)),
        "rows_outer_sum_f64": program(sum_of_waves, (150 * k + 1,), (150 * k + 1,), (250 * k + 1,), dtype="f8"),
    }
