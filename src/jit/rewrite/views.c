/* Rules that spare an OPAQUE node's operand a copy. A fused kernel reads through any view for free,
 * but a template needs its operands dense in memory. */
#include "jit/rewrite/views.h"

#include "base/util.h"
#include "jit/rewrite/rules.h"

ar_selection ar_selection_of(const ar_graph *graph, int view)
{
    const ar_view_attributes *attributes = &ar_graph_attributes(graph, view)->view;
    ar_selection own = {.shape = ar_graph_shape(graph, view)};
    ar_set_view(&own.view, own.shape.rank, own.shape.dims, attributes->strides, attributes->offset);
    return own;
}

/* Each of the view's coordinates is taken to change along an axis of the selection as it does in
 * the first step. That is right everywhere if no coordinate then leaves its range. */
bool ar_compose(ar_selection *outer, ar_selection inner)
{
    int rank = ar_merge_strides(inner.shape.rank, inner.shape.dims, inner.view.strides,
                                inner.shape.dims, inner.view.strides);
    ar_view_attributes composed = {.offset = inner.view.offset};
    int64_t below = 1; /* the view's elements for each step of coordinate d */
    for (int d = rank - 1; d >= 0; below *= inner.shape.dims[d--]) {
        int64_t extent = inner.shape.dims[d], first = outer->view.offset / below % extent;
        int64_t least = first, most = first;
        composed.offset += first * inner.view.strides[d];
        for (int axis = 0; axis < outer->shape.rank; axis++) {
            int64_t step =
                (outer->view.offset + outer->view.strides[axis]) / below % extent - first;
            int64_t reach;
            if (__builtin_mul_overflow(step, outer->shape.dims[axis] - 1, &reach) ||
                reach < -least || reach >= extent - most)
                return false;
            *(reach < 0 ? &least : &most) += reach;
            composed.strides[axis] += step * inner.view.strides[d];
        }
    }
    outer->view = composed;
    return true;
}

/* The node below one or more views whose elements, in order, are the selection from `node`; or -1.
 */
static int dense_source(const ar_graph *graph, int node, ar_selection wanted)
{
    for (int seen = 0; seen < AR_LONGEST_CHAIN && graph->nodes[node].op == AR_OP_VIEW; seen++) {
        if (!ar_compose(&wanted, ar_selection_of(graph, node)))
            break;
        node = graph->nodes[node].input[0];
        if (ar_strides_cover(wanted.shape.rank, wanted.shape.dims, wanted.view.strides,
                             ar_graph_size(graph, node)))
            return node;
    }
    return -1;
}

void ar_cancel_views(ar_rewriter *rewriter, int view)
{
    const ar_graph *graph = &rewriter->graph;
    int input = graph->nodes[view].input[0];
    if (graph->nodes[input].op != AR_OP_VIEW || ar_is_reshape(graph, view) ||
        ar_graph_size(graph, view) != ar_graph_size(graph, input))
        return;
    ar_selection own = ar_selection_of(graph, view);
    int source = dense_source(graph, input, own);
    if (source >= 0)
        ar_redefine(rewriter, ar_add_reshape(rewriter, source, &own.shape));
}
