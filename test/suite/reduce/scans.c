/* Scans, plain and by key, against a loop on the host. The inputs make every order of combining
 * exact, so results are compared for equality. */
#include "support/catalog.h"
#include "support/draw.h"
#include "support/harness.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EACH_OP(op)                                                                                \
    ar_scan_op op = AR_SCAN_SUM;                                                                   \
    (op) <= AR_SCAN_MAX;                                                                           \
    (op)++

typedef struct {
    int64_t outer, length, inner;
} layout;

static int parts_of(ar_dtype dtype)
{
    return kind_of(dtype) == COMPLEXES ? 2 : 1;
}

static bool has_sign(ar_dtype dtype)
{
    return dtype != AR_BOOL && !ar_isdtype(dtype, AR_DTYPES_UNSIGNED_INTEGER);
}

/* Sums of halves stay small. Extremes drift, so that they keep changing. */
static double complex sample(ar_dtype dtype, ar_scan_op op, int64_t row, int64_t length)
{
    int sign = has_sign(dtype) && draw() % 2 ? -1 : 1;
    double complex turn = parts_of(dtype) == 2 && draw() % 2 ? I : 1;
    if (dtype == AR_BOOL)
        return op == AR_SCAN_SUM ? draw() % 2 : (draw() % length < 2) == (op == AR_SCAN_MAX);
    if (op == AR_SCAN_PROD)
        return sign * turn * (draw() % length < 3 ? 2 : 1);
    if (op == AR_SCAN_SUM)
        return sign * turn * (ar_dtype_size(dtype) > 2 || draw() % length < 60 ? draw() % 4 : 0);
    int64_t drift = 100 * (op == AR_SCAN_MAX ? row : length - row) / length + draw() % 20;
    return (double)(has_sign(dtype) ? drift - 60 : 2 * drift);
}

static double complex over_nothing(ar_dtype dtype, ar_scan_op op)
{
    double range = dtype == AR_BOOL ? 2 : ldexp(1, 8 * (int)ar_dtype_size(dtype));
    if (op <= AR_SCAN_PROD)
        return op == AR_SCAN_PROD;
    if (kind_of(dtype) >= FLOATS)
        return op == AR_SCAN_MIN ? INFINITY : -INFINITY;
    double lowest = has_sign(dtype) ? -range / 2 : 0;
    return op == AR_SCAN_MIN ? lowest + range - 1 : lowest;
}

static double complex combined(ar_scan_op op, double complex a, double complex b)
{
    if (op <= AR_SCAN_PROD)
        return op == AR_SCAN_SUM ? a + b : a * b;
    return (op == AR_SCAN_MIN ? fmin : fmax)(creal(a), creal(b));
}

/* Keys change once in `run` elements or so; with 0 there are none. */
static void check_scan(ar_dtype dtype, ar_scan_op op, layout shape, bool exclusive, int run)
{
    ar_scope scope = ar_scope_begin();
    int64_t size = shape.outer * shape.length * shape.inner, parts = parts_of(dtype);
    double *values = calloc((size_t)size, 2 * sizeof *values);
    double complex *running = calloc((size_t)size, 2 * sizeof *running), *expected = running + size;
    int32_t *keys = calloc((size_t)size, sizeof *keys);
    assert_true(values && running && keys);
    for (int64_t i = 0; i < size; i++) {
        int64_t row = i / shape.inner % shape.length;
        bool head = !row || (run && draw() % run == 0);
        double complex x = sample(dtype, op, row, shape.length);
        double complex before = head ? over_nothing(dtype, op) : running[i - shape.inner];
        memcpy(values + parts * i, &x, (size_t)parts * sizeof *values);
        keys[i] = row ? keys[i - shape.inner] ^ head : 0;
        running[i] = combined(op, before, x);
        expected[i] = exclusive ? before : running[i];
    }
    ar_shape dims = AR_SHAPE(shape.outer, shape.length, shape.inner);
    ar_array a = upload_doubles(values, dtype, dims);
    ar_array result = run ? ar_scan_by_key(ar_from_host(keys, AR_I32, dims), a, 1, op, exclusive)
                          : ar_scan(a, -2, op, exclusive);
    ar_dtype widest = ar_isdtype(dtype, AR_DTYPES_UNSIGNED_INTEGER) ? AR_U64 : AR_I64;
    assert_int_equal(ar_dtype_of(result),
                     op <= AR_SCAN_PROD && kind_of(dtype) < FLOATS ? widest : dtype);
    double *actual = read_doubles(result);
    for (int64_t i = 0; i < size; i++)
        if (CMPLX(actual[parts * i], parts == 2 ? actual[2 * i + 1] : 0) != expected[i])
            fail_msg("%s, op %d, (%ld, %ld, %ld), exclusive %d, runs of %d: %g at %ld, not %g",
                     ar_dtype_name(dtype), op, shape.outer, shape.length, shape.inner, exclusive,
                     run, actual[parts * i], i, creal(expected[i]));
    free(values), free(running), free(keys), free(actual);
    ar_scope_end(scope, AR_NONE);
}

