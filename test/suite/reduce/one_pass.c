/* Variances, norms, products and sums of exponentials in one pass, along axes that a kernel cannot
 * go over twice. Their reference is the plain formula in long double. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

/* Longer than any row that a device goes over twice. */
enum { LONG = 20011 };

typedef double (*series)(int64_t i);

static double noise(int64_t i)
{
    uint64_t bits = ((uint64_t)i + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
    return (double)(bits >> 40) * 0x1p-23 - 1;
}

#define SERIES(name, value)                                                                        \
    static double name(int64_t i)                                                                  \
    {                                                                                              \
        return value;                                                                              \
    }
SERIES(large_mean, 1e6 + noise(i))
SERIES(outlier_first, i ? 0.1 * noise(i) : 1e4)
SERIES(ramp, (double)i / 1000)
SERIES(sparse, i % 997 == 5 ? noise(i) : 0)
SERIES(vast, 3e38 * noise(i))
SERIES(subnormal, 0x1p-130 * noise(i))
SERIES(growing, ldexp(noise(i), (int)(i * 240 / LONG) - 120))
SERIES(constant, 0.1 + 0 * (double)i)
static const series hard[] = {noise, large_mean, outlier_first, ramp,    sparse,
                              vast,  subnormal,  growing,       constant};

/* Series k is row k or, if `axis` is 0, column k. */
static ar_array table(const series *all, int count, int axis, ar_dtype dtype)
{
    double *values = malloc(sizeof *values * LONG * (size_t)count);
    assert_non_null(values);
    for (int64_t k = 0; k < count; k++)
        for (int64_t i = 0; i < LONG; i++)
            values[axis ? k * LONG + i : i * count + k] = (float)all[k](i);
    ar_array a =
        upload_doubles(values, dtype, axis ? AR_SHAPE(count, LONG) : AR_SHAPE(LONG, count));
    free(values);
    return a;
}

static double std_of(series x)
{
    long double first = (float)x(0), sum = 0, squares = 0;
    for (int i = 0; i < LONG; i++)
        sum += (float)x(i) - first;
    for (int i = 0; i < LONG; i++)
        squares += powl((float)x(i) - first - sum / LONG, 2);
    return (double)sqrtl(squares / (LONG - 1));
}

static double logsumexp_of(series x)
{
    long double top = -INFINITY, sum = 0;
    for (int i = 0; i < LONG; i++)
        top = fmaxl(top, (float)x(i));
    for (int i = 0; i < LONG; i++)
        sum += expl((float)x(i) - top);
    return (double)(top + logl(sum));
}

/* What a plain sum along the axis takes: one launch, or two where groups cannot share results. */
static int one_pass(ar_array a, int axis)
{
    return launches_for(ar_sum(a, AR_AXES(axis)));
}

static void hard_series_keep_their_digits(void **state)
{
    (void)state;
    for (int round = 0; round < (samples_kernels() ? 2 : 4); round++) {
        int axis = round % 2;
        bool single = round == 0 || round == 3;
        ar_array a = table(hard, COUNT(hard), axis, single ? AR_F32 : AR_F64);
        ar_array both[2] = {ar_std(a, AR_AXES(axis), 1), ar_logsumexp(a, AR_AXES(axis))};
        assert_ok(AR_EVAL(both[0], both[1]));
        for (int k = 0; k < COUNT(hard); k++) {
            double std = std_of(hard[k]), got = read_element(both[0], k);
            double tolerance = single ? 1e-5 : 1e-13;
            assert_near(std ? got / std : 1 + (got != 0), 1, tolerance);
            assert_near(read_element(both[1], k), logsumexp_of(hard[k]), tolerance);
        }
    }
}

SERIES(one_infinite, i == 777 ? INFINITY : noise(i))
SERIES(one_nan, i == 0 ? NAN : noise(i))
SERIES(all_lowest, -INFINITY + 0 * (double)i)
SERIES(masked, i == LONG - 1 ? 3 : -INFINITY)
SERIES(dominated, i == 5 ? 0 : -60)
static const series special[] = {one_infinite, one_nan, all_lowest, masked, dominated};

static void special_values(void **state)
{
    (void)state;
    for (int axis = samples_kernels(); axis < 2; axis++) {
        ar_array a = table(special, COUNT(special), axis, AR_F32);
        ar_axes along = AR_AXES(axis);
        ar_array sums = ar_logsumexp(a, along);
        assert_near(read_element(sums, 4) / ((LONG - 1) * exp(-60)), 1, 1e-5);
        for (int k = 0; k < 4; k++)
            assert_near(read_element(sums, k), ((double[]){INFINITY, NAN, -INFINITY, 3})[k], 0);
        assert_near(read_element(ar_nanstd(a, along, 0), 1), std_of(noise), 1e-4);
        if (samples_kernels())
            return;
        assert_values(ar_isnan(ar_var(a, along, 0)), 1, 1, 1, 1, 0);
        assert_values(ar_max(ar_softmax(a, along), along), NAN, NAN, NAN, 1, 1);
        assert_values(ar_nanmin(ar_log_softmax(a, along), along), -INFINITY, NAN, NAN, -INFINITY,
                      -60);
    }
}

SERIES(up_and_down, (i < LONG / 2 ? 0x1p120 : i < LONG - 1 ? -0x1p-120 : 3))
SERIES(with_a_zero, i == 9 ? -0.0 : 1e30)
SERIES(zero_and_infinity, i == 9 ? 0 : i == LONG - 2 ? INFINITY : 1)
SERIES(subnormal_and_back, i == 0 ? 0x1p-149 : i == 1 ? 0x1p127 : 1)

static void products_leave_the_range_only_with_their_result(void **state)
{
    (void)state;
    const series all[] = {up_and_down, with_a_zero, zero_and_infinity, subnormal_and_back,
                          large_mean};
    for (int axis = samples_kernels(); axis < 2; axis++) {
        ar_array product = ar_prod(table(all, COUNT(all), axis, AR_F32), AR_AXES(axis));
        assert_values(product, -3, 0, NAN, 0x1p-22, INFINITY);
        assert_true(signbit(read_element(product, 1)));
    }
}

/* Every eighth power of 1 + i is real. */
static void complex_products_do_too(void **state)
{
    (void)state;
    enum { FACTORS = 8 * 2501, HALF = FACTORS / 2 };
    static double values[FACTORS][2];
    for (int i = 0; i < FACTORS; i++)
        values[i][0] = values[i][1] = i < HALF ? 0x1p100 : 0x1p-101;
    values[7][0] *= -1;
    ar_array product = ar_prod(upload_doubles(*values, AR_C64, AR_SHAPE(FACTORS)), AR_ALL_AXES);
    assert_in_range(launches_for(product), 1, 2);
    assert_values(product, 0, 1);
}

static ar_array written_variance(ar_array a, int axis, ar_array mean)
{
    return ar_mean(ar_pow(ar_sub(a, mean), ar_int(2)), AR_AXES(axis));
}

static ar_array written_exp_sum(ar_array a, int axis, ar_array top)
{
    return ar_sum(ar_exp(ar_sub(a, top)), AR_AXES(axis));
}

static void assert_alike(ar_array got, ar_array expected)
{
    for (int64_t k = 0; k < ar_size(got); k++) {
        double value = read_element(got, k), wanted = read_element(expected, k);
        if (isfinite(wanted) && wanted != 0)
            assert_near(value / wanted, 1, 2e-5);
        else
            assert_near(value, wanted, 0);
    }
}

/* A stored mean or maximum is not recognised, and so gives what the formula says. */
static void written_out_forms_take_one_pass_too(void **state)
{
    (void)state;
    if (samples_kernels())
        skip();
    const series all[] = {noise, large_mean, ramp, one_infinite, one_nan, all_lowest, masked, vast};
    for (int axis = 0; axis < 2; axis++) {
        ar_array a = table(all, COUNT(all), axis, AR_F32);
        ar_axes kept = AR_KEEP_AXES(axis);
        for (int64_t sign = 1; sign >= -1; sign -= 2) {
            ar_array mean = ar_div(ar_sum(a, kept), ar_int(sign * LONG));
            ar_array variance = written_variance(a, axis, mean);
            assert_ok(AR_EVAL(variance, mean));
            assert_alike(variance, written_variance(a, axis, mean));
        }
        ar_array top = ar_max(a, kept), sum = written_exp_sum(a, axis, top);
        assert_ok(AR_EVAL(sum, top));
        assert_alike(sum, written_exp_sum(a, axis, top));
    }
}

static void each_takes_the_launches_of_a_sum(void **state)
{
    (void)state;
    if (samples_kernels())
        skip();
    for (int axis = 0; axis < 2; axis++) {
        ar_array a = table(hard, COUNT(hard), axis, AR_F32);
        ar_axes along = AR_AXES(axis), kept = AR_KEEP_AXES(axis);
        int pass = one_pass(a, axis);
        assert_int_equal(launches_for(ar_add(ar_mean(a, along), ar_std(a, along, 1))), pass);
        assert_int_equal(launches_for(ar_nanvar(a, along, 0)), pass);
        assert_int_equal(launches_for(ar_vector_norm(a, along, 2)), pass);
        assert_int_equal(launches_for(ar_prod(a, along)), pass);
        assert_int_equal(launches_for(ar_logsumexp(a, along)), pass);
        assert_int_equal(launches_for(written_variance(a, axis, ar_mean(a, kept))), pass);
        assert_int_equal(launches_for(written_exp_sum(a, axis, ar_max(a, kept))), pass);
        assert_int_equal(launches_for(ar_softmax(a, along)), pass + 1);
        assert_int_equal(launches_for(ar_log_softmax(a, along)), pass + 1);
    }
}

static void short_and_empty_axes(void **state)
{
    (void)state;
    if (samples_kernels())
        skip();
    ar_array a = upload_doubles((double[]){7, 7, -INFINITY, 0, -INFINITY, -INFINITY}, AR_F32,
                                AR_SHAPE(3, 2));
    ar_array softmax = ar_softmax(a, AR_AXES(1));
    assert_int_equal(launches_for(softmax), 1);
    assert_values(softmax, 0.5, 0.5, 0, 1, NAN, NAN);
    assert_near(read_element(ar_log_softmax(a, AR_AXES(1)), 0), -log(2), 1e-6);
    assert_near(read_element(ar_logsumexp(a, AR_AXES(1)), 0), 7 + log(2), 1e-6);
    assert_shape(ar_logsumexp(a, AR_KEEP_AXES(0)), 1, 2);
    ar_array none = ar_zeros(AR_I32, AR_SHAPE(0, 2));
    assert_values(ar_logsumexp(none, AR_AXES(0)), -INFINITY, -INFINITY);
    assert_int_equal(ar_dtype_of(ar_softmax(none, AR_AXES(1))), AR_F64);
    assert_error(ar_softmax(none, AR_AXES(0)), AR_ERR_SHAPE, "no elements");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(hard_series_keep_their_digits),
        TEST(special_values),
        TEST(products_leave_the_range_only_with_their_result),
        TEST(complex_products_do_too),
        TEST(written_out_forms_take_one_pass_too),
        TEST(each_takes_the_launches_of_a_sum),
        TEST(short_and_empty_axes),
    };
    return RUN_TESTS(tests);
}
