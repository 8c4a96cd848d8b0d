/* Powers whose exponent is a whole or half number, against the C library's in long double. */
#include "support/draw.h"
#include "support/exact.h"
#include "support/harness.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { LENGTH = 4000, MOST_HALVES = 34 };

static long double uniform(void)
{
    return ldexpl(draw() + ldexpl(draw(), -31), -31);
}

/* Half are near 1. The others have powers all over the range, and a little beyond it. */
static long double size_for(ar_dtype dtype, int halves, int i)
{
    long double bits = top_exponent_of(dtype) + digits_of(dtype) + 4;
    if (i % 2)
        return 1 + ldexpl(uniform() - 0.5, -(i / 2 % 8));
    return exp2l((2 * uniform() - 1) * bits * 2 / fmax(2, abs(halves)));
}

static long double ulp_of(long double size, ar_dtype dtype)
{
    size = fmaxl(size, ldexpl(1, 1 - top_exponent_of(dtype)));
    return ldexpl(1, ilogbl(size) + 1 - digits_of(dtype));
}

static bool is_tried(int halves)
{
    return !samples_kernels() || halves == -32 || halves == -4 || halves == -3 || halves == 1 ||
           halves == 6;
}

static void check_real(ar_dtype dtype, int halves)
{
    static const long double special[] = {0, -0.0, INFINITY, -INFINITY, NAN, 1, -1, 10, -3};
    static exact bases[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        long double x = i < COUNT(special) ? special[i] : size_for(dtype, halves, i);
        bases[i] = converted((exact){i % 5 || i < COUNT(special) ? x : -x, 0}, AR_F64, dtype);
    }
    ar_array result = ar_pow(upload_exact(bases, dtype, AR_SHAPE(LENGTH)), ar_num(halves / 2.0));
    assert_int_equal(ar_dtype_of(result), dtype);
    exact *got = read_exact(result);
    int ulps = ar_dtype_size(dtype) == 2 ? 1 : 16;
    for (int i = 0; i < LENGTH; i++) {
        long double wanted = powl(bases[i].re, halves / 2.0L);
        long double rounded = converted((exact){wanted, 0}, AR_F64, dtype).re;
        bool right = isnan(wanted)
                         ? isnan(got[i].re)
                         : !signbit(got[i].re) == !signbit(wanted) &&
                               (got[i].re == rounded ||
                                (wanted != 0 && isfinite(wanted) &&
                                 fabsl(got[i].re - wanted) <= ulps * ulp_of(fabsl(wanted), dtype)));
        if (!right)
            fail_msg("%s %La to the power %g is %La, not %La", ar_dtype_name(dtype), bases[i].re,
                     halves / 2.0, got[i].re, wanted);
    }
    free(got);
}

static void real_powers_keep_the_bound_and_the_special_values(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_F32, AR_F64, AR_F16, AR_BF16};
    for (int d = 0; d < COUNT(dtypes); d++)
        for (int halves = -MOST_HALVES; halves <= MOST_HALVES; halves++)
            if (is_tried(halves) && (d == 0 || halves == -3 || !samples_kernels()))
                check_real(dtypes[d], halves);
}

static void check_complex(ar_dtype dtype, int halves, bool weak)
{
    static exact bases[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        long double angle = i % 4 == 1 ? (uniform() - 0.5) / 64 : 7 * uniform();
        long double complex z = size_for(dtype, halves, i) * cexpl(I * angle);
        bases[i] = converted((exact){creall(z), cimagl(z)}, AR_C128, dtype);
    }
    ar_array exponent = weak ? ar_num(halves / 2.0) : ar_astype(ar_num(halves / 2.0), dtype);
    exact *got = read_exact(ar_pow(upload_exact(bases, dtype, AR_SHAPE(LENGTH)), exponent));
    for (int i = 0; i < LENGTH; i++) {
        long double complex logarithm = halves / 2.0L * clogl(CMPLXL(bases[i].re, bases[i].im));
        long double complex wanted = cexpl(logarithm);
        long double limit = ldexpl(1, top_exponent_of(dtype));
        if (!(cabsl(wanted) < limit && hypotl(bases[i].re, bases[i].im) < limit))
            continue;
        if (!(cabsl(CMPLXL(got[i].re, got[i].im) - wanted) <=
              16 * (1 + cabsl(logarithm)) * ulp_of(cabsl(wanted), dtype)))
            fail_msg("%s (%La, %La) to the power %g is (%La, %La), not (%La, %La)",
                     ar_dtype_name(dtype), bases[i].re, bases[i].im, halves / 2.0, got[i].re,
                     got[i].im, creall(wanted), cimagl(wanted));
    }
    free(got);
}

static void complex_powers_keep_the_bound(void **state)
{
    (void)state;
    for (int halves = -MOST_HALVES; halves <= MOST_HALVES; halves++)
        if (!samples_kernels()) {
            check_complex(AR_C64, halves, true);
            check_complex(AR_C128, halves, true);
        }
    check_complex(AR_C64, -3, true);
    for (int halves = -260; halves <= 260; halves += 13) {
        check_complex(AR_C64, halves, false);
        if (!samples_kernels())
            check_complex(AR_C128, halves, false);
    }
}

#define VECTOR(dtype, length, ...) upload_doubles((double[]){__VA_ARGS__}, dtype, AR_SHAPE(length))

