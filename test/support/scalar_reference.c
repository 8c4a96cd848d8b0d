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

static long double common_divisor(long double a, long double b)
{
    return b == 0 ? fabsl(a) : common_divisor(b, fmodl(a, b));
}

/* Of two equal values, such as zeros of either sign, the second is taken. */
static long double extreme(long double a, long double b, bool first_wins)
{
    return isnan(a) || isnan(b) ? NAN : first_wins ? a : b;
}

static long double log_add_exp(long double a, long double b)
{
    if (isnan(a) || isnan(b) || a == b)
        return a == b ? a + logl(2) : NAN;
    return fmaxl(a, b) + log1pl(expl(-fabsl(a - b)));
}

/* The least step, doubled until it reaches another value of the type. */
static long double next_after(long double a, long double b, ar_dtype dtype)
{
    int top = top_exponent_of(dtype), digits = digits_of(dtype);
    if (isnan(a) || isnan(b) || a == b)
        return a == b ? b : NAN;
    if (isinf(a))
        return copysignl(ldexpl(2 - ldexpl(2, -digits), top), a);
    long double step = fmaxl(ldexpl(1, 2 - top - digits), ldexpl(fabsl(a), -digits - 2)), next = a;
    for (int doublings = 0; next == a; doublings++)
        next = converted((exact){a + ldexpl(a < b ? step : -step, doublings), 0}, dtype, dtype).re;
    return next == 0 ? copysignl(0, a) : next;
}

static long double shifted(long double a, long double count, bool left, ar_dtype dtype)
{
    int places = count < 0 || count > 64 ? 64 : (int)count;
    return left ? wrapped(places < 64 ? bits_of(a) << places : 0, dtype)
                : floorl(ldexpl(a, -places));
}

#define CASE(name, value)                                                                          \
    case FN_##name:                                                                                \
        return value

static long double of_reals(function_id id, ar_dtype dtype, long double a, long double b)
{
    switch (id) {
#define OF_REALS(name, ulps, value) CASE(name, value);
#include "support/catalog.def"
    default:
        return NAN;
    }
}

static long double of_integers(function_id id, ar_dtype dtype, long double a, long double b)
{
    switch (id) {
#define OF_INTEGERS(name, value) CASE(name, value);
#include "support/catalog.def"
    default:
        return wrapped(bits_of(of_reals(id, dtype, a, b)), dtype);
    }
}

static long double complex joined(long double re, long double im)
{
    long double complex z;
    memcpy(&z, &(exact){re, im}, sizeof z);
    return z;
}

static long double complex divided(long double complex z, long double by)
{
    return joined(creall(z) / by, cimagl(z) / by);
}

/* Near 0 these two are series, since adding 1 would lose the digits. */
static long double complex complex_expm1(long double complex z)
{
    long double complex whole = cexpl(z),
                        series = z * (1 + z / 2 * (1 + z / 3 * (1 + z / 4 * (1 + z / 5))));
    return joined(cabsl(z) < 0x1p-11 ? creall(series) + 0 : creall(whole) - 1, cimagl(whole));
}

static long double complex complex_log1p(long double complex z)
{
    long double complex whole = clogl(joined(1 + creall(z), cimagl(z)));
    long double complex series = z * (1 - z * (0.5L - z * (1 / 3.0L - z * (0.25L - z / 5))));
    return joined(cabsl(z) < 0x1p-11 ? creall(series) + 0 : creall(whole), cimagl(whole));
}

/* The standard, unlike C, gives the zero at infinity the sign of y. */
static long double complex complex_tanh(long double x, long double y)
{
    return isinf(x) ? joined(copysignl(1, x), copysignl(0, y)) : ctanhl(joined(x, y));
}

static long double complex complex_tan(long double complex z)
{
    long double complex turned = complex_tanh(-cimagl(z), creall(z));
    return joined(cimagl(turned), -creall(turned));
}

static long double complex of_complexes(function_id id, long double complex a,
                                        long double complex b)
{
    switch (id) {
#define OF_COMPLEXES(name, ulps, value) CASE(name, value);
#include "support/catalog.def"
    default:
        return NAN;
    }
}

static bool is_true(exact a)
{
    return a.re != 0 || a.im != 0;
}

static bool truth(function_id id, exact a, exact b)
{
    switch (id) {
#define HOLDS(name, value) CASE(name, value);
#include "support/catalog.def"
    default:
        return false;
    }
}

exact scalar_reference(function_id id, ar_dtype dtype, exact a, exact b)
{
    if (result_dtype(id, AR_F32) == AR_BOOL)
        return (exact){truth(id, a, b), 0};
    if (kind_of(dtype) == COMPLEXES) {
        long double complex result = of_complexes(id, joined(a.re, a.im), joined(b.re, b.im));
        return (exact){creall(result), cimagl(result)};
    }
    if (id == FN_complex_from_parts)
        return (exact){a.re, b.re};
    ar_dtype result = result_dtype(id, dtype);
    if (kind_of(result) == FLOATS)
        return (exact){of_reals(id, result, (double)a.re, (double)b.re), 0};
    return (exact){of_integers(id, result, a.re, b.re), 0};
}
