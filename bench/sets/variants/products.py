"""Pairs of products that read one matrix, and matrix products with slices, scales and addends."""

from ..patterns import both_products
from ..rows import Array, Peer, Row
from ..scaled import program


def logistic_gradient(L: Peer, x: Array, weights: Array, labels: Array) -> Array:
    predicted = 1.0 / (1.0 + L.xp.exp(-(x @ weights)))
    return x.T @ (predicted - labels) / x.shape[0]


def ridge_loss_and_gradient(L: Peer, x: Array, weights: Array, targets: Array) -> tuple[Array, Array]:
    residual = x @ weights - targets
    return L.xp.sum(residual * residual), residual @ x + 0.1 * weights


def sinkhorn_step(L: Peer, kernel: Array, v: Array) -> tuple[Array, Array]:
    u = 1.0 / (kernel @ v)
    return u, 1.0 / (kernel.T @ u)


def marginals(L: Peer, a: Array) -> tuple[Array, Array]:
    return L.xp.sum(a, axis=0), L.xp.sum(a, axis=1)


def product_of_slices(L: Peer, a: Array, b: Array) -> Array:
    return a[1:, 3:35] @ b[5:37, :-1]


def gram_of_columns(L: Peer, a: Array) -> Array:
    return a[:, :32].T @ a[:, 32:]


def dense_layer(L: Peer, x: Array, weights: Array, bias: Array) -> Array:
    return x @ weights.T + bias


def rectified_layer(L: Peer, x: Array, weights: Array, bias: Array) -> Array:
    z = x @ weights + bias
    return L.xp.where(z > 0, z, 0.0)


def scaled_with_addend(L: Peer, a: Array, b: Array, c: Array) -> Array:
    return 1.5 * a @ b + 0.5 * c


def trailing_update(L: Peer, a: Array) -> Array:
    """As in a blocked LU factorisation."""
    rest = (slice(32, None), slice(32, None))
    return L.assign(a, rest, a[rest] - a[32:, :32] @ a[:32, 32:])


def table(k: int) -> dict[str, Row]:
    area = k * k
    tall, side = 200 * area + 1, 150 * k + 1
    return {
        "pair_logistic_f64": program(logistic_gradient, (680 * area, 37), (37,), (680 * area,), dtype="f8", low=-1),
        "pair_ridge": program(ridge_loss_and_gradient, (50 * area + 1, 1000), (1000,), (50 * area + 1,), low=-1),
        "pair_sinkhorn": program(sinkhorn_step, (220 * k + 1, 220 * k + 1), (220 * k + 1,)),
        "pair_wide_f64": program(both_products, (61, 400 * area + 1), (400 * area + 1,), (61,), dtype="f8"),
        "pair_marginals": program(marginals, (250 * k + 3, 200 * k + 1)),
        "gemm_slices": program(product_of_slices, (side, 50), (50, side)),
        "gemm_gram_f64": program(gram_of_columns, (tall, 80), dtype="f8"),
        "gemm_bias": program(dense_layer, (tall, 64), (128, 64), (128,), low=-1),
        "gemm_bias_relu": program(rectified_layer, (tall, 100), (100, 100), (100,), low=-1),
        "gemm_addend_f64": program(scaled_with_addend, (side, 48), (48, 100 * k), (side, 100 * k), dtype="f8"),
        "gemm_trailing_f64": program(trailing_update, (side, side), dtype="f8", low=-1, in_place=True),
    }
