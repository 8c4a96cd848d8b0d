/* Selection by a mask, against a loop on the host. */
#include "support/catalog.h"
#include "support/draw.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_bytes(ar_array a, const void *expected, int64_t count, size_t size)
{
    assert_shape(a, count);
    char *actual = malloc((size_t)count * size + 1);
    assert_non_null(actual);
    assert_ok(ar_to_host(a, actual, (size_t)count * size));
    assert_true(memcmp(actual, expected, (size_t)count * size) == 0);
    free(actual);
}

/* Any bits must come through, those of a NaN too. */
static void check_selection(ar_dtype dtype, int64_t length, unsigned true_in_1000)
{
    ar_scope scope = ar_scope_begin();
    size_t size = ar_dtype_size(dtype);
    uint8_t *mask = malloc((size_t)length), *values = malloc(2 * size * (size_t)length);
    int64_t *positions = malloc((size_t)length * sizeof *positions), count = 0;
    assert_true(mask && values && positions);
    uint8_t *kept = values + length * size;
    for (size_t i = 0; i < length * size; i++)
        values[i] = (uint8_t)(draw() % (dtype == AR_BOOL ? 2 : 256));
    for (int64_t i = 0; i < length; i++)
        if ((mask[i] = draw() % 1000 < true_in_1000)) {
            memcpy(kept + count * size, values + i * size, size);
            positions[count++] = i;
        }
    ar_array condition = ar_from_host(mask, AR_BOOL, AR_SHAPE(length));
    ar_array result = ar_extract(condition, ar_from_host(values, dtype, AR_SHAPE(length)));
    assert_int_equal(ar_dtype_of(result), dtype);
    check_bytes(result, kept, count, size);
    check_bytes(ar_flatnonzero(condition), positions, count, sizeof *positions);
    free(mask), free(values), free(positions);
    ar_scope_end(scope, AR_NONE);
}

static void every_type(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        check_selection(dtype, 9001, 500);
}

static void lengths_around_every_tile(void **state)
{
    (void)state;
    const int64_t lengths[] = {2, 32, 128, 256, 4096, 8192, 16384};
    const unsigned densities[] = {0, 1, 500, 1000};
    for (int i = 0; i < COUNT(lengths); i++)
        for (int off = -1; off <= 1; off++)
            for (int k = 0; k < COUNT(densities); k++)
                check_selection(AR_F32, lengths[i] + off, densities[k]);
}

static void long_masks(void **state)
{
    (void)state;
    check_selection(AR_F32, 3000001, 500);
    check_selection(AR_U8, 40000003, 1);
}

static void conditions_of_every_kind(void **state)
{
    (void)state;
    const double reals[] = {0, NAN, -0.0, 0.5}, pairs[] = {0, 0, 0, 1, 0, 0, 2, 0};
    assert_values(ar_flatnonzero(upload_doubles(reals, AR_F32, AR_SHAPE(4))), 1, 3);
    assert_values(ar_flatnonzero(upload_doubles(pairs, AR_C64, AR_SHAPE(2, 2))), 1, 3);
    assert_values(ar_flatnonzero(ar_from_host((int16_t[]){256, 0, -1}, AR_I16, AR_SHAPE(3))), 0, 2);
}

static ar_array mask_of(int count, const bool *values)
{
    return ar_from_host(values, AR_BOOL, AR_SHAPE(count));
}

#define MASK(...) mask_of(AR_LIST_(bool, __VA_ARGS__))

static void coordinates(void **state)
{
    (void)state;
    ar_array mask = ar_reshape(MASK(0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0), AR_SHAPE(2, 2, 3));
    ar_nonzero_result found = ar_nonzero(mask);
    assert_int_equal(found.rank, 3);
    assert_ok(ar_eval_many(found.rank, found.along));
    assert_values(found.along[0], 0, 0, 1, 1);
    assert_values(found.along[1], 0, 1, 0, 1);
    assert_values(found.along[2], 1, 2, 0, 1);
    found = ar_nonzero(ar_zeros(AR_F32, AR_SHAPE(3, 0)));
    assert_int_equal(ar_dtype_of(found.along[1]), AR_I64);
    assert_shape(found.along[1], 0);
}

static void slices_along_each_axis(void **state)
{
    (void)state;
    const float values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    ar_array a = ar_from_host(values, AR_F32, AR_SHAPE(2, 3, 2));
    assert_values(ar_compress(MASK(0, 1), a, 0), 6, 7, 8, 9, 10, 11);
    ar_array middle = ar_compress(MASK(1, 0, 1), a, 1);
    assert_shape(middle, 2, 2, 2);
    assert_values(middle, 0, 1, 4, 5, 6, 7, 10, 11);
    assert_values(ar_compress(MASK(1), a, -1), 0, 2, 4, 6, 8, 10);
    assert_values(ar_compress(MASK(0, 1, 0, 0), a, 0), 6, 7, 8, 9, 10, 11);
    assert_shape(ar_compress(MASK(0, 0, 0), a, 1), 2, 0, 2);
}

static void empty_scalar_strided_and_broadcast(void **state)
{
    (void)state;
    ar_array empty = ar_zeros(AR_F32, AR_SHAPE(2, 0));
    assert_shape(ar_compress(MASK(0, 1), empty, 0), 1, 0);
    assert_shape(ar_extract(empty, empty), 0);
    assert_values(ar_flatnonzero(MASK(1)), 0);
    assert_shape(ar_flatnonzero(ar_bool(false)), 0);
    ar_array a = ar_from_host((float[]){1, 2, 3, 4}, AR_F32, AR_SHAPE(2, 2));
    assert_values(ar_extract(ar_bool(true), ar_slice(a, AR_INDEX(AR_AT(1), AR_AT(0)))), 3);
    assert_values(ar_extract(ar_broadcast_to(MASK(0, 1), AR_SHAPE(2, 2)), ar_transpose(a)), 3, 4);
}

static void refusals(void **state)
{
    (void)state;
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(2, 3));
    assert_error(ar_compress(MASK(1, 0, 1), a, 0), AR_ERR_INDEX, "ar_compress", "beyond", "(2, 3)");
    assert_error(ar_compress(a, a, 0), AR_ERR_SHAPE, "vector");
    assert_error(ar_compress(MASK(1), a, 2), AR_ERR_SHAPE, "axis 2");
    assert_error(ar_extract(AR_NONE, a), AR_ERR_ARGUMENT, "ar_extract");
    ar_nonzero_result found = ar_nonzero(ar_int(1));
    assert_int_equal(found.rank, 1);
    assert_error(found.along[0], AR_ERR_SHAPE, "ar_nonzero", "()");
}

/* An argument skips the tests that it matches: "long_*" leaves those that a simulator can run. */
int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        TEST(every_type),
        TEST(lengths_around_every_tile),
        TEST(long_masks),
        TEST(conditions_of_every_kind),
        TEST(coordinates),
        TEST(slices_along_each_axis),
        TEST(empty_scalar_strided_and_broadcast),
        TEST(refusals),
    };
    if (count > 1)
        cmocka_set_skip_filter(arguments[1]);
    return RUN_TESTS(tests);
}
