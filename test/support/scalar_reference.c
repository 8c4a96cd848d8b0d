#include "support/scalar_reference.h"

#include <complex.h>
#include <math.h>
#include <string.h>

static long double integer_power(long double a, long double b, ar_dtype dtype)
{
    if (b < 0)
        return fabsl(a) != 1 ? 0 : fmodl(b, 2) != 0 ? a : 1;
    uint64_t result = 1;
    for (int bit = 63; bit >= 0; bit--)
        result *= result * (bits_of(b) >> bit & 1 ? bits_of(a) : 1);
    return wrapped(result, dtype);
}

static long double floored_remainder(long double a, long double b)
{
    long double rest = fmodl(a, b);
    return rest == 0 ? copysignl(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

static long double floored_quotient(long double a, long double b)
{
    if (b == 0 || !isfinite(a) || isnan(b) || a == 0)
        return a / b;
    long double rest = fmodl(a, b), whole = copysignl(roundl((a - rest) / b), a / b);
    return rest != 0 && (a < 0) != (b < 0) ? whole - 1 : whole;
}

/* Of two equal values, such as zeros of either sign, the second is taken. */
static long double extreme(long double a, long double b, bool first_wins)
{
    return isnan(a) || isnan(b) ? NAN : first_wins ? a : b;
}

#define CASE(name, value)                                                                          \
    case FN_##name:                                                                                \
        return value

/* The four basic operations are done in double, as rounding twice from wider would be wrong. */
static long double of_floats(function_id id, long double a, long double b)
{
    /* clang-format off */
    switch (id) {
    CASE(add, (double)a + (double)b);  CASE(sub, (double)a - (double)b);
    CASE(mul, (double)a * (double)b);  CASE(div, (double)a / (double)b);
    CASE(square, (double)a * (double)a);  CASE(sqrt, sqrt((double)a));
    CASE(negative, -a);     CASE(abs, fabsl(a));    CASE(imag, 0);
    CASE(floor, floorl(a)); CASE(ceil, ceill(a));   CASE(trunc, truncl(a));
    CASE(round, rintl(a));  CASE(exp, expl(a));     CASE(log, logl(a));
    CASE(sin, sinl(a));     CASE(cos, cosl(a));     CASE(tan, tanl(a));
    CASE(sinh, sinhl(a));   CASE(cosh, coshl(a));   CASE(tanh, tanhl(a));
    CASE(erf, erfl(a));     CASE(pow, powl(a, b));
    CASE(atan2, atan2l(a, b));                  CASE(hypot, hypotl(a, b));
    CASE(floor_divide, floored_quotient(a, b)); CASE(remainder, floored_remainder(a, b));
    CASE(minimum, extreme(a, b, a < b));        CASE(maximum, extreme(a, b, a > b));
    default: return a;
    }
    /* clang-format on */
}

static long double of_integers(function_id id, ar_dtype dtype, long double a, long double b)
{
    switch (id) {
        CASE(add, wrapped(bits_of(a) + bits_of(b), dtype));
        CASE(sub, wrapped(bits_of(a) - bits_of(b), dtype));
        CASE(mul, wrapped(bits_of(a) * bits_of(b), dtype));
        CASE(square, wrapped(bits_of(a) * bits_of(a), dtype));
        CASE(pow, integer_power(a, b, dtype));
    default:
        if (b == 0 && (id == FN_floor_divide || id == FN_remainder))
            return 0;
        return wrapped(bits_of(of_floats(id, a, b)), dtype);
    }
}

static long double complex of_complexes(function_id id, long double complex a,
                                        long double complex b)
{
    /* clang-format off */
    switch (id) {
    CASE(add, a + b);     CASE(sub, a - b);      CASE(mul, a * b);      CASE(div, a / b);
    CASE(square, a * a);  CASE(negative, -a);    CASE(abs, cabsl(a));   CASE(sqrt, csqrtl(a));
    CASE(exp, cexpl(a));  CASE(log, clogl(a));   CASE(sin, csinl(a));   CASE(cos, ccosl(a));
    CASE(real, creall(a));  CASE(imag, cimagl(a));
    default: return conjl(a);
    }
    /* clang-format on */
}

static bool truth(function_id id, exact a, exact b)
{
    bool p = a.re != 0 || a.im != 0, q = b.re != 0 || b.im != 0;
    switch (id) {
        CASE(equal, a.re == b.re && a.im == b.im);
        CASE(not_equal, a.re != b.re || a.im != b.im);
        CASE(less, a.re < b.re);
        CASE(less_equal, a.re <= b.re);
        CASE(greater, a.re > b.re);
        CASE(greater_equal, a.re >= b.re);
        CASE(logical_and, p && q);
        CASE(logical_or, p || q);
        CASE(logical_xor, p != q);
        CASE(logical_not, !p);
    default:
        return isnan(a.re) || isnan(a.im);
    }
}

exact scalar_reference(function_id id, ar_dtype dtype, exact a, exact b)
{
    if (result_dtype(id, AR_F32) == AR_BOOL)
        return (exact){truth(id, a, b), 0};
    if (kind_of(dtype) == COMPLEXES) {
        long double complex operands[2];
        memcpy(operands, (exact[]){a, b}, sizeof operands);
        long double complex result = of_complexes(id, operands[0], operands[1]);
        return (exact){creall(result), cimagl(result)};
    }
    if (kind_of(result_dtype(id, dtype)) == FLOATS)
        return (exact){of_floats(id, (double)a.re, (double)b.re), 0};
    return (exact){of_integers(id, dtype, a.re, b.re), 0};
}
