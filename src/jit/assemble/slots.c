/* Gives each stored value a buffer. A buffer whose value is dead is used again, in place where a
 * kernel reads each element just before writing it. */
#include "base/util.h"
#include "jit/assemble/assembler.h"

#include <string.h>

/* The most recently freed slots that are looked at, which keeps planning linear. */
#define REUSE_CANDIDATES 64
/* A result keeps its buffer, so it may waste only this share of its size, as the pool does. */
#define RESULT_WASTE_SHARE 16

/* A value that stays pending is later computed from its inputs, so those outlive the plan too. */
static void find_lifetimes(ar_assembler *state)
{
    ar_planner *planner = state->planner;
    const ar_graph *graph = planner->graph;
    for (int n = 0; n < graph->count; n++)
        state->lifetimes[n] = (ar_lifetime){.slot = -1, .last_use = -1};
    for (int d = 0; d < planner->draft_count; d++) {
        const ar_draft *draft = planner->drafts[d];
        int arrays[AR_MAX_OPERANDS];
        for (int i = draft->opaque < 0 ? 0 : ar_opaque_arrays(graph, draft->opaque, arrays);
             i-- > 0;)
            state->lifetimes[arrays[i]].last_use = d;
        for (int i = 0; i < draft->now.access_count; i++) {
            int node = draft->accesses[i].node;
            node = draft->accesses[i].store ? planner->facts[node].overwrites : node;
            if (node >= 0) {
                planner->facts[node].stored = true;
                state->lifetimes[node].last_use = d;
            }
        }
    }
    for (int n = graph->count - 1; n >= 0; n--) {
        const ar_graph_node *node = &graph->nodes[n];
        if (!node->flags && !state->lifetimes[n].wanted)
            continue;
        state->lifetimes[n].last_use = AR_FOREVER;
        for (int i = 0; !planner->facts[n].stored && i < 3 && node->input[i] >= 0; i++)
            state->lifetimes[node->input[i]].wanted = true;
    }
}

static int new_slot(ar_plan *plan, size_t bytes, int leaf)
{
    if (!AR_RESERVE(plan->slots, plan->slot_capacity, plan->slot_count + 1))
        return -1;
    plan->slots[plan->slot_count] = (ar_slot){bytes, leaf, -1, -1};
    return plan->slot_count++;
}

/* A temporary may leave half of its slot unused. */
bool ar_is_roomy_enough(size_t room, size_t bytes, bool result)
{
    return room >= bytes && room - bytes <= (result ? bytes / RESULT_WASTE_SHARE : bytes);
}

/* Takes the free slot that is nearest in size. One that the plan allocates may also grow, if it has
 * at least half of what is needed. */
int ar_take_slot(ar_assembler *state, size_t bytes, bool result)
{
    int best = -1;
    size_t least = SIZE_MAX;
    for (int i = state->free_count - 1; i >= 0 && i >= state->free_count - REUSE_CANDIDATES; i--) {
        const ar_slot *slot = &state->plan->slots[state->free_slots[i]];
        size_t gap = slot->bytes > bytes ? slot->bytes - bytes : bytes - slot->bytes;
        bool grows = slot->leaf < 0 && slot->bytes < bytes && gap <= bytes / 2;
        if (gap < least && (grows || ar_is_roomy_enough(slot->bytes, bytes, result))) {
            least = gap;
            best = i;
        }
    }
    if (best < 0)
        return new_slot(state->plan, bytes, -1);
    int number = state->free_slots[best];
    state->free_slots[best] = state->free_slots[--state->free_count];
    if (state->plan->slots[number].bytes < bytes)
        state->plan->slots[number].bytes = bytes;
    return number;
}

void ar_fill_slot(ar_assembler *state, int slot, int node, int step)
{
    ar_slot *filled = &state->plan->slots[slot];
    if (filled->first_write < 0)
        filled->first_write = step;
    if (node < 0)
        return;
    state->lifetimes[node].slot = slot;
    if (state->lifetimes[node].last_use == AR_FOREVER)
        filled->result = node;
}

