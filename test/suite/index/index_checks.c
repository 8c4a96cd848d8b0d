/* Bad indices, and how seldom checking for them waits for the device. */
#include "support/catalog.h"
#include "support/harness.h"

#define INDICES(shape, ...) ar_from_host((int64_t[]){__VA_ARGS__}, AR_I64, shape)
#define BY(indices) AR_INDEX(AR_ARRAY(indices))

/* More indices than are looked at when they are uploaded. */
enum { MANY = 5000 };

static ar_array unseen(ar_dtype dtype, int64_t odd_one)
{
    static int64_t values[MANY];
    for (int i = 0; i < MANY; i++)
        values[i] = i == 4321 ? odd_one : i % 10;
    return ar_from_host(values, dtype, AR_SHAPE(MANY));
}

static int launches_to_check(ar_array indices, int64_t extent)
{
    uint64_t before = ar_get_stats().launches;
    assert_ok(ar_check(ar_take(ar_zeros(AR_F32, AR_SHAPE(extent)), indices, 0)));
    return (int)(ar_get_stats().launches - before);
}

static void an_index_out_of_range_is_named(void **state)
{
    (void)state;
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(4, 10)), one = ar_num(1), high = unseen(AR_I64, 10);
    assert_error(ar_take(a, high, 1), AR_ERR_INDEX, "ar_take", "index 10 ", "axis 1", "(4, 10)");
    assert_error(ar_take(a, unseen(AR_I64, -11), -1), AR_ERR_INDEX, "index -11 ", "axis 1");
    assert_error(ar_take(a, unseen(AR_I64, ((int64_t)1 << 32) + 1), 1), AR_ERR_INDEX, "4294967297");
    assert_error(ar_take(a, unseen(AR_U64, -1), 1), AR_ERR_INDEX, "18446744073709551615");
    assert_error(ar_slice(a, AR_INDEX(AR_AT(0), AR_ARRAY(high))), AR_ERR_INDEX, "index 10 ");
    assert_error(ar_set_slice(a, BY(high), one), AR_ERR_INDEX, "ar_set_slice", "axis 0");
    assert_error(ar_add_at(a, BY(high), one), AR_ERR_INDEX, "ar_add_at", "axis 0");
    assert_error(ar_set_slice(a, AR_INDEX(AR_AT(-5)), one), AR_ERR_INDEX, "index -5 ", "axis 0");
    assert_error(ar_put(a, unseen(AR_I64, 40), one), AR_ERR_INDEX, "index 40 ", "40 elements");
    ar_array row = ar_reshape(high, AR_SHAPE(1, MANY));
    assert_error(ar_take_along_axis(a, row, 1), AR_ERR_INDEX, "index 10 ", "axis 1");
    assert_error(ar_put_along_axis(a, row, one, 1), AR_ERR_INDEX, "index 10 ", "axis 1");
    assert_error(ar_take(ar_zeros(AR_F32, AR_SHAPE(0)), unseen(AR_I64, 0), 0), AR_ERR_INDEX,
                 "(0,)");
    assert_ok(ar_check(ar_take(a, unseen(AR_I64, -10), 1)));
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    ar_array a = ar_zeros(AR_I8, AR_SHAPE(4, 10)), two = INDICES(AR_SHAPE(2), 0, 1);
    ar_array three = INDICES(AR_SHAPE(3), 0, 1, 2), mask = ar_zeros(AR_BOOL, AR_SHAPE(4, 9));
    assert_error(ar_take(a, ar_zeros(AR_F32, AR_SHAPE(2)), 0), AR_ERR_TYPE, "integers", "f32");
    assert_error(ar_take(a, mask, 0), AR_ERR_TYPE, "integers", "bool");
    assert_error(ar_take(a, two, 2), AR_ERR_SHAPE, "axis 2");
    assert_error(ar_take(AR_NONE, two, 0), AR_ERR_ARGUMENT, "AR_NONE");
    assert_error(ar_take_along_axis(a, two, 0), AR_ERR_SHAPE, "(2,)", "(4, 10)");
    assert_error(ar_slice(a, BY(ar_num(1))), AR_ERR_TYPE, "integers");
    assert_error(ar_slice(a, BY(AR_NONE)), AR_ERR_ARGUMENT, "AR_NONE");
    assert_error(ar_slice(a, BY(ar_fail(AR_ERR_RUNTIME, "earlier"))), AR_ERR_RUNTIME, "earlier");
    assert_error(ar_slice(a, BY(mask)), AR_ERR_INDEX, "(4, 9)", "axis 1", "(4, 10)");
    assert_error(ar_slice(a, AR_INDEX(AR_ALL, AR_ARRAY(mask))), AR_ERR_INDEX, "too many");
    assert_error(ar_slice(a, AR_INDEX(AR_ARRAY(two), AR_ARRAY(three))), AR_ERR_INDEX, "(2,)",
                 "(3,)");
    assert_error(ar_set_slice(a, BY(two), three), AR_ERR_SHAPE, "(3,)", "(2, 10)");
    assert_error(ar_put(a, two, ar_int(128)), AR_ERR_TYPE, "does not fit");
    assert_error(ar_put(a, two, ar_complex(0, 1)), AR_ERR_TYPE, "complex");
    ar_shape ones = {.rank = AR_MAX_RANK};
    for (int d = 0; d < AR_MAX_RANK; d++)
        ones.dims[d] = 1;
    assert_error(ar_take(a, ar_zeros(AR_I32, ones), 0), AR_ERR_SHAPE, "33");
    assert_error(ar_slice(a, BY(ar_zeros(AR_I32, ones))), AR_ERR_SHAPE, "33");
}

