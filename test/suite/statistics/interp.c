/* The line through points. */
#include "support/harness.h"

#include <math.h>

#define VECTOR(dtype, ...) vector_of(dtype, AR_LIST_(double, __VA_ARGS__))

static ar_array vector_of(ar_dtype dtype, int64_t count, const double *values)
{
    return upload_doubles(values, dtype, AR_SHAPE(count));
}

static void between_on_and_beyond_the_points(void **state)
{
    (void)state;
    ar_array xp = VECTOR(AR_F32, 0, 2, 2, 6), fp = VECTOR(AR_F32, 1, 3, 10, 2);
    ar_array x = ar_reshape(VECTOR(AR_F32, -INFINITY, 0, 0.5, 2, 3, 6, 7, NAN), AR_SHAPE(2, 4));
    ar_array line = ar_interp(x, xp, fp, AR_NONE, AR_NONE);
    assert_shape(line, 2, 4);
    assert_int_equal(ar_dtype_of(line), AR_F32);
    assert_values(line, 1, 1, 1.5, 10, 8, 2, 2, NAN);
    assert_values(ar_interp(x, xp, fp, ar_int(-5), ar_num(NAN)), -5, 1, 1.5, 10, 8, 2, NAN, NAN);
    assert_values(ar_interp(ar_num(1), xp, fp, AR_NONE, AR_NONE), 2);
    assert_values(ar_interp(xp, VECTOR(AR_F32, 2), VECTOR(AR_F32, 4), ar_int(0), AR_NONE), 0, 4, 4,
                  4);
}

static void infinite_heights(void **state)
{
    (void)state;
    ar_array xp = VECTOR(AR_F32, 0, 1, 2, 3), fp = VECTOR(AR_F32, 1, INFINITY, INFINITY, 5);
    assert_values(ar_interp(VECTOR(AR_F32, 0, 0.5, 1.5, 2.5, 3), xp, fp, AR_NONE, AR_NONE), 1,
                  INFINITY, INFINITY, INFINITY, 5);
}

static void types(void **state)
{
    (void)state;
    ar_array xp = VECTOR(AR_I32, 0, 4), x = VECTOR(AR_I32, 1, 5);
    ar_array whole = ar_interp(x, xp, VECTOR(AR_U8, 3, 1), AR_NONE, AR_NONE);
    assert_int_equal(ar_dtype_of(whole), AR_F64);
    assert_values(whole, 2.5, 1);
    ar_array fp = upload_doubles((double[]){0, 4, 8, 0}, AR_C64, AR_SHAPE(2));
    ar_array both = ar_interp(ar_astype(x, AR_F16), xp, fp, AR_NONE, ar_complex(0, -1));
    assert_int_equal(ar_dtype_of(both), AR_C64);
    assert_values(both, 2, 3, 0, -1);
}

static void refusals(void **state)
{
    (void)state;
    ar_array two = VECTOR(AR_F32, 0, 1), none = ar_zeros(AR_F32, AR_SHAPE(0));
    assert_shape(ar_interp(none, none, none, AR_NONE, AR_NONE), 0);
    assert_error(ar_interp(two, none, none, AR_NONE, AR_NONE), AR_ERR_SHAPE, "not empty");
    assert_error(ar_interp(two, two, none, AR_NONE, AR_NONE), AR_ERR_SHAPE, "(2,)", "(0,)");
    assert_error(ar_interp(ar_complex(0, 1), two, two, AR_NONE, AR_NONE), AR_ERR_TYPE, "ar_interp");
    assert_error(ar_interp(two, two, two, two, AR_NONE), AR_ERR_SHAPE, "(2,)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(between_on_and_beyond_the_points),
        TEST(infinite_heights),
        TEST(types),
        TEST(refusals),
    };
    return RUN_TESTS(tests);
}
