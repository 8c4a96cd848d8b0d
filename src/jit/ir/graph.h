/* Pending work, flattened: what the planner reads and what the plan cache is keyed on. It holds
 * structure, types and shapes, but no buffer and no scalar's value. No array in it is empty. */
#ifndef AR_JIT_IR_GRAPH_H
#define AR_JIT_IR_GRAPH_H

#include "jit/ir/attributes.h"

enum {
    AR_NODE_OUTPUT = 1, /* must be in memory afterwards */
    AR_NODE_SHARED = 2, /* something outside the graph refers to it, or to its buffer */
};

/* Inputs come before the nodes that use them. The operands of a scalar op have its compute type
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

/* Whether a part of an array is too small to be worth a pass over the whole. */
static inline bool ar_is_thin(int64_t part, int64_t whole)
{
    return 4 * part < whole;
}

/* A node's inputs, with a LIST opened up. Gives their number. */
static inline int ar_list_operands(const ar_graph *graph, int node, int *operands)
{
    int count = 0;
    for (int i = 0; i < 3 && graph->nodes[node].input[i] >= 0; i++) {
        int input = graph->nodes[node].input[i];
        if (graph->nodes[input].op == AR_OP_LIST) {
            node = input;
            i = -1;
        } else {
            operands[count++] = input;
        }
    }
    return count;
}

#endif
