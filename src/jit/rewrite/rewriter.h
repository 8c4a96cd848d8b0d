/* A graph while it is being rewritten, and how a rule changes it. A rule adds nodes at the end, and
 * then redefines the node that it matched as the last of them. Nodes keep their numbers until the
 * pass ends, when those that nothing needs any more are dropped.
 *
 * A failed allocation is remembered, so a rule checks none. */
#ifndef AR_JIT_REWRITE_REWRITER_H
#define AR_JIT_REWRITE_REWRITER_H

#include "jit/rewrite/rewrite.h"

/* What the rules have done at one node of the given graph. */
typedef struct {
    int first_added, added_count; /* the nodes that they added for it, which go just before it */
    bool redefined;
    bool costly; /* it is to be stored if anything outside the graph may need it later */
} ar_edit;

typedef struct {
    const ar_graph *given;
    const ar_target *target;
    /* As it is now, without `order`. Adding a node moves its arrays, so a rule copies whatever it
     * reads across that. */
    ar_graph graph;
    const int32_t *order; /* of the given nodes, inputs first, if the changes need a new one */
    int matched;          /* the node that rules are being tried on */
    bool any_scalars;     /* no rule may rely on a scalar's value */
    bool failed;
    int *uses; /* of each given node, or null until they are asked for */
    ar_scalar_bound *bounds;
    int bound_count, bound_capacity;
    /* Null until the first change. */
    ar_graph_node *nodes;
    int64_t *data;
    ar_edit *edits;
    int node_capacity, data_capacity;
} ar_rewriter;

/* rewriter.c. These give the new node's number, or 0 after a failure. Their arguments must not
 * point into the graph. Inputs that are not there are -1, and null attributes are zeros. */
int ar_add_node(ar_rewriter *rewriter, ar_op op, ar_dtype dtype, const ar_shape *shape,
                const int inputs[3], const void *attributes, size_t attribute_bytes);
int ar_add_view(ar_rewriter *rewriter, int input, const ar_shape *shape, const int64_t *strides,
                int64_t offset);
int ar_add_reshape(ar_rewriter *rewriter, int input, const ar_shape *shape);
/* A copy of a node with other inputs, and a shape of the same rank. */
int ar_add_copy(ar_rewriter *rewriter, int node, const ar_shape *shape, const int inputs[3]);

/* The attributes of an added node, to be changed. Null after a failure. */
ar_op_attributes *ar_edit_attributes(ar_rewriter *rewriter, int added);
/* The matched node is from now on computed as `added` is, which has its type and shape. */
void ar_redefine(ar_rewriter *rewriter, int added);
/* A node of the given graph is from now on that output of an added OPAQUE node. */
void ar_redefine_as_result(ar_rewriter *rewriter, int node, int opaque, int output);
/* Has the redefined node stored if it may be needed later, when it would be computed anew. */
void ar_mark_costly(ar_rewriter *rewriter);

/* Notes that the rewritten graph is right only within a bound. */
void ar_rely_on(ar_rewriter *rewriter, ar_scalar_bound bound);
/* Whether a given node has one use in the graph, and need not be stored. */
bool ar_is_used_once(ar_rewriter *rewriter, int node);

ar_shape ar_graph_shape(const ar_graph *graph, int node);

/* finish.c. Makes a graph of the changed one, if there is any, and frees the rewriter's memory.
 * False if memory ran out. */
bool ar_end_rewriting(ar_rewriter *rewriter, ar_rewritten *result);

#endif
