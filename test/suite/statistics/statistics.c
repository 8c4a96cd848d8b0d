/* Statistics and norms, against loops on the host. */
#include "support/catalog.h"
#include "support/exact.h"
#include "support/harness.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { ROWS = 4, COLUMNS = 7 };
typedef long double complex number;

/* Those from NANMIN on take no complex numbers, and those from NANSUM on leave out NaN. */
typedef enum {
    VAR,
    STD,
    AVERAGE,
    NORM,
    NONZERO,
    NANSUM,
    NANPROD,
    NANMEAN,
    NANVAR,
    NANSTD,
    NANMIN,
    NANMAX,
    NANARGMIN,
    NANARGMAX,
    STATISTICS
} statistic;

static ar_array compute(statistic which, ar_array a, ar_array weights)
{
    static ar_array (*const plain[STATISTICS])(ar_array, ar_axes) = {
        [NONZERO] = ar_count_nonzero, [NANSUM] = ar_nansum,      [NANPROD] = ar_nanprod,
        [NANMEAN] = ar_nanmean,       [NANMIN] = ar_nanmin,      [NANMAX] = ar_nanmax,
        [NANARGMIN] = ar_nanargmin,   [NANARGMAX] = ar_nanargmax};
    static ar_array (*const with_number[STATISTICS])(ar_array, ar_axes,
                                                     double) = {[VAR] = ar_var,
                                                                [STD] = ar_std,
                                                                [NANVAR] = ar_nanvar,
                                                                [NANSTD] = ar_nanstd,
                                                                [NORM] = ar_vector_norm};
    if (which == AVERAGE)
        return ar_average(a, weights, AR_AXES(-1));
    return plain[which] ? plain[which](a, AR_AXES(-1)) : with_number[which](a, AR_AXES(-1), 2);
}

static ar_dtype type_given(statistic which, ar_dtype dtype)
{
    bool whole = kind_of(dtype) & (BOOLS | INTEGERS);
    if (which == NONZERO || which >= NANARGMIN)
        return AR_I64;
    if (which == NANSUM || which == NANPROD)
        return !whole ? dtype : dtype == AR_BOOL || is_signed(dtype) ? AR_I64 : AR_U64;
    if (which >= NANMIN)
        return dtype;
    return whole ? AR_F64 : which == AVERAGE || which == NANMEAN ? dtype : part_of(dtype);
}

static number extreme(statistic which, const number *row)
{
    int best = -1, sign = which == NANMIN || which == NANARGMIN ? 1 : -1;
    for (int i = 0; i < COLUMNS; i++)
        if (!isnan(creall(row[i])) &&
            (best < 0 || sign * creall(row[i]) < sign * creall(row[best])))
            best = i;
    return which >= NANARGMIN ? best : best < 0 ? NAN : row[best];
}

/* Element i has the weight i, and the correction and the order are 2. */
static number reference(statistic which, const number *row)
{
    number sum = 0, product = 1, weighted = 0, kept[COLUMNS];
    long double squares = 0, spread = 0;
    int count = 0, nonzero = 0;
    for (int i = 0; i < COLUMNS; i++)
        if (which < NANSUM || !isnan(cabsl(row[i]))) {
            sum += kept[count++] = row[i];
            product *= row[i];
            weighted += i * row[i];
            squares += powl(cabsl(row[i]), 2);
            nonzero += row[i] != 0;
        }
    for (int i = 0; i < count; i++)
        spread += powl(cabsl(kept[i] - sum / count), 2);
    spread = count > 2 ? spread / (count - 2) : NAN;
    const number results[] = {spread, sqrtl(spread), weighted / 21, sqrtl(squares), nonzero,
                              sum,    product,       sum / count,   spread,         sqrtl(spread)};
    return which >= NANMIN ? extreme(which, row) : results[which];
}

