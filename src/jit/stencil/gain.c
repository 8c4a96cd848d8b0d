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

static bool is_step(const ar_chain *chain, const ar_link *link)
{
    return link->whole && link->kind == AR_LINK_COMPUTED &&
           chain->planner->facts[link->node].anchor;
}

/* The first pass that could compute each link. A view of a step has to wait for the next one. */
static void find_passes(const ar_chain *chain, int count, int *passes)
{
    const ar_graph *graph = chain->planner->graph;
    int stored[AR_MAX_LINKS]; /* the first pass that finds in memory all the steps that it reads */
    for (int i = 0; i < count; i++) {
        const ar_link *link = &chain->links[i];
        bool shifts = link->whole && graph->nodes[link->node].op == AR_OP_VIEW &&
                      !ar_is_reshape(graph, link->node);
        passes[i] = stored[i] = 0;
        for (int k = 0; k < 3 && link->input[k] >= 0; k++) {
            stored[i] = (int)ar_max64(stored[i], stored[link->input[k]]);
            passes[i] = (int)ar_max64(passes[i], (shifts ? stored : passes)[link->input[k]]);
        }
        stored[i] = is_step(chain, link) ? passes[i] + 1 : stored[i];
    }
}

/* The bytes that separate passes would move, or 0 if there would be only one. The base of an update
 * may cost nothing, so it does not count as read. */
static double bytes_of_passes(const ar_chain *chain, const ar_fusion *fusion)
{
    int passes[AR_MAX_LINKS] = {0};
    uint64_t readers[AR_MAX_LINKS] = {0}; /* a bit for each pass */
    find_passes(chain, fusion->link_count, passes);
    double bytes = 0;
    bool chained = false;
    for (int i = fusion->link_count - 1; i >= 0; i--) {
        const ar_link *link = &chain->links[i];
        const ar_graph_node *node = &chain->planner->graph->nodes[link->node];
        if (!link->whole)
            continue;
        int trips = link->kind == AR_LINK_LOADED ? __builtin_popcountll(readers[i]) : 0;
        if (is_step(chain, link)) {
            int reads = __builtin_popcountll(readers[i] & ~ar_bit(passes[i]));
            trips = reads + (reads || is_output(fusion, link->node));
            chained |= reads > 0;
            readers[i] = ar_bit(passes[i]);
        }
        bytes += trips * ar_dtypes[node->dtype].size;
        for (int k = node->op == AR_OP_UPDATE_SLICE; k < 3 && link->input[k] >= 0; k++)
            readers[link->input[k]] |= readers[i];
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
