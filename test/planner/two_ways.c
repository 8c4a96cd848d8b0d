/* Which pairs of reductions share a two-way kernel. */
#include "graphs.h"

enum { ROWS = 20001, COLUMNS = 100 };

static int two_way_steps(const ar_plan *plan)
{
    int count = 0;
    for (int i = 0; i < plan->step_count; i++)
        count += plan->steps[i].kernel->two_way;
    return count;
}

/* The matrix is read by one kernel, and little is stored. */
static void assert_read_once(int matrix, int launches)
{
    for (int i = 0; i < 2; i++) {
        const ar_plan *plan = plan_for(i ? &gpu : &cpu);
        int readers = 0;
        for (const ar_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
            for (int b = 0; b < step->buffer_count; b++)
                readers += step->buffers[b] == slot_of_leaf(plan, matrix);
        assert_int_equal(readers, 1);
        assert_int_equal(two_way_steps(plan), 1);
        assert_int_equal(plan->step_count, launches);
        assert_in_range(allocated_bytes(plan), 0, sizeof(float) * ROWS * COLUMNS / 16);
    }
}

static int times(int matrix, int vector)
{
    return sum(apply(AR_OP_MUL, matrix, vector), 2);
}

static int transposed_times(int matrix, int column)
{
    return times(transposed(matrix), reshaped(column, SHAPE(ROWS)));
}

static void a_product_follows_another_in_its_kernel(void **state)
{
    (void)state;
    int a = shared(leaf(SHAPE(ROWS, COLUMNS)));
    output(transposed_times(a, apply(AR_OP_EXP, times(a, leaf(SHAPE(COLUMNS))), -1)));
    assert_read_once(a, 2);
}

static void a_total_of_the_rows_does_not_come_between(void **state)
{
    (void)state;
    int a = shared(leaf(SHAPE(ROWS, COLUMNS))), residual = times(a, leaf(SHAPE(COLUMNS)));
    output(sum(apply(AR_OP_MUL, residual, residual), 1));
    output(transposed_times(a, residual));
    assert_read_once(a, 3);
}

static void sums_share_a_kernel_in_either_order(void **state)
{
    for (int first = 1; first <= 2; first++) {
        int a = shared(leaf(SHAPE(ROWS, COLUMNS)));
        output(sum(a, first));
        output(sum(a, 3 - first));
        assert_read_once(a, 2);
        clear_graph(state);
    }
}

static void nothing_is_paired_where_nothing_is_gained(void **state)
{
    (void)state;
    int a = leaf(SHAPE(ROWS, COLUMNS)), b = leaf(SHAPE(ROWS, COLUMNS)), small = leaf(SHAPE(99, 99));
    int rows = times(a, leaf(SHAPE(COLUMNS)));
    output(transposed_times(a, apply(AR_OP_DIV, rows, sum(rows, 1))));
    output(times(b, sum(b, 1)));
    output(apply(AR_OP_ADD, sum(small, 1), sum(small, 2)));
    assert_int_equal(two_way_steps(plan_for(&cpu)), 0);
    assert_int_equal(two_way_steps(plan_for(&gpu)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_product_follows_another_in_its_kernel),
        TEST(a_total_of_the_rows_does_not_come_between),
        TEST(sums_share_a_kernel_in_either_order),
        TEST(nothing_is_paired_where_nothing_is_gained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
