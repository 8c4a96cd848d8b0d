/* Reductions of one matrix along both of its axes: A' (A x), with any elementwise work in between,
 * or row sums beside column sums.
 *
 * One of the two, the partner, stays as it is, and gets a kernel that takes a row at a time. The
 * other becomes a PARTIALS node and a small reduction of that. The PARTIALS node can join the
 * partner's kernel, which is then two-way (jit/ir/kernel.h) and reads the matrix once. If it cannot
 * after all, it gets a kernel of its own, so this rule has only to guess well. */
#include "jit/tuning/two_way.h"
#include "base/util.h"
#include "jit/rewrite/rules.h"

#include <stdlib.h>

/* Nodes of an expression that are looked at. A longer one would not be inlined. */
#define MOST_VISITS 96
/* Matrices of an expression that are remembered. */
#define MOST_MATRICES 8

/* Elements of a node, with strides along the reduced axis and along the kept one. */
typedef struct {
    int node;
    int64_t offset, along, across;
} matrix;

/* A reduction along one axis of two, and what its terms are made of. */
typedef struct {
    int node, axis;
    int64_t length, results;
    matrix matrices[MOST_MATRICES];
    int waits_for[MOST_VISITS]; /* the boundaries that it reads */
    int matrix_count, wait_count, visits;
} reduction;

/* The two axes of a node whose extents are above 1. False if there are more or fewer. */
static bool find_two_axes(const ar_graph *graph, int n, int axes[2])
{
    int count = 0;
    for (int axis = 0; axis < graph->nodes[n].rank; axis++)
        if (ar_graph_dims(graph, n)[axis] > 1 && count++ < 2)
            axes[count - 1] = axis;
    return count == 2;
}

static void remember(reduction *found, matrix read)
{
    if (read.along && read.across && found->matrix_count < MOST_MATRICES)
        found->matrices[found->matrix_count++] = read;
}

/* What a view shows of its input, if the view itself is read whole, either way round. */
static matrix through_view(const ar_graph *graph, const reduction *found, matrix read)
{
    const ar_view_attributes *view = &ar_graph_attributes(graph, read.node)->view;
    matrix below = {.node = graph->nodes[read.node].input[0]};
    int axes[2], inner = read.along == 1;
    if (ar_is_reshape(graph, read.node))
        return (matrix){below.node, read.offset, read.along, read.across};
    if (!read.along || !find_two_axes(graph, read.node, axes) ||
        ar_graph_dims(graph, read.node)[axes[inner]] != found->length ||
        ar_graph_dims(graph, read.node)[axes[!inner]] != found->results)
        return below;
    return (matrix){below.node, view->offset, view->strides[axes[inner]],
                    view->strides[axes[!inner]]};
}

/* Goes down an expression. A node that is read as no matrix has strides of 0. False if it is too
 * long, or has terms that are reductions themselves, whose kernel has no level to spare. */
static bool survey(const ar_graph *graph, reduction *found, matrix read)
{
    const ar_graph_node *node = &graph->nodes[read.node];
    if (found->visits++ == MOST_VISITS)
        return false;
    if (node->op == AR_OP_VIEW)
        return survey(graph, found, through_view(graph, found, read));
    remember(found, read);
    if (node->op == AR_OP_RESULT || ar_op_is_boundary(node->op)) {
        found->waits_for[found->wait_count++] = read.node;
        return node->op == AR_OP_RESULT || !read.along || !read.across;
    }
    for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
        matrix input = {.node = node->input[i]};
        if ((ar_op_is_elementwise(node->op) || node->op == AR_OP_FUNCTION) &&
            ar_graph_size(graph, input.node) == ar_graph_size(graph, read.node))
            input = (matrix){input.node, read.offset, read.along, read.across};
        if (!survey(graph, found, input))
            return false;
    }
    return true;
}

/* False if the node is no reduction of a matrix along one axis. */
static bool find_shape(const ar_graph *graph, int n, reduction *found)
{
    int axes[2], terms = graph->nodes[n].input[0];
    if (graph->nodes[n].op != AR_OP_REDUCE || !find_two_axes(graph, terms, axes))
        return false;
    uint64_t reduced = ar_graph_attributes(graph, n)->reduce.axes;
    found->node = n;
    found->axis = (reduced & ar_bit(axes[1])) != 0;
    found->length = ar_graph_dims(graph, terms)[axes[found->axis]];
    found->results = ar_graph_dims(graph, terms)[axes[!found->axis]];
    return found->axis != ((reduced & ar_bit(axes[0])) != 0);
}

