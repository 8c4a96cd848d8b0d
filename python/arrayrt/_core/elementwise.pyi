from collections.abc import Callable
from typing import TypeAlias

from . import Array

# Each takes its operands by position. arrayrt/_ufuncs/catalog.py gives them their public forms.
_Function: TypeAlias = Callable[..., Array]

_pow: _Function
abs: _Function
acos: _Function
acosh: _Function
add: _Function
angle: _Function
asin: _Function
asinh: _Function
atan: _Function
atan2: _Function
atanh: _Function
bitwise_and: _Function
bitwise_count: _Function
bitwise_invert: _Function
bitwise_left_shift: _Function
bitwise_or: _Function
bitwise_right_shift: _Function
bitwise_xor: _Function
cbrt: _Function
ceil: _Function
conj: _Function
copysign: _Function
cos: _Function
cosh: _Function
divide: _Function
equal: _Function
erf: _Function
erfc: _Function
exp: _Function
exp2: _Function
expm1: _Function
floor: _Function
floor_divide: _Function
fmax: _Function
fmin: _Function
fmod: _Function
gcd: _Function
greater: _Function
greater_equal: _Function
hypot: _Function
isclose: _Function
isfinite: _Function
isinf: _Function
isnan: _Function
lcm: _Function
ldexp: _Function
less: _Function
less_equal: _Function
lgamma: _Function
log: _Function
log10: _Function
log1p: _Function
log2: _Function
logaddexp: _Function
logical_and: _Function
logical_not: _Function
logical_or: _Function
logical_xor: _Function
maximum: _Function
minimum: _Function
multiply: _Function
negative: _Function
nextafter: _Function
not_equal: _Function
positive: _Function
pow: _Function
reciprocal: _Function
remainder: _Function
round: _Function
rsqrt: _Function
sigmoid: _Function
sign: _Function
signbit: _Function
sin: _Function
sinh: _Function
sqrt: _Function
square: _Function
subtract: _Function
tan: _Function
tanh: _Function
tgamma: _Function
trunc: _Function
where: _Function

def frexp(x: Array, /) -> tuple[Array, Array]: ...
