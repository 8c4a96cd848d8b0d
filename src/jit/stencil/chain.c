/* Finds a chain: takes one anchor after another, and follows each down to the arrays that it reads.
 * Whatever is neither elementwise nor a box of an array is left outside the chain, and loaded. */
#include "jit/stencil/chain.h"

#include "base/util.h"
#include "jit/tuning/gpu.h"

#include <stdlib.h>
#include <string.h>

/* Nodes that are looked at from a chain's first, which keeps planning linear. */
#define MOST_TURNS 2048
/* Along an axis. Coordinates then fit 32 bits even a period beyond the grid. */
#define LONGEST_EXTENT (1 << 30)

static int add_link(ar_chain *chain, int node, const int32_t *extent, bool broadcast);

static int grid_axes(int rank)
{
    return 1 << AR_X | (rank > 1) << AR_Z | (rank > 2) << AR_Y;
}

static int long_axes(const int32_t *extent)
{
    return (extent[AR_Z] > 1) << AR_Z | (extent[AR_Y] > 1) << AR_Y | (extent[AR_X] > 1) << AR_X;
}

static int long_axis_count(const ar_graph *graph, int node)
{
    int count = 0;
    for (int d = 0; d < graph->nodes[node].rank; d++)
        count += ar_graph_dims(graph, node)[d] > 1;
    return count;
}

/* Takes numbers for each axis of a node to the grid's `axes`, which stand for those whose extent is
 * above 1. The rest of the grid's get `otherwise`. */
static void to_grid(const ar_graph *graph, int node, int axes, const int64_t *numbers,
                    int otherwise, int32_t *result)
{
    for (int axis = 0, d = 0; axis < AR_GRID_AXES; axis++) {
        while (axes >> axis & 1 && ar_graph_dims(graph, node)[d] == 1)
            d++;
        result[axis] = axes >> axis & 1 ? (int32_t)numbers[d++] : otherwise;
    }
}

/* False unless the node has as many long axes as `axes` names, and 32 bits reach all of it. */
static bool find_extent(const ar_graph *graph, int node, int axes, int32_t *extent)
{
    if (long_axis_count(graph, node) != __builtin_popcount((unsigned)axes) ||
        ar_graph_size(graph, node) > INT32_MAX)
        return false;
    to_grid(graph, node, axes, ar_graph_dims(graph, node), 1, extent);
    return extent[AR_X] <= LONGEST_EXTENT;
}

static bool is_near(const ar_chain *chain, const int32_t *extent)
{
    bool near = long_axes(extent) == grid_axes(chain->rank);
    for (int axis = 0; axis < AR_GRID_AXES; axis++)
        near &= abs(extent[axis] - chain->extent[axis]) <= ar_gpu_tuning.chain_halo;
    return near;
}

static bool is_whole(const ar_chain *chain, int node, int32_t *extent)
{
    return find_extent(chain->planner->graph, node, grid_axes(chain->rank), extent) &&
           is_near(chain, extent);
}

void ar_grid_strides(const int32_t *extent, int32_t *stride)
{
    for (int axis = AR_X, step = 1; axis >= 0; step *= extent[axis--])
        stride[axis] = extent[axis] > 1 ? step : 0;
}

int64_t ar_least_chain_points(const ar_target *target)
{
    return ar_gpu_tuning.chain_waves * ar_gpu_tuning.busy_threads * target->compute_units;
}

/* Whether a view is a box of an input that can be a link too. If so, it sets the box's origin. */
static bool is_box(const ar_chain *chain, ar_link *view, int32_t *outer)
{
    const ar_graph *graph = chain->planner->graph;
    const ar_view_attributes *attributes = &ar_graph_attributes(graph, view->node)->view;
    int input = graph->nodes[view->node].input[0], axes = long_axes(view->box.extent);
    if (!is_whole(chain, input, outer) &&
        (view->whole || !find_extent(graph, input, axes, outer) ||
         (chain->planner->facts[input].anchor && !chain->facts[input].follows)))
        return false;
    int32_t strides[AR_GRID_AXES], dense[AR_GRID_AXES];
    to_grid(graph, view->node, axes, attributes->strides, 0, strides);
    ar_grid_strides(outer, dense);
    bool box = true;
    for (int axis = 0; axis < AR_GRID_AXES; axis++) {
        int32_t first = dense[axis] ? (int32_t)(attributes->offset / dense[axis] % outer[axis]) : 0;
        view->box.origin[axis] = first;
        box &= (view->box.extent[axis] == 1 || strides[axis] == dense[axis]) &&
               view->box.extent[axis] <= outer[axis] - first;
    }
    return box;
}

