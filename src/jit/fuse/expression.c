#include "jit/fuse/expression.h"

#include "base/util.h"

/* What an op on complex numbers costs, in ops on real ones. */
#define COMPLEX_COST_FACTOR 3
/* Scalars that count as one argument in a long formula: they take no load, and no buffer. */
#define SCALARS_PER_ARGUMENT 4
/* A cost that decides everything that a higher one would. */
#define HIGHEST_COST (1 << 20)

static void add_source(ar_expression *to, int source)
{
    for (int i = 0; i < to->source_count; i++)
        if (to->sources[i] == source)
            return;
    if (to->source_count < AR_MAX_SOURCES)
        to->sources[to->source_count++] = source;
}

ar_expression ar_inline_inputs(const ar_planner *planner, const ar_expression *expressions, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    int cost = ar_ops[node->op].cost;
    bool complex = ar_dtype_is(node->dtype, AR_KIND_COMPLEX);
    ar_dtype operands = planner->graph->nodes[node->input[0] < 0 ? n : node->input[0]].dtype;
    ar_expression sum = {.cost = cost * (complex ? COMPLEX_COST_FACTOR : 1),
                         .computes = cost > 0 && node->op != AR_OP_UPDATE_SLICE,
                         .instrs = ar_op_size(node->op, operands, node->dtype),
                         .arguments = node->op == AR_OP_SCALAR || node->op == AR_OP_INDEX ||
                                      node->op == AR_OP_UPDATE_SLICE};
    for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
        if (i > 0 && node->input[i] == node->input[i - 1] && node->op != AR_OP_UPDATE_SLICE)
            continue;
        const ar_expression *input = &expressions[node->input[i]];
        /* A value of one element is computed once, outside the loops. */
        if (planner->facts[node->input[i]].size > 1 || planner->facts[n].size == 1)
            sum.cost += input->cost;
        sum.computes |= input->computes;
        sum.instrs += input->instrs;
        sum.arguments += input->arguments;
        sum.depth = (int)ar_max64(sum.depth, input->depth + 1);
        for (int s = 0; s < input->source_count; s++)
            if (2 * planner->facts[input->sources[s]].size > planner->facts[n].size)
                add_source(&sum, input->sources[s]);
    }
    return sum;
}

typedef struct {
    int root, instrs, arrays, scalars;
} tally;

static void add_distinct(const ar_planner *planner, ar_expression *expressions, int n, tally *sum)
{
    const ar_graph_node *nodes = planner->graph->nodes, *node = &nodes[n];
    sum->instrs += ar_op_size(node->op, nodes[node->input[0]].dtype, node->dtype);
    for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
        int input = node->input[i];
        ar_expression *part = &expressions[input];
        if (part->counted_for == sum->root)
            continue;
        part->counted_for = sum->root;
        if (!planner->facts[input].anchor && ar_op_is_elementwise(nodes[input].op)) {
            add_distinct(planner, expressions, input, sum);
        } else {
            sum->instrs += part->instrs;
            *(nodes[input].op == AR_OP_SCALAR ? &sum->scalars : &sum->arrays) += part->arguments;
        }
    }
}

void ar_count_once(const ar_planner *planner, ar_expression *expressions, int n,
                   ar_expression *inlined)
{
    tally sum = {.root = n};
    add_distinct(planner, expressions, n, &sum);
    inlined->instrs = sum.instrs;
    inlined->arguments = sum.arrays + (int)ar_ceil_div(sum.scalars, SCALARS_PER_ARGUMENT);
    inlined->cost = (int)ar_min64(inlined->cost, HIGHEST_COST);
}
