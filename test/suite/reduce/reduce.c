/* Reductions, against loops on the host. */
#include "support/catalog.h"
#include "support/exact.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

enum { SUM, PROD, MEAN, MIN, MAX, ARGMIN, ARGMAX, ALL, ANY, REDUCTIONS };
static ar_array (*const reductions[])(ar_array, ar_axes) = {
    ar_sum, ar_prod, ar_mean, ar_min, ar_max, ar_argmin, ar_argmax, ar_all, ar_any};

typedef struct {
    long double of[REDUCTIONS];
    int64_t count;
} tally;

static void add_to(tally *t, long double x)
{
    if (!t->count)
        *t = (tally){{[PROD] = 1, [MIN] = x, [MAX] = x, [ALL] = 1}, 0};
    for (int k = MIN; k <= MAX; k++)
        if (!isnan(t->of[k]) && (isnan(x) || (k == MIN ? x < t->of[k] : x > t->of[k]))) {
            t->of[k] = x;
            t->of[k - MIN + ARGMIN] = (long double)t->count;
        }
    t->of[SUM] += x;
    t->of[PROD] *= x;
    t->of[MEAN] = t->of[SUM] / (long double)++t->count;
    t->of[ALL] = t->of[ALL] != 0 && x != 0;
    t->of[ANY] = t->of[ANY] != 0 || x != 0;
}

/* Mostly 1 and -1, so that sums and products are exact in any order, with a few ties for each
 * extreme, a 0, and a NaN if asked for. */
static exact *sample(ar_dtype dtype, int64_t size, bool with_nan)
{
    exact *values = calloc((size_t)size, sizeof *values);
    uint64_t state = (uint64_t)size;
    int negative = kind_of(dtype) == FLOATS
    || is_signed(dtype) ? -1 : 1;
    for (int64_t i = 0; i < size; i++)
        values[i].re = next_bits(&state) % 3 ? 1 : negative;
    for (int i = 0; i < 12 && dtype != AR_BOOL; i++)
        values[next_bits(&state) % (uint64_t)size].re = i % 2 ? 2 : 4 * negative;
    values[size / 3].re = 0;
    if (with_nan)
        values[size / 2].re = values[size - 2].re = NAN;
    return values;
}

static tally *reduce_on_host(const exact *values, int64_t size, ar_shape shape, int mask)
{
    tally *tallies = calloc((size_t)size, sizeof *tallies);
    for (int64_t i = 0; i < size; i++) {
        int64_t rest = i, place = 0, stride = 1;
        for (int axis = shape.rank - 1; axis >= 0; rest /= shape.dims[axis--])
            if (!(mask >> axis & 1)) {
                place += rest % shape.dims[axis] * stride;
                stride *= shape.dims[axis];
            }
        add_to(&tallies[place], values[i].re);
    }
    return tallies;
}

/* Bit k of `mask` reduces axis k. */
static void check_reductions(ar_dtype dtype, ar_shape shape, int mask, bool with_nan)
{
    ar_axes axes = {0};
    for (int axis = shape.rank - 1; axis >= 0; axis--)
        if (mask >> axis & 1)
            axes.axes[axes.count++] = axis;
    int64_t size = ar_size(ar_zeros(dtype, shape));
    exact *values = sample(dtype, size, with_nan);
    tally *wanted = reduce_on_host(values, size, shape, mask);
    ar_array a = upload_exact(values, dtype, shape), results[REDUCTIONS];
    for (int k = 0; k < REDUCTIONS; k++)
        results[k] = reductions[k](a, axes);
    assert_ok(ar_eval_many(REDUCTIONS, results));
    for (int k = 0; k < REDUCTIONS; k++) {
        int64_t count = size / wanted[0].count;
        assert_int_equal(ar_size(results[k]), count);
        double *got = read_doubles(results[k]);
        for (int64_t i = 0; i < count; i++) {
            double value =
                (double)converted((exact){wanted[i].of[k], 0}, AR_F64, ar_dtype_of(results[k])).re;
            if (got[i] != value && !(isnan(got[i]) && isnan(value)) &&
                !(k == MEAN && fabs(got[i] - value) < 1e-15))
                fail_msg("reduction %d of %lld %s, mask %d: element %lld is %g, not %g", k,
                         (long long)size, ar_dtype_name(dtype), mask, (long long)i, got[i], value);
        }
        free(got);
    }
    free(values);
    free(wanted);
}