static bool find_matrices(const ar_graph *graph, reduction *found)
{
    found->matrix_count = found->wait_count = found->visits = 0;
    return survey(graph, found,
                  (matrix){graph->nodes[found->node].input[0], 0, found->axis ? 1 : found->results,
                           found->axis ? found->length : 1});
}

static bool goes_the_other_way(const ar_graph *graph, const reduction *own, int n, reduction *other)
{
    return find_shape(graph, n, other) && other->length == own->results &&
           other->results == own->length;
}

/* The last matrix of the one that the other reads the other way round, or null. */
static const matrix *shared_matrix(const reduction *own, const reduction *other)
{
    for (int i = own->matrix_count - 1; i >= 0; i--)
        for (int j = 0; j < other->matrix_count; j++) {
            const matrix *a = &own->matrices[i], *b = &other->matrices[j];
            if (a->node == b->node && a->offset == b->offset && a->along == b->across &&
                a->across == b->along)
                return a;
        }
    return NULL;
}

/* Whether nothing has to run between the two. Inputs come first, so a node before the first of them
 * depends on neither. Reductions like the partner may share its kernel, as further passes. */
static bool can_run_together(const ar_graph *graph, const reduction *own, const reduction *partner)
{
    const reduction *second = own->node > partner->node ? own : partner;
    reduction between;
    for (int i = 0; i < second->wait_count; i++) {
        int n = second->waits_for[i];
        if (n >= ar_min64(own->node, partner->node) &&
            (second != own || !goes_the_other_way(graph, own, n, &between)))
            return false;
    }
    return true;
}

/* Tries the nearest earlier nodes, and then the later ones. Gives the matrix that the two share. */
static const matrix *find_partner(const ar_rewriter *rewriter, const reduction *own,
                                  reduction *partner)
{
    const ar_graph *graph = &rewriter->graph;
    for (int step = 1; step <= 2 * AR_PARTNER_REACH; step++) {
        int n = own->node + (step <= AR_PARTNER_REACH ? -step : step - AR_PARTNER_REACH);
        if (n < 0 || n >= rewriter->given->count || !goes_the_other_way(graph, own, n, partner) ||
            !find_matrices(graph, partner) || !can_run_together(graph, own, partner))
            continue;
        const matrix *shared = shared_matrix(own, partner);
        if (shared)
            return shared;
    }
    return NULL;
}

/* The terms get the partner's order of axes, since a kernel has only one. */
static int add_partials(ar_rewriter *rewriter, const reduction *own, int axis, int64_t parts)
{
    ar_graph_node node = rewriter->graph.nodes[own->node];
    ar_partials_attributes how = {ar_graph_attributes(&rewriter->graph, own->node)->reduce.combine,
                                  axis};
    ar_shape shape = {.rank = 2};
    int64_t strides[2];
    shape.dims[axis] = own->length;
    shape.dims[!axis] = own->results;
    strides[axis] = own->axis ? 1 : own->results;
    strides[!axis] = own->axis ? own->length : 1;
    int terms = ar_add_view(rewriter, node.input[0], &shape, strides, 0);
    return ar_add_node(rewriter, AR_OP_PARTIALS, node.dtype,
                       &(ar_shape){.rank = 2, .dims = {parts, own->results}},
                       (int[]){terms, -1, -1}, &how, sizeof how);
}

void ar_reduce_two_ways(ar_rewriter *rewriter, int reduce)
{
    const ar_graph *graph = &rewriter->graph;
    ar_reduce_attributes how = ar_graph_attributes(graph, reduce)->reduce;
    ar_dtype dtype = graph->nodes[reduce].dtype;
    reduction own, partner;
    if ((how.combine != AR_OP_ADD && how.combine != AR_OP_MIN && how.combine != AR_OP_MAX) ||
        ar_dtypes[dtype].compute != dtype || !find_shape(graph, reduce, &own))
        return;
    int64_t parts = ar_two_way_parts(rewriter->target, own.length, own.results, dtype);
    const matrix *shared =
        parts && find_matrices(graph, &own) ? find_partner(rewriter, &own, &partner) : NULL;
    if (!shared || (llabs(shared->along) < llabs(shared->across) &&
                    !ar_holds_strided_row(rewriter->target, own.results, dtype)))
        return;
    ar_shape shape = ar_graph_shape(graph, reduce);
    int partials = add_partials(rewriter, &own, !partner.axis, parts);
    how.axes = 1;
    int total =
        ar_add_node(rewriter, AR_OP_REDUCE, dtype, &(ar_shape){.rank = 1, .dims = {own.results}},
                    (int[]){partials, -1, -1}, &how, sizeof how);
    ar_redefine(rewriter, ar_add_reshape(rewriter, total, &shape));
    ar_mark_costly(rewriter);
}
