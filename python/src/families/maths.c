/* Elementwise functions, products and derivatives beyond the standard's. */
#include "array/ufunc.h"

FAMILY(maths);

UNARY(cbrt, ar_cbrt)
UNARY(exp2, ar_exp2)
BIND(rsqrt, ar_rsqrt, ARRAY)
BIND(angle, ar_angle, ARRAY)
BINARY(fmod, ar_fmod)
BINARY(fmin, ar_fmin)
BINARY(fmax, ar_fmax)
BIND(complex_from_parts, ar_complex_from_parts, ARRAY, ARRAY)

BIND(erf, ar_erf, ARRAY)
BIND(erfc, ar_erfc, ARRAY)
BIND(expit, ar_sigmoid, ARRAY)
BIND(gamma, ar_tgamma, ARRAY)
BIND(gammaln, ar_lgamma, ARRAY)

BIND(vdot, ar_dot, ARRAY, ARRAY)
BIND(einsum, ar_einsum, TEXT, ARRAYS)
BIND(gradient, ar_gradient, ARRAY, ARRAY, INT, INT)
