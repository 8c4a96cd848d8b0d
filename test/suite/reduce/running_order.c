/* What a tree of partial results must not change: the range of products, and that running sums and
 * products move one way. */
#include "support/draw.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int64_t outer, length, inner;
} layout;

static ar_shape shape_of(layout shape)
{
    return AR_SHAPE(shape.outer, shape.length, shape.inner);
}

static int parts_of(ar_dtype dtype)
{
    return dtype == AR_C64 || dtype == AR_C128 ? 2 : 1;
}

static double uniform(void)
{
    return ldexp(draw(), -31);
}

/* A sum of terms of one sign, or a product of factors on one side of 1. */
typedef struct {
    ar_dtype dtype;
    ar_scan_op op;
    int direction;
    bool exclusive;
    int run; /* keys change once in this many elements or so; with 0 there are none */
} trend;

static void check_trend(trend how, layout shape)
{
    ar_scope scope = ar_scope_begin();
    int64_t parts = parts_of(how.dtype), inner = shape.inner * parts;
    int64_t size = shape.outer * shape.length * inner;
    double *values = calloc((size_t)size, sizeof *values), neutral = how.op == AR_SCAN_PROD;
    int32_t *keys = calloc((size_t)size, sizeof *keys);
    assert_true(values && keys);
    for (int64_t i = 0; i < size; i++) {
        values[i] = neutral + (draw() % 3 ? 0 : how.direction * uniform() * (neutral ? 1e-4 : 0.1));
        keys[i] = i < inner ? 0 : keys[i - inner] ^ (how.run && draw() % how.run == 0);
    }
    ar_array a = upload_doubles(values, how.dtype, shape_of(shape));
    double *got = read_doubles(how.run ? ar_scan_by_key(ar_from_host(keys, AR_I32, shape_of(shape)),
                                                        a, 1, how.op, how.exclusive)
                                       : ar_scan(a, 1, how.op, how.exclusive));
    for (int64_t i = inner; i < size; i++) {
        if (i / inner % shape.length == 0 || keys[i] != keys[i - inner])
            continue;
        double step = (got[i] - got[i - inner]) * how.direction;
        if (values[i - how.exclusive * inner] == neutral ? step != 0 : !(step >= 0))
            fail_msg("%s, op %d, (%ld, %ld, %ld): a step of %g at %ld", ar_dtype_name(how.dtype),
                     how.op, shape.outer, shape.length, shape.inner, step, i);
    }
    free(values), free(keys), free(got);
    ar_scope_end(scope, AR_NONE);
}

static const layout layouts[] = {{1, 20000, 1}, {3, 9001, 1}, {1, 300000, 1}, {2, 9001, 3}};

static void sums_move_one_way_and_rest_at_zeros(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT(layouts); i++)
        for (int way = 0; way < 4; way++)
            check_trend((trend){AR_F32, AR_SCAN_SUM, way % 3 ? -1 : 1, way % 2, way / 2 * 7000},
                        layouts[i]);
    check_trend((trend){AR_F16, AR_SCAN_SUM, 1, false, 0}, layouts[0]);
    check_trend((trend){AR_F32, AR_SCAN_SUM, 1, false, 0}, (layout){1, 2100, 1100});
    /* Tiles of c128 are the shortest, so this has three levels of them. */
    check_trend((trend){AR_C128, AR_SCAN_SUM, 1, false, 0}, (layout){1, 2200001, 1});
}

static void products_move_one_way_and_rest_at_ones(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT(layouts); i++)
        check_trend((trend){AR_F32, AR_SCAN_PROD, i % 3 ? -1 : 1, i == 1, i / 3 * 7000},
                    layouts[i]);
}

/* The running product leaps between the ends of the range, subnormals too. Factors are
 * powers of 2 times a unit, so that every order is exact. */
static void make_leaps(ar_dtype dtype, layout shape, double *values, double *running)
{
    static const double units[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    int top = dtype == AR_F64 || dtype == AR_C128 ? 1023 : dtype == AR_F16 ? 15 : 127;
    int64_t parts = parts_of(dtype);
    for (int64_t line = 0; line < shape.outer * shape.inner; line++)
        for (int64_t row = 0, exponent = 0, angle = 0; row < shape.length; row++) {
            int64_t at =
                (line / shape.inner * shape.length + row) * shape.inner + line % shape.inner;
            int64_t goal = (int64_t)(draw() % (2 * top)) - top - 5 * (row % 2);
            int step = (int)fmax(-top - 5, fmin(top, (double)(goal - exponent)));
            int turn = (int)(draw() % 4) & (parts == 2 ? 3 : 2);
            exponent += step;
            angle = (angle + turn) % 4;
            for (int part = 0; part < parts; part++) {
                values[parts * at + part] = ldexp(units[turn][part], step);
                running[parts * at + part] = ldexp(units[angle][part], (int)exponent);
            }
        }
}

static void check_leaps(ar_dtype dtype, layout shape, bool scanned)
{
    ar_scope scope = ar_scope_begin();
    int64_t inner = shape.inner * parts_of(dtype), size = shape.outer * shape.length * inner;
    double *values = calloc((size_t)size, 2 * sizeof *values), *running = values + size;
    assert_non_null(values);
    make_leaps(dtype, shape, values, running);
    ar_array a = upload_doubles(values, dtype, shape_of(shape));
    ar_array result =
        scanned ? ar_cumulative_prod(a, 1, AR_NO_DTYPE, false) : ar_prod(a, AR_AXES(1));
    assert_int_equal(ar_dtype_of(result), dtype);
    double *got = read_doubles(result);
    for (int64_t i = 0; i < (scanned ? size : shape.outer * inner); i++) {
        double wanted =
            running[scanned ? i : ((i / inner + 1) * shape.length - 1) * inner + i % inner];
        if (got[i] != wanted)
            fail_msg("%s, (%ld, %ld, %ld): %a at %ld, not %a", ar_dtype_name(dtype), shape.outer,
                     shape.length, shape.inner, got[i], i, wanted);
    }
    free(values), free(got);
    ar_scope_end(scope, AR_NONE);
}

static void products_stay_in_range(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_F32, AR_C128, AR_F64, AR_C64, AR_F16, AR_BF16};
    const layout shapes[] = {{2, 301, 3}, {1, 70001, 1}, {50, 5, 1}, {3, 224, 1}, {1, 4500, 2}};
    for (int d = 0; d < (samples_kernels() ? 2 : COUNT(dtypes)); d++)
        for (int i = 0; i < (samples_kernels() ? 2 - d : COUNT(shapes)); i++) {
            check_leaps(dtypes[d], shapes[i], true);
            check_leaps(dtypes[d], shapes[i], false);
        }
}

