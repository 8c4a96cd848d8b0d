/* Each anchor, in order, tries to join a kernel that runs no earlier than what it needs.
 * The trial is the lowering itself, rolled back if it fails, so there is no second set of rules
 * about what may fuse. */
#include "jit/lower/group.h"

#include "base/util.h"
#include "jit/lower/domain.h"
#include "jit/lower/draft.h"

/* Kernels that an anchor tries to join: the first ones that have its inputs ready, and the newest.
 * Trying all would make planning quadratic. */
#define NEAR_TRIES 3
#define LATE_TRIES 2
/* The newest kernels among which a reduction looks for a pass to share, and the two halves of a
 * two-way kernel for each other. */
#define REDUCTION_TRIES 8
/* Fewer parallel points than this leave a device idle. */
#define FEW_POINTS 1024

/* Whether the domain is exactly the given axes of the draft, and which of those it reduces. */
static bool matches(const ar_draft *draft, uint64_t axes, const ar_domain *wanted,
                    uint64_t *reduced)
{
    bool ragged = draft->pointers >= 0 && axes & ar_bit(draft->axis_count - 1);
    if (wanted->pointers != (ragged ? draft->pointers : -1) ||
        __builtin_popcountll(axes) != wanted->count)
        return false;
    *reduced = 0;
    for (int axis = 0, d = 0; axis < draft->axis_count; axis++)
        if (axes & ar_bit(axis)) {
            if (draft->extent[axis] != wanted->extent[d])
                return false;
            *reduced |= (wanted->reduced >> d++ & 1) << axis;
        }
    return true;
}

/* Turns some parallel axes into a reducing level, just inside level 0. Around an existing reduction
 * that pays only if the kernel stays parallel enough, or the new loop is long enough to be split
 * over groups. Only level 1 can be split so, which is why a long reduction must not be pushed below
 * it. */
static bool add_level(ar_draft *draft, int node, uint64_t reduced)
{
    ar_draft_mark *now = &draft->now;
    uint64_t parallel = now->level_axes[0] & ~reduced;
    int64_t limit = ar_row_limit(draft->planner->target);
    if (now->level_count == AR_MAX_LEVELS)
        return false;
    if (now->level_count == 2) {
        if (ar_points_of(draft, parallel) < FEW_POINTS && ar_points_of(draft, reduced) <= limit)
            return false;
        if (draft->pointers < 0 && ar_points_of(draft, now->level_axes[1]) > limit)
            return false;
        if (ar_keeps_two_levels(draft, node))
            return false;
        now->level_axes[2] = now->level_axes[1];
    }
    now->level_axes[0] = parallel;
    now->level_axes[1] = reduced;
    now->level_count++;
    return true;
}

/* Lowers the anchor at the loop level whose axes are its domain. If there is none, the draft is
 * unfit. */
static void place(ar_draft *draft, int node, const ar_domain *wanted)
{
    uint64_t axes = 0, reduced;
    for (int level = 0; level < draft->now.level_count; level++) {
        axes |= draft->now.level_axes[level];
        if (!matches(draft, axes, wanted, &reduced))
            continue;
        if (reduced && level == 0 && add_level(draft, node, reduced))
            level = 1;
        if (reduced && (level == 0 || reduced != draft->now.level_axes[level]))
            break;
        ar_lower_anchor(draft, node, axes, level);
        int16_t stage_level[AR_MAX_STAGES];
        if (draft->now.state == AR_DRAFT_OK && ar_assign_stages(draft, stage_level) &&
            ar_draft_within_limits(draft) && ar_can_overwrite_bases(draft))
            return;
        break;
    }
    ar_draft_unfit(draft);
}

static void note_reader(const ar_draft *draft, int node)
{
    if (node >= 0 && draft->planner->facts[node].last_reader < draft->number)
        draft->planner->facts[node].last_reader = draft->number;
}

static ar_status try_join(ar_draft *draft, int node, const ar_domain *wanted)
{
    if (draft->opaque >= 0)
        return AR_ERR_UNSUPPORTED;
    ar_draft_mark before = draft->now;
    place(draft, node, wanted);
    if (before.access_count && draft->now.instr_count > draft->planner->join_instrs)
        ar_draft_unfit(draft);
    if (draft->now.state == AR_DRAFT_OK) {
        draft->planner->facts[node].draft = draft->number;
        for (int i = before.access_count; i < draft->now.access_count; i++)
            note_reader(draft, draft->accesses[i].node);
        return AR_OK;
    }
    ar_status status = draft->now.state == AR_DRAFT_UNFIT ? AR_ERR_UNSUPPORTED : AR_ERR_MEMORY;
    draft->now = before;
    return status;
}