static bool add_update_inputs(ar_chain *chain, ar_link *link)
{
    const ar_graph *graph = chain->planner->graph;
    const int32_t *inputs = graph->nodes[link->node].input;
    int axes = long_axes(link->box.extent);
    int32_t inner[AR_GRID_AXES];
    to_grid(graph, link->node, axes, ar_graph_dims(graph, inputs[1]), 1, inner);
    to_grid(graph, link->node, axes, ar_graph_attributes(graph, link->node)->update_slice.corner, 0,
            link->box.origin);
    return (link->input[0] = add_link(chain, inputs[0], link->box.extent, false)) >= 0 &&
           (link->input[1] = add_link(chain, inputs[1], inner, false)) >= 0;
}

static bool add_operands(ar_chain *chain, ar_link *link)
{
    const ar_graph *graph = chain->planner->graph;
    const ar_graph_node *node = &graph->nodes[link->node];
    for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
        int input = node->input[i], missing = node->rank - graph->nodes[input].rank;
        int64_t dims[AR_MAX_RANK];
        for (int d = 0; d < node->rank; d++)
            dims[d] = d < missing ? 1 : ar_graph_dims(graph, input)[d - missing];
        int32_t extent[AR_GRID_AXES];
        bool broadcast = ar_graph_size(graph, input) != ar_graph_size(graph, link->node);
        to_grid(graph, link->node, long_axes(link->box.extent),
                broadcast ? dims : ar_graph_dims(graph, link->node), 1, extent);
        if ((link->input[i] = add_link(chain, input, extent, broadcast)) < 0)
            return false;
    }
    return true;
}

/* A view is read from its input if neighbouring threads then load neighbouring elements, and no
 * large array has to be stored for it. */
static void make_load(const ar_chain *chain, ar_link *link)
{
    const ar_graph *graph = chain->planner->graph;
    const ar_fact *facts = chain->planner->facts;
    int input = graph->nodes[link->node].input[0];
    link->kind = graph->nodes[link->node].op == AR_OP_SCALAR ? AR_LINK_SCALAR : AR_LINK_LOADED;
    ar_grid_strides(link->box.extent, link->box.stride);
    if (graph->nodes[link->node].op != AR_OP_VIEW || facts[link->node].anchor ||
        facts[input].size > (facts[input].anchor ? INT32_MAX : facts[link->node].size))
        return;
    const ar_view_attributes *view = &ar_graph_attributes(graph, link->node)->view;
    int32_t strides[AR_GRID_AXES];
    to_grid(graph, link->node, long_axes(link->box.extent), view->strides, 0, strides);
    if (link->whole && abs(strides[AR_X]) > 1)
        return;
    memcpy(link->box.stride, strides, sizeof strides);
    link->box.offset = (int32_t)view->offset;
    link->kind = graph->nodes[input].op == AR_OP_SCALAR ? AR_LINK_SCALAR : AR_LINK_LOADED;
    link->node = input;
}

static bool is_local(ar_op op)
{
    return ar_op_is_elementwise(op) || op == AR_OP_VIEW || op == AR_OP_UPDATE_SLICE;
}

/* Whether the kernel should compute a node. An earlier anchor is in memory, but a face of an array
 * is best read from that array, which the kernel is likely to have. */
static bool is_inlined(const ar_chain *chain, const ar_link *link)
{
    const ar_graph_node *node = &chain->planner->graph->nodes[link->node];
    return is_local(node->op) &&
           (!chain->planner->facts[link->node].anchor || chain->facts[link->node].follows ||
            (node->op == AR_OP_VIEW && !link->whole));
}

