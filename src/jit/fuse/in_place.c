/* Chooses between the two ways to compute an update that is an anchor: a pass over the whole array,
 * or a store into the buffer of its base. The second needs a base that is in memory anyway, and
 * that nothing reads afterwards. A turn is a place in the order of recording. */
#include "base/util.h"
#include "jit/fuse/pieces.h"

#include <stdlib.h>

typedef struct {
    int turn;
    int needed;  /* the last turn at which it is computed */
    int read;    /* the last at which it is read, other than thinly or as the base of an update */
    bool kept;   /* it may be needed after the plan has run */
    int updater; /* the node that could overwrite it, or -1 */
} lifespan;

static void find_lifespans(const ar_planner *planner, lifespan *spans)
{
    const ar_graph *graph = planner->graph;
    for (int turn = 0; turn < graph->count; turn++)
        spans[graph->order[turn]] = (lifespan){.turn = turn, .updater = -1};
    for (int n = graph->count - 1; n >= 0; n--) {
        const ar_graph_node *node = &graph->nodes[n];
        lifespan *own = &spans[n];
        own->needed = planner->facts[n].anchor ? own->turn : own->needed;
        own->kept |= node->flags != 0;
        for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
            lifespan *input = &spans[node->input[i]];
            input->needed = (int)ar_max64(input->needed, own->needed);
            input->kept |= own->kept && !planner->facts[n].anchor;
            if (i > 0 || (node->op != AR_OP_UPDATE_SLICE && !ar_is_thin_read(planner, n)))
                input->read = (int)ar_max64(input->read, own->needed);
        }
    }
}

/* The anchors bound the size of an inlined expression, and so this search. */
static bool reads(const ar_planner *planner, int n, int array)
{
    const int32_t *inputs = planner->graph->nodes[n].input;
    for (int i = 0; !planner->facts[n].anchor && i < 3 && inputs[i] >= 0; i++)
        if ((i == 0 || inputs[i] != inputs[i - 1]) && reads(planner, inputs[i], array))
            return true;
    return n == array;
}

/* The anchor at the foot of a chain of inlined updates that serve only each other, or -1. */
static int foot_of(const ar_planner *planner, const ar_update_use *uses, const lifespan *spans,
                   int n, int *length)
{
    const ar_graph_node *nodes = planner->graph->nodes;
    for (*length = 1;; ++*length) {
        int base = nodes[n].input[0];
        if (spans[base].kept || uses[base].updates != 1)
            return -1;
        if (planner->facts[base].anchor)
            return spans[base].read <= spans[n].turn ? base : -1;
        if (nodes[base].op != AR_OP_UPDATE_SLICE || uses[base].other_uses != 1 ||
            planner->facts[base].first_piece >= 0)
            return -1;
        n = base;
    }
}

/* An update that is most of its array, and reads that too, saves nothing in place. As a pass it
 * can share a kernel with those of other arrays, and is right whichever elements it reads. */
static bool gains_in_place(const ar_planner *planner, int last, int foot)
{
    for (int n = last; n != foot; n = planner->graph->nodes[n].input[0]) {
        int update = planner->graph->nodes[n].input[1];
        if (2 * planner->facts[update].size > planner->facts[n].size &&
            reads(planner, update, foot))
            return false;
    }
    return true;
}

static void consider_chain(ar_planner *planner, const ar_update_use *uses, const lifespan *spans,
                           int last)
{
    const ar_graph *graph = planner->graph;
    int length, foot = foot_of(planner, uses, spans, last, &length);
    /* A pass may share its kernel with other work, and each update in place is a launch. */
    if (foot < 0 ||
        planner->facts[last].size < length * ar_thresholds_of(planner->target)->launch_elements)
        return;
    bool in_memory =
        planner->facts[foot].stored || ar_is_in_pieces(&planner->facts[foot]) || uses[foot].views;
    if (!in_memory || !gains_in_place(planner, last, foot))
        return;
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(graph->nodes[last].rank, ar_graph_dims(graph, last), strides);
    for (int n = last; n != foot; n = graph->nodes[n].input[0]) {
        ar_fact *fact = &planner->facts[n];
        fact->anchor = true;
        fact->first_piece = n;
        fact->piece_offset = ar_corner_offset(graph, n, strides);
        fact->overwrites = graph->nodes[n].input[0];
    }
}

static void note_updater(const ar_planner *planner, int n, lifespan *spans)
{
    const ar_graph *graph = planner->graph;
    if (planner->facts[n].overwrites >= 0)
        spans[planner->facts[n].overwrites].updater = n;
    if (graph->nodes[n].op != AR_OP_OPAQUE)
        return;
    const ar_opaque_attributes *opaque = &ar_graph_attributes(graph, n)->opaque;
    int arrays[AR_MAX_OPERANDS];
    ar_opaque_arrays(graph, n, arrays);
    for (int i = 0; i < opaque->output_count; i++) {
        const ar_opaque_output *output = &opaque->outputs[i];
        if (output->updates && output->bytes)
            spans[arrays[ar_operand_of_input(opaque, (int)output->updates - 1)]].updater = n;
    }
}

/* If a thin read were inlined into a kernel that runs after the update, or left pending, the whole
 * array would have to be copied for it. A view of the array itself needs nothing else, so it can go
 * first even if it was recorded later. */
static void read_before_update(ar_planner *planner, const lifespan *spans, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    int source = ar_through_reshapes(planner->graph, node->input[0]);
    int updater = spans[source].updater;
    if (updater < 0 || planner->graph->nodes[source].flags ||
        (spans[n].needed <= spans[updater].turn && !spans[n].kept))
        return;
    planner->facts[n].anchor = true;
    planner->facts[n].stored |= spans[n].kept;
    if (node->op == AR_OP_GATHER || source != node->input[0])
        return;
    planner->facts[n].next_early_read = planner->facts[updater].next_early_read;
    planner->facts[updater].next_early_read = n;
}

bool ar_update_in_place(ar_planner *planner, const ar_update_use *uses)
{
    const ar_graph *graph = planner->graph;
    lifespan *spans = calloc((size_t)graph->count, sizeof *spans);
    if (!spans)
        return false;
    find_lifespans(planner, spans);
    for (int n = 0; n < graph->count; n++)
        if (graph->nodes[n].op == AR_OP_UPDATE_SLICE && planner->facts[n].anchor &&
            planner->facts[n].first_piece < 0)
            consider_chain(planner, uses, spans, n);
    find_lifespans(planner, spans);
    for (int n = 0; n < graph->count; n++) {
        planner->facts[n].stored |= ar_is_in_pieces(&planner->facts[n]);
        note_updater(planner, n, spans);
    }
    for (int n = 0; n < graph->count; n++)
        if (ar_is_thin_read(planner, n))
            read_before_update(planner, spans, n);
    free(spans);
    return true;
}
