/* Copies pending work out of the live graph, into the form that the planner reads. */
#ifndef AR_UNIFIED_EVAL_FLATTEN_H
#define AR_UNIFIED_EVAL_FLATTEN_H

#include "unified/graph/node.h"

/* Needs the graph's lock. Roots that are not pending are left out. False if memory ran out.
 *
 * `with_extras` also stores values that keep being computed again, and all results of each OPAQUE
 * node that runs. A root that only reshapes such a result then stays pending, so that it can share
 * that buffer. ar_unflatten must follow, under the graph's lock. */
bool ar_flatten(ar_flat *flat, ar_node *const *roots, int count, bool with_extras);

void ar_unflatten(ar_flat *flat);

/* Makes the node a root of every graph that is flattened until the extras are dropped. If memory
 * runs out it is left out. Both need the graph's lock. */
void ar_add_extra_root(ar_flat *flat, ar_node *node);
void ar_drop_extra_roots(ar_flat *flat);

/* Plans the graph that was flattened last. Needs no lock on the live one. */
ar_status ar_plan_flat(ar_flat *flat, const ar_target *target, ar_policy policy, ar_plan *plan,
                       ar_error *error);
/* Whether the scalars of the graph lie within a plan's bounds, as they do for a plan just made. */
bool ar_suits_scalars(const ar_flat *flat, const ar_plan *plan);

#endif
