"""Linear algebra, as numpy.linalg, and SciPy's LU and triangular solvers."""

# ruff: noqa: F403
from .._types import LinAlgError as LinAlgError
from ._factorisations import *
from ._norms import *
from ._products import *
from ._systems import *
