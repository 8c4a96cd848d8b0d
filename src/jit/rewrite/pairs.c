/* A total over all pairs, such as an energy, whose terms are made from two much smaller arrays.
 *
 * As one loop it would work out both places for each term, and load from both. Taken a row at a
 * time, it loads the row's values once, and can share its loop with other reductions of the rows,
 * such as those of its gradient. */
#include "base/util.h"
#include "jit/rewrite/rules.h"

/* Nodes of an expression that are looked at. A longer one would not be inlined. */
#define MOST_VISITS 96
/* With fewer terms, the launch that adds up the rows costs more than is saved. */
#define LEAST_TERMS (1 << 22)
/* Fewer rows leave a device idle, and shorter ones gain nothing. */
#define LEAST_ROWS 1024
#define LEAST_ROW_LENGTH 256
/* An array is small if each of its elements serves this many terms. */
#define LEAST_REPEATS 32

/* The terms may be sums themselves, such as squared distances. */
static bool is_made_of_small_arrays(const ar_graph *graph, int n, int64_t terms, int *visits)
{
    const ar_graph_node *node = &graph->nodes[n];
    if (ar_graph_size(graph, n) <= terms / LEAST_REPEATS)
        return true;
    bool is_made =
        ++*visits <= MOST_VISITS && !(node->flags & AR_NODE_OUTPUT) && !node->once &&
        (ar_op_is_elementwise(node->op) || node->op == AR_OP_VIEW || node->op == AR_OP_REDUCE);
    for (int i = 0; is_made && i < 3 && node->input[i] >= 0; i++)
        is_made = (i && node->input[i] == node->input[i - 1]) ||
                  is_made_of_small_arrays(graph, node->input[i], terms, visits);
    return is_made;
}

void ar_total_by_rows(ar_rewriter *rewriter, int reduce)
{
    const ar_graph *graph = &rewriter->graph;
    ar_graph_node node = graph->nodes[reduce];
    ar_reduce_attributes how = ar_graph_attributes(graph, reduce)->reduce;
    int64_t terms = ar_graph_size(graph, node.input[0]);
    if (terms < LEAST_TERMS || ar_graph_size(graph, reduce) > 1 ||
        (how.combine != AR_OP_ADD && how.combine != AR_OP_MIN && how.combine != AR_OP_MAX) ||
        ar_dtypes[node.dtype].compute != node.dtype)
        return;
    ar_shape shape = ar_graph_shape(graph, reduce), given = ar_graph_shape(graph, node.input[0]);
    int64_t rows = 1;
    for (int axis = 0; rows < LEAST_ROWS; axis++) {
        rows *= given.dims[axis];
        how.axes &= ~ar_bit(axis);
    }
    if (terms / rows < LEAST_ROW_LENGTH ||
        !is_made_of_small_arrays(graph, node.input[0], terms, &(int){0}))
        return;
    int each = ar_add_node(rewriter, AR_OP_REDUCE, node.dtype, &(ar_shape){1, {rows}},
                           (int[]){node.input[0], -1, -1}, &how, sizeof how);
    how.axes = 1;
    ar_redefine(rewriter, ar_add_node(rewriter, AR_OP_REDUCE, node.dtype, &shape,
                                      (int[]){each, -1, -1}, &how, sizeof how));
}
