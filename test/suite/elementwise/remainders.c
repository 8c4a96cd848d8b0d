/* Float remainders are exact, so they have the bits of the C library's. The hard cases are
 * quotients that round up to a whole number, and those at the end of the type's whole numbers. */
#include "support/draw.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

/* Neighbours have quotients of one size, so that whole vectors take the same path. */
enum { RUN = 64, QUOTIENT_BITS = 58, LENGTH = RUN * QUOTIENT_BITS * 2 + 3 };

static double fraction(void)
{
    return ldexp(draw() + ldexp(draw(), -31), -31);
}

static double rounded(double x, ar_dtype dtype)
{
    return dtype == AR_F32 ? (float)x : x;
}

static double neighbour(double x, ar_dtype dtype, float towards)
{
    return dtype == AR_F32 ? nextafterf((float)x, towards) : nextafter(x, towards);
}

static void check_type(ar_dtype dtype)
{
    static double a[LENGTH], b[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        double quotient = ldexp(1 + fraction(), i / RUN % QUOTIENT_BITS - 2);
        b[i] = rounded(ldexp(i & 1 ? 1 + fraction() : -1 - fraction(), (int)(draw() % 60) - 30),
                       dtype);
        a[i] = rounded((i & 2 ? b[i] : -b[i]) * (i & 4 ? quotient : ceil(quotient)), dtype);
        if (i & 8)
            a[i] = neighbour(a[i], dtype, i & 16 ? 0 : INFINITY);
    }
    ar_array x = upload_doubles(a, dtype, AR_SHAPE(LENGTH));
    ar_array y = upload_doubles(b, dtype, AR_SHAPE(LENGTH));
    ar_array truncated = ar_fmod(x, y), floored = ar_remainder(x, y);
    assert_ok(AR_EVAL(truncated, floored));
    double *got[] = {read_doubles(truncated), read_doubles(floored)};
    for (int i = 0; i < LENGTH; i++) {
        double rest = fmod(a[i], b[i]);
        bool wraps = rest != 0 && (rest < 0) != (b[i] < 0);
        double wrapped = copysign(rounded(wraps ? rest + b[i] : rest, dtype), b[i]);
        assert_memory_equal(&got[0][i], &rest, sizeof rest);
        assert_memory_equal(&got[1][i], &wrapped, sizeof wrapped);
    }
    free(got[0]);
    free(got[1]);
}

static void remainders_have_the_bits_of_fmod(void **state)
{
    (void)state;
    check_type(AR_F32);
    check_type(AR_F64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(remainders_have_the_bits_of_fmod)};
    return RUN_TESTS(tests);
}
