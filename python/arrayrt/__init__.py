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

from . import _core
from . import fft as fft
from . import linalg as linalg
from . import ndimage as ndimage
from . import random as random
from . import signal as signal
from . import sparse as sparse
from . import special as special
from ._array import methods as _methods
from ._base.dlpack import from_dlpack as from_dlpack
from ._base.dtypes import *
from ._base.runtime import *
from ._convert import asarray as asarray
from ._core import Array as Array
from ._core.elementwise import *
from ._io.files import *
from ._maths.counting import *
from ._maths.kernels import *
from ._maths.keyed import *
from ._maths.products import *
from ._maths.reductions import *
from ._maths.searching import *
from ._maths.statistics import *
from ._shape.creation import *
from ._shape.manipulation import *
from ._shape.selection import *
from ._types import AxisError as AxisError
from ._types import Device as Device
from ._ufuncs.elementwise import *
from .linalg import matmul as matmul
from .linalg import matrix_transpose as matrix_transpose
from .linalg import tensordot as tensordot
from .linalg import vecdot as vecdot

__version__ = _core.version
__array_api_version__ = _methods.API_VERSIONS[-1]

newaxis = None
