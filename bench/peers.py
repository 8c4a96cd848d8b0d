#!/usr/bin/env python3
"""Time the reference workloads on every peer library that is installed.

usage: peers.py cuda|cpu [--set NAME] [--shrink N] [--only NAME,...] [--peers NAME,...] [--backend NAME]

Prints one tab-separated row per result: workload, peer, microseconds per call, seconds for the
first call. Data is random, float32 unless a row says otherwise, and on the device before the clock
starts. A figure is the median of 7 batches; a batch is several calls followed by one wait for the
device. Where a named set gives a peer several ways to write a row, the quickest counts.

The peer arrayrt.python is the package `arrayrt`, if it can be imported. Its launches a call go to stderr.
"""

import argparse
import math
import statistics
import sys
import time
from collections.abc import Sequence

from libraries import PEERS, SET_PEERS, binding_peer
from sets import PYTHON_SETS, add_set_options, check_set_options, chosen_rows
from sets.rows import BINDING, Array, Peer, Row, Workload


def await_idle_threads() -> None:
    """BLAS and OpenMP threads spin for a while after a call, and would take cores from the next peer."""
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.02)
        if time.process_time() - used < 0.002:
            return


def measure(name: str, L: Peer, function: Workload, inputs: Sequence[Array]) -> tuple[float, float]:
    """Returns (seconds per call, seconds for the first call)."""
    args = [L.put(a) for a in inputs]
    L.wait(args)
    await_idle_threads()

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            result = call()
        L.wait(result)
        return (time.perf_counter() - start) / calls

    start = time.perf_counter()
    call = L.prepare(function, args)
    batch(1)
    first = time.perf_counter() - start
    calls = min(2000, math.ceil(0.02 / batch(2)))
    times = [batch(calls) for _ in range(7)]
    if hasattr(L, "launches"):
        before = L.launches()
        batch(1)
        print(f"{name}\t{BINDING}\tlaunches {L.launches() - before}", file=sys.stderr)
    return statistics.median(times), first


def report(name: str, peer: str, device: str, row: Row, inputs: Sequence[Array]) -> None:
    """Prints the row of the quickest way that works."""
    ways, times = row.ways(peer), []
    for function in ways:
        try:
            times.append(measure(name, PEERS[device][peer](device), function, inputs))
        except Exception as error:  # noqa: BLE001 - a peer that is missing or cannot run this workload
            print(f"{name}\t{peer}\tskipped: {type(error).__name__}: {str(error)[:80]!r}", file=sys.stderr)
    if not ways:
        print(f"{name}\t{peer}\tskipped: the row is not written for it", file=sys.stderr)
    if times:
        seconds, first = min(times)
        seconds /= row.steps
        decimals = 3 if seconds < 10e-6 else 1
        print(f"{name}\t{peer}\t{seconds * 1e6:.{decimals}f}\t{first:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=PEERS)
    parser.add_argument("--only", type=lambda s: s.split(","))
    parser.add_argument("--peers", type=lambda s: s.split(","))
    parser.add_argument("--backend", metavar="NAME", help=f"that of {BINDING}, if it is not the device's name")
    add_set_options(parser, PYTHON_SETS)
    options = parser.parse_args()
    check_set_options(parser, options)
    if options.backend:
        PEERS[options.device][BINDING] = lambda _: binding_peer(options.backend)
    for name, row in chosen_rows(options).items():
        if options.only and name not in options.only:
            continue
        try:
            inputs = row.make_inputs()
        except (OSError, ValueError) as error:  # a file that is missing or malformed
            print(f"{name}\tskipped: {error}", file=sys.stderr)
            continue
        for peer in options.peers or (SET_PEERS if options.set else PEERS)[options.device]:
            report(name, peer, options.device, row, inputs)


if __name__ == "__main__":
    main()
