/* Which values get a buffer, and which buffers are overwritten or used again. */
#include "graphs.h"

enum { SIDE = 64, BYTES = SIDE * SIDE * 4 };

static int square(void)
{
    return leaf(SHAPE(SIDE, SIDE));
}

static bool overwrites(const ar_plan *plan, int input)
{
    return plan->slots[slot_of_leaf(plan, input)].first_write >= 0;
}

static void an_input_that_dies_takes_the_result(void **state)
{
    (void)state;
    int x = square(), y = output(apply(AR_OP_NEG, x, -1));
    for (int i = 0; i < 2; i++) {
        const ar_plan *plan = plan_for(i ? &gpu : &cpu);
        assert_int_equal(plan->slot_count, 1);
        assert_int_equal(slot_of_result(plan, y), slot_of_leaf(plan, x));
    }
}

static void a_shared_input_is_kept(void **state)
{
    (void)state;
    int x = shared(square());
    output(apply(AR_OP_NEG, x, -1));
    const ar_plan *plan = plan_for(&cpu);
    assert_false(overwrites(plan, x));
    assert_int_equal(allocated_bytes(plan), BYTES);
}

static void the_input_of_a_value_that_stays_pending_is_kept(void **state)
{
    (void)state;
    int x = square(), pending = shared(apply(AR_OP_NEG, x, -1));
    output(apply(AR_OP_ABS, pending, -1));
    const ar_plan *plan = plan_for(&cpu);
    assert_int_equal(slot_of_result(plan, pending), -1);
    assert_false(overwrites(plan, x));
}

static void an_input_that_is_read_elsewhere_than_written_is_kept(void **state)
{
    (void)state;
    int x = square();
    output(apply(AR_OP_ADD, x, transposed(x)));
    assert_false(overwrites(plan_for(&cpu), x));
}

static void an_anchor_that_no_other_kernel_reads_has_no_buffer(void **state)
{
    (void)state;
    int x = square();
    output(apply(AR_OP_DIV, x, sum(x, 2)));
    const ar_plan *plan = plan_for(&cpu);
    assert_int_equal(plan->step_count, 1);
    assert_int_equal(plan->slot_count, 1);
}

static void a_chain_of_products_takes_turns_in_two_buffers(void **state)
{
    (void)state;
    int a = shared(square()), x = a;
    for (int i = 0; i < 20; i++)
        x = gemm(x, a);
    output(x);
    const ar_plan *plan = plan_for(&cpu);
    assert_int_equal(plan->step_count, 20);
    assert_int_equal(allocated_bytes(plan), 2 * BYTES);
}

static void a_result_takes_no_buffer_far_larger_than_itself(void **state)
{
    (void)state;
    int a = shared(square());
    int column = gemm(gemm(a, a), shared(leaf(SHAPE(SIDE, 40))));
    int result = output(gemm(a, column));
    const ar_plan *plan = plan_for(&cpu);
    assert_int_equal(plan->slots[slot_of_result(plan, result)].bytes, SIDE * 40 * 4);
}

static void a_template_copies_only_an_input_that_is_still_needed(void **state)
{
    (void)state;
    int x = square(), y = output(updated(x));
    const ar_plan *plan = plan_for(&cpu);
    assert_int_equal(plan->step_count, 1);
    assert_int_equal(slot_of_result(plan, y), slot_of_leaf(plan, x));
    shared(x);
    plan = plan_for(&cpu);
    assert_int_equal(plan->step_count, 2);
    assert_string_equal(plan->steps[0].routine->name, AR_ROUTINE_COPY);
    assert_false(overwrites(plan, x));
}

static void a_small_read_runs_before_the_update_that_would_spoil_it(void **state)
{
    (void)state;
    int x = square(), y = output(updated(x));
    output(view(x, SHAPE(2), LIST(1), 5));
    const ar_plan *plan = plan_for(&cpu);
    assert_int_equal(plan->step_count, 2);
    assert_non_null(plan->steps[0].kernel);
    assert_int_equal(slot_of_result(plan, y), slot_of_leaf(plan, x));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_input_that_dies_takes_the_result),
        TEST(a_shared_input_is_kept),
        TEST(the_input_of_a_value_that_stays_pending_is_kept),
        TEST(an_input_that_is_read_elsewhere_than_written_is_kept),
        TEST(an_anchor_that_no_other_kernel_reads_has_no_buffer),
        TEST(a_chain_of_products_takes_turns_in_two_buffers),
        TEST(a_result_takes_no_buffer_far_larger_than_itself),
        TEST(a_template_copies_only_an_input_that_is_still_needed),
        TEST(a_small_read_runs_before_the_update_that_would_spoil_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
