/* When several steps of a stencil become one kernel, and what that kernel stores. */
#include "graphs.h"

enum { SIDE = 2000, BYTES = SIDE * SIDE * 4 };

static int side_of(int u)
{
    return (int)ar_graph_dims(&graph, u)[0];
}

/* A square without `trim` rows and columns, from row y and column x on. */
static int part(int u, int trim, int64_t y, int64_t x)
{
    int side = side_of(u);
    return view(u, SHAPE(side - trim, side - trim), LIST(side, 1), y * side + x);
}

static int neighbours(int u, int reach)
{
    int trim = 2 * reach;
    int sum = apply(AR_OP_ADD, part(u, trim, 0, reach), part(u, trim, trim, reach));
    sum = apply(AR_OP_ADD, sum, part(u, trim, reach, 0));
    return apply(AR_OP_MUL, apply(AR_OP_ADD, sum, part(u, trim, reach, trim)), scalar());
}

static int steps(int u, int count)
{
    for (int i = 0; i < count; i++)
        u = update_slice(u, neighbours(u, 1), LIST(1, 1));
    return u;
}

static int shrinking_steps(int u, int count)
{
    for (int i = 0; i < count; i++)
        u = neighbours(u, 1);
    return u;
}

static int square(void)
{
    return leaf(SHAPE(SIDE, SIDE));
}

static void four_steps_take_one_launch_and_one_buffer(void **state)
{
    (void)state;
    output(steps(square(), 4));
    const ar_plan *plan = plan_for(&gpu);
    assert_int_equal(plan->step_count, 1);
    assert_int_equal(allocated_bytes(plan), BYTES);
}

static void a_long_loop_takes_turns_in_a_few_buffers(void **state)
{
    (void)state;
    output(shrinking_steps(square(), 40));
    const ar_plan *plan = plan_for(&gpu);
    assert_in_range(plan->step_count, 3, 10);
    assert_in_range(plan->slot_count, 2, 3);
}

static void one_step_stays_a_plain_kernel(void **state)
{
    (void)state;
    output(neighbours(square(), 1));
    assert_non_null(plan_for(&gpu)->steps[0].kernel);
}

static void a_small_grid_takes_a_launch_for_each_step(void **state)
{
    (void)state;
    output(shrinking_steps(leaf(SHAPE(300, 300)), 4));
    assert_int_equal(plan_for(&gpu)->step_count, 4);
}

static void so_does_a_wide_halo(void **state)
{
    (void)state;
    output(neighbours(neighbours(square(), 100), 100));
    assert_int_equal(plan_for(&gpu)->step_count, 2);
}

static void so_does_a_refused_or_checked_plan(void **state)
{
    (void)state;
    output(neighbours(neighbours(square(), 1), 1));
    assert_int_equal(plan_for(&gpu)->step_count, 1);
    assert_int_equal(plan_with(&gpu, (ar_policy){.restraint = 1})->step_count, 2);
    assert_int_equal(plan_with(&gpu, (ar_policy){.checked = true})->step_count, 2);
}

static void a_step_that_has_a_handle_is_stored_too(void **state)
{
    (void)state;
    int middle = shared(shrinking_steps(square(), 2));
    output(shrinking_steps(middle, 2));
    const ar_plan *plan = plan_for(&gpu);
    assert_int_equal(plan->step_count, 1);
    assert_true(slot_of_result(plan, middle) >= 0);
}

static void the_input_of_a_value_that_stays_pending_is_kept(void **state)
{
    (void)state;
    int x = square(), twice = shared(apply(AR_OP_ADD, x, x));
    output(shrinking_steps(twice, 40));
    const ar_plan *plan = plan_for(&gpu);
    assert_int_equal(plan->slots[slot_of_leaf(plan, x)].first_write, -1);
}

static void a_sum_after_the_steps_takes_in_the_last(void **state)
{
    (void)state;
    output(sum(steps(square(), 4), 3));
    const ar_plan *plan = plan_for(&gpu);
    assert_int_equal(plan->step_count, 2);
    assert_true(allocated_bytes(plan) < 2 * (size_t)BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(four_steps_take_one_launch_and_one_buffer),
        TEST(a_long_loop_takes_turns_in_a_few_buffers),
        TEST(one_step_stays_a_plain_kernel),
        TEST(a_small_grid_takes_a_launch_for_each_step),
        TEST(so_does_a_wide_halo),
        TEST(so_does_a_refused_or_checked_plan),
        TEST(a_step_that_has_a_handle_is_stored_too),
        TEST(the_input_of_a_value_that_stays_pending_is_kept),
        TEST(a_sum_after_the_steps_takes_in_the_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
