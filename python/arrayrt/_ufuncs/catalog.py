"""Every ufunc, under each of NumPy's names for it. Whatever has no underscore here is public."""

from math import pi as _pi

from .._core import elementwise as _c
from .._core.linalg import matmul as _matmul
from . import composed as _composed
from .ufunc import ufunc as ufunc

# Arithmetic.
add = ufunc("add", _c.add, "x1 + x2. For bools it is `or`.")
subtract = ufunc("subtract", _c.subtract, "x1 - x2.")
multiply = ufunc("multiply", _c.multiply, "x1 * x2. For bools it is `and`.")
divide = true_divide = ufunc("divide", _c.divide, "x1 / x2, which for integers is a float.")
floor_divide = ufunc("floor_divide", _c.floor_divide, "x1 // x2, the quotient rounded down.")
remainder = mod = ufunc("remainder", _c.remainder, "x1 % x2, which has the sign of x2.")
fmod = ufunc("fmod", _c.fmod, "The remainder that has the sign of x1.")
divmod = ufunc("divmod", _composed.divmod, "x1 // x2 and x1 % x2.")
gcd = ufunc("gcd", _c.gcd, "The greatest common divisor of two integers.")
lcm = ufunc("lcm", _c.lcm, "The least common multiple of two integers.")
power = pow = ufunc("power", _c.pow, "x1 ** x2. Integers refuse a negative exponent.")
float_power = ufunc("float_power", _composed.float_power, "x1 ** x2 in double precision, whatever the operands.")
negative = ufunc("negative", _c.negative, "-x.")
positive = ufunc("positive", _c.positive, "+x, which is a copy.")
reciprocal = ufunc("reciprocal", _c.reciprocal, "1 / x, which for integers is truncated.")
square = ufunc("square", _c.square, "x * x.")
absolute = abs = ufunc("absolute", _c.abs, "The magnitude, which for a complex number is real.")
fabs = ufunc("fabs", _composed.fabs, "The magnitude of a real number, as a float.")
sign = ufunc("sign", _c.sign, "x / abs(x), or 0 for 0.")
heaviside = ufunc("heaviside", _composed.heaviside, "0 where x1 is negative, 1 where it is positive, and x2 at 0.")
conjugate = conj = ufunc("conjugate", _c.conj, "The number with its imaginary part negated.")

# Roots, exponentials and logarithms.
sqrt = ufunc("sqrt", _c.sqrt, "The square root, which for a negative real is NaN.")
cbrt = ufunc("cbrt", _c.cbrt, "The real cube root.")
hypot = ufunc("hypot", _c.hypot, "sqrt(x1**2 + x2**2), with no overflow on the way.")
exp = ufunc("exp", _c.exp, "e ** x.")
exp2 = ufunc("exp2", _c.exp2, "2 ** x.")
expm1 = ufunc("expm1", _c.expm1, "exp(x) - 1, accurate near 0.")
log = ufunc("log", _c.log, "The logarithm to base e.")
log2 = ufunc("log2", _c.log2, "The logarithm to base 2.")
log10 = ufunc("log10", _c.log10, "The logarithm to base 10.")
log1p = ufunc("log1p", _c.log1p, "log(1 + x), accurate near 0.")
logaddexp = ufunc("logaddexp", _c.logaddexp, "log(exp(x1) + exp(x2)), with no overflow on the way.")
logaddexp2 = ufunc("logaddexp2", _composed.logaddexp2, "log2(2**x1 + 2**x2), with no overflow on the way.")

# Angles.
sin = ufunc("sin", _c.sin, "The sine of an angle in radians.")
cos = ufunc("cos", _c.cos, "The cosine of an angle in radians.")
tan = ufunc("tan", _c.tan, "The tangent of an angle in radians.")
arcsin = asin = ufunc("arcsin", _c.asin, "The angle from -pi/2 to pi/2 that has this sine.")
arccos = acos = ufunc("arccos", _c.acos, "The angle from 0 to pi that has this cosine.")
arctan = atan = ufunc("arctan", _c.atan, "The angle from -pi/2 to pi/2 that has this tangent.")
arctan2 = atan2 = ufunc("arctan2", _c.atan2, "The angle of the point (x2, x1), from -pi to pi.")
sinh = ufunc("sinh", _c.sinh, "The hyperbolic sine.")
cosh = ufunc("cosh", _c.cosh, "The hyperbolic cosine.")
tanh = ufunc("tanh", _c.tanh, "The hyperbolic tangent.")
arcsinh = asinh = ufunc("arcsinh", _c.asinh, "The inverse of sinh.")
arccosh = acosh = ufunc("arccosh", _c.acosh, "The inverse of cosh that is not negative.")
arctanh = atanh = ufunc("arctanh", _c.atanh, "The inverse of tanh.")
deg2rad = ufunc("deg2rad", _composed.scaling("deg2rad", _pi / 180), "Degrees as radians.")
radians = ufunc("radians", _composed.scaling("radians", _pi / 180), "Degrees as radians.")
rad2deg = ufunc("rad2deg", _composed.scaling("rad2deg", 180 / _pi), "Radians as degrees.")
degrees = ufunc("degrees", _composed.scaling("degrees", 180 / _pi), "Radians as degrees.")

