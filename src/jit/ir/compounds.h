/* Compound accumulators: the ways to reduce whose state is several floats, its fields.
 * compounds.kernel has the functions of each, and this file is a part of that text too.
 *
 * To add one, give it a row and its fields here, and its three functions there. The interpreter and
 * the emitters need no change. jit/lower/statistics.c makes results of the fields. */
#ifndef AR_JIT_IR_COMPOUNDS_H
#define AR_JIT_IR_COMPOUNDS_H

/* X(op, name, fields, parts of a term, what the first field starts as in f32, and in f64). The
 * other fields start as 0. */
#define AR_COMPOUNDS(X)                                                                            \
    X(MOMENTS, moments, AR_MOMENTS_FIELDS, 1, 0x1p126, 0x1p1022)                                   \
    X(EXPONENTIALS, exponentials, AR_EXPONENTIALS_FIELDS, 1, -INFINITY, -INFINITY)                 \
    X(FACTORS, factors, AR_FACTORS_FIELDS, 1, 1, 1)                                                \
    X(COMPLEX_FACTORS, complex_factors, AR_COMPLEX_FACTORS_FIELDS, 2, 1, 1)

/* Of the deviations x * unit - centre of the terms x. The unit is a power of two. */
enum {
    AR_MOMENTS_UNIT,
    AR_MOMENTS_CENTRE,
    AR_MOMENTS_SUM,
    AR_MOMENTS_SQUARES,
    AR_MOMENTS_COUNT,
    AR_MOMENTS_DUE, /* the count at which the centre moves next */
    AR_MOMENTS_FIELDS
};

/* The largest term, and the sum of exp(x - top) over the others. That sum is always finite. */
enum { AR_EXPONENTIALS_TOP, AR_EXPONENTIALS_REST, AR_EXPONENTIALS_FIELDS };

/* The product is significand * 2^(high + low). One float alone might round the exponent. */
enum { AR_FACTORS_SIGNIFICAND, AR_FACTORS_HIGH, AR_FACTORS_LOW, AR_FACTORS_FIELDS };
/* A complex significand has one more field. */
enum { AR_FACTORS_IMAGINARY = AR_FACTORS_FIELDS, AR_COMPLEX_FACTORS_FIELDS };

#define AR_MOST_FIELDS 6

#endif
