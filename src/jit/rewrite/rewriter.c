/* Adding and redefining nodes, in a copy of the graph that is made at the first change. */
#include "jit/rewrite/rewriter.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

static bool copy_given(ar_rewriter *rewriter)
{
    const ar_graph *given = rewriter->given;
    rewriter->edits = calloc((size_t)given->count, sizeof *rewriter->edits);
    if (!rewriter->edits || !AR_RESERVE(rewriter->nodes, rewriter->node_capacity, given->count) ||
        !AR_RESERVE(rewriter->data, rewriter->data_capacity, given->data_count + 1))
        return false;
    memcpy(rewriter->nodes, given->nodes, (size_t)given->count * sizeof *given->nodes);
    memcpy(rewriter->data, given->data, (size_t)given->data_count * sizeof *given->data);
    return true;
}

/* For one more node, with `length` items of data. The graph stays readable after a failure. */
static bool make_room(ar_rewriter *rewriter, int length)
{
    ar_graph *graph = &rewriter->graph;
    rewriter->failed = rewriter->failed || (!rewriter->edits && !copy_given(rewriter));
    if (rewriter->failed)
        return false;
    rewriter->failed =
        !AR_RESERVE(rewriter->nodes, rewriter->node_capacity, (int64_t)graph->count + 1) ||
        !AR_RESERVE(rewriter->data, rewriter->data_capacity, (int64_t)graph->data_count + length);
    graph->nodes = rewriter->nodes;
    graph->data = rewriter->data;
    return !rewriter->failed;
}

/* A node whose attributes are zeros. */
static int append(ar_rewriter *rewriter, ar_op op, ar_dtype dtype, const ar_shape *shape,
                  const int inputs[3], size_t attribute_bytes)
{
    ar_graph *graph = &rewriter->graph;
    int length = shape->rank + (int)ar_ceil_div((int64_t)attribute_bytes, sizeof(int64_t));
    if (!make_room(rewriter, length))
        return 0;
    int64_t *data = memset(rewriter->data + graph->data_count, 0, (size_t)length * sizeof *data);
    memcpy(data, shape->dims, (size_t)shape->rank * sizeof *data);
    rewriter->nodes[graph->count] = (ar_graph_node){.op = (uint8_t)op,
                                                    .dtype = (uint8_t)dtype,
                                                    .rank = (uint8_t)shape->rank,
                                                    .input = {inputs[0], inputs[1], inputs[2]},
                                                    .data = graph->data_count};
    graph->data_count += length;
    ar_edit *edit = &rewriter->edits[rewriter->matched];
    if (!edit->added_count++)
        edit->first_added = graph->count;
    return graph->count++;
}

ar_op_attributes *ar_edit_attributes(ar_rewriter *rewriter, int added)
{
    return rewriter->failed ? NULL
                            : (ar_op_attributes *)ar_graph_attributes(&rewriter->graph, added);
}

int ar_add_node(ar_rewriter *rewriter, ar_op op, ar_dtype dtype, const ar_shape *shape,
                const int inputs[3], const void *attributes, size_t attribute_bytes)
{
    int added = append(rewriter, op, dtype, shape, inputs, attribute_bytes);
    if (!rewriter->failed && attributes)
        memcpy(ar_edit_attributes(rewriter, added), attributes, attribute_bytes);
    return added;
}

int ar_add_copy(ar_rewriter *rewriter, int node, const ar_shape *shape, const int inputs[3])
{
    const ar_graph *graph = &rewriter->graph;
    size_t bytes = ar_graph_attribute_bytes(graph, node);
    int added =
        append(rewriter, graph->nodes[node].op, graph->nodes[node].dtype, shape, inputs, bytes);
    if (!rewriter->failed)
        memcpy(ar_edit_attributes(rewriter, added), ar_graph_attributes(graph, node), bytes);
    return added;
}

int ar_add_view(ar_rewriter *rewriter, int input, const ar_shape *shape, const int64_t *strides,
                int64_t offset)
{
    ar_view_attributes view;
    ar_set_view(&view, shape->rank, shape->dims, strides, offset);
    return ar_add_node(rewriter, AR_OP_VIEW, rewriter->graph.nodes[input].dtype, shape,
                       (int[]){input, -1, -1}, &view, ar_view_bytes(shape->rank));
}

int ar_add_reshape(ar_rewriter *rewriter, int input, const ar_shape *shape)
{
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(shape->rank, shape->dims, strides);
    return ar_add_view(rewriter, input, shape, strides, 0);
}

void ar_redefine(ar_rewriter *rewriter, int added)
{
    if (rewriter->failed)
        return;
    ar_graph_node *node = &rewriter->nodes[rewriter->matched], old = *node;
    *node = rewriter->nodes[added];
    node->flags = old.flags;
    node->once = old.once;
    rewriter->edits[rewriter->matched].redefined = true;
}

void ar_rely_on(ar_rewriter *rewriter, ar_scalar_bound bound)
{
    rewriter->failed |=
        !AR_RESERVE(rewriter->bounds, rewriter->bound_capacity, rewriter->bound_count + 1);
    if (!rewriter->failed)
        rewriter->bounds[rewriter->bound_count++] = bound;
}

bool ar_is_used_once(ar_rewriter *rewriter, int node)
{
    const ar_graph *given = rewriter->given;
    if (!rewriter->uses) {
        rewriter->uses = calloc((size_t)given->count, sizeof *rewriter->uses);
        rewriter->failed |= !rewriter->uses;
        for (int n = 0; rewriter->uses && n < given->count; n++)
            for (int i = 0; i < 3 && given->nodes[n].input[i] >= 0; i++)
                rewriter->uses[given->nodes[n].input[i]]++;
    }
    return rewriter->uses && node < given->count && rewriter->uses[node] == 1 &&
           !(given->nodes[node].flags & AR_NODE_OUTPUT) && !given->nodes[node].once;
}

void ar_redefine_as_result(ar_rewriter *rewriter, int node, int opaque, int output)
{
    int matched = rewriter->matched;
    ar_shape shape = ar_graph_shape(&rewriter->graph, node);
    int added = ar_add_node(rewriter, AR_OP_RESULT, rewriter->graph.nodes[node].dtype, &shape,
                            (int[]){opaque, -1, -1}, &(ar_result_attributes){output},
                            sizeof(ar_result_attributes));
    if (rewriter->failed)
        return;
    rewriter->matched = node;
    ar_redefine(rewriter, added);
    rewriter->matched = matched;
    /* The added node is taken back, since an output has only one. */
    rewriter->graph.count--;
    rewriter->edits[matched].added_count--;
}

void ar_mark_costly(ar_rewriter *rewriter)
{
    if (!rewriter->failed)
        rewriter->edits[rewriter->matched].costly = true;
}

ar_shape ar_graph_shape(const ar_graph *graph, int node)
{
    ar_shape shape = {.rank = graph->nodes[node].rank};
    memcpy(shape.dims, ar_graph_dims(graph, node), (size_t)shape.rank * sizeof *shape.dims);
    return shape;
}
