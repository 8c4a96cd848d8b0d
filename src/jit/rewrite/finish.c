/* Ends the rewriting: drops the nodes that nothing needs, and numbers the rest inputs first.
 *
 * The live graph is not rewritten. A value that stays pending there is later computed from its
 * original inputs, so the plan must not overwrite those, even where it no longer reads them. */
#include "jit/rewrite/rewriter.h"

#include <stdlib.h>

typedef struct {
    bool needed;
    bool reachable; /* from outside, once the plan has run */
    int number;     /* in the result */
} fate;

/* Lists every node, with the added ones just before the node that they were added for. The given
 * nodes go in `order`, or by number if that is null. */
static void list_nodes(const ar_rewriter *rewriter, const int32_t *order, int32_t *list)
{
    for (int i = 0; i < rewriter->given->count; i++) {
        int n = order ? order[i] : i;
        const ar_edit *edit = &rewriter->edits[n];
        for (int added = 0; added < edit->added_count; added++)
            *list++ = edit->first_added + added;
        *list++ = n;
    }
}

static void find_needed(const ar_graph *graph, const int32_t *inputs_first, fate *fates)
{
    for (int i = graph->count - 1; i >= 0; i--) {
        const ar_graph_node *node = &graph->nodes[inputs_first[i]];
        bool needed = fates[inputs_first[i]].needed |= node->flags & AR_NODE_OUTPUT;
        for (int k = 0; needed && k < 3 && node->input[k] >= 0; k++)
            fates[node->input[k]].needed = true;
    }
    /* An OPAQUE node makes all of its results at once. */
    for (int n = 0; n < graph->count; n++)
        if (graph->nodes[n].op == AR_OP_RESULT)
            fates[n].needed = fates[graph->nodes[n].input[0]].needed;
}

/* The planner keeps the inputs of a node that stays pending, but only those that it sees. */
static void protect_original_inputs(ar_rewriter *rewriter, fate *fates)
{
    for (int n = rewriter->given->count - 1; n >= 0; n--) {
        ar_graph_node *node = &rewriter->nodes[n];
        const ar_edit *edit = &rewriter->edits[n];
        if (!fates[n].reachable && !(node->flags & AR_NODE_SHARED))
            continue;
        if (fates[n].needed && edit->costly)
            node->flags |= AR_NODE_OUTPUT;
        if (fates[n].needed && (node->flags & AR_NODE_OUTPUT || ar_op_is_stored(node->op)))
            continue;
        const int32_t *inputs = rewriter->given->nodes[n].input;
        for (int i = 0; i < 3 && inputs[i] >= 0; i++) {
            fates[inputs[i]].reachable = true;
            if (!fates[n].needed || edit->redefined)
                rewriter->nodes[inputs[i]].flags |= AR_NODE_SHARED;
        }
    }
}

/* Gives the number of nodes that are left. */
static int renumber(const ar_rewriter *rewriter, const int32_t *inputs_first, fate *fates,
                    ar_graph_node *nodes, int32_t *origins)
{
    int count = 0;
    for (int i = 0; i < rewriter->graph.count; i++) {
        int n = inputs_first[i];
        if (!fates[n].needed)
            continue;
        nodes[count] = rewriter->nodes[n];
        for (int k = 0; k < 3 && nodes[count].input[k] >= 0; k++)
            nodes[count].input[k] = fates[nodes[count].input[k]].number;
        origins[count] = n < rewriter->given->count ? n : -1;
        fates[n].number = count++;
    }
    return count;
}

static void keep_recorded_order(const ar_rewriter *rewriter, const fate *fates, int32_t *order)
{
    list_nodes(rewriter, rewriter->order ? rewriter->order : rewriter->given->order, order);
    for (int i = 0, count = 0; i < rewriter->graph.count; i++)
        if (fates[order[i]].needed)
            order[count++] = fates[order[i]].number;
}

static bool finish(ar_rewriter *rewriter, ar_rewritten *result)
{
    size_t most = (size_t)rewriter->graph.count;
    result->origins = malloc(most * sizeof *result->origins);
    if (!result->origins)
        return false;
    fate *fates = calloc(most, sizeof *fates);
    ar_graph_node *nodes = malloc(most * sizeof *nodes);
    int32_t *order = calloc(most, sizeof *order);
    result->graph = (ar_graph){.nodes = nodes,
                               .data = rewriter->data,
                               .data_count = rewriter->graph.data_count,
                               .order = order};
    rewriter->data = NULL;
    bool allocated = fates && nodes && order;
    if (allocated) {
        list_nodes(rewriter, rewriter->order, order);
        find_needed(&rewriter->graph, order, fates);
        protect_original_inputs(rewriter, fates);
        result->graph.count = renumber(rewriter, order, fates, nodes, result->origins);
        keep_recorded_order(rewriter, fates, order);
    }
    free(fates);
    return allocated;
}

bool ar_end_rewriting(ar_rewriter *rewriter, ar_rewritten *result)
{
    bool done = !rewriter->failed && (!rewriter->edits || finish(rewriter, result));
    result->bounds = rewriter->bounds;
    result->bound_count = rewriter->bound_count;
    free(rewriter->uses);
    free(rewriter->nodes);
    free(rewriter->data);
    free(rewriter->edits);
    return done;
}