static void every_op_in_every_type(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        for (EACH_OP(op))
            for (int exclusive = 0; exclusive < 2; exclusive++)
                if (op <= AR_SCAN_PROD || parts_of(dtype) == 1)
                    check_scan(dtype, op, (layout){2, 4201, 1}, exclusive, 0);
}

/* Integers differ only in how they are read, and f64 from f32 only in its name. */
static void leading_axes(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_I8, AR_U16, AR_I32, AR_U64, AR_F32};
    for (int i = 0; i < COUNT(dtypes); i++) {
        check_scan(dtypes[i], AR_SCAN_SUM, (layout){2, 201, 3}, i % 2, 0);
        check_scan(dtypes[i], i < 3 ? AR_SCAN_PROD : AR_SCAN_MAX, (layout){2, 201, 3}, true, 0);
    }
    check_scan(AR_C128, AR_SCAN_PROD, (layout){2, 201, 3}, false, 0);
    const layout shapes[] = {{1, 1, 5},   {3, 7, 2},    {1, 8, 255},  {2, 9, 256}, {1, 63, 257},
                             {1, 64, 40}, {2, 65, 513}, {1, 4096, 2}, {2, 4097, 3}};
    for (int i = 0; i < COUNT(shapes); i++)
        check_scan(AR_F32, AR_SCAN_SUM, shapes[i], i % 2, 0);
}

static void lengths_around_every_tile(void **state)
{
    (void)state;
    for (int64_t length = 2; length <= 16384; length *= 2)
        for (int off = -1; off <= 1; off++) {
            check_scan(AR_F32, AR_SCAN_SUM, (layout){1, length + off, 1}, off == 1, 0);
            check_scan(AR_U8, AR_SCAN_SUM, (layout){1 + 9000 / length, length + off, 1}, !off, 0);
        }
}

static void runs_of_keys(void **state)
{
    (void)state;
    const int runs[] = {1, 3, 100, 9000};
    for (int i = 0; i < COUNT(runs); i++)
        for (EACH_OP(op)) {
            check_scan(AR_F32, op, (layout){1, 20003, 1}, (i + op) % 2, runs[i]);
            check_scan(AR_I32, op, (layout){1, 20003, 1}, (i + op + 1) % 2, runs[i]);
        }
    for (int i = 0; i < COUNT(runs); i++)
        check_scan(AR_F32, i < 2 ? AR_SCAN_MIN : AR_SCAN_SUM, (layout){1, 4200, 3}, i % 2, runs[i]);
}

static void long_axes(void **state)
{
    (void)state;
    for (int off = -1; off <= 1; off++)
        check_scan(AR_F32, AR_SCAN_SUM, (layout){1, (1 << 18) + off, 1}, false, 0);
    /* Tiles of c128 are the shortest, so this has three levels of them. */
    check_scan(AR_C128, AR_SCAN_SUM, (layout){1, 2200001, 1}, true, 0);
    check_scan(AR_I32, AR_SCAN_SUM, (layout){1, 1200001, 1}, false, 300000);
    check_scan(AR_I32, AR_SCAN_MAX, (layout){3, 400001, 1}, false, 0);
    check_scan(AR_F32, AR_SCAN_SUM, (layout){1, 70, 70000}, false, 0);
    check_scan(AR_F32, AR_SCAN_SUM, (layout){1, 1030, 1100}, true, 0);
}

