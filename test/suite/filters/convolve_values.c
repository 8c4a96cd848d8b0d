/* Convolution of what an FFT or a float would spoil: NaN, infinities, outliers and long integers.
 */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS(...) (&(ar_convolve_options){.size = sizeof(ar_convolve_options), __VA_ARGS__})
#define DEFAULTS OPTIONS(.mode = AR_CONVOLVE_FULL)

/* Long enough that the FFT is several times quicker. */
enum { LENGTH = 24000, TAPS = 6000 };

static bool takes_fft(ar_array a)
{
    char *plan = ar_explain(a, AR_EXPLAIN_TEXT);
    bool found = strstr(plan, "fft");
    free(plan);
    return found;
}

static ar_array waves(ar_dtype dtype, int64_t count)
{
    static double values[LENGTH];
    for (int i = 0; i < count; i++)
        values[i] = 1 + sin(i) / 2;
    return ar_astype(upload_doubles(values, AR_F64, AR_SHAPE(count)), dtype);
}

static ar_array with(ar_array a, int64_t position, double value)
{
    return ar_set_slice(a, AR_INDEX(AR_AT(position)), ar_num(value));
}

/* Each result of the default method is near the direct one's, or to `floor` if that is more. */
static ar_array check_default(ar_array a, ar_array weights, ar_convolve_options *options,
                              double floor)
{
    ar_array chosen = ar_convolve(a, weights, options), copy = ar_convolve(a, weights, options);
    options->method = AR_CONVOLVE_DIRECT;
    double *got = read_doubles(copy), *direct = read_doubles(ar_convolve(a, weights, options));
    int64_t count = ar_size(copy) * (ar_dtype_of(copy) == AR_C128 ? 2 : 1);
    for (int64_t i = 0; i < count; i++)
        assert_near(got[i] / floor, direct[i] / floor, ar_dtype_of(a) == AR_F32 ? 1e-3 : 1e-9);
    free(got);
    free(direct);
    return chosen;
}

static void a_nan_reaches_only_its_own_results(void **state)
{
    (void)state;
    ar_array image = with(ar_ones(AR_F64, AR_SHAPE(40000)), 0, NAN);
    ar_array sums = ar_correlate(ar_reshape(image, AR_SHAPE(200, 200)),
                                 ar_ones(AR_F64, AR_SHAPE(25, 25)), NULL);
    assert_values(ar_sum(ar_isnan(sums), AR_ALL_AXES), 625);
    ar_array a = waves(AR_F64, LENGTH), weights = waves(AR_F64, TAPS), gap = with(a, 7000, NAN);
    assert_true(takes_fft(check_default(a, weights, DEFAULTS, 1)));
    assert_true(takes_fft(check_default(gap, weights, DEFAULTS, 1)));
    check_default(weights, gap, DEFAULTS, 1);
    if (samples_kernels())
        return;
    check_default(a, with(weights, 5, NAN), DEFAULTS, 1);
    check_default(a, weights, OPTIONS(.mode = AR_CONVOLVE_SAME, .value = NAN), 1);
    check_default(gap, with(weights, 9, 0), OPTIONS(.boundary = AR_PAD_WRAP, .skip_zeros = true),
                  1);
    check_default(ar_astype(gap, AR_C128), weights, DEFAULTS, 1);
}

static void a_short_array_keeps_its_nan_local_too(void **state)
{
    (void)state;
    for (ar_dtype dtype = AR_F32; dtype; dtype = dtype == AR_F32 ? AR_F64 : 0) {
        ar_array a = upload_doubles((double[]){1, INFINITY, 2}, dtype, AR_SHAPE(3));
        ar_array weights = upload_doubles((double[]){1, -0.0, -1, 3}, dtype, AR_SHAPE(4));
        assert_values(ar_convolve(a, weights, NULL), 1, INFINITY, NAN, -INFINITY, INFINITY, 6);
        assert_values(ar_correlate(a, a, NULL), 2, INFINITY, INFINITY, INFINITY, 2);
    }
    ar_array gap = upload_doubles((double[]){NAN, 0, 0, 1}, AR_C128, AR_SHAPE(2));
    assert_values(ar_convolve(gap, gap, NULL), NAN, NAN, NAN, NAN, -1, 0);
}

static void infinities_keep_their_signs(void **state)
{
    (void)state;
    ar_array a = with(with(waves(AR_F64, LENGTH), 7000, INFINITY), 9000, -INFINITY);
    check_default(a, waves(AR_F64, TAPS), DEFAULTS, 1);
    check_default(with(a, 20000, NAN), waves(AR_F64, TAPS), DEFAULTS, 1);
    /* Only a spectrum of these would overflow. */
    check_default(ar_mul(waves(AR_F64, LENGTH), ar_num(1e303)), waves(AR_F64, TAPS), DEFAULTS, 1);
}

