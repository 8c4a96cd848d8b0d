/* Updates and stacks that are stored in pieces, and when they may overwrite an array. */
#include "graphs.h"
#include "jit/ir/overlap.h"

enum { SIDE = 1024, AREA = SIDE * SIDE };

static int box(int grid, int64_t row, int64_t column, int64_t rows, int64_t columns)
{
    return view(grid, SHAPE(rows, columns), LIST(SIDE, 1), row * SIDE + column);
}

static void assert_in_place(int array, int result, int steps)
{
    for (int i = 0; i < 2; i++) {
        const ar_plan *plan = plan_for(i ? &gpu : &cpu);
        assert_int_equal(plan->step_count, steps);
        assert_int_equal(slot_of_result(plan, result), slot_of_leaf(plan, array));
        for (int s = 0; s < steps; s++)
            assert_in_range(plan->steps[s].points[0], 1, AREA - 1);
    }
}

static void an_interior_from_another_array_is_stored_in_place(void **state)
{
    (void)state;
    int a = leaf(SHAPE(SIDE, SIDE)), b = shared(leaf(SHAPE(SIDE, SIDE)));
    int values =
        apply(AR_OP_ADD, box(b, 0, 1, SIDE - 2, SIDE - 2), box(b, 2, 1, SIDE - 2, SIDE - 2));
    assert_in_place(a, output(update_slice(a, values, LIST(1, 1))), 1);
}

static void two_grids_that_take_turns_need_no_third(void **state)
{
    (void)state;
    int grids[2] = {leaf(SHAPE(SIDE, SIDE)), leaf(SHAPE(SIDE, SIDE))};
    for (int step = 0; step < 8; step++) {
        int from = grids[!(step % 2)];
        int values = apply(AR_OP_ADD, box(from, 0, 1, SIDE - 2, SIDE - 2),
                           box(from, 2, 1, SIDE - 2, SIDE - 2));
        grids[step % 2] = update_slice(grids[step % 2], values, LIST(1, 1));
    }
    output(grids[0]);
    output(grids[1]);
    assert_int_equal(allocated_bytes(plan_for(&cpu)), 0);
}

static void a_box_may_read_itself_and_what_it_misses(void **state)
{
    (void)state;
    int a = leaf(SHAPE(SIDE, SIDE));
    int values = apply(AR_OP_ADD, box(a, 0, 0, SIDE, 40), box(a, 0, 40, SIDE, 40));
    assert_in_place(a, output(update_slice(a, values, LIST(0, 40))), 1);
}

static void a_box_that_reads_its_neighbours_goes_through_a_temporary(void **state)
{
    (void)state;
    int a = leaf(SHAPE(SIDE, SIDE));
    int values = apply(AR_OP_NEG, box(a, 0, 39, SIDE, 40), -1);
    assert_in_place(a, output(update_slice(a, values, LIST(0, 40))), 2);
    assert_int_equal(allocated_bytes(plan_for(&cpu)), SIDE * 40 * 4);
}

static void an_interior_that_reads_its_neighbours_is_one_pass(void **state)
{
    (void)state;
    int a = leaf(SHAPE(SIDE, SIDE));
    int values = apply(AR_OP_ADD, box(a, 0, 0, SIDE - 2, SIDE), box(a, 2, 0, SIDE - 2, SIDE));
    int result = output(update_slice(a, values, LIST(1, 0)));
    const ar_plan *plan = plan_for(&cpu);
    assert_int_equal(plan->step_count, 1);
    assert_int_not_equal(slot_of_result(plan, result), slot_of_leaf(plan, a));
}

static void a_thin_read_goes_before_the_update_that_was_recorded_first(void **state)
{
    (void)state;
    int a = leaf(SHAPE(SIDE, SIDE));
    int result = output(update_slice(a, leaf(SHAPE(40, SIDE)), LIST(0, 0)));
    output(apply(AR_OP_ADD, box(a, 0, 0, 1, SIDE), box(result, 1, 0, 1, SIDE)));
    assert_in_place(a, result, 3);
}

static void planes_share_one_kernel_and_their_work(void **state)
{
    for (int count = 2; count <= 27; count++)
        for (int last = 0; last < 2; last++) {
            ar_shape plane = last ? SHAPE(AREA, 1) : SHAPE(1, AREA);
            int common = apply(AR_OP_EXP, leaf(plane), -1);
            int stack =
                view(scalar(), last ? SHAPE(AREA, count) : SHAPE(count, AREA), LIST(0, 0), 0);
            for (int64_t i = 0; i < count; i++)
                stack = update_slice(stack, apply(AR_OP_MUL, common, scalar()),
                                     last ? LIST(0, i) : LIST(i, 0));
            output(count % 2 && count > 16 ? apply(AR_OP_NEG, stack, -1) : stack);
            const ar_plan *plan = plan_for(last ? &gpu : &cpu);
            assert_int_equal(plan->step_count, 1);
            assert_int_equal(count_instrs(plan->steps, AR_OP_EXP), 1);
            assert_int_equal(count_instrs(plan->steps, AR_OP_STORE), count);
            assert_int_equal(count_instrs(plan->steps, AR_OP_SELECT), 0);
            clear_graph(state);
        }
}

static bool has(ar_lattice lattice, int64_t position)
{
    for (int64_t i = 0; i < lattice.dims[0] * lattice.dims[1]; i++)
        if (position == lattice.offset + i / lattice.dims[1] * lattice.strides[0] +
                            i % lattice.dims[1] * lattice.strides[1])
            return true;
    return false;
}

static void small_lattices_meet_exactly_where_they_share_a_position(void **state)
{
    (void)state;
    uint64_t bits = 1;
    for (int trial = 0; trial < 20000; trial++) {
        int64_t n[10];
        for (int i = 0; i < 10; i++) {
            bits = bits * 6364136223846793005u + 1;
            n[i] = i < 4 ? (int64_t)(bits >> 62) + 1 : (int64_t)(bits >> 60) - 8;
        }
        n[3] = 1;
        ar_lattice a = {n[8], 2, n, n + 4}, b = {n[9], 2, n + 2, n + 6};
        bool meet = false;
        for (int64_t i = 0; i < n[2]; i++)
            meet |= has(a, b.offset + i * b.strides[0]);
        assert_true(ar_may_meet(a, b) >= meet && ar_may_meet(b, a) >= meet);
        if (n[0] * n[1] * n[2] <= 16)
            assert_int_equal(ar_may_meet(a, b), meet);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_interior_from_another_array_is_stored_in_place),
        TEST(two_grids_that_take_turns_need_no_third),
        TEST(a_box_may_read_itself_and_what_it_misses),
        TEST(a_box_that_reads_its_neighbours_goes_through_a_temporary),
        TEST(an_interior_that_reads_its_neighbours_is_one_pass),
        TEST(a_thin_read_goes_before_the_update_that_was_recorded_first),
        TEST(planes_share_one_kernel_and_their_work),
        TEST(small_lattices_meet_exactly_where_they_share_a_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
