/* Gives a buffer to each anchor that is stored in pieces (jit/fuse/pieces.h). */
#include "jit/assemble/assembler.h"

/* Takes the slot of an array that dies in this kernel, if the kernel can store into that. */
static int take_over(ar_assembler *state, const ar_draft *draft, int anchor, int array)
{
    ar_lifetime *life = &state->lifetimes[array];
    if (life->last_use != draft->number)
        return -1;
    ar_overlap overlap = ar_find_overlap(draft, anchor, array);
    if (overlap == AR_OVERLAP_ANY ||
        (overlap == AR_OVERLAP_EXACT && !ar_allow_overwrite(&state->nest, array)))
        return -1;
    life->last_use = AR_FOREVER; /* so that nothing else takes it */
    return life->slot;
}

/* Pieces that cover their anchor need no base, but any input of the same type and size will do. */
static int take_over_input(ar_assembler *state, const ar_draft *draft, int anchor, bool result)
{
    const ar_planner *planner = state->planner;
    size_t bytes = ar_node_bytes(planner, anchor);
    int slot = -1;
    for (int i = 0; slot < 0 && i < state->nest.kernel->access_count; i++) {
        int input = state->nest.accesses[i].node;
        if (input >= 0 && !state->nest.accesses[i].store &&
            planner->graph->nodes[input].dtype == planner->graph->nodes[anchor].dtype &&
            ar_is_roomy_enough(state->plan->slots[state->lifetimes[input].slot].bytes, bytes,
                               result))
            slot = take_over(state, draft, anchor, input);
    }
    return slot;
}

static bool bind(ar_assembler *state, const ar_draft *draft, int anchor)
{
    int base = state->planner->facts[anchor].overwrites;
    bool result = state->lifetimes[anchor].last_use == AR_FOREVER;
    int slot = base >= 0 ? take_over(state, draft, anchor, base)
                         : take_over_input(state, draft, anchor, result);
    bool copies = slot < 0 && base >= 0;
    if (slot < 0)
        slot = ar_take_slot(state, ar_node_bytes(state->planner, anchor), result);
    if (slot < 0)
        return false;
    ar_fill_slot(state, slot, anchor, state->plan->step_count);
    return !copies || ar_add_copying(state, base, slot);
}

bool ar_bind_pieces(ar_assembler *state, const ar_draft *draft)
{
    for (int i = 0; i < draft->now.access_count; i++) {
        int node = draft->accesses[i].node;
        if (draft->accesses[i].store && ar_is_in_pieces(&state->planner->facts[node]) &&
            state->lifetimes[node].slot < 0 && !bind(state, draft, node))
            return false;
    }
    return true;
}

bool ar_retire_bases(ar_assembler *state, const ar_draft *draft)
{
    for (int i = 0; i < draft->now.access_count; i++) {
        const ar_draft_access *access = &draft->accesses[i];
        int base = access->store ? state->planner->facts[access->node].overwrites : -1;
        if (base >= 0 && !ar_retire(state, base, draft->number))
            return false;
    }
    return true;
}
