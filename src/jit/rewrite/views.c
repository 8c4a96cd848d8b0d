/* Rules that spare an OPAQUE node's operand a copy. A fused kernel reads through any view for free,
 * but a template needs its operands dense in memory. */
#include "base/util.h"
#include "jit/ir/template.h"
#include "jit/rewrite/rules.h"

/* Views that a rule looks through, which keeps the pass linear on long chains of them. */
#define LONGEST_CHAIN 4

/* Some elements of a node, named as a view names them. */
typedef struct {
    ar_shape shape;
    ar_view_attributes view;
} selection;

static selection selection_of(const ar_graph *graph, int view)
{
    const ar_view_attributes *attributes = &ar_graph_attributes(graph, view)->view;
    selection own = {.shape = ar_graph_shape(graph, view)};
    ar_set_view(&own.view, own.shape.rank, own.shape.dims, attributes->strides, attributes->offset);
    return own;
}

/* Turns a selection from a view into one from that view's input. False if strides cannot name it.
 *
 * Each of the view's coordinates is taken to change along an axis of the selection as it does in
 * the first step. That is right everywhere if no coordinate then leaves its range. */
static bool compose(selection *outer, selection inner)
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
static int dense_source(const ar_graph *graph, int node, selection wanted)
{
    for (int seen = 0; seen < LONGEST_CHAIN && graph->nodes[node].op == AR_OP_VIEW; seen++) {
        if (!compose(&wanted, selection_of(graph, node)))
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
    selection own = selection_of(graph, view);
    int source = dense_source(graph, input, own);
    if (source >= 0)
        ar_redefine(rewriter, ar_add_reshape(rewriter, source, &own.shape));
}

/* The node that holds each matrix of a stack transposed, or -1. */
static int transposed_source(const ar_graph *graph, int stack, int64_t rows, int64_t columns)
{
    if (rows == 1 || columns == 1)
        return -1;
    int64_t matrices = ar_graph_size(graph, stack) / (rows * columns);
    selection transposed = {.shape = {.rank = 3, .dims = {matrices, columns, rows}}};
    ar_set_view(&transposed.view, 3, transposed.shape.dims, (int64_t[]){rows * columns, 1, columns},
                0);
    return dense_source(graph, stack, transposed);
}

void ar_absorb_transposes(ar_rewriter *rewriter, int opaque)
{
    const ar_graph *graph = &rewriter->graph;
    const ar_opaque_attributes *given = &ar_graph_attributes(graph, opaque)->opaque;
    if (given->how != &ar_gemm_template)
        return;
    const ar_gemm *gemm = ar_opaque_problem(given);
    const int32_t *operands = graph->nodes[opaque].input;
    int a = transposed_source(graph, operands[0], gemm->m, gemm->k);
    int b = transposed_source(graph, operands[1], gemm->k, gemm->n);
    if (a < 0 && b < 0)
        return;
    int inputs[3] = {a < 0 ? operands[0] : a, b < 0 ? operands[1] : b, -1};
    int added = ar_add_copy(rewriter, opaque, &(ar_shape){.rank = 0}, inputs);
    ar_op_attributes *attributes = ar_edit_attributes(rewriter, added);
    if (!attributes)
        return;
    ar_gemm *changed = (ar_gemm *)ar_opaque_problem(&attributes->opaque);
    changed->transpose_a = a >= 0;
    changed->transpose_b = b >= 0;
    ar_redefine(rewriter, added);
}
