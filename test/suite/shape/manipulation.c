/* Rearranging, padding and differences. */
#include "support/every_type.h"

#include <stdlib.h>

#define NO_AXES ar_make_axes(0, NULL, false)

static ar_array flipped_and_moved(ar_array x)
{
    ar_array deep = ar_expand_dims(ar_flip(x, AR_AXES(-1)), AR_AXES(-1, 1));
    ar_array moved = ar_moveaxis(deep, AR_AXES(0, -1), AR_AXES(2, 0));
    return ar_squeeze(ar_matrix_transpose(moved), AR_AXES(0, 1));
}

static void axes_are_added_moved_and_reversed(void **state)
{
    (void)state;
    assert_every_type(flipped_and_moved, ALL_KINDS, AR_SHAPE(3, 2), 3, 6, 2, 5, 1, 4);
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(2, 1, 0, 5)), scalar = ar_num(7);
    assert_shape(ar_expand_dims(a, AR_AXES(-1, 0, 3)), 1, 2, 1, 1, 0, 5, 1);
    assert_shape(ar_squeeze(a, AR_ALL_AXES), 2, 0, 5);
    assert_shape(ar_moveaxis(a, AR_AXES(0, 1), AR_AXES(-1, 1)), 0, 1, 5, 2);
    assert_shape(ar_flip(a, AR_ALL_AXES), 2, 1, 0, 5);
    assert_shape(ar_expand_dims(scalar, AR_AXES(0)), 1);
    assert_values(ar_flip(ar_moveaxis(ar_squeeze(scalar, NO_AXES), NO_AXES, NO_AXES), AR_ALL_AXES),
                  7);
    assert_error(ar_expand_dims(a, AR_AXES(5)), AR_ERR_SHAPE, "ar_expand_dims", "axis 5");
    assert_error(ar_expand_dims(a, AR_AXES(5, -1)), AR_ERR_SHAPE, "twice");
    assert_error(ar_expand_dims(a, (ar_axes){.count = 29}), AR_ERR_SHAPE, "33 axes");
    assert_error(ar_squeeze(a, AR_AXES(2)), AR_ERR_SHAPE, "ar_squeeze", "length 1");
    assert_error(ar_flip(a, AR_AXES(4)), AR_ERR_SHAPE, "ar_flip", "axis 4");
    assert_error(ar_moveaxis(a, AR_AXES(0), AR_AXES(0, 1)), AR_ERR_SHAPE, "ar_moveaxis",
                 "2 places");
    assert_error(ar_matrix_transpose(scalar), AR_ERR_SHAPE, "ar_matrix_transpose", "()");
}

static ar_array second_column_spread(ar_array x)
{
    ar_array pair[3];
    assert_ok(ar_unstack(x, -1, 3, pair));
    pair[0] = ar_zeros(AR_I8, AR_SHAPE(2, 1));
    assert_ok(ar_broadcast_arrays(2, pair, pair));
    assert_int_equal(ar_dtype_of(pair[0]), AR_I8);
    return pair[1];
}

