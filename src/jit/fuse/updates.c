/* Finds runs of patches, and the reads that must come before an update in place. */
#include "jit/fuse/updates.h"

static bool is_patch(const ar_planner *planner, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    return node->op == AR_OP_UPDATE_SLICE &&
           ar_is_thin(planner->facts[node->input[1]].size, planner->facts[n].size);
}

/* Whether a node reads only a thin part of its first input. */
static bool is_thin_read(const ar_planner *planner, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    return (node->op == AR_OP_VIEW || node->op == AR_OP_DYNAMIC_SLICE ||
            node->op == AR_OP_GATHER) &&
           ar_is_thin(planner->facts[n].size, planner->facts[node->input[0]].size);
}

static void note_updater(const ar_graph *graph, int node, ar_update_use *uses)
{
    const ar_opaque_attributes *opaque = &ar_graph_attributes(graph, node)->opaque;
    int arrays[AR_MAX_OPERANDS];
    ar_opaque_arrays(graph, node, arrays);
    for (int i = 0; i < opaque->output_count; i++) {
        const ar_opaque_output *output = &opaque->outputs[i];
        if (!output->updates || !output->bytes)
            continue;
        int updated = arrays[ar_operand_of_input(opaque, (int)output->updates - 1)];
        if (!graph->nodes[updated].flags)
            uses[updated].updater = node;
    }
}

/* If a thin read were inlined into a kernel that runs after the update, the whole array would have
 * to be copied for it. A view of the array itself needs nothing else, so it can go first even if it
 * was recorded later. */
static void read_before_update(ar_planner *planner, const ar_update_use *uses, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    int source = ar_through_reshapes(planner->graph, node->input[0]), opaque = uses[source].updater;
    if (opaque < 0)
        return;
    planner->facts[n].anchor = true;
    if (node->op == AR_OP_GATHER || source != node->input[0])
        return;
    planner->facts[n].next_early_read = planner->facts[opaque].next_early_read;
    planner->facts[opaque].next_early_read = n;
}

void ar_find_updates(ar_planner *planner, ar_update_use *uses)
{
    const ar_graph *graph = planner->graph;
    for (int n = 0; n < graph->count; n++) {
        const ar_graph_node *node = &graph->nodes[n];
        uses[n].updater = -1;
        for (int i = 0; i < 3 && node->input[i] >= 0; i++)
            if (i == 0 && is_thin_read(planner, n))
                uses[node->input[i]].thin_uses++;
            else
                uses[node->input[i]].other_uses++;
        if (is_patch(planner, n))
            uses[node->input[0]].under_patch = true;
        if (node->op == AR_OP_OPAQUE)
            note_updater(graph, n, uses);
    }
    for (int n = 0; n < graph->count; n++) {
        if (is_thin_read(planner, n))
            read_before_update(planner, uses, n);
        planner->facts[n].base_is_read =
            is_patch(planner, n) && uses[graph->nodes[n].input[0]].thin_uses;
    }
}

static bool leads_to_patch(const ar_update_use *use)
{
    return use->under_patch && use->other_uses == 1;
}

bool ar_is_reread_patch(const ar_planner *planner, const ar_update_use *uses, int node)
{
    return uses[node].thin_uses && leads_to_patch(&uses[node]) && is_patch(planner, node) &&
           !planner->facts[node].anchor;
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