static void whole_complex_powers_are_exact(void **state)
{
    (void)state;
    assert_values(ar_pow(VECTOR(AR_C128, 3, 3, 0, 5, 0, 7, 0), ar_int(2)), 9, 0, 25, 0, 49, 0);
    ar_array bases = VECTOR(AR_C64, 6, 3, 0, 0, 1, 0, -1, 1, 1, 0, 2, NAN, 0);
    ar_array exponents = VECTOR(AR_C64, 6, 2, 0, 99, 0, -7, 0, 20, 0, -3, 0, 0, 0);
    assert_values(ar_pow(bases, exponents), 9, 0, 0, -1, 0, -1, -1024, 0, 0, 0.125, 1, 0);
}

static void a_square_stays_on_its_side_of_the_cut(void **state)
{
    (void)state;
    ar_array z = VECTOR(AR_C64, 2, 0, 3, 0, -3), twos = VECTOR(AR_C64, 2, 2, 0, 2, 0);
    assert_values(ar_sqrt(ar_pow(z, ar_int(2))), 0, 3, 0, -3);
    assert_values(ar_sqrt(ar_pow(z, twos)), 0, 3, 0, -3);
    assert_values(ar_pow(VECTOR(AR_C64, 3, -4, 0, -4, -0.0, 0, 0), ar_num(1.5)), 0, -8, 0, 8, 0, 0);
}

static void common_powers_have_the_bits_of_their_formulas(void **state)
{
    (void)state;
    ar_array x = ar_uniform(&(ar_rng){.seed = 1}, AR_F64, AR_SHAPE(LENGTH));
    assert_ok(ar_eval(x));
    const ar_array pairs[][2] = {{ar_pow(x, ar_int(2)), ar_mul(x, x)},
                                 {ar_pow(x, ar_num(3)), ar_mul(ar_mul(x, x), x)},
                                 {ar_pow(x, ar_int(-1)), ar_reciprocal(x)},
                                 {ar_pow(x, ar_int(-2)), ar_reciprocal(ar_mul(x, x))},
                                 {ar_pow(x, ar_num(0.5)), ar_sqrt(x)},
                                 {ar_pow(ar_int(2), x), ar_exp2(x)}};
    ar_array same = ar_bool(true);
    for (int i = 0; i < COUNT(pairs); i++)
        same = ar_logical_and(same, ar_equal(pairs[i][0], pairs[i][1]));
    assert_values(ar_all(same, AR_ALL_AXES), 1);
}

static void types_and_integers(void **state)
{
    (void)state;
    ar_array bytes = VECTOR(AR_I8, 5, 0, 1, -1, -3, 7);
    assert_values(ar_pow(bytes, ar_int(5)), 0, 1, -1, 13, -89);
    assert_values(ar_pow(bytes, ar_int(0)), 1, 1, 1, 1, 1);
    assert_values(ar_pow(bytes, ar_int(-1)), 0, 1, -1, 0, 0);
    assert_values(ar_pow(bytes, ar_num(3)), 0, 1, -1, -27, 343);
    assert_values(ar_pow(ar_int(3), ar_uint(3)), 27);
    assert_int_equal(ar_dtype_of(ar_pow(bytes, ar_int(1))), AR_I8);
    assert_int_equal(ar_dtype_of(ar_pow(bytes, ar_num(1))), AR_F64);
    assert_int_equal(ar_dtype_of(ar_pow(ar_int(2), bytes)), AR_I8);
    assert_int_equal(ar_dtype_of(ar_pow(ar_num(2), bytes)), AR_F64);
    assert_int_equal(ar_dtype_of(ar_pow(ar_astype(bytes, AR_BOOL), ar_int(2))), AR_I64);
    assert_shape(ar_pow(ar_zeros(AR_F32, AR_SHAPE(0, 3)), ar_int(3)), 0, 3);
    assert_error(ar_pow(ar_astype(bytes, AR_U8), ar_int(-1)), AR_ERR_TYPE, "ar_pow", "-1");
}

static void a_changing_exponent_soon_needs_no_new_plan(void **state)
{
    (void)state;
    ar_array x = VECTOR(AR_F32, 2, 1, 0);
    uint64_t before = ar_get_stats().plans;
    for (int round = 0; round < 300; round++) {
        ar_array power = ar_pow(x, ar_num(16 + round / 4.0));
        assert_values(power, 1, 0);
        ar_release(power);
    }
    assert_in_range(ar_get_stats().plans - before, plans_small_work(), 2);
}

/* The components of such a sum are taken apart, and each must keep the exponent. */
static void a_power_of_weighted_vectors(void **state)
{
    (void)state;
    ar_array place = ar_reshape(ar_arange(AR_F32, 0, 1024, 1), AR_SHAPE(1024, 1));
    ar_array weights = ar_astype(ar_equal(ar_reshape(place, AR_SHAPE(1024, 1, 1)), place), AR_F32);
    ar_array sums = ar_sum(ar_pow(ar_mul(weights, VECTOR(AR_F32, 2, 2, 3)), ar_int(3)), AR_AXES(1));
    assert_true(read_element(sums, 2046) == 8 && read_element(sums, 2047) == 27);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(real_powers_keep_the_bound_and_the_special_values),
        TEST(complex_powers_keep_the_bound),
        TEST(whole_complex_powers_are_exact),
        TEST(a_square_stays_on_its_side_of_the_cut),
        TEST(common_powers_have_the_bits_of_their_formulas),
        TEST(types_and_integers),
        TEST(a_changing_exponent_soon_needs_no_new_plan),
        TEST(a_power_of_weighted_vectors),
    };
    return RUN_TESTS(tests);
}