/* Gives the link of a node that has these extents on the grid, or -1 if there can be none. The
 * recursion is as deep as an inlined expression, which anchor.c bounds. */
static int add_link(ar_chain *chain, int node, const int32_t *extent, bool broadcast)
{
    const ar_graph_node *wiring = &chain->planner->graph->nodes[node];
    ar_chain_fact *fact = &chain->facts[node];
    ar_link link = {
        .node = node, .read = node, .input = {-1, -1, -1}, .whole = is_near(chain, extent)};
    memcpy(link.box.extent, extent, sizeof link.box.extent);
    if (fact->link >= 0 && !broadcast)
        return memcmp(chain->links[fact->link].box.extent, extent, sizeof link.box.extent)
                   ? -1
                   : fact->link;
    int32_t outer[AR_GRID_AXES];
    bool made = !fact->follows;
    if (broadcast || !is_inlined(chain, &link) ||
        (wiring->op == AR_OP_VIEW && !is_box(chain, &link, outer)))
        make_load(chain, &link);
    else if (wiring->op == AR_OP_VIEW)
        made = (link.input[0] = add_link(chain, wiring->input[0], outer, false)) >= 0;
    else
        made = (wiring->op == AR_OP_UPDATE_SLICE ? add_update_inputs : add_operands)(chain, &link);
    if (!made || chain->link_count == AR_MAX_LINKS)
        return -1;
    /* A small array is loaded anew wherever it is read, so it needs no shift. */
    if (link.kind == AR_LINK_COMPUTED || link.whole)
        fact->link = chain->link_count;
    chain->links[chain->link_count] = link;
    return chain->link_count++;
}

static bool can_begin(ar_chain *chain, int node)
{
    const ar_planner *planner = chain->planner;
    chain->rank = long_axis_count(planner->graph, node);
    return planner->facts[node].anchor && is_local(planner->graph->nodes[node].op) &&
           planner->facts[node].size >= ar_least_chain_points(planner->target) &&
           find_extent(planner->graph, node, grid_axes(chain->rank), chain->extent);
}

/* False where the chain ends: at an anchor that depends on it, and that is neither a step nor a
 * small part of one. */
static bool take_turn(ar_chain *chain, int node)
{
    const ar_graph_node *wiring = &chain->planner->graph->nodes[node];
    ar_chain_fact *fact = &chain->facts[node];
    for (int i = 0; i < 3 && wiring->input[i] >= 0; i++)
        fact->follows |= chain->facts[wiring->input[i]].follows;
    int32_t extent[AR_GRID_AXES];
    if (!chain->planner->facts[node].anchor)
        return true;
    if (!is_local(wiring->op) || !is_whole(chain, node, extent))
        return !fact->follows ||
               (is_local(wiring->op) &&
                ar_is_thin(chain->planner->facts[node].size,
                           chain->planner->facts[chain->links[chain->steps[0]].node].size));
    fact->follows = true;
    int link = add_link(chain, node, extent, false);
    if (link >= 0)
        chain->steps[chain->step_count++] = link;
    return link >= 0 && chain->step_count < AR_MAX_CHAIN_STEPS;
}

void ar_find_chain(ar_chain *chain, int turn)
{
    const ar_graph *graph = chain->planner->graph;
    chain->first_turn = chain->end_turn = turn;
    chain->link_count = chain->step_count = 0;
    bool goes_on = can_begin(chain, graph->order[turn]);
    while (goes_on && chain->end_turn < ar_min64(graph->count, turn + MOST_TURNS))
        goes_on = take_turn(chain, graph->order[chain->end_turn++]);
}

void ar_forget_chain(ar_chain *chain)
{
    const ar_graph *graph = chain->planner->graph;
    for (int turn = chain->first_turn; turn < chain->end_turn; turn++)
        chain->facts[graph->order[turn]].follows = false;
    for (int i = 0; i < chain->link_count; i++)
        chain->facts[chain->links[i].read].link = -1;
}
