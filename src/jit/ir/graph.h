/* The flat graph: pending work as an array of nodes. The planner reads it, and its bytes are the
 * key of the plan cache. It holds structure, types and shapes, but no buffer and no scalar's value.
 * No array in it is empty. */
#ifndef AR_JIT_IR_GRAPH_H
#define AR_JIT_IR_GRAPH_H

#include "base/shape.h"
#include "jit/ir/attributes.h"

/* A node with neither flag is a temporary: nothing can reach it once the plan has run. */
enum {
    AR_NODE_OUTPUT = 1, /* must be in memory afterwards */
    AR_NODE_SHARED = 2, /* something outside the graph refers to it, or to its buffer */
};

/* Inputs come before the nodes that use them. The operands of an elementwise op have been cast
 * already, and broadcast to its shape. */
typedef struct {
    uint8_t op, dtype, rank, flags;
    int32_t input[3]; /* -1 where there is none */
    int32_t data; /* where its extents begin in the graph's `data`; its attributes follow them */
    int32_t once; /* not 0 if it is to be computed only once, however large it is */
} ar_graph_node;

typedef struct {
    const ar_graph_node *nodes;
    const int64_t *data;
    int count, data_count;
    /* The nodes in the order that they were recorded. Kernels follow it, so that they need no more
     * memory than running op by op would. Any such order is valid, so it is not part of the key. */
    const int32_t *order;
} ar_graph;

static inline const int64_t *ar_graph_dims(const ar_graph *graph, int node)
{
    return graph->data + graph->nodes[node].data;
}

static inline const ar_op_attributes *ar_graph_attributes(const ar_graph *graph, int node)
{
    return (const ar_op_attributes *)(ar_graph_dims(graph, node) + graph->nodes[node].rank);
}

/* The number of its elements. */
static inline int64_t ar_graph_size(const ar_graph *graph, int node)
{
    return ar_shape_size(graph->nodes[node].rank, ar_graph_dims(graph, node));
}

/* Whether a part of an array, being under a quarter of it, is not worth a pass over the whole. */
static inline bool ar_is_thin(int64_t part, int64_t whole)
{
    return 4 * part < whole;
}

/* Whether a plan that needs such a node has it in memory, whatever else it decides. */
static inline bool ar_op_is_stored(ar_op op)
{
    return op == AR_OP_LEAF || op == AR_OP_RESULT || op == AR_OP_DYNAMIC_UPDATE;
}

size_t ar_graph_attribute_bytes(const ar_graph *graph, int node);

/* A node's inputs, with each LIST replaced by its members. Gives their number. */
int ar_list_operands(const ar_graph *graph, int node, int *operands);

/* Whether a node is a view that leaves every element where it is. */
bool ar_is_reshape(const ar_graph *graph, int node);

/* The node whose buffer holds this one's elements in order. */
int ar_through_reshapes(const ar_graph *graph, int node);

/* The nodes whose buffers an OPAQUE node reads. Gives their number. */
int ar_opaque_arrays(const ar_graph *graph, int opaque, int arrays[AR_MAX_OPERANDS]);

#endif
