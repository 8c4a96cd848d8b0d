/* Powers by multiplying. Exponents are counted in halves, so that 3 stands for a * sqrt(a). */
#include "jit/lower/expand.h"

/* A complex base is multiplied out for whole exponents of this many bits. */
#define WHOLE_BITS 7

static ar_value either(ar_draft *draft, int condition, ar_value a, ar_value b)
{
    return (ar_value){IF(condition, a.re, b.re), IF(condition, a.im, b.im)};
}

static ar_value complex_one(ar_draft *draft, ar_value like)
{
    return (ar_value){LIKE(like.re, 1), LIKE(like.re, 0)};
}

static ar_value reciprocal(ar_draft *draft, ar_value z)
{
    return ar_complex_op(draft, AR_OP_DIV, complex_one(draft, z), z);
}

/* The whole power that is nearest to half of this one. */
static int first_factor(int halves)
{
    return (halves + 2) / 4 * 2;
}

/* Every factor lies on the same side of 1 as the result and nearer to it, so none leaves the range
 * before the result does. Equal factors are one instruction. */
static ar_value raised(ar_draft *draft, ar_value a, int halves)
{
    if (halves == 1)
        return a.im < 0 ? ar_real_value(OP1(SQRT, a.re)) : ar_complex_sqrt(draft, a);
    if (halves == 2)
        return a;
    ar_value p = raised(draft, a, first_factor(halves));
    ar_value q = raised(draft, a, halves - first_factor(halves));
    return a.im < 0 ? ar_real_value(MUL(p.re, q.re)) : ar_complex_op(draft, AR_OP_MUL, p, q);
}

/* Dividing last rounds only once where the power is exact, as for 10^-2. The divisor is scaled
 * towards 1, since a subnormal result has one that would overflow. */
static int real_inverse_power(ar_draft *draft, ar_value a, int halves)
{
    if (halves <= 2)
        return FROM(DIV, 1, raised(draft, a, halves).re);
    int p = raised(draft, a, first_factor(halves)).re;
    int q = raised(draft, a, halves - first_factor(halves)).re;
    int large = FROM(LT, 1, halves % 2 ? a.re : ABS(a.re));
    int scale = IF(large, LIKE(p, 0x1p-64), LIKE(p, 0x1p64));
    return DIV(scale, MUL(MUL(p, scale), q));
}

/* Whether a number and its reciprocal are both within 2^bits. */
static int is_within(ar_draft *draft, ar_value z, int bits)
{
    int size = ADD(ABS(z.re), ABS(z.im));
    return AND(FROM(LT, ldexp(1, -bits), size), WITH(LT, size, ldexp(1, bits)));
}

static int normal_bits(const ar_draft *draft, ar_value z)
{
    return ar_is_single(draft, z.re) ? 126 : 1022;
}

/* The reciprocal comes last, unless the power might leave the range. */
static ar_value complex_inverse_power(ar_draft *draft, ar_value z, int halves)
{
    if (halves <= 2)
        return reciprocal(draft, raised(draft, z, halves));
    int safe = is_within(draft, z, 2 * normal_bits(draft, z) / halves - 1);
    ar_value power = raised(draft, either(draft, safe, z, reciprocal(draft, z)), halves);
    return either(draft, safe, reciprocal(draft, power), power);
}

ar_value ar_expand_power(ar_draft *draft, ar_dtype dtype, ar_value a, int halves)
{
    if (a.im >= 0)
        return halves > 0 ? raised(draft, a, halves) : complex_inverse_power(draft, a, -halves);
    /* Unlike sqrt, pow takes -0 as 0 and -inf as inf. */
    if (halves % 2)
        a.re = IF(WITH(EQ, a.re, -INFINITY), LIKE(a.re, INFINITY), WITH(ADD, a.re, 0));
    int power = halves > 0 ? raised(draft, a, halves).re : real_inverse_power(draft, a, -halves);
    return ar_real_value(ar_narrow(draft, dtype, power));
}

/* By squaring, for a `count` below 2^WHOLE_BITS. */
static ar_value raised_by_value(ar_draft *draft, ar_value z, int count)
{
    ar_value power = either(draft, WITH(AND, count, 1), z, complex_one(draft, z));
    for (int bit = 1; bit < WHOLE_BITS; bit++) {
        z = ar_complex_op(draft, AR_OP_MUL, z, z);
        power = either(draft, WITH(AND, WITH(SHR, count, bit), 1),
                       ar_complex_op(draft, AR_OP_MUL, power, z), power);
    }
    return power;
}

/* exp(b log a), but that a power of 0 is 0 if b has a positive real part. */
static ar_value by_logarithm(ar_draft *draft, ar_value a, ar_value b)
{
    ar_value result =
        ar_complex_exp(draft, ar_complex_op(draft, AR_OP_MUL, b, ar_complex_log(draft, a)));
    int vanishes = AND(AND(IS_ZERO(a.re), IS_ZERO(a.im)), FROM(LT, 0, b.re));
    return either(draft, vanishes, (ar_value){LIKE(a.re, 0), LIKE(a.re, 0)}, result);
}

/* Products are exact for small whole parts, as in i^n. The logarithm is the more exact for a high
 * power of a number near 1. */
ar_value ar_complex_power(ar_draft *draft, ar_value a, ar_value b)
{
    int size = ABS(b.re), near_one = WITH(LT, ADD(ABS(WITH(SUB, a.re, 1)), ABS(a.im)), 0.25);
    int most =
        IF(near_one, LIKE(size, AR_LARGEST_COMPLEX_POWER), LIKE(size, (1 << WHOLE_BITS) - 1));
    int whole = AND(IS_ZERO(b.im), OP2(EQ, OP2(MIN, OP1(FLOOR, size), most), size));
    ar_value power = raised_by_value(draft, a, ar_build_cast(draft, AR_I32, size));
    int sound = AND(whole, is_within(draft, power, normal_bits(draft, a)));
    power = either(draft, WITH(LT, b.re, 0), reciprocal(draft, power), power);
    return either(draft, sound, power, by_logarithm(draft, a, b));
}
