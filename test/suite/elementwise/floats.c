/* ar_frexp, ar_ldexp and ar_isclose in every type, against plain C. */
#include "support/catalog.h"
#include "support/harness.h"
#include "support/samples.h"

#include <math.h>
#include <stdlib.h>

enum { LENGTH = SAMPLE_COUNT };

static exact a[LENGTH], b[LENGTH];

static bool is_tried(ar_dtype dtype, int kinds)
{
    return kind_of(dtype) & kinds && (!samples_kernels() || dtype == AR_F32 || dtype == AR_F64);
}

static ar_dtype inexact(ar_dtype dtype)
{
    return kind_of(dtype) & BITS ? AR_F64 : dtype;
}

static void assert_same(long double got, long double wanted, ar_dtype dtype, int i)
{
    if (isnan(wanted) ? !isnan(got) : got != wanted || !signbit(got) != !signbit(wanted))
        fail_msg("%s (%La, %Lg) gives %La, not %La", ar_dtype_name(dtype), a[i].re, b[i].re, got,
                 wanted);
}

static void frexp_matches_c(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype)) {
        if (!is_tried(dtype, ORDERED))
            continue;
        make_samples(dtype, a, b);
        ar_frexp_result parts = ar_frexp(upload_exact(a, dtype, AR_SHAPE(LENGTH)));
        assert_ok(AR_EVAL(parts.mantissa, parts.exponent));
        assert_int_equal(ar_dtype_of(parts.mantissa), inexact(dtype));
        assert_int_equal(ar_dtype_of(parts.exponent), AR_I32);
        exact *mantissas = read_exact(parts.mantissa), *exponents = read_exact(parts.exponent);
        for (int i = 0; i < LENGTH; i++) {
            int exponent;
            assert_same(mantissas[i].re, frexp((double)a[i].re, &exponent), dtype, i);
            assert_same(exponents[i].re, isfinite(a[i].re) ? exponent : 0, dtype, i);
        }
        free(mantissas);
        free(exponents);
    }
}

static void check_ldexp(ar_dtype dtype, ar_dtype whole)
{
    ar_array result = ar_ldexp(upload_exact(a, dtype, AR_SHAPE(LENGTH)),
                               upload_exact(b, whole, AR_SHAPE(LENGTH)));
    assert_int_equal(ar_dtype_of(result), inexact(dtype));
    exact *got = read_exact(result);
    for (int i = 0; i < LENGTH; i++) {
        exact wanted = {ldexpl((double)a[i].re, (int)fmaxl(fminl(b[i].re, 5000), -5000)), 0};
        assert_same(got[i].re, converted(wanted, inexact(dtype), inexact(dtype)).re, dtype, i);
    }
    free(got);
}

/* The exponents take results to both ends of the range, and through the subnormals. */
static void ldexp_matches_c(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype)) {
        if (!is_tried(dtype, ORDERED))
            continue;
        make_samples(dtype, a, b);
        int top = top_exponent_of(inexact(dtype));
        for (int i = 0; i < LENGTH; i++)
            b[i].re = top * (i % 5 - 2) + i * 7 % 61 - 50;
        check_ldexp(dtype, AR_I32);
    }
}

static void ldexp_takes_any_integer(void **state)
{
    (void)state;
    static exact unused[LENGTH];
    make_samples(AR_F32, a, unused);
    for (EACH_DTYPE(whole)) {
        if (!(kind_of(whole) & BITS) || (samples_kernels() && whole != AR_I64))
            continue;
        make_samples(whole, unused, b);
        check_ldexp(AR_F32, whole);
    }
}

