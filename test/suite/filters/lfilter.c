/* FIR and IIR filters, against the difference equation on the host. */
#include "support/harness.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VECTOR(...)                                                                                \
    upload_doubles((double[]){__VA_ARGS__}, AR_F64,                                                \
                   AR_SHAPE(sizeof((double[]){__VA_ARGS__}) / sizeof(double)))

static ar_array noise(ar_dtype dtype, int64_t rows, int64_t columns)
{
    double *values = calloc((size_t)(2 * rows * columns), sizeof *values);
    uint32_t state = 7;
    for (int64_t i = 0; values && i < 2 * rows * columns; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = (state >> 24) / 128.0 - 1;
    }
    ar_array made = upload_doubles(values, dtype, AR_SHAPE(rows, columns));
    free(values);
    return made;
}

static double complex element(ar_array a, const double *values, int64_t at)
{
    return ar_dtype_of(a) == AR_C128 ? values[2 * at] + I * values[2 * at + 1] : values[at];
}

/* `x` is a matrix. The state that is given adds to the equation's first sums. */
static void check_filter(ar_array x, ar_array b, ar_array a, bool with_state, int axis,
                         double tolerance)
{
    int64_t length = ar_dim(x, axis), signals = ar_dim(x, 1 - axis);
    int64_t forward = ar_dim(b, 0), feedback = ar_dim(a, 0);
    int64_t order = (forward > feedback ? forward : feedback) - 1;
    ar_array state = noise(ar_dtype_of(x), axis ? signals : order, axis ? order : signals);
    ar_lfilter_result result = ar_lfilter(x, b, a, with_state ? state : AR_NONE, axis);
    assert_ok(AR_EVAL(result.values, result.state));
    assert_int_equal(ar_dtype_of(result.values), ar_dtype_of(x));
    ar_array arrays[] = {x, b, a, state, result.values, result.state};
    double *host[COUNT(arrays)];
    for (int i = 0; i < COUNT(arrays); i++)
        host[i] = read_doubles(arrays[i]);
    double complex *y = calloc((size_t)length, sizeof *y), lead = element(a, host[2], 0);
    int64_t step = axis ? 1 : signals;
    for (int64_t s = 0; y && s < signals; s++)
        for (int64_t i = 0; i < length + order; i++) {
            int64_t start = axis ? s * length : s, state_start = axis ? s * order : s;
            double complex sum = 0;
            if (with_state && i < order)
                sum = element(state, host[3], state_start + i * step);
            for (int64_t k = i < length ? 0 : i - length + 1; k <= order && k <= i; k++) {
                if (k < forward)
                    sum +=
                        element(b, host[1], k) / lead * element(x, host[0], start + (i - k) * step);
                if (k && k < feedback)
                    sum -= element(a, host[2], k) / lead * y[i - k];
            }
            if (i < length)
                y[i] = sum;
            double complex got = i < length
                                     ? element(x, host[4], start + i * step)
                                     : element(x, host[5], state_start + (i - length) * step);
            assert_near(cabs(got - sum) / fmax(1, cabs(sum)), 0, tolerance);
        }
    free(y);
    for (int i = 0; i < COUNT(arrays); i++)
        free(host[i]);
}

static void many_signals_along_either_axis(void **state)
{
    (void)state;
    ar_array x = noise(AR_F64, 70, 131), b = VECTOR(1, -2, 0.5, 3), a = VECTOR(2, -1, 0.6);
    for (int i = 0; i < 4; i++) {
        check_filter(x, b, a, i / 2, i % 2, 1e-13);
        check_filter(x, b, VECTOR(4), i / 2, i % 2, 1e-13);
    }
    check_filter(x, b, VECTOR(2, 0.1, 0, -0.3, 0.2, 0, 0.4), true, 1, 1e-13);
}

static void signals_shorter_than_the_state(void **state)
{
    (void)state;
    ar_array x = noise(AR_F64, 3, 2), b = VECTOR(1, -2, 0.5, 3);
    check_filter(x, b, VECTOR(2, -1, 0.6), true, 1, 1e-14);
    check_filter(x, b, VECTOR(4), true, 1, 1e-14);
}

