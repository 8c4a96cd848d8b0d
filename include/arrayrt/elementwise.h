/* Elementwise functions. Operands broadcast as in NumPy and promote as in the array API standard.
 * docs/semantics.md has the edge cases and the error bounds. */
#ifndef ARRAYRT_ELEMENTWISE_H
#define ARRAYRT_ELEMENTWISE_H

#include <arrayrt/types.h>

/* Arithmetic on numbers. Integers wrap. ar_div is true division, so integers give f64. */
AR_API ar_array ar_add(ar_array a, ar_array b);
AR_API ar_array ar_sub(ar_array a, ar_array b);
AR_API ar_array ar_mul(ar_array a, ar_array b);
AR_API ar_array ar_div(ar_array a, ar_array b);
AR_API ar_array ar_negative(ar_array a);
AR_API ar_array ar_square(ar_array a);
AR_API ar_array ar_abs(ar_array a);

/* Real operands only. The remainder has the divisor's sign, and an integer divisor of 0 gives 0.
 * ar_minimum and ar_maximum propagate NaN. */
AR_API ar_array ar_floor_divide(ar_array a, ar_array b);
AR_API ar_array ar_remainder(ar_array a, ar_array b);
AR_API ar_array ar_pow(ar_array a, ar_array b);
AR_API ar_array ar_minimum(ar_array a, ar_array b);
AR_API ar_array ar_maximum(ar_array a, ar_array b);

/* Rounding keeps the type, and ar_round takes ties to even. Real operands only. */
AR_API ar_array ar_floor(ar_array a);
AR_API ar_array ar_ceil(ar_array a);
AR_API ar_array ar_trunc(ar_array a);
AR_API ar_array ar_round(ar_array a);

/* Maths on real or complex operands. Integers give f64. */
AR_API ar_array ar_sqrt(ar_array a);
AR_API ar_array ar_exp(ar_array a);
AR_API ar_array ar_log(ar_array a);
AR_API ar_array ar_sin(ar_array a);
AR_API ar_array ar_cos(ar_array a);

/* Maths on real operands. Integers give f64. */
AR_API ar_array ar_tan(ar_array a);
AR_API ar_array ar_sinh(ar_array a);
AR_API ar_array ar_cosh(ar_array a);
AR_API ar_array ar_tanh(ar_array a);
AR_API ar_array ar_erf(ar_array a);
AR_API ar_array ar_atan2(ar_array a, ar_array b); /* the angle of the point (b, a) */
AR_API ar_array ar_hypot(ar_array a, ar_array b);

/* Parts of a complex number. A real operand has an imaginary part of 0. */
AR_API ar_array ar_real(ar_array a);
AR_API ar_array ar_imag(ar_array a);
AR_API ar_array ar_conj(ar_array a);

/* These give bool. Complex numbers have no order. */
AR_API ar_array ar_equal(ar_array a, ar_array b);
AR_API ar_array ar_not_equal(ar_array a, ar_array b);
AR_API ar_array ar_less(ar_array a, ar_array b);
AR_API ar_array ar_less_equal(ar_array a, ar_array b);
AR_API ar_array ar_greater(ar_array a, ar_array b);
AR_API ar_array ar_greater_equal(ar_array a, ar_array b);
AR_API ar_array ar_isnan(ar_array a);

/* Any value but 0 counts as true, here and in the condition of ar_where. */
AR_API ar_array ar_logical_and(ar_array a, ar_array b);
AR_API ar_array ar_logical_or(ar_array a, ar_array b);
AR_API ar_array ar_logical_xor(ar_array a, ar_array b);
AR_API ar_array ar_logical_not(ar_array a);
AR_API ar_array ar_where(ar_array condition, ar_array a, ar_array b);

/* Float to integer saturates, and NaN gives 0. Complex to real is an error: say which part. */
AR_API ar_array ar_astype(ar_array a, ar_dtype dtype);

#endif
