/* Weighs one kernel for several steps against a pass for each. */
#include "base/util.h"
#include "jit/stencil/chain.h"
#include "jit/tuning/gpu.h"

/* A kernel needs all of its arrays at once, where separate steps take them by turns. So the
 * temporaries that are made for it or by it may be this many times what was there before. */
#define TEMPORARY_FACTOR 2

static bool is_output(const ar_fusion *fusion, int node)
{
    for (int i = 0; i < fusion->stencil->output_count; i++)
        if (fusion->outputs[i] == node)
            return true;
    return false;
}

/* The bytes that separate passes would move, or 0 if no step would read another from memory. One
 * surely does if it is through a view. The base of an update may cost nothing, so it does not count
 * as read. */
static double bytes_of_passes(const ar_chain *chain, const ar_fusion *fusion)
{
    const ar_graph *graph = chain->planner->graph;
    bool read[AR_MAX_LINKS] = {false}, viewed[AR_MAX_LINKS] = {false}, chained = false;
    double bytes = 0;
    for (int i = fusion->link_count - 1; i >= 0; i--) {
        const ar_link *link = &chain->links[i];
        if (!link->whole || link->kind == AR_LINK_SCALAR)
            continue;
        const ar_graph_node *node = &graph->nodes[link->node];
        bool step = link->kind == AR_LINK_COMPUTED && chain->planner->facts[link->node].anchor;
        int trips = !step       ? link->kind == AR_LINK_LOADED && read[i]
                    : viewed[i] ? 2
                                : is_output(fusion, link->node);
        bytes += trips * ar_dtypes[node->dtype].size;
        chained |= step && viewed[i];
        bool shifts =
            (viewed[i] && !step) || (node->op == AR_OP_VIEW && !ar_is_reshape(graph, link->node));
        for (int k = node->op == AR_OP_UPDATE_SLICE; k < 3 && link->input[k] >= 0; k++) {
            read[link->input[k]] = true;
            viewed[link->input[k]] |= shifts;
        }
    }
    return chained ? bytes * ar_grid_points(fusion->stencil) : 0;
}

/* To write and read the inputs that separate passes would not store. */
static double extra_bytes(const ar_planner *planner, const ar_fusion *fusion)
{
    double bytes = 0;
    for (int i = 0; i < fusion->stencil->input_count; i++)
        if (!planner->facts[fusion->operands[i]].anchor)
            bytes += 2 * (double)ar_node_bytes(planner, fusion->operands[i]);
    return bytes;
}

/* Separate passes may be in place, and need room for one step at most. So what the kernel needs
 * beyond that must not be large. */
static bool has_room(const ar_chain *chain, const ar_fusion *fusion)
{
    const ar_planner *planner = chain->planner;
    int64_t step = (int64_t)ar_node_bytes(planner, chain->links[chain->steps[0]].node);
    int64_t old = 0, temporary = 0, lasting = 0;
    for (int i = 0; i < fusion->stencil->input_count; i++) {
        int node = fusion->operands[i];
        bool was_there =
            planner->graph->nodes[node].op == AR_OP_LEAF ||
            (planner->facts[node].anchor && chain->facts[node].turn < chain->first_turn);
        *(was_there ? &old : &temporary) += (int64_t)ar_node_bytes(planner, node);
    }
    for (const int *node = fusion->outputs; node < fusion->outputs + fusion->stencil->output_count;
         node++)
        *(chain->facts[*node].wanted ? &lasting : &temporary) +=
            (int64_t)ar_node_bytes(planner, *node);
    return temporary <= TEMPORARY_FACTOR * ar_max64(old, step) &&
           temporary + lasting - step <= (int64_t)(planner->target->memory_bytes / AR_LARGE_SHARE);
}

double ar_time_saved(const ar_chain *chain, ar_fusion *fusion)
{
    const ar_target *target = chain->planner->target;
    double bytes = bytes_of_passes(chain, fusion);
    if (bytes == 0 || !has_room(chain, fusion))
        return 0;
    double apart = ar_time_of_passes(fusion->stencil, target, bytes);
    double together =
        ar_choose_tiling(fusion->stencil, target) + extra_bytes(chain->planner, fusion);
    return together * ar_gpu_tuning.chain_least_gain < apart ? apart - together : 0;
}
