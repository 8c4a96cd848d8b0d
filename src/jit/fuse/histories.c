#include "jit/fuse/histories.h"

#include <stdlib.h>

/* Fewer such values are likely a program's last intermediates, which it will never read. */
#define LEAST_HISTORY 4

static bool stays_pending(const ar_planner *planner, int n)
{
    return planner->graph->nodes[n].flags && !planner->facts[n].anchor;
}

/* `holders` counts, for each stored node, the values that stay pending and read it. */
static bool frees_its_size(const ar_planner *planner, const ar_expression *expressions,
                           const int *holders, int n)
{
    const ar_graph_node *nodes = planner->graph->nodes;
    if (!stays_pending(planner, n) || !ar_op_is_elementwise(nodes[n].op))
        return false;
    size_t freed = 0;
    for (int s = 0; s < expressions[n].source_count; s++) {
        int source = expressions[n].sources[s];
        freed += !nodes[source].flags && holders[source] == 1 ? ar_node_bytes(planner, source) : 0;
    }
    return freed >= ar_node_bytes(planner, n);
}

bool ar_store_histories(ar_planner *planner, const ar_expression *expressions)
{
    int count = planner->graph->count, found = 0;
    int *holders = calloc((size_t)count, sizeof *holders);
    if (!holders)
        return false;
    for (int n = 0; n < count; n++)
        for (int s = 0; stays_pending(planner, n) && s < expressions[n].source_count; s++)
            holders[expressions[n].sources[s]]++;
    for (int n = 0; n < count; n++)
        found += frees_its_size(planner, expressions, holders, n);
    for (int n = 0; found >= LEAST_HISTORY && n < count; n++)
        if (frees_its_size(planner, expressions, holders, n))
            planner->facts[n].anchor = planner->facts[n].stored = true;
    free(holders);
    return true;
}
