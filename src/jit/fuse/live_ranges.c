/* Goes through the nodes in the order of recording, and keeps count of the overdue bytes: those of
 * temporaries that only inlined expressions still need. A turn is a place in that order. */
#include "jit/fuse/live_ranges.h"

#include "base/util.h"

#include <stdlib.h>

/* Temporaries that are tracked for one expression: as many as it may read. */
#define MAX_SOURCES 32
/* A temporary under this share of an expression that reads it is ignored. */
#define IGNORED_SHARE 4
/* An anchor takes memory itself, so it must free more than this many times its own size. */
#define LEAST_GAIN 2

typedef struct {
    int last_turn;     /* of its direct users */
    int overdue_until; /* the turn until which a temporary is counted as overdue */
    int sources[MAX_SOURCES], source_count; /* the temporaries that it reads, if it is inlined */
} live_range;

typedef struct {
    size_t made;  /* bytes of the anchors before this turn */
    size_t freed; /* bytes that are overdue until this turn */
} moment;

typedef struct {
    ar_planner *planner;
    live_range *ranges;
    moment *moments;
    size_t overdue;
} survey;

/* Whether the plan may have to find memory for the node. */
static bool is_made(const ar_planner *planner, int n)
{
    ar_op op = planner->graph->nodes[n].op;
    return planner->facts[n].anchor && op != AR_OP_LEAF && op != AR_OP_OPAQUE;
}

static void add_source(live_range *to, int source)
{
    for (int i = 0; i < to->source_count; i++)
        if (to->sources[i] == source)
            return;
    if (to->source_count < MAX_SOURCES)
        to->sources[to->source_count++] = source;
}

static void gather_sources(survey *state, int n)
{
    const ar_graph_node *nodes = state->planner->graph->nodes;
    for (int i = 0; i < 3 && nodes[n].input[i] >= 0; i++) {
        int input = nodes[n].input[i];
        const live_range *below = &state->ranges[input];
        if (is_made(state->planner, input) && !nodes[input].flags &&
            IGNORED_SHARE * ar_node_bytes(state->planner, input) >=
                ar_node_bytes(state->planner, n))
            add_source(&state->ranges[n], input);
        for (int s = 0; !state->planner->facts[input].anchor && s < below->source_count; s++)
            add_source(&state->ranges[n], below->sources[s]);
    }
}

static void count_as_overdue(survey *state, int source, int turn, int until)
{
    live_range *own = &state->ranges[source];
    size_t bytes = ar_node_bytes(state->planner, source);
    if (own->overdue_until >= until)
        return;
    if (own->overdue_until > turn)
        state->moments[own->overdue_until].freed -= bytes;
    else
        state->overdue += bytes;
    state->moments[own->overdue_until = until].freed += bytes;
}

/* Anchors the node if that frees much more than it takes, and the plan has used up its spare
 * memory. */
static void decide(survey *state, int n, int turn)
{
    const live_range *own = &state->ranges[n];
    size_t freeable = 0, added = 0, bytes = ar_node_bytes(state->planner, n);
    for (int s = 0; s < own->source_count; s++) {
        const live_range *source = &state->ranges[own->sources[s]];
        size_t held =
            source->last_turn < own->last_turn ? ar_node_bytes(state->planner, own->sources[s]) : 0;
        freeable += held;
        added += source->overdue_until > turn ? 0 : held;
    }
    /* Nothing is gained unless other values need the room meanwhile. */
    size_t meanwhile = state->moments[own->last_turn].made - state->moments[turn].made;
    if (!freeable || meanwhile < bytes)
        return;
    if (freeable > LEAST_GAIN * bytes &&
        state->overdue + added > ar_spare_bytes(state->planner->target)) {
        state->planner->facts[n].anchor = true;
        return;
    }
    for (int s = 0; s < own->source_count; s++)
        if (state->ranges[own->sources[s]].last_turn < own->last_turn)
            count_as_overdue(state, own->sources[s], turn, own->last_turn);
}

static void take_turns(survey *state)
{
    const ar_graph *graph = state->planner->graph;
    for (int turn = 0; turn < graph->count; turn++) {
        int n = graph->order[turn];
        for (int i = 0; i < 3 && graph->nodes[n].input[i] >= 0; i++)
            state->ranges[graph->nodes[n].input[i]].last_turn = turn;
        state->moments[turn + 1].made =
            state->moments[turn].made +
            (is_made(state->planner, n) ? ar_node_bytes(state->planner, n) : 0);
    }
    for (int turn = 0; turn < graph->count; turn++) {
        int n = graph->order[turn];
        state->overdue -= state->moments[turn].freed;
        if (state->planner->facts[n].anchor)
            continue;
        gather_sources(state, n);
        if (graph->nodes[n].op != AR_OP_LIST)
            decide(state, n, turn);
    }
}

bool ar_shorten_live_ranges(ar_planner *planner)
{
    size_t count = (size_t)planner->graph->count, made = 0;
    for (int n = 0; n < planner->graph->count; n++)
        made +=
            is_made(planner, n) && !planner->graph->nodes[n].flags ? ar_node_bytes(planner, n) : 0;
    if (made <= ar_spare_bytes(planner->target))
        return true;
    survey state = {planner, calloc(count, sizeof(live_range)), calloc(count + 1, sizeof(moment)),
                    0};
    bool allocated = state.ranges && state.moments;
    if (allocated)
        take_turns(&state);
    free(state.ranges);
    free(state.moments);
    return allocated;
}