# Rounding, and the parts of a float.
floor = ufunc("floor", _c.floor, "The nearest whole number that is not above x.")
ceil = ufunc("ceil", _c.ceil, "The nearest whole number that is not below x.")
trunc = ufunc("trunc", _c.trunc, "x without its fraction.")
rint = ufunc("rint", _composed.rint, "The nearest whole number, as a float. A tie goes to the even one.")
modf = ufunc("modf", _composed.modf, "The fraction and the whole part, both with the sign of x.")
frexp = ufunc("frexp", _composed.frexp, "The mantissa, from 0.5 up to 1 in size, and the exponent of 2.")
ldexp = ufunc("ldexp", _composed.ldexp, "x1 * 2**x2, for an integer x2.")
copysign = ufunc("copysign", _c.copysign, "The magnitude of x1 with the sign bit of x2.")
nextafter = ufunc("nextafter", _c.nextafter, "The neighbour of x1 in its type, towards x2.")
spacing = ufunc("spacing", _composed.spacing, "The step from x to its neighbour, away from 0.")
signbit = ufunc("signbit", _c.signbit, "Whether the sign bit is set, as it is in -0.0.")
isfinite = ufunc("isfinite", _c.isfinite, "Whether x is neither infinite nor NaN.")
isinf = ufunc("isinf", _c.isinf, "Whether x, or a part of it, is infinite.")
isnan = ufunc("isnan", _c.isnan, "Whether x, or a part of it, is NaN.")

# Order. Complex numbers are ordered by their real parts, and then by the imaginary ones.
equal = ufunc("equal", _c.equal, "x1 == x2.")
not_equal = ufunc("not_equal", _c.not_equal, "x1 != x2.")
less = ufunc("less", _c.less, "x1 < x2.")
less_equal = ufunc("less_equal", _c.less_equal, "x1 <= x2.")
greater = ufunc("greater", _c.greater, "x1 > x2.")
greater_equal = ufunc("greater_equal", _c.greater_equal, "x1 >= x2.")
maximum = ufunc("maximum", _c.maximum, "The larger of the two, or NaN if either is.")
minimum = ufunc("minimum", _c.minimum, "The smaller of the two, or NaN if either is.")
fmax = ufunc("fmax", _c.fmax, "The larger of the two, or NaN if both are.")
fmin = ufunc("fmin", _c.fmin, "The smaller of the two, or NaN if both are.")

# Truth and bits.
logical_and = ufunc("logical_and", _c.logical_and, "Whether neither is 0.")
logical_or = ufunc("logical_or", _c.logical_or, "Whether either is other than 0.")
logical_xor = ufunc("logical_xor", _c.logical_xor, "Whether just one of the two is 0.")
logical_not = ufunc("logical_not", _c.logical_not, "Whether x is 0.")
bitwise_and = ufunc("bitwise_and", _c.bitwise_and, "x1 & x2.")
bitwise_or = ufunc("bitwise_or", _c.bitwise_or, "x1 | x2.")
bitwise_xor = ufunc("bitwise_xor", _c.bitwise_xor, "x1 ^ x2.")
invert = bitwise_invert = bitwise_not = ufunc("invert", _c.bitwise_invert, "~x.")
bitwise_count = ufunc("bitwise_count", _c.bitwise_count, "How many bits of abs(x) are set.")
left_shift = bitwise_left_shift = ufunc("left_shift", _c.bitwise_left_shift, "x1 << x2.")
right_shift = bitwise_right_shift = ufunc("right_shift", _c.bitwise_right_shift, "x1 >> x2.")

# Products, which take their operands' last axes whole.
matmul = ufunc("matmul", _matmul, "x1 @ x2.")
vecdot = ufunc("vecdot", _composed.vecdot, "sum(conj(x1) * x2) along an axis.")
matvec = ufunc("matvec", _composed.matvec, "Each matrix of x1 times its vector of x2.")
vecmat = ufunc("vecmat", _composed.vecmat, "The conjugate of each vector of x1 times its matrix of x2.")