static void lists_of_results(void **state)
{
    (void)state;
    assert_every_type(second_column_spread, ALL_KINDS, AR_SHAPE(2, 2), 2, 5, 2, 5);
    ar_shape shape, shapes[] = {AR_SHAPE(3, 1), AR_SCALAR_SHAPE, AR_SHAPE(2, 1, 0), AR_SHAPE(2, 1)};
    assert_ok(ar_broadcast_shapes(3, shapes, &shape));
    assert_shape(ar_zeros(AR_F32, shape), 2, 3, 0);
    assert_ok(ar_broadcast_shapes(0, NULL, &shape));
    assert_int_equal(shape.rank, 0);
    assert_fails(ar_broadcast_shapes(4, shapes, &shape), AR_ERR_SHAPE, "(2, 3, 0)", "(2, 1)");
    assert_int_equal(shape.rank, -1);
    ar_array x = one_to_six(AR_F32), results[2] = {x, ar_transpose(x)};
    assert_ok(ar_broadcast_arrays(0, NULL, NULL));
    assert_ok(ar_unstack(ar_zeros(AR_F32, AR_SHAPE(0, 2)), 0, 0, NULL));
    assert_fails(ar_broadcast_arrays(2, results, results), AR_ERR_SHAPE, "ar_broadcast_arrays");
    assert_error(results[0], AR_ERR_SHAPE, "(3, 2)");
    assert_fails(ar_unstack(x, 1, 2, results), AR_ERR_SHAPE, "ar_unstack", "3 slices");
    assert_error(results[1], AR_ERR_SHAPE, "ar_unstack");
    assert_fails(ar_unstack(x, 0, 2, NULL), AR_ERR_ARGUMENT, "null");
    assert_fails(ar_unstack(ar_num(1), 0, 1, results), AR_ERR_SHAPE, "axis 0");
}

static ar_array rolled(ar_array x)
{
    return ar_roll(x, AR_AXES(1), AR_SHAPE(-4));
}

static ar_array stacked(ar_array x)
{
    return AR_STACK(-1, x, ar_flip(x, AR_ALL_AXES));
}

static void rolls_and_stacks(void **state)
{
    (void)state;
    assert_every_type(rolled, ALL_KINDS, AR_SHAPE(2, 3), 2, 3, 1, 5, 6, 4);
    assert_every_type(stacked, ALL_KINDS, AR_SHAPE(2, 3, 2), 1, 6, 2, 5, 3, 4, 4, 3, 5, 2, 6, 1);
    ar_array x = one_to_six(AR_I32), flat = ar_roll(x, AR_ALL_AXES, AR_SHAPE(INT64_MIN));
    ar_array both = ar_roll(x, AR_AXES(1, 0), AR_SHAPE(1));
    assert_ok(AR_EVAL(flat, both));
    assert_values(flat, 3, 4, 5, 6, 1, 2);
    assert_values(both, 6, 4, 5, 3, 1, 2);
    assert_shape(ar_roll(ar_zeros(AR_F32, AR_SHAPE(0, 2)), AR_AXES(0, 1), AR_SHAPE(1, 1)), 0, 2);
    assert_int_equal(ar_ndim(ar_roll(ar_num(1), AR_ALL_AXES, AR_SHAPE(3))), 0);
    assert_shape(AR_STACK(0, ar_num(1), ar_int(2)), 2);
    assert_int_equal(ar_dtype_of(AR_STACK(1, x, one_to_six(AR_U32))), AR_I64);
    assert_error(ar_roll(x, AR_AXES(0), AR_SHAPE(1, 2)), AR_ERR_SHAPE, "ar_roll", "one shift");
    assert_error(AR_STACK(3, x, x), AR_ERR_SHAPE, "ar_stack", "axis 3");
    assert_error(AR_STACK(0, x, ar_transpose(x)), AR_ERR_SHAPE, "(2, 3)", "(3, 2)");
    assert_error(ar_stack(0, &x, 0), AR_ERR_ARGUMENT, "ar_stack", "at least one");
}

static ar_array tiled(ar_array x)
{
    return ar_tile(x, AR_SHAPE(1, 1, 2));
}

static ar_array repeated(ar_array x)
{
    return ar_repeat(x, ar_int(2), 0);
}

