"""Threads and child processes."""

import gc
import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import arrayrt as xp
import numpy as np
import pytest


@pytest.fixture
def never_preempted():
    """Then a thread gets the GIL only when another lets go of it."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(interval)


def run_threads(work, count=4):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, range(count), timeout=300))


@pytest.mark.parametrize("compute", [xp.eval, float, str, lambda x: x.tolist()], ids=["eval", "float", "str", "tolist"])
def test_the_gil_is_released_while_computing(never_preempted, compute):
    gate, ran = threading.Lock(), []
    gate.acquire()
    thread = threading.Thread(target=lambda: ran.append(gate.acquire()))
    thread.start()
    totals = [xp.sum(xp.sin(xp.arange(2.0**20) + i)) for i in range(200)]
    totals.append(xp.sum(xp.sin(xp.arange(2.0**24))))  # the earlier ones may have run unasked
    gate.release()
    while totals and not ran:
        compute(totals.pop())
    assert ran
    thread.join()


@pytest.mark.parametrize("statement", ["x = x + 1", "x[1:] += 1", "x[:] = x[::-1] + 1"])
def test_the_gil_is_released_for_the_work_that_recording_starts(never_preempted, statement):
    gate, ran, names = threading.Lock(), [], {"x": xp.zeros(1 << 12)}
    gate.acquire()
    thread = threading.Thread(target=lambda: ran.append(gate.acquire()))
    thread.start()
    code = compile(statement, "step", "exec")
    gate.release()
    for _ in range(100_000):
        exec(code, names)
        if ran:
            break
    assert ran
    thread.join()


def test_no_write_is_lost_between_threads():
    cells, count = xp.zeros((4, 100), dtype=xp.int32), xp.zeros((), dtype=xp.int64)

    def work(thread):
        for i in range(100):
            cells[thread, i] = 1
            count.__iadd__(1)
            assert (cells + count).shape == (4, 100)

    run_threads(work)
    assert (int(count), np.asarray(cells).sum()) == (400, 400)


def test_an_operand_may_be_assigned_to_while_operators_use_it():
    shared = xp.from_dlpack(np.zeros(1 << 18))  # an operator on it computes at once, so it takes a while
    count = xp.zeros((), device="cpu")
    gc.collect()
    handles = xp.stats()["live_handles"]

    def work(thread):
        seen = []
        for _ in range(200):
            count.__iadd__(1)
            seen.append(float((shared + count)[0]))
            assert float(-(count * count).T) <= -(seen[-1] ** 2)
        assert seen == sorted(set(seen))

    run_threads(work)
    assert (float(count), xp.stats()["live_handles"]) == (800, handles)


def test_deleters_run_while_other_threads_compute():
    def work(thread):
        total = xp.zeros(1000, device="cpu")
        for _ in range(200):
            total += xp.from_dlpack(np.full(1000, thread + 0.0)) + xp.asarray(memoryview(np.ones(1000)), copy=False)
        return float(total[0])

    assert run_threads(work) == [200, 400, 600, 800]


def double(x):
    return 2 * x


def test_spawned_processes_take_and_give_arrays():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(double, [xp.arange(3)]).get(300).tolist() == [0, 2, 4]


@pytest.mark.opencl
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:.*fork:RuntimeWarning")
def test_a_forked_child_goes_on_with_the_cpu_and_is_refused_other_backends():
    on_host, on_device = xp.arange(2.0**17, device="cpu"), xp.asarray([5.0])
    xp.eval(on_host)
    context = multiprocessing.get_context("fork")
    answers = context.Queue()

    def child():
        answers.put(float(xp.max(on_host + 1)))
        try:
            answers.put(on_device.item())
        except RuntimeError as error:
            answers.put("fork()" in str(error) and "refused")

    process = context.Process(target=child)
    process.start()
    assert answers.get(timeout=300) == 2**17
    assert answers.get(timeout=300) == (5 if xp.get_backend() == "cpu" else "refused")
    process.join()
    assert process.exitcode == 0