static void check_result(statistic which, ar_array result, const number *values)
{
    ar_dtype dtype = ar_dtype_of(result);
    double ulps = is_half(dtype) ? 0.51 : 4;
    assert_shape(result, ROWS);
    exact *got = read_exact(result);
    for (int64_t row = 0; row < ROWS; row++) {
        number wanted = reference(which, values + row * COLUMNS);
        long double error = cabsl(got[row].re + got[row].im * I - wanted);
        if (!(isnan(cabsl(wanted)) ? isnan(got[row].re + got[row].im)
                                   : error <= ldexpl(ulps, 1 - digits_of(dtype)) * cabsl(wanted)))
            fail_msg("statistic %d in %s, row %d: %Lg, not %Lg", which, ar_dtype_name(dtype),
                     (int)row, got[row].re, creall(wanted));
    }
    free(got);
}

/* Read through a reversing view. Where the type has NaN, row 1 has some and row 2 nothing else. */
static void check_type(ar_dtype dtype)
{
    number values[ROWS * COLUMNS];
    exact stored[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        int digit = (i * i + i / 2) % 3 + (i > 2);
        bool missing = kind_of(dtype) >= FLOATS
        &&(i == 7 || i == 11 || i / COLUMNS == 2);
        exact value = converted((exact){missing ? NAN : (double)digit, i % 2}, AR_C128, dtype);
        value.re = dtype == AR_BOOL ? digit % 2 : value.re;
        stored[ROWS * COLUMNS - 1 - i] = value;
        values[i] = CMPLXL(value.re, value.im);
    }
    ar_array a = ar_flip(upload_exact(stored, dtype, AR_SHAPE(ROWS, COLUMNS)), AR_ALL_AXES);
    ar_array weights = ar_from_host((uint8_t[]){0, 1, 2, 3, 4, 5, 6}, AR_U8, AR_SHAPE(COLUMNS));
    ar_array results[STATISTICS];
    int count = kind_of(dtype) == COMPLEXES ? NANMIN : STATISTICS;
    for (int which = 0; which < STATISTICS; which++) {
        results[which] = compute(which, a, weights);
        if (which < count)
            assert_int_equal(ar_dtype_of(results[which]), type_given(which, dtype));
        else
            assert_error(results[which], AR_ERR_TYPE, ar_dtype_name(dtype));
    }
    assert_ok(ar_eval_many(count, results));
    for (int which = 0; which < count; which++)
        check_result(which, results[which], values);
}

static void every_type(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        check_type(dtype);
}

static void a_large_mean_costs_no_accuracy(void **state)
{
    (void)state;
    ar_array a = ar_from_host((float[]){1000001, 1000002, 1000003}, AR_F32, AR_SHAPE(3));
    ar_array sample = ar_var(a, AR_ALL_AXES, 1);
    assert_int_equal(launches_for(sample), 1);
    assert_values(sample, 1);
    assert_values(ar_var(a, AR_ALL_AXES, 3), NAN);
    /* The mean of these lies between two numbers of f32. */
    a = ar_from_host((float[]){0x1p23F, 0x1p23F, 0x1p23F + 1}, AR_F32, AR_SHAPE(3));
    assert_near(read_double(ar_var(a, AR_ALL_AXES, 1)), 1 / 3.0, 1e-7);
}

static void a_variance_near_overflow_is_right_or_infinite(void **state)
{
    (void)state;
    /* The mean of the first row rounds to 2^84, and its deviations sum to 2^64. */
    enum { LENGTH = 32 };
    float rows[2][LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        rows[0][i] = 0x1p84F + (i % 4 ? 0 : 0x1p61F);
        rows[1][i] = i % 4 ? 3e38F : 1e38F;
    }
    ar_array a = ar_from_host(rows, AR_F32, AR_SHAPE(2, LENGTH));
    assert_values(ar_var(a, AR_AXES(1), 0), 0x1p122 * 3 / 16, INFINITY);
}

