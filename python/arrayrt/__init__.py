"""Lazy, fused arrays on CUDA, OpenCL and the CPU, as the Python array API standard: import arrayrt as xp."""

# ruff: noqa: F403
from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from ml_dtypes import bfloat16 as bfloat16
from numpy import bool as bool
from numpy import complex64 as complex64
from numpy import complex128 as complex128
from numpy import dtype as dtype
from numpy import float16 as float16
from numpy import float32 as float32
from numpy import float64 as float64
from numpy import int8 as int8
from numpy import int16 as int16
from numpy import int32 as int32
from numpy import int64 as int64
from numpy import uint8 as uint8
from numpy import uint16 as uint16
from numpy import uint32 as uint32
from numpy import uint64 as uint64

from . import _core, _methods
from . import fft as fft
from . import linalg as linalg
from . import ndimage as ndimage
from . import random as random
from . import signal as signal
from . import sparse as sparse
from . import special as special
from ._convert import asarray as asarray
from ._core import Array as Array
from ._core.elementwise import *
from ._counting import *
from ._creation import *
from ._dlpack import from_dlpack as from_dlpack
from ._dtypes import *
from ._elementwise import *
from ._files import *
from ._kernels import *
from ._keyed import *
from ._manipulation import *
from ._maths import *
from ._reductions import *
from ._runtime import *
from ._searching import *
from ._selection import *
from ._statistics import *
from ._types import AxisError as AxisError
from ._types import Device as Device
from .linalg import matmul as matmul
from .linalg import matrix_transpose as matrix_transpose
from .linalg import tensordot as tensordot
from .linalg import vecdot as vecdot

__version__ = _core.version
__array_api_version__ = _methods.API_VERSIONS[-1]

newaxis = None
