/* Estimates of pending work, in the units of ar_op_row's cost: additions of one element. */
#ifndef AR_UNIFIED_GRAPH_COST_H
#define AR_UNIFIED_GRAPH_COST_H

#include "unified/graph/node.h"

/* Of a node itself, without its inputs. */
static inline double ar_work_of(const ar_node *node)
{
    if (node->op == AR_OP_OPAQUE)
        return ar_attributes(node)->opaque.work;
    if (node->op == AR_OP_REDUCE && ar_op_is_statistic(ar_attributes(node)->reduce.combine))
        return (double)node->input[0]->size * ar_ops[ar_attributes(node)->reduce.combine].cost;
    if (node->op == AR_OP_REDUCE || node->op == AR_OP_SEGMENT)
        return (double)node->input[0]->size;
    return (double)node->size * ar_ops[node->op].cost;
}

static inline bool ar_is_large(const ar_node *node)
{
    return ar_bytes_of(node) > node->device->target.memory_bytes / AR_LARGE_SHARE;
}

/* The most of the device's memory, as a share, that a flush spends on a value that it could leave
 * lazy. */
#define AR_OPTIONAL_SHARE 4

/* Whether a plan that needs the node stores it for later, if anything else refers to it. */
static inline bool ar_is_always_stored(const ar_node *node)
{
    return node->op == AR_OP_LEAF || node->op == AR_OP_RESULT;
}

/* The work of a node and of all that lies below it, never counting anything twice. Inputs with
 * several users may overlap, so only the greatest of them counts, as `shared`. */
typedef struct {
    double own, shared;
} ar_tally;

static inline double ar_total(ar_tally tally)
{
    return tally.own + tally.shared;
}

static inline void ar_add_input(ar_tally *sum, ar_tally input, int uses)
{
    double shared = uses == 1 ? input.shared : ar_total(input);
    sum->own += uses == 1 ? input.own : 0;
    sum->shared = shared > sum->shared ? shared : sum->shared;
}

#endif
