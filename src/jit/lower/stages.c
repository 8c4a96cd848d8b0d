/* Which loop, and which pass over it, each instruction of a draft belongs to. */
#include "base/util.h"
#include "jit/lower/draft.h"

int ar_tier_of_axes(const ar_draft *draft, uint64_t axes)
{
    int tier = draft->now.tier_count - 1;
    while (tier >= 0 && !(axes & draft->now.tier_axes[tier]))
        tier--;
    return tier;
}

/* A row may be gone over several times if it is short enough to hold on to. */
static bool allows_phases(const ar_draft *draft)
{
    if (draft->now.tier_count != 2 || draft->pointers >= 0)
        return false;
    uint64_t outer = draft->now.tier_axes[0], row = draft->now.tier_axes[1];
    int64_t length = 1;
    for (int axis = 0; axis < draft->axis_count; axis++)
        if (row & ar_bit(axis))
            length *= draft->extent[axis];
    bool trailing = outer < (row & (0 - row));
    return trailing && length <= ar_row_limit(draft->planner->target);
}

static int list_stages(const ar_draft *draft, int16_t stage_tier[AR_MAX_STAGES])
{
    int count = 0;
    for (int tier = -1; tier < draft->now.tier_count; tier++)
        stage_tier[count++] = (int16_t)tier;
    for (int tier = draft->now.tier_count - 2; tier >= 0; tier--)
        stage_tier[count++] = (int16_t)tier;
    while (allows_phases(draft) && count + 2 <= AR_MAX_STAGES) {
        stage_tier[count++] = 1;
        stage_tier[count++] = 0;
    }
    return count;
}

/* The first stage that can use a value. */
static int ready_at(const ar_instr *instr, const int16_t *stage_tier)
{
    int stage = instr->stage;
    if (instr->op == AR_OP_REDUCE)
        while (stage_tier[stage] >= stage_tier[instr->stage])
            stage++;
    return stage;
}

int ar_assign_stages(ar_draft *draft, int16_t stage_tier[AR_MAX_STAGES])
{
    int count = list_stages(draft, stage_tier), used = 2 * draft->now.tier_count;
    for (int i = 0; i < draft->now.instr_count; i++) {
        ar_instr *instr = &draft->instrs[i].instr;
        int stage = 0, tier = ar_tier_of_axes(draft, draft->instrs[i].over);
        for (int a = 0; a < 4; a++)
            if (instr->arg[a] >= 0)
                stage =
                    (int)ar_max64(stage, ready_at(&draft->instrs[instr->arg[a]].instr, stage_tier));
        if (tier < 0 && (stage > 0 || instr->op == AR_OP_STORE))
            tier = 0;
        while (stage < count && stage_tier[stage] != tier)
            stage++;
        if (stage == count)
            return 0;
        instr->stage = (uint8_t)stage;
        used = (int)ar_max64(used, stage + 1 + (tier > 0));
    }
    return used;
}
