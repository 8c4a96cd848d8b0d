/* The arithmetic of a scan, on every backend. Portable and generic (see common/portable.h): it
 * reads OP_SUM, OP_PRODUCT or OP_LEAST, and either INTEGER_BITS or REAL_BITS and IS_COMPLEX. It
 * defines
 *
 *   T, operate(a, b), NEUTRAL    the type of the results, the operation, and its identity
 *   ROUNDS                       whether the order of operations matters
 *   TURN(x)                      maps a T into the order in which the least is taken, and back
 *   INITIAL                      the result that an exclusive scan starts with
 *   A, combine(a, b), IDENTITY   the type of totals, and the operation on those
 *   take_in(PREFIX(a), b)        the same as combine, but quicker where many b follow one a
 *   LIFT(x), GIVE(a)             a turned T as an A, and an A as a result
 *
 * TURN, INITIAL and GIVE read the ar_scan_job that is named `job` where they are used. */
#ifndef AR_JIT_TEMPLATES_SCAN_ARITHMETIC_H
#define AR_JIT_TEMPLATES_SCAN_ARITHMETIC_H

#include "jit/templates/scan/arguments.h"

#if INTEGER_BITS == 32
typedef uint32_t T;
#elif INTEGER_BITS == 64
typedef uint64_t T;
#else
#include "jit/templates/common/real.h"
#if IS_COMPLEX
typedef struct GPU_ALIGNED(2 * sizeof(real)) {
    real re, im;
} T;

INLINE T pair(real re, real im)
{
    T z = {re, im};
    return z;
}
#else
typedef real T;
#endif
#endif

/* An identity must leave every value as it is. So that of a float sum is -0, and a complex 1 is
 * passed over, since its 0 would make NaN of an infinite part. The least of floats keeps a NaN. */
INLINE T operate(T a, T b)
{
#if IS_COMPLEX && OP_SUM
    return pair(a.re + b.re, a.im + b.im);
#elif IS_COMPLEX
    return a.re == 1 && a.im == 0   ? b
           : b.re == 1 && b.im == 0 ? a
                                    : pair(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
#elif OP_SUM
    return a + b;
#elif OP_PRODUCT
    return a * b;
#elif INTEGER_BITS
    return a < b ? a : b;
#else
    return a < b || a != a ? a : b;
#endif
}

#if IS_COMPLEX && OP_SUM
#define NEUTRAL pair(-0.0F, -0.0F)
#elif IS_COMPLEX
#define NEUTRAL pair(1, 0)
#elif OP_SUM
#define NEUTRAL ((T)-0.0F)
#elif OP_PRODUCT
#define NEUTRAL ((T)1)
#elif INTEGER_BITS
#define NEUTRAL (~(T)0)
#else
#define NEUTRAL ((T)as_f32(0x7f800000U)) /* infinity */
#endif

#if INTEGER_BITS
#define INITIAL ((T)job.initial)
#elif IS_COMPLEX && OP_SUM
#define INITIAL pair(0, 0)
#elif OP_SUM
#define INITIAL ((T)0)
#else
#define INITIAL TURN(NEUTRAL)
#endif

#if !OP_LEAST
#define TURN(x) (x)
#elif INTEGER_BITS
#define TURN(x) ((x) ^ (T)job.flip)
#else
#define TURN(x) (job.flip ? -(x) : (x))
#endif

#if INTEGER_BITS || OP_LEAST
#define ROUNDS 0
#else
#define ROUNDS 1
#endif

#if OP_PRODUCT && !INTEGER_BITS
#include "jit/templates/scan/scaled.h"
typedef scaled A;
#define combine scaled_product
#define PREFIX normalised
#define take_in unchecked_product
#define LIFT(x) scaled_of(x, 0)
#define GIVE unscaled
#else
typedef T A;
#define combine operate
#define PREFIX(a) (a)
#define take_in operate
#define LIFT(x) (x)
#define GIVE(a) TURN(a)
#endif

#define IDENTITY LIFT(NEUTRAL)

#endif
