/* An inlined expression keeps the temporaries that it reads until its last user runs. A total that
 * a loop adds to would so hold dozens of the loop's states at once. It is anchored instead, once
 * such temporaries are larger than it and too large to ignore. */
#include "base/util.h"
#include "jit/fuse/planner.h"

#include <stdlib.h>

#define MAX_SOURCES 32

/* A turn is a place in the order of recording. */
typedef struct {
    int last_turn; /* of its users */
    int until;     /* the turn until which a temporary is counted as lingering */
    int sources[MAX_SOURCES], source_count; /* the temporaries that it reads, if it is inlined */
} span;

typedef struct {
    size_t made;  /* bytes of the anchors before this turn */
    size_t freed; /* bytes that linger until this turn */
} moment;

typedef struct {
    ar_planner *planner;
    span *spans;
    moment *moments;
    size_t lingering;
} survey;

static bool is_made(const ar_planner *planner, int n)
{
    ar_op op = planner->graph->nodes[n].op;
    return planner->facts[n].anchor && op != AR_OP_LEAF && op != AR_OP_OPAQUE;
}

static void add_source(span *to, int source)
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
        const span *below = &state->spans[input];
        if (is_made(state->planner, input) && !nodes[input].flags &&
            4 * ar_node_bytes(state->planner, input) >= ar_node_bytes(state->planner, n))
            add_source(&state->spans[n], input);
        for (int s = 0; !state->planner->facts[input].anchor && s < below->source_count; s++)
            add_source(&state->spans[n], below->sources[s]);
    }
}

static void let_linger(survey *state, int source, int turn, int until)
{
    span *own = &state->spans[source];
    size_t bytes = ar_node_bytes(state->planner, source);
    if (own->until >= until)
        return;
    if (own->until > turn)
        state->moments[own->until].freed -= bytes;
    else
        state->lingering += bytes;
    state->moments[own->until = until].freed += bytes;
}

static void decide(survey *state, int n, int turn)
{
    const span *own = &state->spans[n];
    size_t overdue = 0, added = 0, bytes = ar_node_bytes(state->planner, n);
    for (int s = 0; s < own->source_count; s++) {
        const span *source = &state->spans[own->sources[s]];
        size_t held =
            source->last_turn < own->last_turn ? ar_node_bytes(state->planner, own->sources[s]) : 0;
        overdue += held;
        added += source->until > turn ? 0 : held;
    }
    /* Nothing is gained unless other values need the room meanwhile. */
    size_t meanwhile = state->moments[own->last_turn].made - state->moments[turn].made;
    if (!overdue || meanwhile < bytes)
        return;
    if (overdue > 2 * bytes && state->lingering + added > ar_spare_bytes(state->planner->target)) {
        state->planner->facts[n].anchor = true;
        return;
    }
    for (int s = 0; s < own->source_count; s++)
        if (state->spans[own->sources[s]].last_turn < own->last_turn)
            let_linger(state, own->sources[s], turn, own->last_turn);
}

static void take_turns(survey *state)
{
    const ar_graph *graph = state->planner->graph;
    for (int turn = 0; turn < graph->count; turn++) {
        int n = graph->order[turn];
        for (int i = 0; i < 3 && graph->nodes[n].input[i] >= 0; i++)
            state->spans[graph->nodes[n].input[i]].last_turn = turn;
        state->moments[turn + 1].made =
            state->moments[turn].made +
            (is_made(state->planner, n) ? ar_node_bytes(state->planner, n) : 0);
    }
    for (int turn = 0; turn < graph->count; turn++) {
        int n = graph->order[turn];
        state->lingering -= state->moments[turn].freed;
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
    survey state = {planner, calloc(count, sizeof(span)), calloc(count + 1, sizeof(moment)), 0};
    bool allocated = state.spans && state.moments;
    if (allocated)
        take_turns(&state);
    free(state.spans);
    free(state.moments);
    return allocated;
}
