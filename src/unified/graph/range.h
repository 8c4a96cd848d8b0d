/* What is known of the values of an integer array. Arrays never change, so it stays true. */
#ifndef AR_UNIFIED_GRAPH_RANGE_H
#define AR_UNIFIED_GRAPH_RANGE_H

#include "unified/graph/node.h"

/* A builder's promise that every element lies within the bounds. The node may be null. */
static inline ar_node *ar_vouch_range(ar_node *node, int64_t least, int64_t most)
{
    if (node) {
        node->range = (ar_range){least, most};
        node->ranged = true;
    }
    return node;
}

/* Notes the range of a new array from its elements on the host, if they are few integers. */
void ar_note_range(ar_node *node, const void *data);

#endif