static void known_ranges_need_no_device(void **state)
{
    (void)state;
    ar_array any = unseen(AR_I64, INT64_MIN), steps = ar_arange(AR_I64, 0, 50, 1);
    ar_array scores = ar_astype(ar_reshape(any, AR_SHAPE(50, 100)), AR_F32);
    const ar_array within_100[] = {
        INDICES(AR_SHAPE(2), -100, 99),
        ar_int(99),
        ar_argsort(scores, 1, false),
        ar_flatnonzero(ar_from_host((bool[100]){true}, AR_BOOL, AR_SHAPE(100))),
        ar_add(ar_mul(steps, ar_int(2)), ar_int(1)),
        ar_negative(ar_astype(steps, AR_I16)),
        ar_remainder(any, ar_int(100)),
        ar_bitwise_and(any, ar_int(63)),
        ar_clip(any, ar_int(-100), ar_int(99)),
        ar_floor_divide(ar_astype(any, AR_U8), ar_int(3)),
        ar_where(ar_less(any, ar_int(3)), ar_int(5), ar_int(7)),
        ar_take(steps, ar_remainder(any, ar_int(50)), 0),
        ar_flip(ar_argmin(scores, AR_AXES(1)), AR_ALL_AXES),
    };
    for (int i = 0; i < COUNT(within_100); i++)
        assert_int_equal(launches_to_check(within_100[i], 100), 0);
    for (EACH_DTYPE(dtype))
        if (kind_of(dtype) == INTEGERS)
            assert_int_equal(
                launches_to_check(upload_doubles((double[]){0, 99}, dtype, AR_SHAPE(2)), 100), 0);
}

/* In i8, 100 + 100 is -56; and the cast of 2^64 - 1 is -1. */
static void a_range_that_wraps_is_not_trusted(void **state)
{
    (void)state;
    ar_array a = ar_arange(AR_I32, 0, 300, 1);
    ar_array hundred = ar_from_host((int8_t[]){100, 1}, AR_I8, AR_SHAPE(2));
    ar_array huge = ar_from_host((uint64_t[]){UINT64_MAX, 1}, AR_U64, AR_SHAPE(2));
    ar_array sum = ar_take(a, ar_add(hundred, hundred), 0);
    ar_array cast = ar_take(a, ar_minimum(ar_astype(huge, AR_I16), ar_int(5)), 0);
    assert_ok(AR_EVAL(sum, cast));
    assert_values(sum, 244, 2);
    assert_values(cast, 299, 1);
}

static void a_range_is_measured_once(void **state)
{
    (void)state;
    ar_array indices = unseen(AR_I64, 3), others = unseen(AR_I64, 3);
    assert_in_range(launches_to_check(indices, 10), 1, 3);
    assert_int_equal(launches_to_check(indices, 10), 0);
    assert_int_equal(launches_to_check(ar_reshape(indices, AR_SHAPE(2, -1)), 10), 0);
    assert_in_range(launches_to_check(ar_add(others, ar_int(1)), 20), 1, 3);
    assert_int_equal(launches_to_check(ar_add(others, ar_int(2)), 20), 0);
}

static void a_lazy_index_is_computed_once(void **state)
{
    (void)state;
    ar_array roots = ar_astype(ar_sqrt(ar_astype(unseen(AR_I64, 81), AR_F32)), AR_I32);
    assert_in_range(launches_to_check(roots, 10), 1, 3);
    assert_int_equal(launches_for(roots), 0);
}

static void a_vast_broadcast_is_checked_by_what_it_repeats(void **state)
{
    (void)state;
    ar_shape vast = AR_SHAPE((int64_t)1 << 30, MANY);
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(10)), bad = unseen(AR_I64, 10);
    ar_array turned = ar_transpose(ar_broadcast_to(bad, vast));
    assert_error(ar_take(a, ar_reshape(turned, AR_SHAPE(-1)), 0), AR_ERR_INDEX, "index 10 ");
    ar_array most = ar_slice(turned, AR_INDEX(AR_RANGE(1, AR_END)));
    assert_error(ar_take(a, most, 0), AR_ERR_MEMORY, "ar_take");
    ar_array before_it = ar_slice(bad, AR_INDEX(AR_RANGE(0, 4321)));
    vast.dims[1] = 4321;
    assert_ok(ar_check(ar_take(a, ar_broadcast_to(before_it, vast), 0)));
}

/* Beside its own part, the indices are not read, and what stands in for them is far out of range.
 */
static void a_gather_that_is_joined_reads_only_for_its_part(void **state)
{
    (void)state;
    int64_t far = (int64_t)1 << 30;
    ar_array a = INDICES(AR_SHAPE(3), 5, 6, 7), given = INDICES(AR_SHAPE(2), far + 2, far);
    ar_array taken = ar_take(a, ar_sub(given, ar_int(far)), 0);
    assert_values(AR_CONCAT(0, a, taken, a), 5, 6, 7, 7, 5, 5, 6, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_index_out_of_range_is_named),
        TEST(bad_arguments_are_refused),
        TEST(known_ranges_need_no_device),
        TEST(a_range_that_wraps_is_not_trusted),
        TEST(a_range_is_measured_once),
        TEST(a_lazy_index_is_computed_once),
        TEST(a_gather_that_is_joined_reads_only_for_its_part),
        TEST(a_vast_broadcast_is_checked_by_what_it_repeats),
    };
    return RUN_TESTS(tests);
}
