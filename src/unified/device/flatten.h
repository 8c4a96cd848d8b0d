/* Copies pending work out of the live graph, into the form that the planner reads. */
#ifndef AR_UNIFIED_DEVICE_FLATTEN_H
#define AR_UNIFIED_DEVICE_FLATTEN_H

#include "jit/ir/plan.h"

struct ar_node;

/* Its arrays are kept from one flush to the next. */
typedef struct {
    struct ar_node **sources; /* the live node behind each node of the graph */
    struct ar_node **stack;
    int32_t *uses; /* of each node by the others, until someone takes it as scratch */
    float *shares; /* scratch, a number for each node */
    int64_t *key;  /* the graph's nodes and then their data: the plan cache's key */
    int source_capacity, stack_capacity, use_capacity, share_capacity, key_capacity;
    size_t key_bytes;
    struct ar_node **siblings; /* results that are in the graph only because their call is */
    struct ar_node **extras;   /* roots that nobody asked for */
    int sibling_count, sibling_capacity, extra_count, extra_capacity;
    ar_graph graph;
    bool has_extras; /* it stores more than was asked for */
} ar_flat;

/* Needs the graph's lock. Roots that are not pending are left out. With `thrifty`, values that keep
 * being computed again are stored too, and so are the other results of the calls that it makes;
 * then ar_unflatten must follow, under the graph's lock. A root that only reshapes a call's result
 * is then left pending, to share that one's buffer. False if memory ran out. */
bool ar_flatten(ar_flat *flat, struct ar_node *const *roots, int count, bool thrifty);

void ar_unflatten(ar_flat *flat);

/* Makes the node a root of every graph that is flattened until the extras are dropped. If memory
 * runs out it is left out. Both need the graph's lock. */
void ar_add_extra_root(ar_flat *flat, struct ar_node *node);
void ar_drop_extra_roots(ar_flat *flat);

/* Plans the graph that was flattened last. Needs no lock on the live one. */
ar_status ar_plan_flat(ar_flat *flat, const ar_target *target, ar_policy policy, ar_plan *plan,
                       ar_error *error);

#endif
