/* Complex roots, logarithms and inverse trigonometric functions. On a branch cut, the sign of a
 * zero says which side is meant. */
#include "jit/lower/expand.h"

/* A modulus is taken of the number times 4^-2 or 4^30, if it is near overflow or subnormal. */
typedef struct {
    int huge, tiny;
    int factor, modulus;
} rescaled;

static int by_scale(ar_draft *draft, const rescaled *z, double huge, double tiny, double otherwise)
{
    int like = z->factor;
    return IF(z->huge, LIKE(like, huge), IF(z->tiny, LIKE(like, tiny), LIKE(like, otherwise)));
}

static rescaled rescale(ar_draft *draft, ar_value z)
{
    bool single = ar_is_single(draft, z.re);
    int longer = OP2(MAX, ABS(z.re), ABS(z.im));
    rescaled scaled = {.huge = FROM(LT, single ? 0x1p124 : 0x1p1020, longer),
                       .tiny = WITH(LT, longer, single ? 0x1p-120 : 0x1p-1016),
                       .factor = longer};
    scaled.factor = by_scale(draft, &scaled, 0x1p-4, 0x1p60, 1);
    scaled.modulus = ar_hypotenuse(draft, MUL(z.re, scaled.factor), MUL(z.im, scaled.factor));
    return scaled;
}

ar_value ar_complex_sign(ar_draft *draft, ar_value z)
{
    rescaled scaled = rescale(draft, z);
    int zero = IS_ZERO(scaled.modulus);
    return (ar_value){IF(zero, scaled.modulus, DIV(MUL(z.re, scaled.factor), scaled.modulus)),
                      IF(zero, scaled.modulus, DIV(MUL(z.im, scaled.factor), scaled.modulus))};
}

/* The root of (x, height) for a height that is not negative, given the larger of its parts. */
static ar_value root_from(ar_draft *draft, int x, int height, int large)
{
    int small = IF(IS_ZERO(large), large, DIV(height, ADD(large, large))), left = WITH(LT, x, 0);
    return (ar_value){IF(left, small, large), IF(left, large, small)};
}

/* Halving comes last, where it cannot underflow. */
static int larger_part(ar_draft *draft, int x, int modulus)
{
    return WITH(MUL, OP1(SQRT, WITH(MUL, ADD(modulus, ABS(x)), 2)), 0.5);
}

ar_value ar_complex_sqrt(ar_draft *draft, ar_value z)
{
    rescaled scaled = rescale(draft, z);
    int large = larger_part(draft, MUL(z.re, scaled.factor), scaled.modulus);
    int height = ABS(z.im), infinite = IS_INFINITE(z.im);
    ar_value root =
        root_from(draft, z.re, height, MUL(large, by_scale(draft, &scaled, 4, 0x1p-30, 1)));
    return (ar_value){IF(infinite, height, root.re), COPYSIGN(IF(infinite, height, root.im), z.im)};
}

/* `excess` is |z|^2 - 1, which has the digits that the modulus loses near the unit circle. */
static ar_value logarithm(ar_draft *draft, ar_value z, int excess)
{
    rescaled scaled = rescale(draft, z);
    int far = ADD(OP1(LOG, scaled.modulus), by_scale(draft, &scaled, 4 * M_LN2, -60 * M_LN2, 0));
    return (ar_value){IF(WITH(LT, ABS(excess), 0.5), WITH(MUL, OP1(LOG1P, excess), 0.5), far),
                      OP2(ATAN2, z.im, z.re)};
}

ar_value ar_complex_log(ar_draft *draft, ar_value z)
{
    int longer = OP2(MAX, ABS(z.re), ABS(z.im)), shorter = OP2(MIN, ABS(z.re), ABS(z.im));
    return logarithm(draft, z,
                     ADD(MUL(WITH(SUB, longer, 1), WITH(ADD, longer, 1)), MUL(shorter, shorter)));
}

ar_value ar_complex_log1p(ar_draft *draft, ar_value z)
{
    return logarithm(draft, (ar_value){WITH(ADD, z.re, 1), z.im},
                     ADD(MUL(z.re, WITH(ADD, z.re, 2)), MUL(z.im, z.im)));
}

/* Whether 1 is nothing beside z. Short of that, squares do not overflow. */
static int is_far(ar_draft *draft, ar_value z)
{
    return OR(FROM(LT, 0x1p60, ABS(z.re)), FROM(LT, 0x1p60, ABS(z.im)));
}

static int half_modulus(ar_draft *draft, ar_value z)
{
    return ar_hypotenuse(draft, WITH(MUL, z.re, 0.5), WITH(MUL, z.im, 0.5));
}

static ar_value near_root(ar_draft *draft, int x, int height)
{
    return root_from(draft, x, height, larger_part(draft, x, OP2(HYPOT, x, height)));
}

/* Kahan's formulas ("Branch cuts for complex elementary functions", 1987). If acos z is a + ib,
 * then x is cos a cosh b, and the roots of 1 - z and 1 + z give sin a cosh b and sinh |b| as sums
 * of terms that are not negative. Far out, those are |y| and |z|. */
ar_value ar_complex_arc(ar_draft *draft, ar_op op, ar_value z)
{
    int x = z.re, height = ABS(z.im), far = is_far(draft, z);
    ar_value p = near_root(draft, FROM(SUB, 1, x), height);
    ar_value q = near_root(draft, FROM(ADD, 1, x), height);
    int across = IF(far, height, ADD(MUL(p.re, q.re), MUL(p.im, q.im)));
    across = IF(IS_ZERO(x), LIKE(x, 1), across); /* so that a NaN in y leaves the angle known */
    int size = OP1(ASINH, IF(far, half_modulus(draft, z), ADD(MUL(p.re, q.im), MUL(p.im, q.re))));
    size = IF(far, WITH(ADD, size, M_LN2), size);
    if (op == AR_OP_ASIN)
        return (ar_value){OP2(ATAN2, x, across), COPYSIGN(size, z.im)};
    int angle = OP2(ATAN2, across, x);
    return op == AR_OP_ACOS ? (ar_value){angle, OP1(NEG, COPYSIGN(size, z.im))}
                            : (ar_value){size, COPYSIGN(angle, z.im)};
}

/* log((1 + z) / (1 - z)) / 2. Far out it is 1 / z + i pi / 2, and just above 1 the real part is
 * log(2 / y) / 2. */
ar_value ar_complex_atanh(ar_draft *draft, ar_value z)
{
    int x = ABS(z.re), y = z.im, gap = FROM(SUB, 1, x), square = MUL(y, y);
    int re = WITH(MUL, OP1(LOG1P, DIV(WITH(MUL, x, 4), ADD(MUL(gap, gap), square))), 0.25);
    int im = WITH(MUL, OP2(ATAN2, ADD(y, y), SUB(MUL(gap, FROM(ADD, 1, x)), square)), 0.5);
    int pole = AND(IS_ZERO(gap), WITH(LT, ABS(y), 0x1p-28));
    re = IF(pole, WITH(MUL, FROM(SUB, M_LN2, OP1(LOG, ABS(y))), 0.5), re);
    int far = is_far(draft, z), half = half_modulus(draft, z);
    re = IF(far, DIV(DIV(WITH(MUL, x, 0.25), half), half), re);
    re = IF(OR(IS_INFINITE(half), IS_ZERO(x)), LIKE(x, 0), re);
    int unknown = OR(IS_NAN(y), IS_NAN(half));
    im = IF(far, IF(unknown, LIKE(y, NAN), COPYSIGN(LIKE(y, M_PI_2), y)), im);
    return (ar_value){COPYSIGN(re, z.re), im};
}
