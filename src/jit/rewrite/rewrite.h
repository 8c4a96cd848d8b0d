/* The rewrite stage, the planner's first: it replaces parts of a flat graph with cheaper ones that
 * have the same value. It sees nothing but the graph and the target, so a plan depends on the
 * program alone, and a plan that is found in the cache costs no rewriting. */
#ifndef AR_JIT_REWRITE_REWRITE_H
#define AR_JIT_REWRITE_REWRITE_H

#include "jit/ir/plan.h"

typedef struct {
    ar_graph graph;
    /* For each node, the given graph's node that has the same value, or -1 for a new one. Null if
     * no rule applied, and then `graph` is the given one. */
    int32_t *origins;
    ar_scalar_bound *bounds; /* that rules rely on, with the given graph's numbers */
    int bound_count;
} ar_rewritten;

/* With `any_scalars` the result has no bounds. False if memory ran out. Free the result either way.
 */
bool ar_rewrite(const ar_graph *graph, const ar_target *target, bool any_scalars,
                ar_rewritten *result);
void ar_free_rewritten(ar_rewritten *result);

/* The given graph's number for a node of the rewritten one. It passes on -1. */
static inline int ar_origin_of(const ar_rewritten *rewritten, int node)
{
    return rewritten->origins && node >= 0 ? rewritten->origins[node] : node;
}

#endif
