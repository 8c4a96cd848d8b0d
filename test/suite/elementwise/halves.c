/* f16 and bf16: rounded once and correctly, and accumulated in f32. */
#include "support/exact.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

enum { PATTERNS = 1 << 16 };
static const ar_dtype halves[] = {AR_F16, AR_BF16};

static void assert_rounded(ar_array result, const exact *values, ar_dtype from)
{
    exact *got = read_exact(result);
    for (int64_t i = 0, size = ar_size(result); i < size; i++) {
        long double wanted = converted(values[i], from, ar_dtype_of(result)).re;
        if (isnan(wanted) ? !isnan(got[i].re)
                          : got[i].re != wanted || !signbit(got[i].re) != !signbit(wanted))
            fail_msg("%s %La became %s %La, not %La", ar_dtype_name(from), values[i].re,
                     ar_dtype_name(ar_dtype_of(result)), got[i].re, wanted);
    }
    free(got);
}

/* Halfway from a value to the next one out, and then `steps` values of type `from` further. */
static exact near_tie(uint64_t bits, ar_dtype half, ar_dtype from, int steps)
{
    long double value = half_value(bits, half), next = half_value(bits + 1, half);
    if (isinf(next))
        next = copysignl(ldexpl(2, top_exponent_of(half)), next);
    long double tie = (value + next) / 2, step = 1;
    if (from == AR_F32 || from == AR_F64)
        step = fmaxl(fabsl(ldexpl(tie, 1 - digits_of(from))), from == AR_F32 ? 0x1p-149L : 0);
    return converted((exact){tie + steps * step, 0}, AR_F64, from);
}

static void every_value_and_every_tie(void **state)
{
    (void)state;
    static const ar_dtype sources[] = {AR_F32, AR_F64, AR_I32, AR_U32, AR_I64, AR_U64};
    static exact values[COUNT(sources) + 1][3 * PATTERNS];
    static uint16_t patterns[3 * PATTERNS];
    for (int h = 0; h < COUNT(halves); h++) {
        ar_array results[COUNT(sources) + 1];
        for (int i = 0; i < 3 * PATTERNS; i++) {
            patterns[i] = (uint16_t)i;
            values[COUNT(sources)][i].re = half_value(patterns[i], halves[h]);
            for (int s = 0; s < COUNT(sources); s++)
                values[s][i] = near_tie(patterns[i], halves[h], sources[s], i / PATTERNS - 1);
        }
        ar_shape shape = AR_SHAPE(COUNT(patterns));
        for (int s = 0; s < COUNT(sources); s++)
            results[s] = ar_astype(upload_exact(values[s], sources[s], shape), halves[h]);
        results[COUNT(sources)] = ar_astype(ar_from_host(patterns, halves[h], shape), AR_F32);
        assert_ok(ar_eval_many(COUNT(results), results));
        for (int s = 0; s <= COUNT(sources); s++)
            assert_rounded(results[s], values[s], s < COUNT(sources) ? sources[s] : halves[h]);
    }
}

static void fused_steps_are_each_rounded(void **state)
{
    (void)state;
    ar_array single = ar_from_host((float[]){2049, 2051}, AR_F32, AR_SHAPE(2));
    ar_array whole = ar_from_host((int32_t[]){16777217, 3}, AR_I32, AR_SHAPE(2));
    ar_array half = ar_astype(single, AR_F16), back = ar_astype(half, AR_F32);
    ar_array again = ar_astype(ar_astype(whole, AR_F32), AR_I32);
    ar_array stuck = ar_sub(ar_add(half, ar_num(0.75)), half);
    assert_ok(AR_EVAL(back, again, stuck));
    assert_values(back, 2048, 2052);
    assert_values(again, 16777216, 3);
    assert_values(stuck, 0, 0);
}

static void weak_scalars_are_rounded_once(void **state)
{
    (void)state;
    const double given[] = {2049 + 0x1p-30, 2049,        -65519.9, 65520, 0x1p-25,
                            0x1.01p-25,     0x1.fffp-15, 1e-300,   NAN};
    const double wanted[] = {2050, 2048, -65504, INFINITY, 0, 0x1p-24, 0x1p-14, 0, NAN};
    for (int i = 0; i < COUNT(given); i++)
        assert_near(read_double(ar_astype(ar_num(given[i]), AR_F16)), wanted[i], 0);
    int64_t above_tie = ((int64_t)257 << 52) + 1;
    assert_near(read_double(ar_astype(ar_int(-above_tie), AR_BF16)), -258 * 0x1p52, 0);
    assert_near(read_double(ar_astype(ar_int(above_tie - 1), AR_BF16)), 0x1p60, 0);
}

