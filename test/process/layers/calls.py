"""Checks that some object files form layers: none calls, by way of others, back into itself.

Usage: calls.py NM OBJECTS, where semicolons separate the objects."""

import graphlib
import re
import subprocess
import sys


def symbols(nm, paths):
    listing = subprocess.check_output([nm, "--extern-only", "--portability", "--print-file-name", *paths], text=True)
    return re.findall(r"^(.+): (ar_\w+) (\w)", listing, re.MULTILINE)


def main(nm, paths):
    found = symbols(nm, paths)
    homes = {name: path for path, name, kind in found if kind != "U"}
    calls = {path: set() for path in paths}
    for path, name, kind in found:
        if kind == "U" and name in homes:
            calls[path].add(homes[name])
    assert any(calls.values()), "no file calls another"
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as cycle:
        sys.exit("a circle of calls:\n" + "\n".join(reversed(cycle.args[1])))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2].split(";"))
