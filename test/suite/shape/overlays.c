/* Sliding windows, and the same bytes as another type. */
#include "support/harness.h"

static void windows_slide_along_the_listed_axes(void **state)
{
    (void)state;
    ar_array a = ar_reshape(ar_arange(AR_F32, 0, 6, 1), AR_SHAPE(2, 3));
    ar_array pairs = ar_sliding_window_view(a, AR_AXES(-1), AR_SHAPE(2));
    assert_shape(pairs, 2, 2, 2);
    assert_values(pairs, 0, 1, 1, 2, 3, 4, 4, 5);
    ar_array boxes = ar_sliding_window_view(a, AR_ALL_AXES, AR_SHAPE(2, 2));
    assert_shape(boxes, 1, 2, 2, 2);
    assert_values(boxes, 0, 1, 3, 4, 1, 2, 4, 5);
    assert_shape(ar_sliding_window_view(a, AR_AXES(1, 1), AR_SHAPE(2, 2)), 2, 1, 2, 2);
    assert_shape(ar_sliding_window_view(a, AR_AXES(0), AR_SHAPE(0)), 3, 3, 0);
}

static void a_moving_sum_is_one_launch(void **state)
{
    (void)state;
    ar_array a = ar_from_host((float[]){1, 2, 4, 8, 16}, AR_F32, AR_SHAPE(5));
    ar_array sums = ar_sum(ar_sliding_window_view(a, AR_ALL_AXES, AR_SHAPE(3)), AR_AXES(1));
    uint64_t before = ar_get_stats().launches;
    assert_ok(ar_eval(sums));
    assert_int_equal(ar_get_stats().launches - before, 1);
    assert_values(sums, 7, 14, 28);
}

static void bad_windows_are_refused(void **state)
{
    (void)state;
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(2, 3));
    assert_error(ar_sliding_window_view(a, AR_ALL_AXES, AR_SHAPE(2)), AR_ERR_SHAPE, "for 2 axes");
    assert_error(ar_sliding_window_view(a, AR_AXES(0), AR_SHAPE(3)), AR_ERR_SHAPE, "does not fit");
    assert_error(ar_sliding_window_view(a, AR_AXES(0), AR_SHAPE(-1)), AR_ERR_SHAPE, "does not fit");
    assert_error(ar_sliding_window_view(a, AR_AXES(2), AR_SHAPE(1)), AR_ERR_SHAPE, "out of range");
}

static void another_type_keeps_the_bytes(void **state)
{
    (void)state;
    static const ar_dtype pairs[][2] = {{AR_F32, AR_I32}, {AR_U64, AR_I8},  {AR_I8, AR_F32},
                                        {AR_C64, AR_F16}, {AR_I16, AR_C64}, {AR_C64, AR_I64}};
    static const float floats[4] = {1.5F, -2.25F, 1e-3F, -0.0F};
    for (int i = 0; i < COUNT(pairs); i++) {
        ar_dtype from = pairs[i][0], to = pairs[i][1];
        ar_array a = ar_from_host(floats, from, AR_SHAPE(2, 8 / (int64_t)ar_dtype_size(from)));
        ar_array seen = ar_reinterpret(a, to);
        assert_int_equal(ar_dtype_of(seen), to);
        assert_shape(seen, 2, 8 / (int64_t)ar_dtype_size(to));
        char bytes[sizeof floats];
        assert_ok(ar_to_host(seen, bytes, sizeof bytes));
        assert_memory_equal(bytes, floats, sizeof bytes);
    }
    ar_array small = ar_from_host((uint8_t[]){0, 1, 7}, AR_U8, AR_SHAPE(3));
    assert_values(ar_reinterpret(ar_reinterpret(small, AR_BOOL), AR_I8), 0, 1, 1);
}

static void the_last_axis_must_divide(void **state)
{
    (void)state;
    assert_error(ar_reinterpret(ar_zeros(AR_I16, AR_SHAPE(2, 3)), AR_F32), AR_ERR_SHAPE, "whole");
    assert_error(ar_reinterpret(ar_zeros(AR_F32, AR_SCALAR_SHAPE), AR_U8), AR_ERR_SHAPE, "whole");
    assert_shape(ar_reinterpret(ar_zeros(AR_I16, AR_SHAPE(0, 4)), AR_C64), 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(windows_slide_along_the_listed_axes),
        TEST(a_moving_sum_is_one_launch),
        TEST(bad_windows_are_refused),
        TEST(another_type_keeps_the_bytes),
        TEST(the_last_axis_must_divide),
    };
    return RUN_TESTS(tests);
}
