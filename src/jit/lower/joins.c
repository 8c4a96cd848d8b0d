/* Joins: two arrays side by side, which is what concatenations and rolls are made of.
 *
 * A roll along several axes is a tree of joins whose leaves are all views of one array. Loading
 * each under its guard and selecting takes 2^k loads for k axes. On a target that has no better
 * way, the position is selected instead, and there is one load. */
#include "jit/lower/draft.h"

int ar_first_of_join(const ar_planner *planner, int node)
{
    const ar_graph *graph = planner->graph;
    const ar_graph_node *nodes = graph->nodes;
    int base = nodes[node].input[0];
    if (nodes[node].op != AR_OP_UPDATE_SLICE || nodes[base].op != AR_OP_UPDATE_SLICE ||
        planner->facts[base].anchor)
        return -1;
    int first = nodes[base].input[1], second = nodes[node].input[1];
    if (planner->facts[first].size + planner->facts[second].size != planner->facts[node].size)
        return -1;
    for (int d = 0; d < nodes[node].rank; d++)
        if (ar_graph_attributes(graph, base)->update_slice.corner[d] +
                ar_graph_dims(graph, first)[d] <=
            ar_graph_attributes(graph, node)->update_slice.corner[d])
            return base;
    return -1;
}

static int source_of_join(const ar_planner *planner, int join, int *leaves);

/* The anchor that has all of a node's elements, or -1. It counts the ways that lead there. */
static int source_of(const ar_planner *planner, int n, int *leaves)
{
    const ar_graph_node *nodes = planner->graph->nodes;
    while (!planner->facts[n].anchor && nodes[n].op == AR_OP_VIEW)
        n = nodes[n].input[0];
    if (!planner->facts[n].anchor)
        return source_of_join(planner, n, leaves);
    ++*leaves;
    return n;
}

static int source_of_join(const ar_planner *planner, int join, int *leaves)
{
    const ar_graph_node *nodes = planner->graph->nodes;
    int first = nodes[join].input[0] < 0 ? -1 : ar_first_of_join(planner, join);
    int source = first < 0 ? -1 : source_of(planner, nodes[first].input[1], leaves);
    return source >= 0 && source == source_of(planner, nodes[join].input[1], leaves) ? source : -1;
}

/* Where an element lies in the source. */
typedef struct {
    int value;
    int usual; /* the position that it has in the larger part of every join */
    bool varies;
} address;

static address address_in_join(ar_draft *draft, int join, int position, ar_dtype type);

static address address_of(ar_draft *draft, int n, int position, ar_dtype type)
{
    const ar_graph *graph = draft->planner->graph;
    const ar_fact *facts = draft->planner->facts;
    for (; !facts[n].anchor && graph->nodes[n].op == AR_OP_VIEW; n = graph->nodes[n].input[0]) {
        const ar_view_attributes *view = &ar_graph_attributes(graph, n)->view;
        position =
            ar_view_position(draft, position, graph->nodes[n].rank, ar_graph_dims(graph, n),
                             view->strides, view->offset, facts[graph->nodes[n].input[0]].size);
    }
    if (!facts[n].anchor)
        return address_in_join(draft, n, position, type);
    return (address){ar_build_position(draft, type, &draft->positions[position]), position, false};
}

static address address_in_join(ar_draft *draft, int join, int position, ar_dtype type)
{
    const ar_planner *planner = draft->planner;
    int base = ar_first_of_join(planner, join), in_first, in_second;
    int first = planner->graph->nodes[base].input[1], second = planner->graph->nodes[join].input[1];
    int at_first = ar_update_position(draft, position, base, &in_first);
    int at_second = ar_update_position(draft, position, join, &in_second);
    if (at_first < 0 && at_second < 0)
        return (address){ar_build_const(draft, type, 0), 0, false};
    if (at_second < 0)
        return address_of(draft, first, at_first, type);
    address b = address_of(draft, second, at_second, type);
    if (at_first < 0 || in_second < 0)
        return b;
    address a = address_of(draft, first, at_first, type);
    return (address){ar_build_select(draft, in_second, b.value, a.value),
                     planner->facts[first].size > planner->facts[second].size ? a.usual : b.usual,
                     true};
}

/* The load keeps the usual position, from which a scheduler learns how it walks, and has the
 * difference as its loaded offset. */
bool ar_load_through_joins(ar_draft *draft, int node, int position, ar_value *value)
{
    const ar_planner *planner = draft->planner;
    int leaves = 0;
    int source = ar_thresholds_of(planner->target)->selects_positions
                     ? source_of_join(planner, node, &leaves)
                     : -1;
    if (source < 0 || leaves <= 2 || planner->facts[source].draft >= draft->number)
        return false;
    ar_dtype type = planner->facts[source].size <= INT32_MAX ? AR_I32 : AR_I64;
    address found = address_in_join(draft, node, position, type);
    if (!found.varies)
        return false;
    ar_position load = draft->positions[found.usual];
    load.dynamic = AR_NO_VALUE;
    load.guard = draft->positions[position].guard;
    load.dynamic =
        ar_build_binary(draft, AR_OP_SUB, found.value, ar_build_position(draft, type, &load));
    *value = ar_build_load(draft, source, ar_position_number(draft, &load));
    return true;
}
