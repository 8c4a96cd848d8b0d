"""The parts of numpy.lib that programs use."""

from numpy.lib import NumpyVersion as NumpyVersion

from . import array_utils as array_utils
from . import stride_tricks as stride_tricks
