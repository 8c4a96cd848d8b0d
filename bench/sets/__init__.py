"""The options that choose a named set of rows. compare.py, peers.py and bench_suite all take them."""

import argparse
from pathlib import Path

SETS = ["vocabulary", "numerics", "simulations"]


def add_set_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", choices=SETS, help="these rows, in place of the main ones")
    parser.add_argument("--shrink", metavar="N", type=int, default=1, help="divide the first extent of its rows by N")
    parser.add_argument("--files", metavar="DIR", type=Path, help="the folder with 1138_bus.mtx and bcsstk13.mtx")


def check_set_options(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if options.shrink < 1:
        parser.error("--shrink must be at least 1")
    if options.shrink > 1 and not options.set:
        parser.error("--shrink goes with --set")


def set_arguments(options: argparse.Namespace) -> list[str]:
    """To hand the choice on to another program."""
    files = [f"--files={options.files}"] if options.files else []
    return ["--set", options.set, "--shrink", str(options.shrink), *files] if options.set else []