static void long_sums_are_accurate_and_repeat(void **state)
{
    (void)state;
    enum { LENGTH = 9 << 20 };
    float *values = malloc(3 * sizeof *values * LENGTH);
    assert_non_null(values);
    float *first = values + LENGTH, *again = first + LENGTH;
    for (int i = 0; i < LENGTH; i++)
        values[i] = (float)(draw() >> 7) * 0x1p-24F;
    ar_array a = ar_from_host(values, AR_F32, AR_SHAPE(LENGTH));
    /* Often enough for a plan to be replayed. */
    for (int round = 0; round < 6; round++) {
        ar_array sums = ar_cumulative_sum(a, 0, AR_NO_DTYPE, false);
        assert_ok(ar_to_host(sums, round ? again : first, LENGTH * sizeof *first));
        assert_true(!round || memcmp((char *)first, (char *)again, LENGTH * sizeof *first) == 0);
        ar_release(sums);
    }
    double exact = 0, worst = 0;
    for (int i = 0; i < LENGTH; i++) {
        exact += values[i];
        worst = fmax(worst, fabs(first[i] - exact) / exact);
    }
    free(values);
    assert_near(worst, 0, 1e-6);
}

static ar_array vector_of(ar_dtype dtype, int count, const double *values)
{
    return upload_doubles(values, dtype, AR_SHAPE(count / parts_of(dtype)));
}

#define VECTOR(dtype, ...) vector_of(dtype, AR_LIST_(double, __VA_ARGS__))

static void types_and_initial_values(void **state)
{
    (void)state;
    ar_array bytes = VECTOR(AR_I8, 100, 100, -3);
    assert_values(ar_cumulative_sum(bytes, 0, AR_NO_DTYPE, true), 0, 100, 200, 197);
    assert_values(ar_cumulative_sum(bytes, 0, AR_I8, false), 100, -56, -59);
    assert_values(ar_cumulative_prod(bytes, 0, AR_I32, false), 100, 10000, -30000);
    assert_values(ar_cumulative_prod(bytes, 0, AR_NO_DTYPE, true), 1, 100, 10000, -30000);
    assert_values(ar_cumulative_sum(VECTOR(AR_I64, 0x1p32 + 1, -3), 0, AR_I32, false), 1, -2);
    assert_values(ar_cumulative_sum(VECTOR(AR_F32, 1.75, 1.75), 0, AR_I32, false), 1, 2);
    assert_values(ar_cumulative_sum(VECTOR(AR_BOOL, 0, 1, 1, 0), 0, AR_BOOL, false), 0, 1, 1, 1);
    ar_array truths = ar_from_host((uint8_t[]){2, 0, 255}, AR_BOOL, AR_SHAPE(3));
    assert_values(ar_cumulative_sum(truths, 0, AR_NO_DTYPE, false), 1, 1, 2);
    assert_values(ar_bincount(truths, AR_NONE, 0), 1, 2);
    assert_values(ar_flatnonzero(truths), 0, 2);
    assert_values(ar_cumulative_sum(VECTOR(AR_F16, 2048, 1, 1), 0, 0, false), 2048, 2048, 2050);
}

static void special_values(void **state)
{
    (void)state;
    for (ar_scan_op op = AR_SCAN_MIN; op <= AR_SCAN_MAX; op++) {
        static float values[20000];
        values[9000] = NAN;
        double *actual =
            read_doubles(ar_scan(ar_from_host(values, AR_F32, AR_SHAPE(20000)), 0, op, false));
        for (int i = 0; i < COUNT(values); i++)
            assert_true(i < 9000 ? actual[i] == 0 && !signbit(actual[i]) : isnan(actual[i]));
        free(actual);
    }
    ar_array zeros = VECTOR(AR_F32, -0.0, -0.0);
    assert_true(signbit(read_element(ar_scan(zeros, 0, AR_SCAN_SUM, false), 1)));
    assert_false(signbit(read_element(ar_scan(zeros, 0, AR_SCAN_SUM, true), 0)));
    assert_values(ar_cumulative_prod(VECTOR(AR_C64, INFINITY, 0), 0, 0, false), INFINITY, 0);
}

