/* Graphs and plans with one fault each, which the validators must name. */
#include "graphs.h"

#include "jit/ir/validate.h"

#include <string.h>

static void assert_fault(ar_status status, const ar_error *error, const char *text)
{
    assert_int_equal(status, AR_ERR_COMPILE);
    if (!strstr(error->message, text))
        fail_msg("\"%s\" does not say \"%s\"", error->message, text);
}

/* Also empties the graph. */
static void assert_graph_fault(const char *text)
{
    ar_error error;
    ar_plan plan = {0};
    assert_fault(ar_make_plan(&graph, &cpu, (ar_policy){.validated = true}, &plan, &error), &error,
                 text);
    clear_graph(NULL);
}

static void wrong_wiring_is_named(void **state)
{
    (void)state;
    int n = apply(AR_OP_NEG, leaf(SHAPE(4)), -1);
    nodes[n].input[0] = n;
    assert_graph_fault("at node 1 (negative): an input does not come before it");
    apply(AR_OP_ADD, leaf(SHAPE(4)), -1);
    assert_graph_fault("wrong number of operands");
    apply(AR_OP_LOAD, leaf(SHAPE(4)), -1);
    assert_graph_fault("not one of a graph");
    apply(AR_OP_NEG, updated(leaf(SHAPE(4))) - 1, -1);
    assert_graph_fault("other than through a RESULT");
    apply(AR_OP_NEG, leaf(SHAPE(4)), -1);
    memcpy((void *)graph.order, (int32_t[]){1, 0}, 2 * sizeof(int32_t));
    assert_graph_fault("its order");
}

static void wrong_types_and_shapes_are_named(void **state)
{
    (void)state;
    int x = leaf(SHAPE(4));
    apply(AR_OP_ADD, x, leaf(SHAPE(4)));
    nodes[x].dtype = AR_F64;
    assert_graph_fault("differ in type");
    x = leaf(SHAPE(3));
    int n = apply(AR_OP_NEG, leaf(SHAPE(4)), -1);
    nodes[n].input[0] = x;
    assert_graph_fault("does not broadcast");
    leaf(SHAPE(4, 0));
    assert_graph_fault("empty");
    sum(leaf(SHAPE(4)), 2);
    assert_graph_fault("no such axes");
    n = updated(leaf(SHAPE(4)));
    nodes[n].dtype = AR_F64;
    assert_graph_fault("no such output");
}

static void reaching_outside_an_array_is_named(void **state)
{
    (void)state;
    view(leaf(SHAPE(4)), SHAPE(3), LIST(1), 2);
    assert_graph_fault("reaches outside its input");
    view(leaf(SHAPE(4)), SHAPE(3), LIST(-1), 1);
    assert_graph_fault("reaches outside its input");
    int base = leaf(SHAPE(4));
    update_slice(base, leaf(SHAPE(2)), LIST(3));
    assert_graph_fault("reaches outside its base");
}

/* A fresh plan of rows divided by their sums, for a test to spoil. */
static ar_plan *normalised_rows(void)
{
    clear_graph(NULL);
    int x = shared(leaf(SHAPE(64, 100)));
    output(apply(AR_OP_DIV, x, sum(x, 2)));
    return (ar_plan *)plan_for(&cpu);
}

static ar_instr *find(ar_plan *plan, ar_op op)
{
    ar_instr *instr = plan->steps[0].kernel->instrs;
    while (instr->op != op)
        instr++;
    return instr;
}

static void assert_plan_fault(const ar_plan *plan, const char *text)
{
    ar_error error;
    assert_fault(ar_validate_plan(plan, &error), &error, text);
}

static void faults_of_a_kernel_are_named(void **state)
{
    (void)state;
    ar_plan *plan = normalised_rows();
    find(plan, AR_OP_DIV)->arg[1] = plan->steps[0].kernel->instr_count;
    assert_plan_fault(plan, "(div): an operand does not come before it");
    plan = normalised_rows();
    find(plan, AR_OP_DIV)->type = AR_F64;
    assert_plan_fault(plan, "not its op's result");
    plan = normalised_rows();
    find(plan, AR_OP_LOAD)->carried = false;
    assert_plan_fault(plan, "whose loop has closed");
    plan = normalised_rows();
    plan->steps[0].kernel->stage_level[2] = 0;
    assert_plan_fault(plan, "neither opens nor closes");
}

static void faults_of_a_buffer_are_named(void **state)
{
    (void)state;
    ar_plan *plan = normalised_rows();
    plan->slots[1].bytes -= 4;
    assert_plan_fault(plan, "(store): it reaches outside its buffer");
    plan = normalised_rows();
    plan->slots[0].leaf = -1;
    assert_plan_fault(plan, "nothing has written");
    plan = normalised_rows();
    plan->steps[0].buffers[0] = plan->slot_count;
    assert_plan_fault(plan, "has no slot");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(wrong_wiring_is_named),
        TEST(wrong_types_and_shapes_are_named),
        TEST(reaching_outside_an_array_is_named),
        TEST(faults_of_a_kernel_are_named),
        TEST(faults_of_a_buffer_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
