"""Every ufunc, under each of NumPy's names for it."""

import math

from .._core import elementwise, linalg, maths
from . import composed
from .ufunc import ufunc

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cbrt",
    "ceil",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "deg2rad",
    "degrees",
    "divide",
    "divmod",
    "equal",
    "exp",
    "exp2",
    "expm1",
    "fabs",
    "float_power",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "greater",
    "greater_equal",
    "heaviside",
    "hypot",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logaddexp2",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "matmul",
    "matvec",
    "maximum",
    "minimum",
    "mod",
    "modf",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "rad2deg",
    "radians",
    "reciprocal",
    "remainder",
    "right_shift",
    "rint",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "spacing",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
    "ufunc",
    "vecdot",
    "vecmat",
]  # fmt: skip

# Arithmetic.
add = ufunc("add", elementwise.add, "x1 + x2. For bools it is `or`.")
subtract = ufunc("subtract", elementwise.subtract, "x1 - x2.")
multiply = ufunc("multiply", elementwise.multiply, "x1 * x2. For bools it is `and`.")
divide = true_divide = ufunc("divide", elementwise.divide, "x1 / x2, which for integers is a float.")
floor_divide = ufunc("floor_divide", elementwise.floor_divide, "x1 // x2, the quotient rounded down.")
remainder = mod = ufunc("remainder", elementwise.remainder, "x1 % x2, which has the sign of x2.")
fmod = ufunc("fmod", maths.fmod, "The remainder that has the sign of x1.")
divmod = ufunc("divmod", composed.divmod, "x1 // x2 and x1 % x2.")
power = pow = ufunc("power", elementwise.pow, "x1 ** x2. Integers refuse a negative exponent.")
float_power = ufunc("float_power", composed.float_power, "x1 ** x2 in double precision, whatever the operands.")
negative = ufunc("negative", elementwise.negative, "-x.")
positive = ufunc("positive", elementwise.positive, "+x, which is a copy.")
reciprocal = ufunc("reciprocal", elementwise.reciprocal, "1 / x, which for integers is truncated.")
square = ufunc("square", elementwise.square, "x * x.")
absolute = abs = ufunc("absolute", elementwise.abs, "The magnitude, which for a complex number is real.")
fabs = ufunc("fabs", composed.fabs, "The magnitude of a real number, as a float.")
sign = ufunc("sign", elementwise.sign, "x / abs(x), or 0 for 0.")
heaviside = ufunc("heaviside", composed.heaviside, "0 where x1 is negative, 1 where it is positive, and x2 at 0.")
conjugate = conj = ufunc("conjugate", elementwise.conj, "The number with its imaginary part negated.")

# Roots, exponentials and logarithms.
sqrt = ufunc("sqrt", elementwise.sqrt, "The square root, which for a negative real is NaN.")
cbrt = ufunc("cbrt", maths.cbrt, "The real cube root.")
hypot = ufunc("hypot", elementwise.hypot, "sqrt(x1**2 + x2**2), with no overflow on the way.")
exp = ufunc("exp", elementwise.exp, "e ** x.")
exp2 = ufunc("exp2", maths.exp2, "2 ** x.")
expm1 = ufunc("expm1", elementwise.expm1, "exp(x) - 1, accurate near 0.")
log = ufunc("log", elementwise.log, "The logarithm to base e.")
log2 = ufunc("log2", elementwise.log2, "The logarithm to base 2.")
log10 = ufunc("log10", elementwise.log10, "The logarithm to base 10.")
log1p = ufunc("log1p", elementwise.log1p, "log(1 + x), accurate near 0.")
logaddexp = ufunc("logaddexp", elementwise.logaddexp, "log(exp(x1) + exp(x2)), with no overflow on the way.")
logaddexp2 = ufunc("logaddexp2", composed.logaddexp2, "log2(2**x1 + 2**x2), with no overflow on the way.")