static void reductions_accumulate_in_f32(void **state)
{
    (void)state;
    enum { LENGTH = 70000 };
    static double values[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        values[i] = i == 7 ? 3 : i % 2 ? 2 : 0.5;
    ar_array a = upload_doubles(values, AR_F16, AR_SHAPE(LENGTH));
    ar_array b = upload_doubles(values, AR_BF16, AR_SHAPE(LENGTH));
    ar_array results[] = {ar_sum(a, AR_ALL_AXES),
                          ar_mean(a, AR_ALL_AXES),
                          ar_max(a, AR_ALL_AXES),
                          ar_argmax(a, AR_ALL_AXES),
                          ar_astype(ar_sum(b, AR_ALL_AXES), AR_F32),
                          ar_dot(b, b),
                          ar_dot(a, b)};
    const double wanted[] = {INFINITY, 1.25, 3, 7, 87552, 148480, 148755};
    const ar_dtype dtypes[] = {AR_F16, AR_F16, AR_F16, AR_I64, AR_F32, AR_BF16, AR_F32};
    assert_ok(ar_eval_many(COUNT(results), results));
    for (int i = 0; i < COUNT(results); i++) {
        assert_int_equal(ar_dtype_of(results[i]), dtypes[i]);
        assert_near(read_double(results[i]), wanted[i], 0);
    }
}

/* The terms overflow f16, and the sums do not. */
static void products_and_transforms_go_through_f32(void **state)
{
    (void)state;
    ar_array a = upload_doubles((double[]){300, -300, -0.0, 2}, AR_F16, AR_SHAPE(2, 2));
    ar_array b = upload_doubles((double[]){301, 1, 300, 2}, AR_F16, AR_SHAPE(2, 2));
    ar_array x = upload_doubles((double[]){301, 300}, AR_F16, AR_SHAPE(2)),
             sparse = ar_csr_from_dense(a);
    assert_int_equal(ar_dtype_of(ar_matmul(a, b)), AR_F16);
    assert_values(ar_matmul(a, b), 300, -300, 600, 4);
    assert_values(ar_matmul(a, x), 300, 600);
    assert_values(ar_matmul(sparse, x), 300, 600);
    assert_values(ar_to_dense(sparse), 300, -300, 0, 2);
    assert_int_equal(ar_dtype_of(ar_fft(x)), AR_C64);
    assert_values(ar_fft(x), 601, 0, 1, 0);
}

static void ranges_and_random_numbers(void **state)
{
    (void)state;
    assert_values(ar_arange(AR_F16, 2047, 2053, 1), 2047, 2048, 2048, 2050, 2052, 2052);
    ar_rng rng[3] = {ar_rng_seed(5), ar_rng_seed(5), ar_rng_seed(5)};
    ar_array drawn[] = {ar_uniform(rng, AR_F16, AR_SHAPE(PATTERNS)),
                        ar_uniform(rng + 1, AR_BF16, AR_SHAPE(PATTERNS)),
                        ar_uniform(rng + 2, AR_F32, AR_SHAPE(PATTERNS))};
    assert_ok(ar_eval_many(COUNT(drawn), drawn));
    double *singles = read_doubles(drawn[2]);
    for (int h = 0; h < COUNT(halves); h++) {
        double *values = read_doubles(drawn[h]), steps = ldexp(1, digits_of(halves[h]));
        for (int i = 0; i < PATTERNS; i++)
            assert_near(values[i], floor(singles[i] * steps) / steps, 0);
        free(values);
    }
    free(singles);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_value_and_every_tie),
        TEST(fused_steps_are_each_rounded),
        TEST(weak_scalars_are_rounded_once),
        TEST(reductions_accumulate_in_f32),
        TEST(products_and_transforms_go_through_f32),
        TEST(ranges_and_random_numbers),
    };
    return RUN_TESTS(tests);
}