static void a_zero_outweighs_any_overflow(void **state)
{
    (void)state;
    ar_array counts = ar_arange(AR_F32, 0, 300, 1);
    assert_true(read_element(ar_cumulative_prod(counts, 0, AR_NO_DTYPE, false), 299) == 0);
    assert_values(ar_prod(ar_arange(AR_F64, 0, 1000, 1), AR_ALL_AXES), 0);
    assert_values(ar_prod(ar_arange(AR_F64, 1, 1001, 1), AR_ALL_AXES), INFINITY);
}

static void large_and_small_factors_by_turns(void **state)
{
    (void)state;
    enum { LENGTH = 800 };
    float values[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        values[i] = i % 2 ? 0.1F : 10;
    ar_array a = ar_from_host(values, AR_F32, AR_SHAPE(LENGTH));
    assert_near(read_double(ar_prod(a, AR_ALL_AXES)), 1, 1e-4);
    ar_array keys = ar_zeros(AR_I32, AR_SHAPE(LENGTH));
    assert_near(read_double(ar_reduce_by_key(keys, a, 0, AR_SCAN_PROD).values), 1, 1e-4);
    if (samples_kernels())
        return;
    ar_array blocks = ar_broadcast_to(ar_reshape(a, AR_SHAPE(400, 1, 2)), AR_SHAPE(400, 3, 2));
    assert_near(read_element(ar_prod(blocks, AR_AXES(0, 2)), 2), 1, 1e-4);
    assert_near(read_double(ar_prod(blocks, AR_ALL_AXES)), 1, 1e-4);
    values[2] = values[5] = NAN;
    assert_near(
        read_double(ar_nanprod(ar_from_host(values, AR_F32, AR_SHAPE(LENGTH)), AR_ALL_AXES)), 1,
        1e-4);
    assert_shape(ar_prod(ar_ones(AR_F32, AR_SHAPE(0, 999)), AR_AXES(1)), 0);
}

static void special_factors(void **state)
{
    (void)state;
    const float rows[][4] = {{1e-40F, 1e-40F, -INFINITY, 1e-40F},
                             {3e38F, 3e38F, 3e38F, -0.0F},
                             {0, 2, INFINITY, 2},
                             {1e-40F, NAN, 1e-40F, 0},
                             {0x1p-149F, 0x1p127F, 0x1p127F, 3},
                             {0x1p-100F, 0x1p-100F, 0x1p50F, 3}};
    ar_array a = ar_from_host(rows, AR_F32, AR_SHAPE(COUNT(rows), 4));
    const ar_array products[] = {
        ar_prod(a, AR_AXES(1)),
        ar_slice(ar_scan(a, 1, AR_SCAN_PROD, false), AR_INDEX(AR_ALL, AR_AT(3)))};
    for (int i = 0; i < COUNT(products); i++) {
        assert_values(products[i], -INFINITY, 0, NAN, NAN, 0x3p105, 0x1p-148);
        assert_true(signbit(read_element(products[i], 1)));
    }
}

static void a_short_product_is_one_launch(void **state)
{
    (void)state;
    ar_array a = ar_add(ar_reshape(ar_arange(AR_F32, 0, 400, 1), AR_SHAPE(100, 4)), ar_int(1));
    ar_array product = ar_prod(a, AR_AXES(1));
    assert_int_equal(launches_for(product), 1);
    assert_true(read_element(product, 1) == 5 * 6 * 7 * 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sums_move_one_way_and_rest_at_zeros),
        TEST(products_move_one_way_and_rest_at_ones),
        TEST(products_stay_in_range),
        TEST(a_zero_outweighs_any_overflow),
        TEST(large_and_small_factors_by_turns),
        TEST(special_factors),
        TEST(a_short_product_is_one_launch),
    };
    return RUN_TESTS(tests);
}
