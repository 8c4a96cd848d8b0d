/* Statistics that are written out as two reductions, of which the second waits for the first:
 *
 *     sum(exp(a - max(a)))     becomes an EXP_SUM of a
 *     sum((a - mean(a))^2)     becomes a SQUARES_ABOUT of a and that mean
 *
 * Those share one pass over `a` with the first reduction, and have the same special values. If the
 * kernel can go over `a` twice after all, they are lowered to just what was written. */
#include "base/util.h"
#include "jit/rewrite/rules.h"
#include "jit/tuning/thresholds.h"

/* A sum over `axes` of a function of a - centre. */
typedef struct {
    uint64_t axes;
    int a, centre;
} pattern;

/* Whether the centre has one value for each result, and broadcasts along the reduced axes. */
static bool lines_up(const ar_graph *graph, const pattern *found)
{
    int rank = graph->nodes[found->a].rank, missing = rank - graph->nodes[found->centre].rank;
    for (int axis = 0; axis < rank; axis++) {
        int64_t own = axis < missing ? 1 : ar_graph_dims(graph, found->centre)[axis - missing];
        if (own != (found->axes & ar_bit(axis) ? 1 : ar_graph_dims(graph, found->a)[axis]))
            return false;
    }
    return true;
}

static bool match_difference(const ar_graph *graph, int n, pattern *found)
{
    const ar_graph_node *node = &graph->nodes[n];
    found->a = node->input[0];
    found->centre = node->input[1];
    return node->op == AR_OP_SUB && graph->nodes[found->a].rank == node->rank &&
           lines_up(graph, found);
}

static bool is_reduction(const ar_graph *graph, int n, ar_op combine, const pattern *found)
{
    n = ar_through_reshapes(graph, n);
    if (graph->nodes[n].op != AR_OP_REDUCE || graph->nodes[n].input[0] != found->a)
        return false;
    const ar_reduce_attributes *how = &ar_graph_attributes(graph, n)->reduce;
    return how->combine == combine && how->axes == found->axes;
}

static bool is_sum_of_exponentials(const ar_graph *graph, int terms, pattern *found)
{
    const ar_graph_node *node = &graph->nodes[terms];
    return node->op == AR_OP_EXP && match_difference(graph, node->input[0], found) &&
           is_reduction(graph, found->centre, AR_OP_MAX, found);
}

/* A scalar's value is not known here, so any multiple of the sum counts as the mean. */
static bool is_mean(const ar_graph *graph, const pattern *found)
{
    const ar_graph_node *node = &graph->nodes[ar_through_reshapes(graph, found->centre)];
    for (int i = 0; i < (node->op == AR_OP_MUL ? 2 : node->op == AR_OP_DIV); i++)
        if (graph->nodes[node->input[1 - i]].op == AR_OP_SCALAR &&
            is_reduction(graph, node->input[i], AR_OP_ADD, found))
            return true;
    return false;
}

static bool is_sum_of_squares(const ar_graph *graph, int terms, pattern *found)
{
    const ar_graph_node *node = &graph->nodes[terms];
    pattern other = *found;
    if (node->op != AR_OP_MUL || !match_difference(graph, node->input[0], found) ||
        !match_difference(graph, node->input[1], &other))
        return false;
    return other.a == found->a && other.centre == found->centre && is_mean(graph, found);
}

/* An EXP_SUM keeps no exponentials, so any other user of them computes them again. */
static bool repeats_too_much(const ar_rewriter *rewriter, int terms)
{
    const ar_graph *given = rewriter->given;
    if (ar_thresholds_of(rewriter->target)->repeats_exponentials)
        return false;
    int uses = rewriter->graph.nodes[terms].flags & AR_NODE_OUTPUT ? 1 : 0;
    for (int n = terms + 1; n < given->count; n++)
        for (int i = 0; i < 3; i++)
            uses += given->nodes[n].input[i] == terms;
    return uses > 1;
}

static bool has_short_rows(const ar_rewriter *rewriter, int reduce, uint64_t axes)
{
    const ar_graph *graph = &rewriter->graph;
    int terms = graph->nodes[reduce].input[0];
    int64_t last = 1;
    for (int axis = __builtin_ctzll(axes); axis < graph->nodes[terms].rank; axis++)
        last *= ar_graph_dims(graph, terms)[axis];
    bool trailing = last * ar_graph_size(graph, reduce) == ar_graph_size(graph, terms);
    return trailing && last <= ar_row_limit(rewriter->target);
}

void ar_find_statistics(ar_rewriter *rewriter, int reduce)
{
    const ar_graph *graph = &rewriter->graph;
    ar_graph_node node = graph->nodes[reduce];
    ar_reduce_attributes how = ar_graph_attributes(graph, reduce)->reduce;
    pattern found = {.axes = how.axes};
    if (how.combine != AR_OP_ADD || (node.dtype != AR_F32 && node.dtype != AR_F64) ||
        has_short_rows(rewriter, reduce, how.axes))
        return;
    if (is_sum_of_exponentials(graph, node.input[0], &found) &&
        !repeats_too_much(rewriter, node.input[0]))
        how.combine = AR_OP_EXP_SUM;
    else if (is_sum_of_squares(graph, node.input[0], &found))
        how.combine = AR_OP_SQUARES_ABOUT;
    else
        return;
    ar_shape shape = ar_graph_shape(graph, reduce);
    int inputs[3] = {found.a, how.combine == AR_OP_EXP_SUM ? -1 : found.centre, -1};
    ar_redefine(rewriter,
                ar_add_node(rewriter, AR_OP_REDUCE, node.dtype, &shape, inputs, &how, sizeof how));
}
