/* A float or complex number as a significand times a power of 2. */
#include "jit/lower/expand.h"

static int fraction_bits(const ar_draft *draft, int like)
{
    return ar_is_single(draft, like) ? 23 : 52;
}

static int bias(const ar_draft *draft, int like)
{
    return ar_is_single(draft, like) ? 127 : 1023;
}

static ar_value times(ar_draft *draft, ar_value z, int factor)
{
    return (ar_value){MUL(z.re, factor), z.im < 0 ? AR_NO_VALUE : MUL(z.im, factor)};
}

/* Of an integer that is not negative. AVX2 has no signed shift of 64 bits. */
static int top_bits(ar_draft *draft, int bits, int shift)
{
    ar_dtype type = ar_value_type(draft, bits);
    int natural = ar_build_cast(draft, type == AR_I32 ? AR_U32 : AR_U64, bits);
    return ar_build_cast(draft, type, WITH(SHR, natural, shift));
}

/* A first factor moves the number away from the ends of the range, so that the second is a normal
 * number too. For an infinity or NaN it is infinite. Those and zeros get some exponent or other. */
ar_value ar_split_exponent(ar_draft *draft, ar_value z, int *exponent)
{
    int size = z.im < 0 ? ABS(z.re) : OP2(FMAX, ABS(z.re), ABS(z.im));
    int first = IF(WITH(LT, size, 1), LIKE(size, 0x1p64), LIKE(size, 0x1p-4));
    int shift = fraction_bits(draft, size), top = bias(draft, size);
    double mask = ldexp(2 * top + 1, shift);
    int field = WITH(AND, OP1(TO_BITS, WITH(MUL, MUL(size, first), M_SQRT2)), mask);
    int second = OP1(FROM_BITS, WITH(AND, FROM(SUB, ldexp(2 * top, shift), field), mask));
    *exponent = SUB(top_bits(draft, field, shift), top_bits(draft, OP1(TO_BITS, first), shift));
    return times(draft, times(draft, z, first), second);
}

static int power_of_two(ar_draft *draft, int like, int exponent)
{
    int field = WITH(ADD, exponent, bias(draft, like));
    field = ar_build_cast(draft, ar_is_single(draft, like) ? AR_I32 : AR_I64, field);
    return OP1(FROM_BITS, WITH(SHL, field, fraction_bits(draft, like)));
}

/* In two steps, of which only the second can round. */
ar_value ar_raise_significand(ar_draft *draft, ar_value z, int exponent)
{
    int most = 2 * (bias(draft, z.re) - 1);
    int total = ar_build_cast(draft, AR_I32, WITH(MIN, WITH(MAX, exponent, -most), most));
    int half = WITH(SHR, total, 1);
    z = times(draft, z, power_of_two(draft, z.re, half));
    return times(draft, z, power_of_two(draft, z.re, SUB(total, half)));
}

ar_value ar_join_exponent(ar_draft *draft, ar_value z, int exponent)
{
    int own;
    z = ar_split_exponent(draft, z, &own);
    return ar_raise_significand(
        draft, z, ADD(exponent, ar_build_cast(draft, ar_value_type(draft, exponent), own)));
}
