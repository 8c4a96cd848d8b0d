/* The complex exponential and hyperbolic functions: something that grows with the real part, times
 * a sine or cosine of the imaginary part. */
#include "jit/lower/expand.h"

/* e^x as factor[0] * factor[1] * e^rest. None of them overflows while e^x times the least
 * subnormal number is finite. A rest that was cut is so large that e^-rest is nothing beside it. */
typedef struct {
    int factor[2], rest;
} growth;

static growth split_growth(ar_draft *draft, int x)
{
    bool single = ar_is_single(draft, x);
    double most = single ? 88 : 709, cut = single ? 64 : 640;
    double power = single ? 6.235149080811617e27 : 8.881133903158874e+277;
    growth split = {.rest = x};
    for (int i = 0; i < 2; i++) {
        int over = FROM(LT, most, split.rest);
        split.factor[i] = IF(over, LIKE(x, power), LIKE(x, 1));
        split.rest = IF(over, WITH(SUB, split.rest, cut), split.rest);
    }
    return split;
}

/* `size` is a function of the rest. A wave of 0 gives 0 even if that is infinite or NaN. */
static int grown(ar_draft *draft, const growth *split, int size, int wave)
{
    int product = MUL(MUL(MUL(wave, split->factor[0]), split->factor[1]), size);
    int zero = IF(WITH(LT, size, 0), OP1(NEG, wave), wave);
    return IF(AND(IS_ZERO(wave), IS_NAN(product)), zero, product);
}

/* Where the size is 0 or infinite whatever the angle, an angle that is not known does not matter.
 */
static int known(ar_draft *draft, int wave, int needless)
{
    return IF(AND(needless, IS_NAN(wave)), LIKE(wave, 1), wave);
}

ar_value ar_complex_exp(ar_draft *draft, ar_value z)
{
    growth split = split_growth(draft, z.re);
    int size = OP1(EXP, split.rest), cosine = known(draft, OP1(COS, z.im), IS_INFINITE(z.re));
    int sine = known(draft, OP1(SIN, z.im), WITH(EQ, z.re, -INFINITY));
    return (ar_value){grown(draft, &split, size, cosine), grown(draft, &split, size, sine)};
}

/* e^x cos y - 1 is (e^x - 1) cos y - 2 sin^2(y / 2). */
ar_value ar_complex_expm1(ar_draft *draft, ar_value z)
{
    ar_value whole = ar_complex_exp(draft, z);
    int sine = OP1(SIN, WITH(MUL, z.im, 0.5));
    int near = ADD(MUL(OP1(EXPM1, z.re), OP1(COS, z.im)), FROM(SUB, 0, MUL(ADD(sine, sine), sine)));
    return (ar_value){IF(WITH(LT, ABS(z.re), 1), near, WITH(SUB, whole.re, 1)), whole.im};
}

static ar_value hyperbolic(ar_draft *draft, ar_value z, bool odd)
{
    growth split = split_growth(draft, ABS(z.re));
    int rest = COPYSIGN(split.rest, z.re), sinh_x = OP1(SINH, rest), cosh_x = OP1(COSH, rest);
    int cosine = known(draft, OP1(COS, z.im), IS_INFINITE(z.re)), sine = OP1(SIN, z.im);
    if (odd)
        cosine = known(draft, cosine, IS_ZERO(z.re));
    else
        sine = known(draft, sine, IS_ZERO(z.re));
    return (ar_value){grown(draft, &split, odd ? sinh_x : cosh_x, cosine),
                      grown(draft, &split, odd ? cosh_x : sinh_x, sine)};
}

ar_value ar_complex_sinh(ar_draft *draft, ar_value z)
{
    return hyperbolic(draft, z, true);
}

ar_value ar_complex_cosh(ar_draft *draft, ar_value z)
{
    return hyperbolic(draft, z, false);
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels. Far from the
 * imaginary axis, the denominator is e^2|x| / 4. */
ar_value ar_complex_tanh(ar_draft *draft, ar_value z)
{
    int x = z.re, y = z.im, sinh_x = OP1(SINH, x), cosine = OP1(COS, y);
    int below = ADD(MUL(sinh_x, sinh_x), MUL(cosine, cosine)), wave = MUL(OP1(SIN, y), cosine);
    int far = FROM(LT, 22, ABS(x)), infinite = IS_INFINITE(x), one = COPYSIGN(LIKE(x, 1), x);
    int re = IF(far, ADD(one, SUB(y, y)), DIV(MUL(sinh_x, OP1(COSH, x)), below));
    int im = IF(far, MUL(WITH(MUL, wave, 4), OP1(EXP, WITH(MUL, ABS(x), -2))), DIV(wave, below));
    return (ar_value){IF(infinite, one, IF(IS_ZERO(x), x, re)),
                      IF(OR(infinite, IS_ZERO(y)), COPYSIGN(LIKE(y, 0), y), im)};
}