static void tiles_and_repeats(void **state)
{
    (void)state;
    assert_every_type(tiled, ALL_KINDS, AR_SHAPE(1, 2, 6), 1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6);
    assert_every_type(repeated, ALL_KINDS, AR_SHAPE(4, 3), 1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6);
    ar_array x = one_to_six(AR_F32);
    assert_shape(ar_tile(x, AR_SHAPE(0)), 2, 0);
    assert_shape(ar_tile(ar_num(1), AR_SHAPE(2, 3)), 2, 3);
    assert_shape(ar_repeat(x, ar_uint(0), -1), 2, 0);
    assert_error(ar_tile(x, AR_SHAPE(-1, -1)), AR_ERR_SHAPE, "ar_tile", "negative");
    assert_error(ar_tile(x, AR_SHAPE(INT64_MAX)), AR_ERR_SHAPE, "ar_tile", "2^58");
    assert_error(ar_repeat(x, ar_int(-1), 0), AR_ERR_ARGUMENT, "ar_repeat", "negative");
    assert_error(ar_repeat(x, ar_num(2), 0), AR_ERR_TYPE, "ar_repeat");
    assert_error(ar_repeat(ar_num(1), ar_int(2), 0), AR_ERR_SHAPE, "axis 0");
}

static ar_array three_counts(int64_t a, int64_t b, int64_t c)
{
    return ar_from_host((int64_t[]){a, b, c}, AR_I64, AR_SHAPE(3));
}

static void repeats_with_a_count_for_each_slice(void **state)
{
    (void)state;
    ar_array x = one_to_six(AR_F32), half = ar_int(1LL << 62);
    assert_values(ar_repeat(x, three_counts(2, 0, 1), 1), 1, 1, 3, 4, 4, 6);
    assert_shape(ar_repeat(x, three_counts(0, 0, 0), 1), 2, 0);
    assert_shape(ar_repeat(x, ar_full(ar_int(3), AR_U8, AR_SCALAR_SHAPE), 0), 6, 3);
    assert_error(ar_repeat(x, three_counts(2, -1, 1), 1), AR_ERR_ARGUMENT, "ar_repeat", "negative");
    assert_error(ar_repeat(x, three_counts(INT64_MAX, INT64_MAX, 3), 1), AR_ERR_ARGUMENT, "2^58");
    assert_error(ar_repeat(x, half, 1), AR_ERR_ARGUMENT, "2^58");
    assert_error(ar_repeat(x, three_counts(1, 1, 1), 0), AR_ERR_SHAPE, "(3,)", "axis 0");
    assert_error(ar_repeat(x, ar_ones(AR_F32, AR_SHAPE(2)), 0), AR_ERR_TYPE, "f32");
}

static ar_array framed(ar_array x)
{
    return ar_pad(x, AR_SHAPE(1, 0), AR_SHAPE(0, 1), AR_PAD_CONSTANT);
}

static ar_array edged(ar_array x)
{
    return ar_pad(x, AR_SHAPE(1, 0), AR_SHAPE(0, 0), AR_PAD_EDGE);
}

/* Walks out from the array one step at a time, turning or jumping at its ends. */
static int64_t source_of(int64_t position, int64_t length, ar_pad_mode mode)
{
    while (position < 0 || position >= length) {
        int64_t end = position < 0 ? 0 : length - 1, out = position < 0 ? -1 : 1;
        if (mode == AR_PAD_EDGE || length == 1)
            return end;
        position = mode == AR_PAD_WRAP ? position - out * length
                                       : 2 * end - position + (mode == AR_PAD_SYMMETRIC) * out;
    }
    return position;
}

static void check_modes(ar_shape before, ar_shape after)
{
    ar_array x = one_to_six(AR_F32), padded[AR_PAD_WRAP];
    for (int k = 0; k < COUNT(padded); k++)
        padded[k] = ar_pad(x, before, after, AR_PAD_EDGE + k);
    uint64_t launches = ar_get_stats().launches;
    assert_ok(ar_eval_many(COUNT(padded), padded));
    assert_int_equal(ar_get_stats().launches - launches, 1);
    int64_t rows = before.dims[0] + 2 + after.dims[0], columns = before.dims[1] + 3 + after.dims[1];
    for (int k = 0; k < COUNT(padded); k++) {
        assert_shape(padded[k], rows, columns);
        double *values = read_doubles(padded[k]);
        for (int64_t i = 0; i < rows * columns; i++)
            assert_int_equal(values[i],
                             3 * source_of(i / columns - before.dims[0], 2, AR_PAD_EDGE + k) +
                                 source_of(i % columns - before.dims[1], 3, AR_PAD_EDGE + k) + 1);
        free(values);
    }
}

