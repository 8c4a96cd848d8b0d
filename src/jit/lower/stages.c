/* Which loop, and which pass over it, each instruction of a draft belongs to. */
#include "base/util.h"
#include "jit/lower/draft.h"

int ar_level_of_axes(const ar_draft *draft, uint64_t axes)
{
    int level = draft->now.level_count - 1;
    while (level >= 0 && !(axes & draft->now.level_axes[level]))
        level--;
    return level;
}

int64_t ar_points_of(const ar_draft *draft, uint64_t axes)
{
    int64_t points = 1;
    for (int axis = 0; axis < draft->axis_count; axis++)
        if (axes & ar_bit(axis))
            points *= draft->extent[axis];
    return points;
}

/* A row may be gone over several times if it is short enough to hold on to, and so may a block of
 * neighbouring columns. */
static bool allows_several_passes(const ar_draft *draft)
{
    if (draft->now.level_count != 2 || draft->pointers >= 0)
        return false;
    const ar_target *target = draft->planner->target;
    uint64_t outer = draft->now.level_axes[0], row = draft->now.level_axes[1];
    if (outer < (row & (0 - row)) || draft->now.parts)
        return ar_points_of(draft, row) <= ar_row_limit(target);
    uint64_t after = outer;
    for (int axis = 0; row >> axis; axis++)
        after &= ~ar_bit(axis);
    return ar_points_of(draft, after) >= ar_thresholds_of(target)->held_columns &&
           ar_points_of(draft, row) <= ar_column_limit(target);
}

static int list_stages(const ar_draft *draft, int16_t stage_level[AR_MAX_STAGES])
{
    int count = 0;
    for (int level = -1; level < draft->now.level_count; level++)
        stage_level[count++] = (int16_t)level;
    for (int level = draft->now.level_count - 2; level >= 0; level--)
        stage_level[count++] = (int16_t)level;
    while (allows_several_passes(draft) && count + 2 <= AR_MAX_STAGES) {
        stage_level[count++] = 1;
        stage_level[count++] = 0;
    }
    return count;
}

/* The first stage that can use a value. */
static int ready_at(const ar_instr *instr, const int16_t *stage_level)
{
    int stage = instr->stage;
    if (instr->op == AR_OP_REDUCE)
        while (stage_level[stage] >= stage_level[instr->stage])
            stage++;
    return stage;
}

int ar_assign_stages(ar_draft *draft, int16_t stage_level[AR_MAX_STAGES])
{
    int count = list_stages(draft, stage_level), used = 2 * draft->now.level_count;
    for (int i = 0; i < draft->now.instr_count; i++) {
        ar_instr *instr = &draft->instrs[i].instr;
        int stage = 0, level = ar_level_of_axes(draft, draft->instrs[i].over);
        for (int a = 0; a < 4; a++)
            if (instr->arg[a] >= 0)
                stage = (int)ar_max64(stage,
                                      ready_at(&draft->instrs[instr->arg[a]].instr, stage_level));
        if (level < 0 && (stage > 0 || instr->op == AR_OP_STORE))
            level = 0;
        while (stage < count && stage_level[stage] != level)
            stage++;
        if (stage == count)
            return 0;
        instr->stage = (uint8_t)stage;
        used = (int)ar_max64(used, stage + 1 + (level > 0));
    }
    return used;
}
