from . import Array, ArrayLike, Ints

def slide(
    a: Array,
    weights: Array,
    reversed: bool,
    mode: int,
    method: int,
    boundary: int,
    value: float,
    origin: Ints,
    integer_value: int,
    skip_zeros: bool,
    /,
) -> Array: ...
def slide_along(
    a: Array, weights: Array, reversed: bool, axis: int, boundary: int, value: float, origin: int, /
) -> Array: ...
def gaussian(
    a: Array, axis: int, sigma: float, order: int, boundary: int, value: float, truncate: float, radius: int, /
) -> Array: ...
def lfilter(x: Array, b: Array, a: Array, state: ArrayLike | None, axis: int, /) -> tuple[Array, Array]: ...
def minimum(a: Array, axes: Ints, sizes: Ints, boundary: int, value: float, origin: Ints, /) -> Array: ...
def maximum(a: Array, axes: Ints, sizes: Ints, boundary: int, value: float, origin: Ints, /) -> Array: ...
def median(a: Array, axes: Ints, sizes: Ints, boundary: int, value: float, origin: Ints, /) -> Array: ...
def rank(rank: int, a: Array, axes: Ints, sizes: Ints, boundary: int, value: float, origin: Ints, /) -> Array: ...
def map_coordinates(
    a: Array, coordinates: Array, order: int, boundary: int, value: float, grid_boundary: bool, prefilter: bool, /
) -> Array: ...
def resize(
    a: Array,
    axes: Ints,
    lengths: Ints,
    order: int,
    boundary: int,
    value: float,
    grid_boundary: bool,
    prefilter: bool,
    grid_mode: bool,
    /,
) -> Array: ...