# Angles.
sin = ufunc("sin", elementwise.sin, "The sine of an angle in radians.")
cos = ufunc("cos", elementwise.cos, "The cosine of an angle in radians.")
tan = ufunc("tan", elementwise.tan, "The tangent of an angle in radians.")
arcsin = asin = ufunc("arcsin", elementwise.asin, "The angle from -pi/2 to pi/2 that has this sine.")
arccos = acos = ufunc("arccos", elementwise.acos, "The angle from 0 to pi that has this cosine.")
arctan = atan = ufunc("arctan", elementwise.atan, "The angle from -pi/2 to pi/2 that has this tangent.")
arctan2 = atan2 = ufunc("arctan2", elementwise.atan2, "The angle of the point (x2, x1), from -pi to pi.")
sinh = ufunc("sinh", elementwise.sinh, "The hyperbolic sine.")
cosh = ufunc("cosh", elementwise.cosh, "The hyperbolic cosine.")
tanh = ufunc("tanh", elementwise.tanh, "The hyperbolic tangent.")
arcsinh = asinh = ufunc("arcsinh", elementwise.asinh, "The inverse of sinh.")
arccosh = acosh = ufunc("arccosh", elementwise.acosh, "The inverse of cosh that is not negative.")
arctanh = atanh = ufunc("arctanh", elementwise.atanh, "The inverse of tanh.")
deg2rad = ufunc("deg2rad", composed.scaling("deg2rad", math.pi / 180), "Degrees as radians.")
radians = ufunc("radians", composed.scaling("radians", math.pi / 180), "Degrees as radians.")
rad2deg = ufunc("rad2deg", composed.scaling("rad2deg", 180 / math.pi), "Radians as degrees.")
degrees = ufunc("degrees", composed.scaling("degrees", 180 / math.pi), "Radians as degrees.")

# Rounding, and the parts of a float.
floor = ufunc("floor", elementwise.floor, "The nearest whole number that is not above x.")
ceil = ufunc("ceil", elementwise.ceil, "The nearest whole number that is not below x.")
trunc = ufunc("trunc", elementwise.trunc, "x without its fraction.")
rint = ufunc("rint", composed.rint, "The nearest whole number, as a float. A tie goes to the even one.")
modf = ufunc("modf", composed.modf, "The fraction and the whole part, both with the sign of x.")
copysign = ufunc("copysign", elementwise.copysign, "The magnitude of x1 with the sign bit of x2.")
nextafter = ufunc("nextafter", elementwise.nextafter, "The neighbour of x1 in its type, towards x2.")
spacing = ufunc("spacing", composed.spacing, "The step from x to its neighbour, away from 0.")
signbit = ufunc("signbit", elementwise.signbit, "Whether the sign bit is set, as it is in -0.0.")
isfinite = ufunc("isfinite", elementwise.isfinite, "Whether x is neither infinite nor NaN.")
isinf = ufunc("isinf", elementwise.isinf, "Whether x, or a part of it, is infinite.")
isnan = ufunc("isnan", elementwise.isnan, "Whether x, or a part of it, is NaN.")

# Order. Complex numbers are ordered by their real parts, and then by the imaginary ones.
equal = ufunc("equal", elementwise.equal, "x1 == x2.")
not_equal = ufunc("not_equal", elementwise.not_equal, "x1 != x2.")
less = ufunc("less", elementwise.less, "x1 < x2.")
less_equal = ufunc("less_equal", elementwise.less_equal, "x1 <= x2.")
greater = ufunc("greater", elementwise.greater, "x1 > x2.")
greater_equal = ufunc("greater_equal", elementwise.greater_equal, "x1 >= x2.")
maximum = ufunc("maximum", elementwise.maximum, "The larger of the two, or NaN if either is.")
minimum = ufunc("minimum", elementwise.minimum, "The smaller of the two, or NaN if either is.")
fmax = ufunc("fmax", maths.fmax, "The larger of the two, or NaN if both are.")
fmin = ufunc("fmin", maths.fmin, "The smaller of the two, or NaN if both are.")

# Truth and bits.
logical_and = ufunc("logical_and", elementwise.logical_and, "Whether neither is 0.")
logical_or = ufunc("logical_or", elementwise.logical_or, "Whether either is other than 0.")
logical_xor = ufunc("logical_xor", elementwise.logical_xor, "Whether just one of the two is 0.")
logical_not = ufunc("logical_not", elementwise.logical_not, "Whether x is 0.")
bitwise_and = ufunc("bitwise_and", elementwise.bitwise_and, "x1 & x2.")
bitwise_or = ufunc("bitwise_or", elementwise.bitwise_or, "x1 | x2.")
bitwise_xor = ufunc("bitwise_xor", elementwise.bitwise_xor, "x1 ^ x2.")
invert = bitwise_invert = bitwise_not = ufunc("invert", elementwise.bitwise_invert, "~x.")
left_shift = bitwise_left_shift = ufunc("left_shift", elementwise.bitwise_left_shift, "x1 << x2.")
right_shift = bitwise_right_shift = ufunc("right_shift", elementwise.bitwise_right_shift, "x1 >> x2.")

# Products, which take their operands' last axes whole.
matmul = ufunc("matmul", linalg.matmul, "x1 @ x2.")
vecdot = ufunc("vecdot", composed.vecdot, "sum(conj(x1) * x2) along an axis.")
matvec = ufunc("matvec", composed.matvec, "Each matrix of x1 times its vector of x2.")
vecmat = ufunc("vecmat", composed.vecmat, "The conjugate of each vector of x1 times its matrix of x2.")
