/* From graph nodes to instructions. Views are pushed down to the loads. The recursion is as deep as
 * an inlined expression, which anchor.c bounds. */
#include "base/shape.h"
#include "base/util.h"
#include "jit/ir/user.h"
#include "jit/lower/draft.h"

static const ar_value no_value = {0, 0};

void ar_remember(ar_draft *draft, int node, int position, ar_value value)
{
    int count = draft->now.memo_count;
    if (ar_draft_room(draft, AR_RESERVE(draft->memos, draft->memo_capacity, count + 1)))
        draft->memos[draft->now.memo_count++] = (ar_memo){node, position, value};
}

/* Where an operand of an elementwise node is read. */
static int operand_position(ar_draft *draft, int node, int input, int position)
{
    const ar_graph *graph = draft->planner->graph;
    int rank = graph->nodes[node].rank;
    if (ar_node_size(draft, input) == ar_node_size(draft, node) || ar_node_size(draft, input) == 1)
        return position;
    int64_t strides[AR_MAX_RANK];
    ar_broadcast_strides(graph->nodes[input].rank, ar_graph_dims(graph, input), rank, strides);
    return ar_view_position(draft, position, rank, ar_graph_dims(graph, node), strides, 0,
                            ar_node_size(draft, input));
}

ar_value ar_expand_node(ar_draft *draft, int n, const ar_value operands[3])
{
    const ar_graph_node *nodes = draft->planner->graph->nodes, *node = &nodes[n];
    if (draft->now.state != AR_DRAFT_OK)
        return no_value;
    const ar_op_attributes *attributes = ar_graph_attributes(draft->planner->graph, n);
    return ar_expand_elementwise(draft, node->op, nodes[node->input[0]].dtype, node->dtype,
                                 operands,
                                 node->op == AR_OP_POWER ? (int)attributes->power.halves : 0);
}

static ar_value lower_elementwise(ar_draft *draft, int n, int position)
{
    const ar_graph_node *node = &draft->planner->graph->nodes[n];
    ar_value operands[3] = {{-1, -1}, {-1, -1}, {-1, -1}};
    for (int i = 0; i < 3 && node->input[i] >= 0; i++)
        operands[i] = ar_lower_node(draft, node->input[i],
                                    operand_position(draft, n, node->input[i], position));
    return ar_expand_node(draft, n, operands);
}

/* Where a guard is false the operands are zeros, on which a user's code might trap or never end. */
static ar_value lower_function(ar_draft *draft, int n, int position)
{
    const ar_graph *graph = draft->planner->graph;
    int operands[AR_MAX_FUNCTION_OPERANDS], values[1 + 2 * AR_MAX_FUNCTION_OPERANDS];
    int operand_count = ar_list_operands(graph, n, operands), count = 1;
    int guard = draft->positions[position].guard;
    values[0] = guard < 0 ? ar_build_const(draft, AR_I32, 1) : draft->guards[guard].value;
    for (int i = 0; i < operand_count; i++) {
        ar_value value =
            ar_lower_node(draft, operands[i], operand_position(draft, n, operands[i], position));
        values[count++] = value.re;
        if (value.im >= 0)
            values[count++] = value.im;
    }
    ar_value result = ar_real_value(ar_build_function(draft, n, 0, values, count));
    if (ar_dtype_parts(graph->nodes[n].dtype) == 2)
        result.im = ar_build_function(draft, n, 1, values, count);
    return result;
}

static ar_value lower_view(ar_draft *draft, int n, int position)
{
    const ar_graph *graph = draft->planner->graph;
    const ar_graph_node *node = &graph->nodes[n];
    const ar_view_attributes *view = &ar_graph_attributes(graph, n)->view;
    int64_t input_size = ar_node_size(draft, node->input[0]);
    position = ar_view_position(draft, position, node->rank, ar_graph_dims(graph, n), view->strides,
                                view->offset, input_size);
    if (node->op == AR_OP_DYNAMIC_SLICE)
        position = ar_gather_position(draft, position, ar_lower_node(draft, node->input[1], 0).re,
                                      1, input_size);
    return ar_lower_node(draft, node->input[0], position);
}

/* The value outside an update's box. In a join that is the other part, and needs no select. */
static ar_value lower_base(ar_draft *draft, int n, int position)
{
    const ar_graph_node *nodes = draft->planner->graph->nodes;
    int first = ar_first_of_join(draft->planner, n), inside;
    int within = first < 0 ? -1 : ar_update_position(draft, position, first, &inside);
    return within < 0 ? ar_lower_node(draft, nodes[n].input[0], position)
                      : ar_lower_node(draft, nodes[first].input[1], within);
}

