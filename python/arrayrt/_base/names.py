"""Names that a module of ours does not define."""

from __future__ import annotations

import difflib
import importlib
import sys
from typing import Any

# These do no array work, or take any array and give NumPy's. They are imported when asked for, since that takes time.
_NUMPYS_MODULES = ("dtypes", "exceptions", "ma", "polynomial", "testing", "typing")


def _advice(module: str, name: str) -> str:
    theirs = importlib.import_module(module.replace("arrayrt", "numpy", 1))
    if name in vars(theirs):
        runs = ", which runs on the host" if callable(getattr(theirs, name)) else ""
        return f". Use {theirs.__name__}.{name}{runs}"
    names = [known for known in vars(sys.modules[module]) if not known.startswith("_")]
    near = difflib.get_close_matches(name.lower(), names, 1)
    return f". Did you mean {near[0]!r}?" if near else ""


def advise_on_missing(module: str) -> None:
    """Gives a __getattr__ to a module that stands for one of NumPy's. Type checkers do not see it, as they should not."""

    def find(name: str) -> Any:
        if module == "arrayrt" and name in _NUMPYS_MODULES:
            return importlib.import_module(f"numpy.{name}")
        if module == "arrayrt.random" and name == "SeedSequence":
            return importlib.import_module("numpy.random").SeedSequence
        advice = "" if name.startswith("_") else _advice(module, name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}{advice}")

    vars(sys.modules[module])["__getattr__"] = find