static void every_set_of_axes(void **state)
{
    (void)state;
    for (int mask = 0; mask < 8; mask++)
        check_reductions(AR_F32, AR_SHAPE(5, 37, 11), mask, mask % 2);
}

static void tall_wide_and_square_matrices(void **state)
{
    (void)state;
    const int64_t shapes[][2] = {{70001, 3}, {2, 100003}, {512, 512}};
    for (int i = 0; i < COUNT(shapes); i++)
        for (int mask = 1; mask < 4; mask++)
            check_reductions(AR_F32, ar_make_shape(2, shapes[i]), mask, i == 0);
}

static void every_real_type(void **state)
{
    (void)state;
    for (ar_dtype dtype = AR_BOOL; dtype <= AR_F64; dtype++)
        if (!samples_on_opencl() || dtype <= AR_I8 || dtype >= AR_U64)
            check_reductions(dtype, AR_SHAPE(7, 1001), 2, false);
}

static void result_types_and_shapes(void **state)
{
    (void)state;
    for (ar_dtype dtype = AR_BOOL; dtype <= AR_F64; dtype++) {
        ar_dtype total = dtype >= AR_F32 ? dtype : dtype >= AR_U8 ? AR_U64 : AR_I64;
        const ar_dtype wanted[] = {total,  total,   dtype == AR_F32 ? AR_F32 : AR_F64,
                                   dtype,  dtype,   AR_I64,
                                   AR_I64, AR_BOOL, AR_BOOL};
        ar_array a = ar_ones(dtype, AR_SHAPE(2, 3, 4));
        for (int k = 0; k < REDUCTIONS; k++) {
            assert_int_equal(ar_dtype_of(reductions[k](a, AR_AXES(0))), wanted[k]);
            assert_shape(reductions[k](a, AR_AXES(-2)), 2, 4);
            assert_shape(reductions[k](a, AR_KEEP_AXES(0, -1)), 1, 3, 1);
            assert_shape(reductions[k](a, ar_all_axes(true)), 1, 1, 1);
            assert_shape(reductions[k](a, ar_make_axes(0, NULL, false)), 2, 3, 4);
            assert_int_equal(ar_ndim(reductions[k](a, AR_ALL_AXES)), 0);
        }
    }
}

static void complex_sums_and_means(void **state)
{
    (void)state;
    ar_array z = ar_from_host((float[]){1, 2, 3, -4, 0, 0, 0, 6}, AR_C64, AR_SHAPE(2, 2));
    ar_array sum = ar_sum(z, AR_AXES(0)), mean = ar_mean(z, AR_AXES(0));
    ar_array all = ar_all(z, AR_AXES(0));
    assert_ok(AR_EVAL(sum, mean, all));
    assert_values(sum, 1, 2, 3, 2);
    assert_values(mean, 0.5, 1, 1.5, 1);
    assert_values(all, 0, 1);
    for (int k = MIN; k <= ARGMAX; k++)
        assert_error(reductions[k](z, AR_ALL_AXES), AR_ERR_TYPE, "c64");
}

static void the_first_extreme_wins_however_far_apart(void **state)
{
    (void)state;
    enum { SIZE = 2000003 };
    static float data[SIZE];
    /* Values equal to the reduction's starting value must still give a position. */
    const float fills[] = {5, INFINITY}, ties[] = {1, NAN, INFINITY};
    for (int k = 0; k < COUNT(ties); k++) {
        for (int i = 0; i < SIZE; i++)
            data[i] = fills[k == 2];
        data[700001] = data[1700001] = data[SIZE - 1] = ties[k];
        ar_array a = ar_from_host(data, AR_F32, AR_SHAPE(SIZE));
        ar_array low = ar_argmin(a, AR_ALL_AXES), high = ar_argmax(ar_negative(a), AR_ALL_AXES);
        assert_ok(AR_EVAL(low, high));
        assert_values(low, k == 2 ? 0 : 700001);
        assert_values(high, k == 2 ? 0 : 700001);
    }
}

