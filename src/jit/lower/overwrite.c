/* When a kernel may store the pieces of an anchor into an array that it also loads from. Its points
 * run in any order, and each does its loads before its stores. So a load must either miss every
 * store, or be at the very position of one. */
#include "jit/lower/draft.h"

#include <string.h>

static ar_lattice lattice_of(const ar_draft *draft, const ar_position *position)
{
    return (ar_lattice){position->offset, draft->axis_count, draft->extent, position->step};
}

static ar_overlap compare(const ar_draft *draft, const ar_draft_access *load,
                          const ar_draft_access *store)
{
    const ar_graph *graph = draft->planner->graph;
    /* The planner does not know where this one starts, but its recording did. */
    if (graph->nodes[store->node].op == AR_OP_DYNAMIC_UPDATE)
        return load->made_for == store->node
                   ? (ar_overlap)ar_graph_attributes(graph, store->node)->dynamic_update.overlap
                   : AR_OVERLAP_ANY;
    const ar_position *from = &draft->positions[load->position];
    const ar_position *to = &draft->positions[store->position];
    if (from->dynamic >= 0)
        return AR_OVERLAP_ANY;
    if (from->offset == to->offset && memcmp(from->step, to->step, sizeof to->step) == 0)
        return AR_OVERLAP_EXACT;
    return ar_may_meet(lattice_of(draft, from), lattice_of(draft, to)) ? AR_OVERLAP_ANY
                                                                       : AR_OVERLAP_NONE;
}

/* Whether the array's values lead to a position, a guard or a user's function. A GPU's spare
 * threads would take those from elements that are being overwritten. */
static bool steers(const ar_draft *draft, int array)
{
    bool derived[AR_MAX_INSTRS];
    for (int i = 0; i < draft->now.instr_count; i++) {
        const ar_instr *instr = &draft->instrs[i].instr;
        derived[i] = false;
        for (int a = 0; a < 4; a++)
            derived[i] |= instr->arg[a] >= 0 && derived[instr->arg[a]];
        if (derived[i] && (instr->op == AR_OP_LOAD || instr->op == AR_OP_FUNCTION))
            return true;
        derived[i] |= instr->op == AR_OP_LOAD && draft->accesses[instr->access].node == array;
    }
    return false;
}

ar_overlap ar_find_overlap(const ar_draft *draft, int anchor, int array)
{
    const ar_draft_access *end = draft->accesses + draft->now.access_count;
    bool exact = false;
    for (const ar_draft_access *load = draft->accesses; load < end; load++)
        for (const ar_draft_access *store = draft->accesses; load->node == array && store < end;
             store++) {
            ar_overlap overlap =
                store->node == anchor ? compare(draft, load, store) : AR_OVERLAP_NONE;
            if (overlap == AR_OVERLAP_ANY || load->store)
                return AR_OVERLAP_ANY;
            exact |= overlap == AR_OVERLAP_EXACT;
        }
    if (!exact)
        return AR_OVERLAP_NONE;
    bool is_map = draft->now.level_count == 1 && draft->axis_count > 0;
    return is_map && !steers(draft, array) ? AR_OVERLAP_EXACT : AR_OVERLAP_ANY;
}

/* A base that is kept is copied first, so the loads do not matter. */
bool ar_can_overwrite_bases(const ar_draft *draft)
{
    const ar_planner *planner = draft->planner;
    for (int i = 0, checked = -1; i < draft->now.access_count; i++) {
        int node = draft->accesses[i].node;
        int base = draft->accesses[i].store ? planner->facts[node].overwrites : -1;
        if (base < 0 || node == checked)
            continue;
        if (planner->facts[base].draft == draft->number ||
            (!planner->graph->nodes[base].flags &&
             ar_find_overlap(draft, node, base) == AR_OVERLAP_ANY))
            return false;
        checked = node;
    }
    return true;
}
