/* Updates of slices and stacks are stores of the kernel that computes their values. */
#include "support/harness.h"

#include <stdlib.h>

enum { ROWS = 200, COLUMNS = 101, SIZE = ROWS * COLUMNS };

static ar_array numbered(void)
{
    static float values[SIZE];
    for (int n = 0; n < SIZE; n++)
        values[n] = (float)n;
    return ar_from_host(values, AR_F32, AR_SHAPE(ROWS, COLUMNS));
}

static double at(ar_array a, int64_t position)
{
    static float values[3 * SIZE];
    assert_ok(ar_to_host(a, values, (size_t)ar_size(a) * sizeof *values));
    return values[position];
}

static ar_index line(bool column, int k)
{
    return column ? AR_INDEX(AR_ALL, AR_AT(k)) : AR_INDEX(AR_AT(k));
}

static void a_line_that_moves_is_one_launch_of_one_plan_and_takes_no_memory(void **state)
{
    (void)state;
    if (!plans_small_work())
        skip();
    for (int column = 0; column < 2; column++) {
        ar_scope scope = ar_scope_begin();
        ar_array a = numbered();
        ar_reset_peak();
        ar_stats before = ar_get_stats();
        for (int k = 11; k < 20; k++) {
            a = ar_add_at(a, line(column, k), ar_slice(a, line(column, k - 1)));
            assert_ok(AR_SWEEP(scope, a));
            assert_int_equal(launches_for(a), 1);
        }
        ar_stats after = ar_get_stats();
        assert_int_equal(after.peak_bytes, before.bytes_in_use);
        assert_in_range(after.plans - before.plans, 0, 1);
        int64_t step = column ? 1 : COLUMNS;
        assert_near(at(a, 19 * step), 145 * step, 0);
        assert_near(at(a, 20 * step), 20 * step, 0);
        ar_scope_end(scope, AR_NONE);
    }
}

static void a_slice_that_overlaps_its_source_is_right(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array a = numbered();
    a = ar_set_slice(a, AR_INDEX(AR_RANGE(21, 41)), ar_slice(a, AR_INDEX(AR_RANGE(20, 40))));
    assert_ok(AR_SWEEP(scope, a));
    assert_in_range(launches_for(a), plans_small_work() ? 2 : 1, 2);
    assert_near(read_double(ar_sum(ar_sub(numbered(), a), AR_ALL_AXES)), 20 * COLUMNS * COLUMNS, 0);
    ar_scope_end(scope, AR_NONE);
}

static void a_stack_is_one_launch_along_any_axis(void **state)
{
    (void)state;
    ar_array a = numbered(), twice = ar_add(a, a);
    ar_array parts[3] = {ar_add(twice, a), ar_sub(a, twice), twice};
    for (int axis = 0; axis <= 2; axis += 2) {
        ar_array stack = ar_stack(3, parts, axis);
        assert_int_equal(launches_for(stack), 1);
        for (int k = 0; k < 3; k++)
            assert_near(at(stack, axis ? 3 * (SIZE - 1) + k : k * SIZE + SIZE - 1),
                        ((int[]){3, -1, 2})[k] * (SIZE - 1), 0);
    }
}

static void rolled_planes_are_stacked_in_one_launch(void **state)
{
    (void)state;
    ar_array a = numbered(), parts[2];
    for (int k = 0; k < 2; k++)
        parts[k] = ar_roll(a, AR_AXES(0, 1), AR_SHAPE(1 + k, -1));
    ar_array stack = ar_stack(2, (ar_array[]){parts[0], ar_sub(parts[0], parts[1])}, 2);
    assert_int_equal(launches_for(stack), 1);
    double *values = read_doubles(stack);
    for (int64_t n = 0; n < SIZE; n++) {
        int64_t row = n / COLUMNS + ROWS, column = (n + 1) % COLUMNS;
        assert_near(values[2 * n], (row - 1) % ROWS * COLUMNS + column, 0);
        assert_near(values[2 * n + 1], ((row - 1) % ROWS - (row - 2) % ROWS) * COLUMNS, 0);
    }
    free(values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_line_that_moves_is_one_launch_of_one_plan_and_takes_no_memory),
        TEST(a_slice_that_overlaps_its_source_is_right),
        TEST(a_stack_is_one_launch_along_any_axis),
        TEST(rolled_planes_are_stacked_in_one_launch),
    };
    return RUN_TESTS(tests);
}