static ar_value lower_update_slice(ar_draft *draft, int n, int position)
{
    const ar_graph_node *node = &draft->planner->graph->nodes[n];
    ar_value loaded;
    if (ar_load_through_joins(draft, n, position, &loaded))
        return loaded;
    int inside, within = ar_update_position(draft, position, n, &inside);
    if (within < 0)
        return lower_base(draft, n, position);
    ar_value inner = ar_lower_node(draft, node->input[1], within);
    if (inside < 0)
        return inner;
    ar_value operands[3] = {ar_real_value(inside), inner, lower_base(draft, n, position)};
    return ar_expand_op(draft, AR_OP_SELECT, node->dtype, operands);
}

static ar_value lower_gather(ar_draft *draft, int n, int position)
{
    const ar_graph_node *node = &draft->planner->graph->nodes[n];
    int64_t rows = ar_node_size(draft, node->input[1]);
    int64_t dims[2] = {rows, ar_node_size(draft, n) / rows};
    int which = ar_view_position(draft, position, 2, dims, (int64_t[]){1, 0}, 0, rows);
    int column = ar_view_position(draft, position, 2, dims, (int64_t[]){0, 1}, 0, dims[1]);
    int row = ar_lower_node(draft, node->input[1], which).re;
    return ar_lower_node(
        draft, node->input[0],
        ar_gather_position(draft, column, row, dims[1], ar_node_size(draft, node->input[0])));
}

static int position_value(ar_draft *draft, ar_dtype type, int position, int64_t added)
{
    ar_position moved = draft->positions[position];
    moved.offset += added;
    return ar_build_position(draft, type, &moved);
}

static ar_value lower_random(ar_draft *draft, int n, int position)
{
    const ar_graph_node *node = &draft->planner->graph->nodes[n];
    int inputs[3] = {AR_NO_VALUE, AR_NO_VALUE, AR_NO_VALUE};
    for (int i = 0; i < 3 && node->input[i] >= 0; i++)
        inputs[i] = ar_lower_node(draft, node->input[i],
                                  operand_position(draft, n, node->input[i], position))
                        .re;
    return ar_lower_random(draft, n, position, inputs);
}

/* The last parameter stands in for those that the variate does not take. */
static ar_value lower_variate(ar_draft *draft, int n, int position)
{
    const ar_graph *graph = draft->planner->graph;
    int operands[4], count = ar_list_operands(graph, n, operands);
    for (int i = 0; i < 4; i++)
        operands[i] = i >= count ? operands[i - 1]
                                 : ar_lower_node(draft, operands[i],
                                                 operand_position(draft, n, operands[i], position))
                                       .re;
    return ar_real_value(ar_build_variate(draft, ar_graph_attributes(graph, n)->variate.variate,
                                          graph->nodes[n].dtype, operands));
}

ar_value ar_compute_node(ar_draft *draft, int n, int position)
{
    const ar_graph *graph = draft->planner->graph;
    const ar_graph_node *node = &graph->nodes[n];
    const ar_op_attributes *attributes = ar_graph_attributes(graph, n);
    switch (node->op) {
    case AR_OP_SCALAR: {
        ar_value value = ar_real_value(ar_build_scalar(draft, n, 0));
        if (ar_dtype_parts(node->dtype) == 2)
            value.im = ar_build_scalar(draft, n, 1);
        return value;
    }
    case AR_OP_INDEX:
        return ar_real_value(position_value(draft, node->dtype, position, attributes->index.first));
    case AR_OP_RANDOM:
        return lower_random(draft, n, position);
    case AR_OP_VARIATE:
        return lower_variate(draft, n, position);
    case AR_OP_VIEW:
    case AR_OP_DYNAMIC_SLICE:
        return lower_view(draft, n, position);
    case AR_OP_FUNCTION:
        return lower_function(draft, n, position);
    case AR_OP_UPDATE_SLICE:
        return lower_update_slice(draft, n, position);
    case AR_OP_GATHER:
        return lower_gather(draft, n, position);
    default:
        return lower_elementwise(draft, n, position);
    }
}

ar_value ar_lower_node(ar_draft *draft, int node, int position)
{
    const ar_fact *fact = &draft->planner->facts[node];
    if (draft->now.state != AR_DRAFT_OK)
        return no_value;
    if (fact->size == 1)
        position = 0;
    if (fact->anchor && fact->draft < draft->number)
        return ar_build_load(draft, node, position);
    for (int i = draft->now.memo_count - 1; i >= 0; i--)
        if (draft->memos[i].node == node && draft->memos[i].position == position)
            return draft->memos[i].value;
    /* An anchor of this kernel is in a register only at its own position, and has been remembered
     * there. One of a later kernel does not exist yet. */
    if (fact->anchor) {
        ar_draft_unfit(draft);
        return no_value;
    }
    ar_value value = ar_compute_node(draft, node, position);
    ar_remember(draft, node, position, value);
    return value;
}
