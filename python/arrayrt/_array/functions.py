"""The functions that are methods too. Importing this adds them to the type."""

import sys

from .._core import Array

# Each takes the array first, and then what NumPy's method of that name takes. _core/__init__.pyi has their types.
METHODS = (
    "all", "any", "argmax", "argmin", "max", "mean", "min", "prod", "std", "sum", "var",
    "argpartition", "argsort", "cumprod", "cumsum", "trace", "nonzero", "searchsorted",
    "choose", "clip", "round", "dot",
    "diagonal", "ravel", "repeat", "squeeze", "swapaxes", "take",
)  # fmt: skip

for _name in METHODS:
    setattr(Array, _name, getattr(sys.modules["arrayrt"], _name))