static void empty_scalar_strided_and_broadcast(void **state)
{
    (void)state;
    ar_array empty = ar_zeros(AR_I64, AR_SHAPE(0)), none = ar_zeros(AR_I64, AR_SHAPE(2, 0));
    assert_shape(ar_cumulative_sum(empty, 0, AR_NO_DTYPE, false), 0);
    assert_shape(ar_scan(none, 0, AR_SCAN_MIN, true), 2, 0);
    assert_shape(ar_scan_by_key(empty, none, 1, AR_SCAN_SUM, false), 2, 0);
    assert_values(ar_cumulative_prod(none, 1, AR_NO_DTYPE, true), 1, 1);
    assert_shape(ar_reduce_by_key(empty, none, 1, AR_SCAN_MAX).values, 2, 0);
    assert_shape(ar_scan(ar_int(7), 0, AR_SCAN_SUM, false), 1);
    assert_values(ar_scan(ar_int(7), -1, AR_SCAN_SUM, false), 7);
    ar_array a = ar_reshape(VECTOR(AR_I64, 1, 2, 3, 4, 5, 6), AR_SHAPE(2, 3));
    assert_values(ar_scan(ar_transpose(a), 1, AR_SCAN_SUM, false), 1, 5, 2, 7, 3, 9);
    assert_values(ar_scan(ar_broadcast_to(ar_int(2), AR_SHAPE(3, 2)), 0, AR_SCAN_PROD, false), 2, 2,
                  4, 4, 8, 8);
}

static void reductions_by_key(void **state)
{
    (void)state;
    ar_array keys = VECTOR(AR_F32, 7, 7, NAN, NAN, 0, -0.0, 7);
    ar_array values = VECTOR(AR_F32, 1, 2, 3, 4, 5, 6, 7);
    ar_reduce_by_key_result runs = ar_reduce_by_key(keys, values, 0, AR_SCAN_SUM);
    assert_values(runs.keys, 7, NAN, NAN, 0, 7);
    assert_values(runs.values, 3, 3, 4, 11, 7);
    assert_values(ar_reduce_by_key(keys, values, 0, AR_SCAN_PROD).values, 2, 3, 4, 30, 7);
    assert_values(ar_reduce_by_key(keys, values, 0, AR_SCAN_MIN).values, 1, 3, 4, 5, 7);
    ar_array table = ar_reshape(VECTOR(AR_F32, 1, 2, 3, 4, 0, 6), AR_SHAPE(3, 2));
    runs = ar_reduce_by_key(VECTOR(AR_F32, 5, 8, 8), table, 0, AR_SCAN_MAX);
    assert_shape(runs.values, 2, 2);
    assert_values(runs.values, 1, 2, 3, 6);
}

static void refusals(void **state)
{
    (void)state;
    ar_array a = ar_zeros(AR_C64, AR_SHAPE(2, 3));
    assert_error(ar_scan(a, 0, AR_SCAN_MAX, false), AR_ERR_TYPE, "ar_scan", "c64");
    assert_error(ar_scan(a, 2, AR_SCAN_SUM, false), AR_ERR_SHAPE, "axis 2", "(2, 3)");
    assert_error(ar_scan(a, 0, (ar_scan_op)4, false), AR_ERR_ARGUMENT, "ar_scan_op");
    assert_error(ar_cumulative_sum(a, 0, AR_F32, false), AR_ERR_TYPE, "imaginary");
    assert_error(ar_cumulative_prod(a, 0, (ar_dtype)99, true), AR_ERR_TYPE, "99");
    assert_error(ar_scan_by_key(ar_zeros(AR_I8, AR_SHAPE(3)), a, 0, AR_SCAN_SUM, false),
                 AR_ERR_SHAPE, "(3,)", "(2, 3)");
    ar_reduce_by_key_result runs = ar_reduce_by_key(a, a, 0, AR_SCAN_SUM);
    assert_error(runs.keys, AR_ERR_SHAPE, "not a vector");
    assert_error(runs.values, AR_ERR_SHAPE, "not a vector");
    assert_error(ar_reduce_by_key(AR_NONE, a, 0, AR_SCAN_SUM).keys, AR_ERR_ARGUMENT, "AR_NONE");
}

/* An argument skips the tests that it matches: "long_*" leaves those that a simulator can run. */
int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        TEST(every_op_in_every_type),
        TEST(leading_axes),
        TEST(lengths_around_every_tile),
        TEST(runs_of_keys),
        TEST(long_axes),
        TEST(long_sums_are_accurate_and_repeat),
        TEST(types_and_initial_values),
        TEST(special_values),
        TEST(empty_scalar_strided_and_broadcast),
        TEST(reductions_by_key),
        TEST(refusals),
    };
    if (count > 1)
        cmocka_set_skip_filter(arguments[1]);
    return RUN_TESTS(tests);
}