static void nan_loses_even_to_infinity(void **state)
{
    (void)state;
    ar_array a =
        ar_from_host((float[]){NAN, 4, -2, NAN, INFINITY, INFINITY}, AR_F32, AR_SHAPE(2, 3));
    ar_array least = ar_nanmin(a, AR_AXES(1)), place = ar_nanargmin(a, AR_AXES(1));
    ar_array plain = ar_min(a, AR_AXES(1));
    uint64_t launches = ar_get_stats().launches;
    assert_ok(AR_EVAL(least, place, plain));
    assert_int_equal(ar_get_stats().launches - launches, 1);
    assert_values(least, -2, INFINITY);
    assert_values(place, 2, 1);
    assert_values(plain, NAN, NAN);
}

static void norms_of_every_order(void **state)
{
    (void)state;
    ar_array z =
        ar_from_host((float[]){3, 4, 0, 0, 0, -2, 1, 0, 0, 2, -4, 0}, AR_C64, AR_SHAPE(2, 3));
    const double orders[] = {0, 1, INFINITY, -INFINITY, 3, -1};
    const double wanted[][2] = {{2, 3},      {7, 7}, {5, 4}, {0, 1}, {cbrt(133), cbrt(73)},
                                {0, 4 / 7.0}};
    ar_array norms[COUNT(orders)];
    for (int k = 0; k < COUNT(orders); k++)
        norms[k] = ar_vector_norm(z, AR_KEEP_AXES(1), orders[k]);
    assert_ok(ar_eval_many(COUNT(orders), norms));
    for (int k = 0; k < COUNT(orders); k++) {
        assert_shape(norms[k], 2, 1);
        for (int row = 0; row < 2; row++)
            assert_near(read_element(norms[k], row), wanted[k][row], 1e-6);
    }
    assert_error(ar_vector_norm(z, AR_ALL_AXES, NAN), AR_ERR_ARGUMENT, "ar_vector_norm", "NaN");
}

static void long_axes_lose_nothing(void **state)
{
    (void)state;
    const ar_shape shapes[] = {AR_SHAPE(1 << 26), AR_SHAPE(1 << 26, 2), AR_SHAPE(2, 1 << 26)};
    for (int k = 0; k < COUNT(shapes); k++) {
        ar_array ones = ar_ones(AR_F32, shapes[k]);
        ar_axes axes = AR_AXES(k == 2);
        ar_array results[] = {ar_sum(ones, axes), ar_vector_norm(ones, axes, 2),
                              ar_mean(ones, axes)};
        assert_ok(ar_eval_many(COUNT(results), results));
        for (int i = 0; i < COUNT(results); i++)
            assert_near(read_element(results[i], k > 0), ((double[]){67108864, 8192, 1})[i], 0);
    }
}

static void sums_and_products_in_a_chosen_type(void **state)
{
    (void)state;
    ar_array a = ar_from_host((float[]){100.5F, 100.5F, 3}, AR_F32, AR_SHAPE(3));
    ar_array sum = ar_sum_as(a, AR_ALL_AXES, AR_I8), product = ar_prod_as(a, AR_ALL_AXES, AR_U8);
    ar_array wide = ar_sum_as(a, AR_ALL_AXES, AR_C128), negative = ar_less(sum, ar_int(0));
    assert_ok(AR_EVAL(sum, product, wide, negative));
    assert_values(sum, 203 - 256);
    assert_values(negative, 1);
    assert_values(product, 30000 % 256);
    assert_values(wide, 204, 0);
    assert_int_equal(ar_dtype_of(ar_prod_as(sum, AR_ALL_AXES, AR_NO_DTYPE)), AR_I64);
    assert_error(ar_sum_as(a, AR_ALL_AXES, AR_BOOL), AR_ERR_TYPE, "ar_sum_as", "bool");
    assert_error(ar_prod_as(wide, AR_ALL_AXES, AR_F32), AR_ERR_TYPE, "imaginary");
}

static void complex_parts(void **state)
{
    (void)state;
    ar_array z =
        ar_from_host((float[]){1, 1, 0, 2, 3, 0, 1, -1, 0, 1, 2, 0}, AR_C64, AR_SHAPE(2, 3));
    assert_values(ar_prod(z, AR_ALL_AXES), -24, 0);
    z = ar_from_host((float[]){NAN, 1, 1, 2}, AR_C64, AR_SHAPE(2));
    assert_values(ar_mean(z, AR_ALL_AXES), NAN, 1.5);
}