bool ar_give_slot(ar_assembler *state, int slot)
{
    if (!AR_RESERVE(state->free_slots, state->free_capacity, state->free_count + 1))
        return false;
    state->free_slots[state->free_count++] = slot;
    return true;
}

/* Whether every read of `node` is of the element that `store` is about to write. */
static bool can_overwrite(const ar_nest *nest, const ar_nest_access *store, int node)
{
    const ar_kernel *kernel = nest->kernel;
    if (store->accumulates || kernel->stage_level[store->stage] != kernel->level_count - 1)
        return false;
    for (int i = 0; i < kernel->access_count; i++) {
        const ar_nest_access *load = &nest->accesses[i];
        if (load->node == node &&
            (load->store || !load->plain || load->offset || load->stage > store->stage ||
             ar_dtypes[load->dtype].size != ar_dtypes[store->dtype].size ||
             memcmp(load->step, store->step, sizeof load->step) != 0))
            return false;
    }
    return true;
}

/* The slot of an input that dies in this kernel and can take the output `node`, or -1. */
static int slot_in_place(ar_assembler *state, int draft, int node)
{
    ar_nest *nest = &state->nest;
    const ar_nest_access *store = nest->accesses;
    while (store->node != node)
        store++;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        int input = nest->accesses[i].node;
        if (input < 0 || state->lifetimes[input].last_use != draft ||
            ar_node_bytes(state->planner, input) != ar_node_bytes(state->planner, node) ||
            !ar_is_roomy_enough(state->plan->slots[state->lifetimes[input].slot].bytes,
                                ar_node_bytes(state->planner, node),
                                state->lifetimes[node].last_use == AR_FOREVER) ||
            !can_overwrite(nest, store, input) || !ar_allow_overwrite(nest, input))
            continue;
        state->lifetimes[input].last_use = AR_FOREVER; /* so that nothing else takes it */
        return state->lifetimes[input].slot;
    }
    return -1;
}

bool ar_retire(ar_assembler *state, int node, int draft)
{
    ar_lifetime *life = &state->lifetimes[node];
    if (life->last_use > draft)
        return true;
    life->last_use = AR_FOREVER; /* an OPAQUE node may read one array twice */
    return ar_give_slot(state, life->slot);
}

static bool add_partials(ar_assembler *state, ar_step *step)
{
    int partials = ar_take_slot(state, state->nest.partial_bytes, false);
    step->buffers[step->buffer_count++] = partials;
    step->buffers[step->buffer_count++] = AR_SLOT_COUNTERS;
    if (partials < 0)
        return false;
    ar_fill_slot(state, partials, -1, state->plan->step_count - 1);
    return ar_give_slot(state, partials);
}

bool ar_bind_kernel(ar_assembler *state, int draft)
{
    const ar_planner *planner = state->planner;
    int number = state->plan->step_count - 1;
    ar_step *step = &state->plan->steps[number];
    int count = step->buffer_count;
    for (int i = 0; i < count; i++) {
        int node = step->buffers[i];
        if (state->lifetimes[node].slot >= 0)
            continue;
        int slot = slot_in_place(state, draft, node);
        if (slot < 0)
            slot = ar_take_slot(state, ar_node_bytes(planner, node),
                                state->lifetimes[node].last_use == AR_FOREVER);
        if (slot < 0)
            return false;
        ar_fill_slot(state, slot, node, number);
    }
    if (step->kernel->split && !add_partials(state, step))
        return false;
    if (step->kernel->checked)
        step->buffers[step->buffer_count++] = AR_SLOT_WATCH;
    for (int i = 0; i < count; i++) {
        int node = step->buffers[i];
        step->buffers[i] = state->lifetimes[node].slot;
        if (!ar_retire(state, node, draft))
            return false;
    }
    return true;
}

bool ar_begin_slots(ar_assembler *state)
{
    const ar_planner *planner = state->planner;
    find_lifetimes(state);
    for (int n = 0; n < planner->graph->count; n++) {
        if (planner->graph->nodes[n].op != AR_OP_LEAF)
            continue;
        state->lifetimes[n].slot = new_slot(state->plan, ar_node_bytes(planner, n), n);
        if (state->lifetimes[n].slot < 0)
            return false;
    }
    return true;
}