static void an_outlier_drowns_no_other_results(void **state)
{
    (void)state;
    for (ar_dtype dtype = AR_F64; dtype;
         dtype = dtype == AR_F64 && !samples_kernels() ? AR_F32 : 0) {
        ar_array a = with(waves(dtype, LENGTH), 7000, 1e20), weights = waves(dtype, TAPS);
        assert_true(takes_fft(check_default(a, weights, DEFAULTS, 1000)));
        ar_array mostly = ar_set_slice(a, AR_INDEX(AR_RANGE(0, 17000)), ar_num(1e20));
        check_default(mostly, weights, OPTIONS(.mode = AR_CONVOLVE_VALID), 1000);
    }
}

static void weights_of_zero_may_be_skipped(void **state)
{
    (void)state;
    for (ar_dtype dtype = AR_F32; dtype; dtype = dtype == AR_F32 ? AR_F64 : 0) {
        ar_array a = upload_doubles((double[]){1, NAN, 1, 1, INFINITY, 1}, dtype, AR_SHAPE(6));
        ar_array weights = upload_doubles((double[]){1, -0.0, 2}, dtype, AR_SHAPE(3));
        assert_values(
            ar_convolve(a, weights, OPTIONS(.mode = AR_CONVOLVE_VALID, .skip_zeros = true)), 3, NAN,
            INFINITY, 3);
        assert_values(ar_convolve(a, weights, OPTIONS(.mode = AR_CONVOLVE_VALID)), NAN, NAN,
                      INFINITY, NAN);
    }
}

/* Signed numbers of `bits`. */
static ar_array integers(uint64_t *values, int64_t count, int bits)
{
    static uint64_t state = 1;
    for (int64_t i = 0; i < count; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        values[i] = (uint64_t)((int64_t)state >> (64 - bits));
    }
    return ar_from_host(values, AR_I64, AR_SHAPE(count));
}

static bool check_integers(int64_t length, int64_t taps, int bits, ar_convolve_options *options)
{
    static uint64_t a[LENGTH], weights[TAPS], got[LENGTH + TAPS];
    ar_array sums = ar_convolve(integers(a, length, bits), integers(weights, taps, bits), options);
    bool by_fft = takes_fft(sums);
    assert_int_equal(ar_dtype_of(sums), AR_I64);
    assert_ok(ar_to_host(sums, got, (size_t)(length + taps - 1) * sizeof *got));
    for (int64_t i = 0; i < length + taps - 1; i += 1 + length / 1000) {
        uint64_t sum = 0;
        for (int64_t k = 0; k < taps; k++)
            sum += weights[k] *
                   (i >= k && i - k < length ? a[i - k] : (uint64_t)options->integer_value);
        assert_int_equal(got[i], sum);
    }
    return by_fft;
}

static void integers_are_exact_and_wrap_around(void **state)
{
    (void)state;
    static const int widths[] = {64, 4, 11, 12, 25, 26, 27, 40};
    for (int i = 0; i < (samples_kernels() ? 2 : COUNT(widths)); i++) {
        assert_false(check_integers(300, 5, widths[i], DEFAULTS));
        assert_false(check_integers(20, 40, widths[i], DEFAULTS));
        assert_false(check_integers(300, 5, widths[i], OPTIONS(.integer_value = INT64_MAX / 3)));
        if (i || !samples_kernels())
            assert_true(check_integers(300, 40, widths[i], OPTIONS(.method = AR_CONVOLVE_FFT)));
    }
    assert_true(check_integers(LENGTH, TAPS, 16, DEFAULTS));
}

static void integers_give_the_type_of_their_sum(void **state)
{
    (void)state;
    ar_array bytes = upload_doubles((double[]){200, 255}, AR_U8, AR_SHAPE(2));
    ar_array truths = ar_ones(AR_BOOL, AR_SHAPE(2));
    assert_int_equal(ar_dtype_of(ar_convolve(bytes, bytes, NULL)), AR_U64);
    assert_int_equal(ar_dtype_of(ar_convolve(truths, truths, NULL)), AR_I64);
    assert_values(ar_correlate(bytes, bytes, NULL), 51000, 105025, 51000);
    assert_values(ar_convolve(bytes, truths, OPTIONS(.value = 0.5)), 200.5, 455, 255.5);
    assert_shape(ar_convolve(ar_zeros(AR_I32, AR_SHAPE(3, 0)), bytes, OPTIONS(.value = 1)), 3, 0);
    int64_t odd[] = {((int64_t)1 << 53) + 1, 2}, got[2];
    ar_filter_options three = {.size = sizeof three, .value = 3};
    assert_ok(ar_to_host(ar_correlate_separable(ar_from_host(odd, AR_I64, AR_SHAPE(2)), AR_AXES(0),
                                                1, &truths, AR_PAD_CONSTANT, &three),
                         got, sizeof got));
    assert_true(got[0] == odd[0] + 3 && got[1] == odd[0] + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_nan_reaches_only_its_own_results),  TEST(a_short_array_keeps_its_nan_local_too),
        TEST(infinities_keep_their_signs),         TEST(an_outlier_drowns_no_other_results),
        TEST(weights_of_zero_may_be_skipped),      TEST(integers_are_exact_and_wrap_around),
        TEST(integers_give_the_type_of_their_sum),
    };
    return RUN_TESTS(tests);
}