static void covariances_and_correlations(void **state)
{
    (void)state;
    ar_array rows = ar_from_host((int16_t[]){0, 2, 4, 5, 4, 3, 7, 7, 7}, AR_I16, AR_SHAPE(3, 3));
    assert_values(ar_cov(rows, -1, 1), 4, -2, 0, -2, 1, 0, 0, 0, 0);
    const double wanted[] = {1, -1, NAN, -1, 1, NAN, NAN, NAN, NAN};
    ar_array ratios = ar_corrcoef(rows, -1);
    for (int i = 0; i < COUNT(wanted); i++)
        assert_near(read_element(ratios, i), wanted[i], 1e-15);
    ar_array columns = ar_from_host((float[]){1, 0, 0, 2, -1, 0, 0, -2}, AR_C64, AR_SHAPE(2, 2));
    assert_values(ar_corrcoef(columns, 0), 1, 0, 0, -1, 0, 1, 1, 0);
    for (EACH_DTYPE(dtype)) {
        ar_array vector = ar_ones(dtype, AR_SHAPE(3));
        assert_int_equal(ar_dtype_of(ar_cov(vector, 0, 1)), type_given(AVERAGE, dtype));
        assert_int_equal(ar_dtype_of(ar_corrcoef(vector, 0)), type_given(AVERAGE, dtype));
        assert_int_equal(ar_ndim(ar_corrcoef(vector, 0)), 0);
    }
    assert_shape(ar_corrcoef(ar_zeros(AR_F32, AR_SHAPE(0, 3)), 1), 0, 0);
    assert_error(ar_cov(ar_num(1), 0, 1), AR_ERR_SHAPE, "ar_cov", "matrix");
    assert_error(ar_corrcoef(rows, 2), AR_ERR_SHAPE, "ar_corrcoef", "axis 2");
}

static void no_elements_and_one(void **state)
{
    (void)state;
    ar_array none = ar_zeros(AR_F32, AR_SHAPE(1, 0)), weights = ar_zeros(AR_F32, AR_SHAPE(0));
    ar_array results[NANMIN + 2] = {[NANMIN] = ar_std(ar_num(5), AR_ALL_AXES, 0),
                                    ar_vector_norm(none, AR_ALL_AXES, INFINITY)};
    const double wanted[] = {NAN, NAN, NAN, 0, 0, 0, 1, NAN, NAN, NAN, 0, 0};
    for (int which = 0; which < NANMIN; which++)
        results[which] = compute(which, none, weights);
    assert_ok(ar_eval_many(COUNT(results), results));
    for (int k = 0; k < COUNT(results); k++)
        assert_values(results[k], wanted[k]);
    for (int which = NANMIN; which < STATISTICS; which++)
        assert_error(compute(which, none, weights), AR_ERR_SHAPE, "no elements");
    assert_shape(ar_nanvar(none, AR_KEEP_AXES(0), 0), 1, 0);
    assert_error(ar_var(none, AR_AXES(2), 0), AR_ERR_SHAPE, "ar_var", "axis 2");
    assert_error(ar_average(none, weights, AR_AXES(0)), AR_ERR_SHAPE, "ar_average", "(0,)");
    assert_shape(ar_average(none, AR_NONE, AR_AXES(0)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_type),
        TEST(a_large_mean_costs_no_accuracy),
        TEST(a_variance_near_overflow_is_right_or_infinite),
        TEST(nan_loses_even_to_infinity),
        TEST(norms_of_every_order),
        TEST(long_axes_lose_nothing),
        TEST(sums_and_products_in_a_chosen_type),
        TEST(complex_parts),
        TEST(covariances_and_correlations),
        TEST(no_elements_and_one),
    };
    return RUN_TESTS(tests);
}