static ar_status start_draft(ar_planner *planner, int node, const ar_domain *wanted)
{
    if (!AR_RESERVE(planner->drafts, planner->draft_capacity, planner->draft_count + 1))
        return AR_ERR_MEMORY;
    ar_draft *draft = ar_draft_new(planner);
    if (!draft)
        return AR_ERR_MEMORY;
    planner->drafts[planner->draft_count++] = draft;
    if (planner->graph->nodes[node].op == AR_OP_OPAQUE) {
        int arrays[AR_MAX_OPERANDS];
        for (int i = ar_opaque_arrays(planner->graph, node, arrays); i-- > 0;)
            note_reader(draft, arrays[i]);
        draft->opaque = node;
        planner->facts[node].draft = draft->number;
        return AR_OK;
    }
    draft->axis_count = wanted->count;
    for (int axis = 0; axis < wanted->count; axis++)
        draft->extent[axis] = wanted->extent[axis];
    draft->pointers = wanted->pointers;
    if (wanted->pointers >= 0)
        draft->typical_run = ar_graph_attributes(planner->graph, node)->segment.typical_run;
    draft->now.level_count = 1;
    draft->now.level_axes[0] = ar_bit(wanted->count) - 1;
    return try_join(draft, node, wanted);
}

static size_t temporary_bytes(const ar_planner *planner, int node)
{
    return planner->graph->nodes[node].flags ? 0 : ar_node_bytes(planner, node);
}

/* A value that joins an earlier kernel takes its memory early. Without a bound, the first kernel of
 * a loop might store the states of all its rounds. */
static bool has_room_for(const ar_draft *draft, size_t bytes)
{
    return draft->early_bytes <= bytes || !bytes ||
           draft->early_bytes + bytes <= ar_spare_bytes(draft->planner->target);
}

static ar_status assign(ar_planner *planner, int node)
{
    ar_domain wanted = ar_domain_of(planner, node);
    int after = planner->facts[node].after, count = planner->draft_count;
    ar_op op = planner->graph->nodes[node].op;
    if (op == AR_OP_OPAQUE)
        return start_draft(planner, node, &wanted);
    if (planner->facts[node].overwrites >= 0)
        after = (int)ar_max64(after, planner->facts[planner->facts[node].overwrites].last_reader);
    int near_end = after < 0 ? 0 : after + NEAR_TRIES;
    for (int d = (int)ar_max64(after, 0); d < count; d++) {
        if (d >= near_end)
            d = (int)ar_max64(d, count - REDUCTION_TRIES);
        if (d >= near_end && d < count - LATE_TRIES && !planner->drafts[d]->now.parts &&
            op != AR_OP_PARTIALS && op != AR_OP_REDUCE)
            continue;
        size_t early = d < count - 1 ? temporary_bytes(planner, node) : 0;
        if (!has_room_for(planner->drafts[d], early))
            continue;
        ar_status status = try_join(planner->drafts[d], node, &wanted);
        planner->drafts[d]->early_bytes += status == AR_OK ? early : 0;
        if (status != AR_ERR_UNSUPPORTED)
            return status;
    }
    return start_draft(planner, node, &wanted);
}

/* If the pieces do not fit one kernel, or read what they are to overwrite, they are computed first,
 * and the anchor only copies them. */
static ar_status assign_pieces(ar_planner *planner, int anchor)
{
    ar_status status = assign(planner, anchor);
    if (status != AR_ERR_UNSUPPORTED)
        return status;
    ar_draft_free(planner->drafts[--planner->draft_count]);
    ar_fact *facts = planner->facts;
    for (int piece = facts[anchor].first_piece; piece >= 0; piece = facts[piece].next_piece) {
        int update = planner->graph->nodes[piece].input[1];
        if (facts[ar_through_reshapes(planner->graph, update)].anchor || facts[update].anchor)
            continue;
        facts[update].anchor = true;
        facts[update].first_piece = -1;
        AR_TRY(assign(planner, update));
        facts[anchor].after = (int)ar_max64(facts[anchor].after, facts[update].draft);
    }
    return assign(planner, anchor);
}

/* Notes which draft a node must come after, and finds an anchor a draft. */
static ar_status take_turn(ar_planner *planner, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    ar_fact *fact = &planner->facts[n];
    for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
        const ar_fact *input = &planner->facts[node->input[i]];
        fact->after = (int)ar_max64(fact->after, input->anchor ? input->draft : input->after);
    }
    if (node->op == AR_OP_RESULT)
        fact->draft = fact->after;
    bool unplaced = fact->anchor && fact->draft < 0 && node->op != AR_OP_LEAF;
    if (!unplaced)
        return AR_OK;
    return ar_is_in_pieces(fact) ? assign_pieces(planner, n) : assign(planner, n);
}

ar_status ar_group_anchors(ar_planner *planner, ar_error *error)
{
    for (int turn = 0; turn < planner->graph->count; turn++) {
        int n = planner->graph->order[turn];
        const ar_graph_node *node = &planner->graph->nodes[n];
        ar_status status = AR_OK;
        bool updates = node->op == AR_OP_OPAQUE || planner->facts[n].overwrites >= 0;
        int reader = updates ? planner->facts[n].next_early_read : -1;
        for (; reader >= 0 && status == AR_OK; reader = planner->facts[reader].next_early_read)
            status = take_turn(planner, reader);
        if (status == AR_OK)
            status = take_turn(planner, n);
        if (status == AR_ERR_MEMORY)
            return AR_FAIL_MEMORY(error);
        if (status != AR_OK)
            return AR_FAIL(error, AR_ERR_UNSUPPORTED,
                           "a single %s of rank %d needs more than the %zu bytes of kernel "
                           "arguments that the device takes",
                           ar_ops[node->op].name, node->rank, planner->target->argument_bytes);
    }
    return AR_OK;
}
