/* Counts how the users of each node read it, and finds runs of patches. */
#include "jit/fuse/updates.h"

#include "base/util.h"

static bool is_patch(const ar_planner *planner, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    return node->op == AR_OP_UPDATE_SLICE &&
           ar_is_thin(planner->facts[node->input[1]].size, planner->facts[n].size);
}

bool ar_is_thin_read(const ar_planner *planner, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    return (node->op == AR_OP_VIEW || node->op == AR_OP_DYNAMIC_SLICE ||
            node->op == AR_OP_GATHER) &&
           ar_is_thin(planner->facts[n].size, planner->facts[node->input[0]].size);
}

static void count_use(const ar_planner *planner, int n, ar_update_use *first)
{
    ar_op op = planner->graph->nodes[n].op;
    first->updates += op == AR_OP_UPDATE_SLICE || op == AR_OP_DYNAMIC_UPDATE;
    first->under_patch |= is_patch(planner, n);
    if (op == AR_OP_VIEW) {
        first->views++;
        first->largest_view = ar_max64(first->largest_view, planner->facts[n].size);
    }
}

void ar_find_updates(ar_planner *planner, ar_update_use *uses)
{
    const ar_graph *graph = planner->graph;
    for (int n = 0; n < graph->count; n++) {
        const ar_graph_node *node = &graph->nodes[n];
        uses[n].run_base = -1;
        for (int i = 0; i < 3 && node->input[i] >= 0; i++)
            if (i == 0 && ar_is_thin_read(planner, n))
                uses[node->input[i]].thin_uses++;
            else
                uses[node->input[i]].other_uses++;
        if (node->input[0] >= 0)
            count_use(planner, n, &uses[node->input[0]]);
    }
    for (int n = 0; n < graph->count; n++)
        planner->facts[n].base_is_read =
            is_patch(planner, n) && uses[graph->nodes[n].input[0]].thin_uses;
}

static bool leads_to_patch(const ar_update_use *use)
{
    return use->under_patch && use->other_uses == 1;
}

bool ar_is_reread_patch(const ar_planner *planner, const ar_update_use *uses, int node)
{
    return uses[node].thin_uses && leads_to_patch(&uses[node]) && is_patch(planner, node) &&
           uses[node].run_base < 0 && !planner->facts[node].anchor;
}

/* An inlined reread patch is evaluated twice: once as the next patch's base, and once for the thin
 * read. So a run of k such patches may load what lies below it at 2^k positions, and is cut where
 * that would reach the budget. */
bool ar_ends_patches(const ar_planner *planner, ar_update_use *uses, int node, int budget)
{
    int base = planner->graph->nodes[node].input[0];
    if (!is_patch(planner, node) || planner->facts[base].anchor)
        return false;
    int count = uses[base].reread_patches + ar_is_reread_patch(planner, uses, base);
    uses[node].reread_patches = count;
    return count > 0 && (!leads_to_patch(&uses[node]) || 1 << count >= budget);
}
