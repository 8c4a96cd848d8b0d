/* Lowers an anchor in its kernel: its reduction or its pieces, if it has those, and its stores. */
#include "base/util.h"
#include "jit/lower/draft.h"

static ar_value sum(ar_draft *draft, ar_value value, const int bounds[2], int level)
{
    ar_value total = ar_real_value(ar_build_sum(draft, value.re, bounds, level));
    if (value.im >= 0)
        total.im = ar_build_sum(draft, value.im, bounds, level);
    return total;
}

static ar_value lower_reduce(ar_draft *draft, int n, int own, uint64_t domain, int level)
{
    const ar_graph *graph = draft->planner->graph;
    ar_op combine = ar_graph_attributes(graph, n)->reduce.combine;
    int input = graph->nodes[n].input[0];
    ar_position all = ar_dense_position(draft, domain);
    ar_value value = ar_lower_node(draft, input, ar_position_number(draft, &all));
    if (ar_op_is_statistic(combine)) {
        int second = graph->nodes[n].input[1];
        second = second < 0 ? AR_NO_VALUE : ar_lower_node(draft, second, own).re;
        return ar_lower_statistic(draft, n, value, second, level);
    }
    if (combine == AR_OP_ADD)
        return sum(draft, value, (int[]){AR_NO_VALUE, AR_NO_VALUE}, level);
    int arguments[4] = {value.re, AR_NO_VALUE, AR_NO_VALUE, AR_NO_VALUE};
    if (!ar_op_is_arg(combine))
        return ar_real_value(ar_build_reduce(draft, combine, arguments, level));
    ar_position along = ar_dense_position(draft, draft->now.level_axes[level]);
    bool small = ar_node_size(draft, input) / ar_node_size(draft, n) < INT32_MAX;
    arguments[1] = ar_build_position(draft, small ? AR_I32 : AR_I64, &along);
    return ar_real_value(
        ar_build_cast(draft, AR_I64, ar_build_reduce(draft, combine, arguments, level)));
}

static ar_value lower_segment(ar_draft *draft, int n, int own, int level)
{
    const ar_graph_node *node = &draft->planner->graph->nodes[n];
    int64_t rows = ar_node_size(draft, node->input[1]) - 1;
    int64_t dims[2] = {rows, ar_node_size(draft, n) / rows};
    int bounds[2];
    for (int end = 0; end < 2; end++) {
        int row = ar_view_position(draft, own, 2, dims, (int64_t[]){1, 0}, end, rows + 1);
        bounds[end] = ar_lower_node(draft, node->input[1], row).re;
    }
    int column = ar_view_position(draft, own, 2, dims, (int64_t[]){0, 1}, 0, dims[1]);
    ar_position entry = draft->positions[column];
    entry.step[draft->axis_count - 1] = dims[1];
    return sum(draft, ar_lower_node(draft, node->input[0], ar_position_number(draft, &entry)),
               bounds, level);
}

/* Where an elementwise anchor reads its stack at the position of a piece, it finds just that one.
 */
static void lower_pieces(ar_draft *draft, int anchor, uint64_t domain)
{
    const ar_graph_node *nodes = draft->planner->graph->nodes;
    const ar_fact *facts = draft->planner->facts;
    ar_position dense = ar_dense_position(draft, domain);
    int own = ar_position_number(draft, &dense), first_access = draft->now.access_count;
    for (int piece = facts[anchor].first_piece; piece >= 0; piece = facts[piece].next_piece) {
        int position = ar_piece_position(draft, own, anchor, piece);
        ar_value value = ar_op_is_elementwise(nodes[anchor].op)
                             ? ar_compute_node(draft, anchor, position)
                             : ar_lower_node(draft, nodes[piece].input[1], own);
        ar_build_store(draft, anchor, position, value);
    }
    for (int i = first_access; i < draft->now.access_count; i++)
        draft->accesses[i].made_for = anchor;
}

void ar_lower_anchor(ar_draft *draft, int node, uint64_t domain, int level)
{
    if (ar_is_in_pieces(&draft->planner->facts[node])) {
        lower_pieces(draft, node, domain);
        return;
    }
    ar_op op = draft->planner->graph->nodes[node].op;
    if (op == AR_OP_PARTIALS) {
        ar_position all = ar_dense_position(draft, domain);
        int terms = draft->planner->graph->nodes[node].input[0];
        ar_lower_partials(draft, node,
                          ar_lower_node(draft, terms, ar_position_number(draft, &all)).re);
        return;
    }
    bool reduces = op == AR_OP_REDUCE || op == AR_OP_SEGMENT;
    ar_position dense =
        ar_dense_position(draft, reduces ? domain & ~draft->now.level_axes[level] : domain);
    int own = ar_position_number(draft, &dense);
    ar_value value = op == AR_OP_REDUCE    ? lower_reduce(draft, node, own, domain, level)
                     : op == AR_OP_SEGMENT ? lower_segment(draft, node, own, level)
                                           : ar_compute_node(draft, node, own);
    if (reduces)
        value.re = ar_narrow(draft, draft->planner->graph->nodes[node].dtype, value.re);
    ar_remember(draft, node, own, value);
    ar_build_store(draft, node, own, value);
}
