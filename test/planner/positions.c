/* Where a kernel reads through views and updated slices, and when that takes a division. */
#include "graphs.h"

#include "jit/lower/draft.h"

static ar_planner planner;
static ar_draft *draft;

/* Opens a kernel over these axes, and gives the position of its own element. */
static int begin(ar_shape axes)
{
    static ar_fact facts[8];
    planner = (ar_planner){.graph = &graph, .target = &cpu, .facts = facts};
    if (draft)
        ar_draft_free(draft);
    draft = ar_draft_new(&planner);
    draft->axis_count = axes.rank;
    for (int axis = 0; axis < axes.rank; axis++)
        draft->extent[axis] = axes.dims[axis];
    ar_position own = ar_dense_position(draft, ar_bit(axes.rank) - 1);
    return ar_position_number(draft, &own);
}

static int through(int position, ar_shape shape, const int64_t *strides, int64_t offset)
{
    return ar_view_position(draft, position, shape.rank, shape.dims, strides, offset, 1 << 20);
}

static void assert_affine(int number, int64_t offset, const int64_t *steps)
{
    const ar_position *position = &draft->positions[number];
    assert_int_equal(position->dynamic, AR_NO_VALUE);
    assert_int_equal(position->offset, offset);
    assert_memory_equal(position->step, steps, (size_t)draft->axis_count * sizeof *steps);
}

static int divisions(void)
{
    int count = 0;
    for (int i = 0; i < draft->now.instr_count; i++)
        count += draft->instrs[i].instr.op == AR_OP_FLOOR_DIV;
    return count;
}

static void a_reshape_leaves_the_position_as_it_is(void **state)
{
    (void)state;
    int own = begin(SHAPE(4, 6));
    assert_affine(own, 0, LIST(6, 1));
    assert_int_equal(through(own, SHAPE(3, 1, 8), LIST(8, 0, 1), 0), own);
}

static void transposes_slices_and_broadcasts_stay_affine(void **state)
{
    (void)state;
    int own = begin(SHAPE(4, 6));
    assert_affine(through(own, SHAPE(4, 6), LIST(1, 4), 0), 0, LIST(1, 4));
    assert_affine(through(own, SHAPE(4, 6), LIST(40, -2), 31), 31, LIST(40, -2));
    assert_affine(through(own, SHAPE(4, 6), LIST(0, 1), 0), 0, LIST(0, 1));
    assert_int_equal(divisions(), 0);
}

static void views_of_views_compose(void **state)
{
    (void)state;
    int own = begin(SHAPE(4, 6));
    int turned = through(own, SHAPE(4, 6), LIST(1, 4), 0);
    assert_int_equal(through(turned, SHAPE(6, 4), LIST(1, 6), 0), own);
    int inner = through(own, SHAPE(4, 6), LIST(8, 1), 9);
    assert_affine(through(inner, SHAPE(6, 8), LIST(1, 6), 0), 7, LIST(1, 6));
}

static void a_flattened_transpose_divides_once(void **state)
{
    (void)state;
    int position = through(begin(SHAPE(24)), SHAPE(4, 6), LIST(1, 4), 0);
    assert_int_not_equal(draft->positions[position].dynamic, AR_NO_VALUE);
    assert_int_equal(divisions(), 1);
}

static void rows_that_cross_those_of_a_view_divide(void **state)
{
    (void)state;
    through(begin(SHAPE(6, 4)), SHAPE(4, 6), LIST(10, 1), 0);
    assert_int_equal(divisions(), 1);
}

static void a_gather_adds_a_loaded_row_to_the_affine_part(void **state)
{
    (void)state;
    int column = through(begin(SHAPE(4, 6)), SHAPE(4, 6), LIST(0, 1), 0);
    int row = ar_build_const(draft, AR_I32, 3);
    int number = ar_gather_position(draft, column, row, 6, 60);
    const ar_position *position = &draft->positions[number];
    assert_memory_equal(position->step, LIST(0, 1), 2 * sizeof(int64_t));
    assert_int_equal(draft->instrs[position->dynamic].instr.op, AR_OP_MUL);
    assert_int_equal(draft->instrs[position->dynamic].instr.arg[0], row);
}

static int box_in_a_grid(void)
{
    int grid = leaf(SHAPE(8, 10));
    return update_slice(grid, leaf(SHAPE(4, 5)), LIST(2, 3));
}

static void an_update_is_read_under_a_guard_of_its_box(void **state)
{
    (void)state;
    int node = box_in_a_grid(), own = begin(SHAPE(8, 10)), inside;
    int position = ar_update_position(draft, own, node, &inside);
    assert_affine(position, -(2 * 5 + 3), LIST(5, 1));
    const ar_guard *guard = &draft->guards[draft->positions[position].guard];
    assert_int_equal(guard->value, inside);
    assert_memory_equal(guard->low, LIST(2, 3), 2 * sizeof(int64_t));
    assert_memory_equal(guard->high, LIST(5, 7), 2 * sizeof(int64_t));
}

static void a_read_inside_or_outside_the_box_needs_no_guard(void **state)
{
    (void)state;
    int node = box_in_a_grid(), own = begin(SHAPE(2, 2)), inside;
    int position =
        ar_update_position(draft, through(own, SHAPE(2, 2), LIST(10, 1), 34), node, &inside);
    assert_affine(position, 6, LIST(5, 1));
    assert_int_equal(draft->positions[position].guard, -1);
    assert_int_equal(inside, AR_NO_VALUE);
    assert_int_equal(
        ar_update_position(draft, through(own, SHAPE(2, 2), LIST(10, 1), 4), node, &inside), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_reshape_leaves_the_position_as_it_is),
        TEST(transposes_slices_and_broadcasts_stay_affine),
        TEST(views_of_views_compose),
        TEST(a_flattened_transpose_divides_once),
        TEST(rows_that_cross_those_of_a_view_divide),
        TEST(a_gather_adds_a_loaded_row_to_the_affine_part),
        TEST(an_update_is_read_under_a_guard_of_its_box),
        TEST(a_read_inside_or_outside_the_box_needs_no_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