static void padding(void **state)
{
    (void)state;
    assert_every_type(framed, ALL_KINDS, AR_SHAPE(3, 4), 0, 0, 0, 0, 1, 2, 3, 0, 4, 5, 6, 0);
    assert_every_type(edged, ALL_KINDS, AR_SHAPE(3, 3), 1, 2, 3, 1, 2, 3, 4, 5, 6);
    check_modes(AR_SHAPE(2, 3), AR_SHAPE(1, 2));
    check_modes(AR_SHAPE(7, 13), AR_SHAPE(9, 20));
    ar_array x = one_to_six(AR_U8), none = ar_zeros(AR_U8, AR_SHAPE(0, 2));
    ar_shape one = AR_SHAPE(1), zero = AR_SHAPE(0);
    assert_values(ar_pad_with(x, ar_int(9), zero, AR_SHAPE(0, 1)), 1, 2, 3, 9, 4, 5, 6, 9);
    assert_shape(ar_pad(none, one, one, AR_PAD_CONSTANT), 2, 4);
    assert_shape(ar_pad(none, AR_SHAPE(0, 3), zero, AR_PAD_WRAP), 0, 5);
    assert_int_equal(ar_ndim(ar_pad(ar_num(1), one, one, AR_PAD_REFLECT)), 0);
    assert_error(ar_pad(none, one, one, AR_PAD_EDGE), AR_ERR_SHAPE, "ar_pad", "no elements");
    assert_error(ar_pad(x, AR_SHAPE(-1), one, AR_PAD_EDGE), AR_ERR_ARGUMENT, "width -1");
    assert_error(ar_pad(x, one, AR_SHAPE(1, 1, 1), AR_PAD_EDGE), AR_ERR_SHAPE, "not 3");
    assert_error(ar_pad(x, one, AR_SHAPE(1LL << 57), AR_PAD_WRAP), AR_ERR_SHAPE, "2^58");
    assert_error(ar_pad(x, one, one, (ar_pad_mode)5), AR_ERR_ARGUMENT, "mode");
    assert_error(ar_pad_with(x, ar_int(256), one, one), AR_ERR_TYPE, "ar_pad_with", "256");
}

static ar_array differenced(ar_array x)
{
    return ar_diff(x, AR_NONE, AR_NONE, 0, 1);
}

static void differences(void **state)
{
    (void)state;
    assert_every_type(differenced, ALL_KINDS, AR_SHAPE(1, 3), 3, 3, 3);
    ar_array x = one_to_six(AR_I8), column = ar_ones(AR_I8, AR_SHAPE(2, 1));
    ar_array second = ar_diff(x, ar_int(0), column, -1, 2);
    assert_int_equal(ar_dtype_of(second), AR_I8);
    assert_values(second, 0, 0, -3, -3, 0, -6);
    assert_shape(ar_diff(x, AR_NONE, x, 1, 0), 2, 6);
    assert_shape(ar_diff(x, AR_NONE, AR_NONE, 1, INT64_MAX), 2, 0);
    assert_shape(ar_diff(ar_zeros(AR_F32, AR_SHAPE(0, 1LL << 50)), AR_NONE, AR_NONE, 1, 1LL << 49),
                 0, 1LL << 49);
    assert_error(ar_diff(x, AR_NONE, AR_NONE, 0, -1), AR_ERR_ARGUMENT, "ar_diff", "negative");
    assert_error(ar_diff(x, column, AR_NONE, 0, 1), AR_ERR_SHAPE, "ar_diff", "(2, 1)");
    assert_error(ar_diff(ar_num(1), AR_NONE, AR_NONE, 0, 1), AR_ERR_SHAPE, "axis 0");
}

static ar_array sloped(ar_array x)
{
    return ar_gradient(x, ar_num(0.5), 0, 1);
}

