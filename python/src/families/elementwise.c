/* Elementwise functions. arrayrt/_ufuncs/catalog.py makes ufuncs of them. */
#include "array/ufunc.h"

FAMILY(elementwise);

UNARY(abs, ar_abs)
UNARY(acos, ar_acos)
UNARY(acosh, ar_acosh)
UNARY(asin, ar_asin)
UNARY(asinh, ar_asinh)
UNARY(atan, ar_atan)
UNARY(atanh, ar_atanh)
UNARY(bitwise_invert, ar_bitwise_invert)
UNARY(ceil, ar_ceil)
UNARY(conj, ar_conj)
UNARY(cos, ar_cos)
UNARY(cosh, ar_cosh)
UNARY(exp, ar_exp)
UNARY(expm1, ar_expm1)
UNARY(floor, ar_floor)
UNARY(log, ar_log)
UNARY(log10, ar_log10)
UNARY(log1p, ar_log1p)
UNARY(log2, ar_log2)
UNARY(negative, ar_negative)
UNARY(positive, ar_positive)
UNARY(reciprocal, ar_reciprocal)
UNARY(sign, ar_sign)
UNARY(sin, ar_sin)
UNARY(sinh, ar_sinh)
UNARY(sqrt, ar_sqrt)
UNARY(square, ar_square)
UNARY(tan, ar_tan)
UNARY(tanh, ar_tanh)
UNARY(trunc, ar_trunc)

BINARY(add, ar_add)
BINARY(atan2, ar_atan2)
BINARY(bitwise_and, ar_bitwise_and)
BINARY(bitwise_left_shift, ar_bitwise_left_shift)
BINARY(bitwise_or, ar_bitwise_or)
BINARY(bitwise_right_shift, ar_bitwise_right_shift)
BINARY(bitwise_xor, ar_bitwise_xor)
BINARY(copysign, ar_copysign)
BINARY(divide, ar_div)
BINARY(equal, ar_equal)
BINARY(floor_divide, ar_floor_divide)
BINARY(greater, ar_greater)
BINARY(greater_equal, ar_greater_equal)
BINARY(hypot, ar_hypot)
BINARY(less, ar_less)
BINARY(less_equal, ar_less_equal)
BINARY(logaddexp, ar_logaddexp)
BINARY(maximum, ar_maximum)
BINARY(minimum, ar_minimum)
BINARY(multiply, ar_mul)
BINARY(nextafter, ar_nextafter)
BINARY(not_equal, ar_not_equal)
BINARY(pow, ar_pow)
BINARY(remainder, ar_remainder)
BINARY(subtract, ar_sub)

/* These promote nothing. */
BIND(isfinite, ar_isfinite, ARRAY)
BIND(isinf, ar_isinf, ARRAY)
BIND(isnan, ar_isnan, ARRAY)
BIND(logical_and, ar_logical_and, ARRAY, ARRAY)
BIND(logical_not, ar_logical_not, ARRAY)
BIND(logical_or, ar_logical_or, ARRAY, ARRAY)
BIND(logical_xor, ar_logical_xor, ARRAY, ARRAY)
BIND(round, ar_round, ARRAY)
BIND(signbit, ar_signbit, ARRAY)

BIND(_pow, ar_pow, ARRAY, ARRAY)

static ufunc selection = {.name = "where", .selects = ar_where};

DEFINE_(where, "Calls ar_where.", OBJECT, OBJECT, OBJECT)
{
    return never_scalar(
        call_ufunc(&selection, (PyObject *[]){in[0].object, in[1].object, in[2].object}));
}