static void no_elements(void **state)
{
    (void)state;
    ar_array none = ar_zeros(AR_F32, AR_SHAPE(0)), no_rows = ar_zeros(AR_F32, AR_SHAPE(0, 3));
    assert_values(ar_sum(none, AR_ALL_AXES), 0);
    assert_values(ar_prod(none, AR_ALL_AXES), 1);
    assert_values(ar_all(none, AR_ALL_AXES), 1);
    assert_values(ar_any(none, AR_ALL_AXES), 0);
    assert_values(ar_mean(none, AR_ALL_AXES), NAN);
    assert_values(ar_sum(no_rows, AR_AXES(0)), 0, 0, 0);
    assert_error(ar_max(none, AR_ALL_AXES), AR_ERR_SHAPE, "ar_max", "(0,)", "no elements");
    assert_error(ar_argmin(no_rows, AR_AXES(0)), AR_ERR_SHAPE, "ar_argmin", "(0, 3)");
    assert_shape(ar_max(no_rows, AR_AXES(1)), 0);
}

static void long_sums_are_accurate_and_repeat(void **state)
{
    (void)state;
    enum { SIZE = 1 << 23 };
    static float data[SIZE];
    long double total = 0;
    uint64_t seed = 1;
    for (int i = 0; i < SIZE; i++)
        total += data[i] = (float)(next_bits(&seed) >> 40) * 0x1p-24F;
    ar_array a = ar_from_host(data, AR_F32, AR_SHAPE(SIZE));
    double first = read_double(ar_sum(a, AR_ALL_AXES));
    assert_near(first, (double)total, 1e-6);
    for (int run = 0; run < 20; run++)
        assert_values(ar_sum(a, AR_ALL_AXES), first);
    double *halves = read_doubles(ar_sum(ar_reshape(a, AR_SHAPE(-1, 2)), AR_AXES(0)));
    assert_near(halves[0] + halves[1], (double)total, 1e-6);
    free(halves);
}

static void sums_count_past_what_one_accumulator_holds(void **state)
{
    (void)state;
    assert_values(ar_sum(ar_ones(AR_F32, AR_SHAPE(1 << 26)), AR_ALL_AXES), 0x1p26);
    assert_values(ar_mean(ar_ones(AR_F32, AR_SHAPE(1 << 25, 2)), AR_AXES(0)), 1, 1);
    assert_values(ar_sum(ar_full(ar_int(INT32_MAX), AR_I32, AR_SHAPE(1024)), AR_ALL_AXES),
                  1024.0 * INT32_MAX);
}

static void positions_pass_two_to_the_31(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    if (!is_long_run())
        skip(); /* it takes minutes there */
#endif
    ar_array zeros = ar_zeros(AR_U8, AR_SHAPE((1LL << 31) + 4));
    ar_array x = ar_pad_with(zeros, ar_int(9), AR_SHAPE(0), AR_SHAPE(1));
    ar_status stored = ar_eval(x);
    if (stored != AR_OK) { /* the device's buffers cannot be so large */
        assert_fails(stored, AR_ERR_MEMORY, ar_get_backend());
        return;
    }
    ar_array sum = ar_sum(ar_add(x, ar_int(1)), AR_ALL_AXES), place = ar_argmax(x, AR_ALL_AXES);
    assert_ok(AR_EVAL(sum, place));
    assert_values(sum, 2147483662);
    assert_values(place, 2147483652);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_set_of_axes),
        TEST(tall_wide_and_square_matrices),
        TEST(every_real_type),
        TEST(result_types_and_shapes),
        TEST(complex_sums_and_means),
        TEST(the_first_extreme_wins_however_far_apart),
        TEST(no_elements),
        TEST(positions_pass_two_to_the_31),
        TEST(long_sums_are_accurate_and_repeat),
        TEST(sums_count_past_what_one_accumulator_holds),
    };
    return RUN_TESTS(tests);
}
