/* Medians and quantiles, against their definitions on the host. */
#include "support/catalog.h"
#include "support/harness.h"
#include "support/ordering.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS = 4, LENGTH = 22, METHODS = AR_QUANTILE_MIDPOINT + 1 };
static const double fractions[] = {0, 0.1, 0.25, 0.5, 2.5 / 21, 0.99, 1};

static double quantile_on_host(const exact *row, double q, ar_quantile_method method, bool skip_nan)
{
    int count = 0;
    for (int i = 0; i < LENGTH; i++)
        count += !isnan(row[i].re);
    if (!count || (count < LENGTH && !skip_nan))
        return NAN;
    int64_t *order = order_on_host(row, LENGTH, 1, false);
    double at = q * (count - 1), low = (double)row[order[(int)floor(at)]].re;
    double high = (double)row[order[(int)ceil(at)]].re;
    const double by_method[METHODS] = {low + (high - low) * (at - floor(at)), low, high,
                                       (double)row[order[(int)rint(at)]].re, (low + high) / 2};
    free(order);
    return by_method[method];
}

/* In a float type, the second row has some NaNs and the third nothing else. */
static ar_array sample(ar_dtype dtype)
{
    double values[ROWS * LENGTH];
    uint64_t state = 1;
    for (int i = 0; i < ROWS * LENGTH; i++) {
        bool missing = i / LENGTH == 2 || (i / LENGTH == 1 && i % 5 == 0);
        values[i] = (double)(next_bits(&state) % (dtype == AR_BOOL ? 2 : 128));
        values[i] = missing && kind_of(dtype) == FLOATS
        ? NAN : values[i];
    }
    return upload_doubles(values, dtype, AR_SHAPE(ROWS, LENGTH));
}

static void check_rows(ar_array a, ar_array found, const double *q, int count,
                       ar_quantile_method method, bool skip_nan)
{
    bool picks = method != AR_QUANTILE_LINEAR && method != AR_QUANTILE_MIDPOINT;
    ar_dtype dtype = picks || kind_of(ar_dtype_of(a)) == FLOATS
    ? ar_dtype_of(a) : AR_F64;
    assert_int_equal(ar_dtype_of(found), dtype);
    assert_int_equal(ar_size(found), count * ROWS);
    exact *given = read_exact(a);
    double *values = read_doubles(found);
    for (int64_t i = 0; i < (int64_t)count * ROWS; i++)
        assert_near(values[i],
                    quantile_on_host(given + i % ROWS * LENGTH, q[i / ROWS], method, skip_nan),
                    picks ? 0 : ldexp(4, -digits_of(dtype)));
    free(given), free(values);
}

static void every_method_in_every_type(void **state)
{
    (void)state;
    ar_array q = ar_from_host(fractions, AR_F64, AR_SHAPE(COUNT(fractions)));
    ar_array arrays[LAST_DTYPE], medians[2 * LAST_DTYPE], found[2 * METHODS * LAST_DTYPE];
    int count = 0;
    for (EACH_DTYPE(dtype))
        if (kind_of(dtype) != COMPLEXES && is_tried(dtype))
            arrays[count++] = sample(dtype);
    for (int i = 0; i < 2 * count; i++)
        medians[i] = (i % 2 ? ar_nanmedian : ar_median)(arrays[i / 2], AR_AXES(1));
    /* f32 takes every method, and each other type one in turn. */
    int made = 0, of[COUNT(found)];
    for (int i = 0; i < 2 * METHODS * count; i++) {
        int array = i / 2 / METHODS, method = i / 2 % METHODS;
        if (ar_dtype_of(arrays[array]) != AR_F32 && method != array % METHODS)
            continue;
        of[made] = i;
        found[made++] = (i % 2 ? ar_nanquantile : ar_quantile)(arrays[array], q, AR_AXES(-1),
                                                               (ar_quantile_method)method);
    }
    assert_ok(ar_eval_many(2 * count, medians));
    assert_ok(ar_eval_many(made, found));
    for (int i = 0; i < 2 * count; i++)
        check_rows(arrays[i / 2], medians[i], &(double){0.5}, 1, AR_QUANTILE_MIDPOINT, i % 2);
    for (int i = 0; i < made; i++)
        check_rows(arrays[of[i] / 2 / METHODS], found[i], fractions, COUNT(fractions),
                   (ar_quantile_method)(of[i] / 2 % METHODS), of[i] % 2);
}