/* Each element of the state takes a term for each sample, not for each coefficient. */
static void a_long_filter_on_a_short_block(void **state)
{
    (void)state;
    ar_array b = ar_reshape(noise(AR_F64, 1, 300), AR_SHAPE(-1));
    check_filter(noise(AR_F64, 3, 5), b, VECTOR(4), true, 0, 1e-14);
    ar_array tail = ar_lfilter(VECTOR(NAN, 1, 2), b, VECTOR(1), AR_NONE, 0).state;
    char *plan = ar_explain(tail, AR_EXPLAIN_TEXT);
    bool slides = !plan || strstr(plan, "window");
    free(plan);
    assert_false(slides);
    assert_values(ar_count_nonzero(ar_isnan(tail), AR_ALL_AXES), 297);
}

static void long_signals(void **state)
{
    (void)state;
    ar_array x = noise(AR_F64, 2, 20001), b = VECTOR(1, -2, 0.5, 3);
    /* This one remembers for much longer than a chunk. */
    check_filter(x, b, VECTOR(1, -0.9999), true, 1, 1e-10);
    check_filter(noise(AR_F64, 4096, 3), b, VECTOR(2, -1, 0.6), false, 0, 1e-13);
    /* Three poles at 0.998 magnify a state by some 1e5 over a chunk. */
    check_filter(x, VECTOR(8e-9), VECTOR(1, -2.994, 2.988012, -0.994011992), false, 1, 1e-7);
}

static void single_and_complex_types(void **state)
{
    (void)state;
    const double b[] = {1, 0.5, -2, 1}, a[] = {2, 1, 0.5, -2};
    check_filter(noise(AR_F32, 2, 3000), upload_doubles(b, AR_F32, AR_SHAPE(2)),
                 upload_doubles(a, AR_F32, AR_SHAPE(3)), true, 1, 1e-5);
    check_filter(noise(AR_C128, 3000, 2), upload_doubles(b, AR_C128, AR_SHAPE(2)),
                 upload_doubles(a, AR_C128, AR_SHAPE(2)), true, 0, 1e-12);
}

static void views_and_empty_signals(void **state)
{
    (void)state;
    ar_array b = VECTOR(1, 0, 0, 0), a = VECTOR(1, -1, 0), x = VECTOR(1, 2, 3);
    assert_values(ar_lfilter(ar_flip(x, AR_AXES(0)), b, a, AR_NONE, -1).values, 3, 5, 6);
    ar_array twice = ar_broadcast_to(x, AR_SHAPE(2, 3));
    ar_array shared = ar_reshape(VECTOR(10, 0, 0), AR_SHAPE(1, 3));
    assert_values(ar_lfilter(twice, b, a, shared, 1).values, 11, 13, 16, 11, 13, 16);
    ar_lfilter_result none = ar_lfilter(ar_zeros(AR_F64, AR_SHAPE(0)), b, a, x, 0);
    assert_shape(none.values, 0);
    assert_values(none.state, 1, 2, 3);
    assert_shape(ar_lfilter(x, VECTOR(2), VECTOR(1), AR_NONE, 0).state, 0);
}

static void bad_arguments(void **state)
{
    (void)state;
    ar_array x = ar_ones(AR_F32, AR_SHAPE(2, 5)), b = ar_ones(AR_F32, AR_SHAPE(3));
    assert_error(ar_lfilter(x, x, b, AR_NONE, 0).values, AR_ERR_SHAPE, "ar_lfilter", "vectors");
    assert_error(ar_lfilter(x, b, b, x, 1).state, AR_ERR_SHAPE, "the state has shape");
    assert_error(ar_lfilter(x, b, b, ar_ones(AR_F32, AR_SHAPE(3, 2)), 1).state, AR_ERR_SHAPE,
                 "broadcast");
    assert_error(ar_lfilter(x, ar_ones(AR_F32, AR_SHAPE(66)), b, AR_NONE, 1).values,
                 AR_ERR_UNSUPPORTED, "at most 64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(many_signals_along_either_axis),
        TEST(signals_shorter_than_the_state),
        TEST(a_long_filter_on_a_short_block),
        TEST(long_signals),
        TEST(single_and_complex_types),
        TEST(views_and_empty_signals),
        TEST(bad_arguments),
    };
    return RUN_TESTS(tests);
}
