"""Laziness, fusion and ownership, by the runtime's counters."""

import gc

import arrayrt as xp
import numpy as np
import pytest
from support import assert_matches, counting

pytestmark = pytest.mark.opencl


def test_an_expression_is_lazy_and_one_launch(rng):
    host = rng.random((40, 40))
    a = xp.asarray(host)
    with counting() as recorded:
        b = a.T + a + 40 * xp.eye(40)
    with counting() as evaluated:
        xp.eval(b)
    assert (recorded["launches"], evaluated["launches"]) == (0, 1)
    assert_matches(b, host.T + host + 40 * np.eye(40))


def test_no_handle_is_leaked_by_results_or_failures():
    a = xp.ones((2, 3))
    failures = [
        lambda: a + xp.ones(4),
        lambda: a[xp.asarray([0]), "x"],
        lambda: a.__setitem__((xp.asarray([0]), 9), 1),
        lambda: a.__iadd__(1j),
        lambda: xp.concat([a, 1.5, object()]),
        lambda: xp.where(a, 2, None),
        lambda: xp.linalg.qr(a[0]),
        lambda: xp.unstack(a, axis=2),
        lambda: xp.meshgrid(*[a] * 33),
        lambda: a.view("u1").__setitem__([0, 9], 1),
        lambda: setattr(a.T, "shape", 5),
        lambda: xp.lib.stride_tricks.as_strided(a, 7, 8),
        lambda: xp.sum(a, axis="x"),
    ]
    gc.collect()
    with counting() as growth:
        xp.unstack(xp.stack([2 * a + 1, -a, xp.where(a > 0, a, 0.5)])[::-1, None])
        a.view("u2")[0, [1]] += 1
        for failure in failures:
            with pytest.raises((ValueError, TypeError, IndexError)):
                failure()
        gc.collect()
    assert growth["live_handles"] == 0


def test_conjugate_gradients_settle_through_releases_alone(rng):
    size = 400
    host = rng.random((size, size))
    host = host + host.T + np.diag(np.linspace(20, 4000, size))
    a, b = xp.asarray(host), xp.asarray(np.ones(size))
    x, r, p, rr = xp.zeros_like(b), b, b, xp.vecdot(b, b)
    rounds = []
    for _ in range(60):
        ap = a @ p
        alpha = rr / xp.vecdot(p, ap)
        x = x + alpha * p
        r = r - alpha * ap
        previous, rr = rr, xp.vecdot(r, r)
        p = r + rr / previous * p
        residual = float(rr)
        rounds.append(xp.stats())
    settled, last = rounds[19], rounds[59]
    assert (last["plans"], last["live_handles"]) == (settled["plans"], settled["live_handles"])
    assert max(after["bytes_in_use"] for after in rounds[20:]) <= max(early["bytes_in_use"] for early in rounds[:20])
    assert last["launches"] - settled["launches"] <= 40 * 4
    assert np.sum((1 - host @ np.asarray(x)) ** 2) == pytest.approx(residual, rel=1e-6)
    assert residual < 1e-6 * size


def test_a_long_chain_needs_no_eval():
    x = xp.zeros(3)
    for _ in range(5000):
        x += 1
    assert x.tolist() == [5000] * 3