/* The elements are ten times their ranks, so each result tells where the method put q. */
static void the_definitions_of_hyndman_and_fan(void **state)
{
    (void)state;
    ar_array a = upload_doubles((double[]){30, 10, 40, NAN, 20}, AR_F32, AR_SHAPE(5));
    ar_array q = upload_doubles((double[]){0, 0.375, 0.5, 0.625, 1}, AR_F32, AR_SHAPE(5));
    const double expected[][5] = {
        {10, 20, 20, 30, 40},               /* n q, rounded up */
        {10, 20, 25, 30, 40},               /* likewise, but halfway to the next if it is whole */
        {10, 20, 20, 20, 40},               /* n q, rounded to the nearest or the even one */
        {10, 15, 20, 25, 40},               /* n q */
        {10, 20, 25, 30, 40},               /* n q + 1/2 */
        {10, 18.75, 25, 31.25, 40},         /* (n + 1) q */
        {10, 235 / 12., 25, 365 / 12., 40}, /* (n + 1/3) q + 1/3 */
        {10, 19.6875, 25, 30.3125, 40},     /* (n + 1/4) q + 3/8 */
    };
    for (int i = 0; i < COUNT(expected); i++) {
        ar_quantile_method method = (ar_quantile_method)(AR_QUANTILE_INVERTED_CDF + i);
        ar_array found = ar_nanquantile(a, q, AR_ALL_AXES, method);
        for (int j = 0; j < COUNT(expected[i]); j++)
            assert_near(read_element(found, j), expected[i][j], 1e-6);
    }
}

static void axes_and_shapes(void **state)
{
    (void)state;
    ar_array cube = ar_reshape(ar_arange(AR_F32, 23, -1, -1), AR_SHAPE(2, 3, 4));
    ar_array middle = ar_median(cube, AR_KEEP_AXES(2, 0));
    assert_shape(middle, 1, 3, 1);
    assert_values(middle, 15.5, 11.5, 7.5);
    ar_array q = upload_doubles((double[]){0, 0.75}, AR_F32, AR_SHAPE(2, 1));
    ar_array both = ar_quantile(cube, q, AR_AXES(0, 1), AR_QUANTILE_LINEAR);
    assert_shape(both, 2, 1, 4);
    assert_values(both, 3, 2, 1, 0, 18, 17, 16, 15);
    ar_array top = ar_quantile(cube, ar_int(1), AR_ALL_AXES, AR_QUANTILE_LOWER);
    assert_int_equal(ar_shape_of(top).rank, 0);
    assert_values(top, 23);
    assert_values(ar_median(ar_num(4), AR_ALL_AXES), 4);
    assert_shape(ar_median(cube, ar_make_axes(0, NULL, false)), 2, 3, 4);

    ar_array empty = ar_zeros(AR_I32, AR_SHAPE(0, 2));
    assert_values(ar_nanmedian(empty, AR_AXES(0)), NAN, NAN);
    assert_shape(ar_quantile(empty, q, AR_AXES(1), AR_QUANTILE_LOWER), 2, 1, 0);
    assert_shape(ar_quantile(cube, empty, AR_ALL_AXES, AR_QUANTILE_LINEAR), 0, 2);
    assert_error(ar_quantile(empty, q, AR_AXES(0), AR_QUANTILE_LOWER), AR_ERR_SHAPE, "i32");
}

static void infinities_and_the_ends_of_the_range(void **state)
{
    (void)state;
    const double big = 0x1.8p127;
    const double pairs[] = {1,        INFINITY, INFINITY, INFINITY, -INFINITY,
                            INFINITY, big,      big,      -big,     big};
    ar_array a = upload_doubles(pairs, AR_F32, AR_SHAPE(5, 2));
    assert_values(ar_median(a, AR_AXES(1)), INFINITY, INFINITY, NAN, big, 0);
    assert_values(ar_quantile(a, ar_num(0.75), AR_AXES(1), AR_QUANTILE_LINEAR), INFINITY, INFINITY,
                  NAN, big, big / 2);
    assert_values(ar_quantile(a, ar_num(0), AR_AXES(1), AR_QUANTILE_LINEAR), 1, INFINITY, -INFINITY,
                  big, -big);
}

static void refusals(void **state)
{
    (void)state;
    ar_array a = sample(AR_F32);
    ar_axes all = AR_ALL_AXES;
    ar_array q = upload_doubles((double[]){0.5, NAN}, AR_F64, AR_SHAPE(2));
    assert_error(ar_quantile(a, ar_num(1.5), all, AR_QUANTILE_LINEAR), AR_ERR_ARGUMENT, "1.5");
    assert_error(ar_quantile(a, ar_int(-1), all, AR_QUANTILE_LINEAR), AR_ERR_ARGUMENT, "-1");
    assert_error(ar_nanquantile(a, q, all, AR_QUANTILE_LINEAR), AR_ERR_ARGUMENT, "ar_nanquantile",
                 "nan");
    assert_error(ar_quantile(a, ar_complex(0, 1), all, AR_QUANTILE_LINEAR), AR_ERR_TYPE, "c128");
    assert_error(ar_quantile(a, ar_int(0), all, (ar_quantile_method)13), AR_ERR_ARGUMENT, "13");
    assert_error(ar_median(ar_zeros(AR_C64, AR_SHAPE(2)), all), AR_ERR_TYPE, "ar_median", "c64");
    assert_error(ar_median(a, AR_AXES(2)), AR_ERR_SHAPE, "axis 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_method_in_every_type),
        TEST(the_definitions_of_hyndman_and_fan),
        TEST(axes_and_shapes),
        TEST(infinities_and_the_ends_of_the_range),
        TEST(refusals),
    };
    return RUN_TESTS(tests);
}
