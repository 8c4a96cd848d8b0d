"""Linear algebra, as numpy.linalg, and SciPy's LU and triangular solvers."""

# ruff: noqa: F403
from .._base import names as _names
from .._types import LinAlgError as LinAlgError
from ._factorisations import *
from ._norms import *
from ._products import *
from ._systems import *

_names.advise_on_missing(__name__)