static void isclose_in_every_type(void **state)
{
    (void)state;
    const exact first[] = {{0, 0}, {1, 0}, {0, 0}, {1, 0}},
                second[] = {{0, 0}, {0, 0}, {1, 0}, {1, 0}};
    for (EACH_DTYPE(dtype)) {
        if (!is_tried(dtype, ALL_KINDS))
            continue;
        ar_array x = upload_exact(first, dtype, AR_SHAPE(4)),
                 y = upload_exact(second, dtype, AR_SHAPE(4));
        ar_array relative = ar_isclose(x, y, ar_num(1), ar_num(0.5), false);
        ar_array absolute = ar_isclose(x, y, ar_int(0), ar_int(1), false);
        assert_ok(AR_EVAL(relative, absolute));
        assert_int_equal(ar_dtype_of(relative), AR_BOOL);
        assert_values(relative, 1, 0, 1, 1);
        assert_values(absolute, 1, 1, 1, 1);
    }
}

static void isclose_at_the_edges(void **state)
{
    (void)state;
    ar_array x =
        upload_doubles((double[]){INFINITY, INFINITY, 1, NAN, NAN, 1.05}, AR_F32, AR_SHAPE(6));
    ar_array y =
        upload_doubles((double[]){INFINITY, -INFINITY, INFINITY, NAN, 1, 1}, AR_F32, AR_SHAPE(6));
    ar_array z = upload_doubles((double[]){3, 4, 3, 4.5}, AR_C64, AR_SHAPE(2));
    ar_array plain = ar_isclose(x, y, ar_num(0.1), ar_num(0), false);
    ar_array with_nan = ar_isclose(x, y, ar_num(0.01), ar_num(0), true);
    ar_array moduli = ar_isclose(z, ar_int(0), ar_num(0), ar_num(5.1), false);
    assert_ok(AR_EVAL(plain, with_nan, moduli));
    assert_values(plain, 1, 0, 0, 0, 0, 1);
    assert_values(with_nan, 1, 0, 0, 1, 0, 0);
    assert_values(moduli, 1, 0);
}

static void operands_broadcast_or_are_refused(void **state)
{
    (void)state;
    ar_array x = ar_ones(AR_F32, AR_SHAPE(3)), z = ar_ones(AR_C64, AR_SHAPE(3));
    ar_array n = ar_ones(AR_I8, AR_SHAPE(2, 1)), zero = ar_int(0);
    assert_shape(ar_ldexp(x, n), 2, 3);
    assert_shape(ar_isclose(x, x, zero, n, false), 2, 3);
    assert_shape(ar_frexp(ar_zeros(AR_F16, AR_SHAPE(0, 2))).exponent, 0, 2);
    assert_int_equal(ar_dtype_of(ar_ldexp(x, ar_int(3))), AR_F32);
    assert_int_equal(ar_dtype_of(ar_ldexp(ar_num(3), n)), AR_F64);
    assert_error(ar_frexp(z).mantissa, AR_ERR_TYPE, "ar_frexp", "c64");
    assert_error(ar_frexp(AR_NONE).exponent, AR_ERR_ARGUMENT, "ar_frexp");
    assert_error(ar_ldexp(z, n), AR_ERR_TYPE, "ar_ldexp", "c64");
    assert_error(ar_ldexp(x, x), AR_ERR_TYPE, "ar_ldexp", "f32");
    assert_error(ar_ldexp(x, AR_NONE), AR_ERR_ARGUMENT, "ar_ldexp");
    assert_error(ar_ldexp(x, ar_ones(AR_I32, AR_SHAPE(2))), AR_ERR_SHAPE, "ar_ldexp");
    assert_error(ar_isclose(x, x, z, zero, false), AR_ERR_TYPE, "ar_isclose", "c64");
    assert_error(ar_isclose(x, x, zero, AR_NONE, true), AR_ERR_ARGUMENT, "ar_isclose");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(frexp_matches_c),         TEST(ldexp_matches_c),
        TEST(ldexp_takes_any_integer), TEST(isclose_in_every_type),
        TEST(isclose_at_the_edges),    TEST(operands_broadcast_or_are_refused),
    };
    return RUN_TESTS(tests);
}