static void gradients(void **state)
{
    (void)state;
    assert_every_type(sloped, FLOATS | COMPLEXES, AR_SHAPE(2, 3), 6, 6, 6, 6, 6, 6);
    /* Of t^2, for which differences of order 2 are exact. */
    ar_array even = ar_from_host((uint8_t[]){16, 4, 0, 4}, AR_U8, AR_SHAPE(4));
    ar_array places = ar_from_host((float[]){0, 1, 4, 5}, AR_F32, AR_SHAPE(4));
    ar_array slopes[] = {ar_gradient(even, ar_int(2), 0, 1), ar_gradient(even, ar_int(2), 0, 2),
                         ar_gradient(ar_square(places), places, -1, 2)};
    assert_ok(ar_eval_many(COUNT(slopes), slopes));
    assert_int_equal(ar_dtype_of(slopes[0]), AR_F64);
    assert_values(slopes[0], -6, -4, 0, 2);
    assert_values(slopes[1], -8, -4, 0, 4);
    assert_values(slopes[2], 0, 2, 8, 10);
    assert_shape(ar_gradient(ar_zeros(AR_F32, AR_SHAPE(4, 0)), places, 0, 2), 4, 0);
    assert_error(ar_gradient(even, ar_int(1), 0, 3), AR_ERR_ARGUMENT, "ar_gradient", "1 or 2");
    assert_error(ar_gradient(one_to_six(AR_F32), ar_int(1), 0, 2), AR_ERR_SHAPE, "too short");
    assert_error(ar_gradient(one_to_six(AR_F32), places, 0, 1), AR_ERR_SHAPE, "spacing", "(4,)");
    assert_error(ar_gradient(even, ar_complex(1, 1), 0, 1), AR_ERR_TYPE, "c128");
}

static void coordinates_may_be_finer_than_the_values(void **state)
{
    (void)state;
    ar_array values = ar_from_host((float[]){1, 2, 4, 8}, AR_F32, AR_SHAPE(4));
    const double seconds[] = {1.7e9, 1.7e9 + 1, 1.7e9 + 2, 1.7e9 + 4};
    ar_array slopes[] = {ar_gradient(values, upload_doubles(seconds, AR_F64, AR_SHAPE(4)), 0, 1),
                         ar_gradient(values, upload_doubles(seconds, AR_I32, AR_SHAPE(4)), 0, 1)};
    assert_ok(ar_eval_many(COUNT(slopes), slopes));
    for (int i = 0; i < COUNT(slopes); i++) {
        assert_int_equal(ar_dtype_of(slopes[i]), AR_F32);
        assert_values(slopes[i], 1, 1.5, 2, 2);
    }
}

static void a_chain_of_them_is_one_launch(void **state)
{
    (void)state;
    ar_array x = ar_broadcast_to(one_to_six(AR_F32), AR_SHAPE(2, 2, 3));
    x = ar_tile(ar_roll(ar_flip(x, AR_AXES(2)), AR_AXES(1), AR_SHAPE(1)), AR_SHAPE(2));
    x = ar_pad(ar_repeat(x, ar_int(3), 0), AR_SHAPE(0, 0, 1), AR_SHAPE(0), AR_PAD_WRAP);
    ar_array total = ar_sum(ar_tril(x, 1), AR_ALL_AXES);
    assert_int_equal(launches_for(total), 1);
    assert_values(total, 6 * (4 + 6 + 1 + 3 + 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(axes_are_added_moved_and_reversed),
        TEST(lists_of_results),
        TEST(rolls_and_stacks),
        TEST(tiles_and_repeats),
        TEST(repeats_with_a_count_for_each_slice),
        TEST(padding),
        TEST(differences),
        TEST(gradients),
        TEST(coordinates_may_be_finer_than_the_values),
        TEST(a_chain_of_them_is_one_launch),
    };
    return RUN_TESTS(tests);
}
