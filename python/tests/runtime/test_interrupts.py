"""Ctrl-C in a loop that reads nothing."""

import signal
import threading

import arrayrt as xp
import numpy as np
import pytest


def test_a_loop_of_products_is_interrupted_and_its_arrays_stay_usable():
    side, steps = 700, 0
    u = xp.full((side, side), 1 / side)
    v = xp.ones((side, side))
    xp.eval(xp.tanh(v @ u))
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            while True:
                v, steps = xp.tanh(v @ u), steps + 1
    finally:
        timer.join()
        signal.signal(signal.SIGINT, handler)
    expected = 1.0
    for _ in range(steps):
        expected = np.tanh(expected)
    np.testing.assert_allclose(np.asarray(v), expected, rtol=1e-6)
