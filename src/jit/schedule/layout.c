/* From a draft to loops: drops what is not stored, orders the instructions and merges axes. */
#include "jit/schedule/layout.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

#define DEAD (-1)

/* Gives each live instruction its final stage, and says whether anything is stored. Values are
 * made as late as they can be, so that few are carried between loops. A GPU loads as early as it
 * can instead, since all of those loads then wait for memory together. */
static bool settle_stages(const ar_draft *draft, const ar_kernel *kernel, bool gpu, int *stage_of)
{
    bool stores = false;

    for (int i = draft->now.instr_count - 1; i >= 0; i--) {
        const ar_instr *instr = &draft->instrs[i].instr;
        int tier = ar_instr_tier(kernel, instr), stage = stage_of[i];
        if (instr->op == AR_OP_STORE) {
            if (!draft->planner->facts[draft->accesses[instr->access].node].stored)
                continue;
            stores = true;
            stage = tier == 0 ? kernel->stage_count - 1 : instr->stage;
        } else if (instr->op == AR_OP_REDUCE || (stage != DEAD && gpu && instr->op == AR_OP_LOAD)) {
            stage = instr->stage;
        } else if (stage == DEAD) {
            continue;
        }
        while (kernel->stage_tier[stage] != tier)
            stage--;
        stage_of[i] = stage;
        for (int a = 0; a < 4; a++) {
            int arg = instr->arg[a];
            if (arg >= 0 && (stage_of[arg] == DEAD || stage < stage_of[arg]))
                stage_of[arg] = stage;
        }
    }
    return stores;
}

static void add_access(const ar_draft *draft, ar_layout *layout, ar_instr *instr, int *numbers)
{
    int *number = &numbers[instr->access];
    if (*number < 0) {
        const ar_draft_access *from = &draft->accesses[instr->access];
        const ar_position *position = &draft->positions[from->position];
        *number = layout->kernel->access_count++;
        ar_layout_access *to = &layout->accesses[*number];
        *to = (ar_layout_access){
            .node = from->node,
            .dtype = from->node < 0
                         ? instr->type
                         : ar_dtype_stored(draft->planner->graph->nodes[from->node].dtype),
            .store = from->store,
            .plain = position->dynamic < 0 && position->guard < 0,
            .staged = -1,
            .offset = position->offset};
        memcpy(to->step, position->step, sizeof to->step);
        int64_t reach = llabs(position->offset);
        for (int axis = 0; axis < draft->axis_count; axis++)
            reach += llabs(position->step[axis]) * (draft->extent[axis] - 1);
        if (from->node >= 0)
            reach = ar_max64(reach, draft->planner->facts[from->node].size);
        layout->largest = ar_max64(layout->largest, reach * ar_dtype_parts(to->dtype));
    }
    layout->accesses[*number].stage = instr->stage;
    instr->access = (int16_t)*number;
}

/* Within a stage the stores come last, so that a buffer can be overwritten in place. */
static void order_instrs(const ar_draft *draft, ar_layout *layout, const int *stage_of)
{
    ar_kernel *kernel = layout->kernel;
    int16_t renamed[AR_MAX_INSTRS];
    int accesses[AR_MAX_ACCESSES];
    memset(accesses, -1, sizeof accesses);
    for (int turn = 0; turn < 2 * kernel->stage_count; turn++) {
        int stage = turn / 2;
        for (int i = 0; i < draft->now.instr_count; i++) {
            ar_instr instr = draft->instrs[i].instr;
            if (stage_of[i] != stage || (instr.op == AR_OP_STORE) != turn % 2)
                continue;
            instr.stage = (uint8_t)stage;
            for (int tier = 0; tier < kernel->tier_count; tier++)
                if (draft->instrs[i].axes & draft->now.tier_axes[tier])
                    instr.tiers |= 1 << tier;
            for (int a = 0; a < 4; a++) {
                if (instr.arg[a] < 0)
                    continue;
                instr.arg[a] = renamed[instr.arg[a]];
                ar_instr *operand = &kernel->instrs[instr.arg[a]];
                if (kernel->phased && operand->tiers & 2 && operand->stage != stage)
                    operand->carried = true;
            }
            if (instr.access >= 0)
                add_access(draft, layout, &instr, accesses);
            renamed[i] = kernel->instr_count;
            kernel->instrs[kernel->instr_count++] = instr;
        }
        kernel->stage_first[stage + 1] = kernel->instr_count;
    }
}

double ar_footprint(const ar_layout *layout, const ar_layout_access *access)
{
    double bytes = access->node < 0 ? 0 : ar_dtypes[access->dtype].size;
    for (int axis = 0; axis < layout->kernel->axis_count; axis++)
        if (access->step[axis])
            bytes *= (double)layout->extent[axis];
    return bytes;
}

/* The order of a reduction's axes is free, so they follow the largest array that it reads. */
static void sort_axes(const ar_layout *layout, int *axes, int count)
{
    const ar_layout_access *largest = NULL;
    for (int i = 0; i < layout->kernel->access_count; i++)
        if (!largest || ar_footprint(layout, &layout->accesses[i]) > ar_footprint(layout, largest))
            largest = &layout->accesses[i];
    for (int i = 1; largest && i < count; i++)
        for (int j = i; j > 0 && largest->step[axes[j - 1]] &&
                        llabs(largest->step[axes[j - 1]]) < llabs(largest->step[axes[j]]);
             j--) {
            int outer = axes[j];
            axes[j] = axes[j - 1];
            axes[j - 1] = outer;
        }
}

static bool can_merge(const ar_layout *layout, int outer, int inner)
{
    for (int i = 0; i < layout->kernel->access_count; i++) {
        const int64_t *step = layout->accesses[i].step;
        if (step[outer] != step[inner] * layout->extent[inner])
            return false;
    }
    return true;
}

/* Renumbers the axes tier by tier, making one of those that every access walks as one. */
static void merge_axes(const ar_draft *draft, ar_layout *layout)
{
    ar_kernel *kernel = layout->kernel;
    int source[AR_MAX_AXES], count = 0; /* the innermost old axis of each new one, or -1 */
    int64_t extent[AR_MAX_AXES];
    kernel->axis_count = (int16_t)draft->axis_count;
    memcpy(layout->extent, draft->extent, sizeof layout->extent);
    for (int t = 0; t < kernel->tier_count; t++) {
        int axes[AR_MAX_AXES], members = 0, first = count;
        for (int axis = 0; axis < draft->axis_count; axis++)
            if (draft->now.tier_axes[t] & ar_bit(axis))
                axes[members++] = axis;
        if (t > 0)
            sort_axes(layout, axes, members);
        layout->points[t] = 1;
        for (int i = 0; i < members; i++) {
            if (i == 0 || !can_merge(layout, axes[i - 1], axes[i]))
                extent[count++] = 1;
            source[count - 1] = axes[i];
            extent[count - 1] *= draft->extent[axes[i]];
            layout->points[t] *= draft->extent[axes[i]];
        }
        if (members == 0) {
            source[count] = -1;
            extent[count++] = 1;
        }
        layout->largest = ar_max64(layout->largest, layout->points[t]);
        kernel->tiers[t] = (ar_tier){.first_axis = (int16_t)first,
                                     .axis_count = (int16_t)(count - first),
                                     .lanes = 1,
                                     .stride = 1,
                                     .vector = 1,
                                     .unroll = 1};
    }
    for (int i = 0; i < kernel->access_count; i++) {
        int64_t step[AR_MAX_AXES] = {0};
        for (int axis = 0; axis < count; axis++)
            step[axis] = source[axis] < 0 ? 0 : layout->accesses[i].step[source[axis]];
        memcpy(layout->accesses[i].step, step, sizeof step);
    }
    kernel->axis_count = (int16_t)count;
    memcpy(layout->extent, extent, (size_t)count * sizeof *extent);
    if (draft->pointers >= 0) {
        kernel->tiers[kernel->tier_count - 1].ragged = true;
        layout->points[kernel->tier_count - 1] = draft->typical_run;
    }
}

static const char *function_text(const ar_draft *draft, const ar_instr *instr)
{
    return (const char *)(ar_graph_attributes(draft->planner->graph, (int)instr->bits) + 1);
}

static size_t room_for_functions(const ar_draft *draft)
{
    size_t bytes = 0;
    for (int i = 0; i < draft->now.instr_count; i++)
        if (draft->instrs[i].instr.op == AR_OP_FUNCTION)
            bytes += strlen(function_text(draft, &draft->instrs[i].instr)) + 1;
    return bytes;
}

/* Copies in the text of each user's function, once, and calls it by its own number. */
static void gather_functions(const ar_draft *draft, ar_kernel *kernel)
{
    char *first = (char *)ar_kernel_text(kernel), *end = first;
    for (int i = 0; i < kernel->instr_count; i++) {
        ar_instr *instr = &kernel->instrs[i];
        if (instr->op != AR_OP_FUNCTION)
            continue;
        const char *text = function_text(draft, instr);
        instr->bits = (uint64_t)ar_graph_attributes(draft->planner->graph, (int)instr->bits)[0];
        int twin = 0;
        while (kernel->instrs[twin].op != AR_OP_FUNCTION ||
               kernel->instrs[twin].bits != instr->bits)
            twin++;
        if (twin == i)
            end = stpcpy(end, text);
        kernel->text_bytes = (int32_t)(end - first) + 1;
    }
}

bool ar_lay_out(ar_draft *draft, ar_layout *layout)
{
    ar_kernel *kernel = calloc(
        1, sizeof *kernel + (size_t)draft->now.instr_count * sizeof(ar_instr) +
               (size_t)draft->now.access_count * sizeof(ar_access) + room_for_functions(draft));
    if (!kernel)
        return false;
    int16_t stage_tier[AR_MAX_STAGES];
    int stage_of[AR_MAX_INSTRS];
    memset(stage_of, DEAD, sizeof stage_of);
    kernel->tier_count = (int16_t)draft->now.tier_count;
    kernel->reduce_count = (int16_t)draft->now.reduce_count;
    kernel->stage_count = (int16_t)ar_assign_stages(draft, stage_tier);
    kernel->phased = kernel->stage_count > 2 * kernel->tier_count;
    memcpy(kernel->stage_tier, stage_tier, (size_t)kernel->stage_count * sizeof *stage_tier);
    memset(&layout->extent, 0, sizeof *layout - offsetof(ar_layout, extent));
    layout->target = draft->planner->target;
    layout->kernel = NULL;
    layout->splits = 1;
    if (!settle_stages(draft, kernel, layout->target->dialect != AR_DIALECT_C, stage_of)) {
        free(kernel);
        return true;
    }
    layout->kernel = kernel;
    order_instrs(draft, layout, stage_of);
    merge_axes(draft, layout);
    gather_functions(draft, kernel);
    return true;
}

static void swap(int64_t *values, int a, int b)
{
    int64_t held = values[a];
    values[a] = values[b];
    values[b] = held;
}

void ar_swap_axes(ar_layout *layout, int a, int b)
{
    swap(layout->extent, a, b);
    for (int i = 0; i < layout->kernel->access_count; i++)
        swap(layout->accesses[i].step, a, b);
}

/* Whether ragged loops are the same along a long last axis, as for CSR times a dense matrix. */
static bool shares_runs(const ar_layout *layout)
{
    const ar_kernel *kernel = layout->kernel;
    int x = ar_last_axis(&kernel->tiers[0]);
    if (kernel->tier_count != 2 || x < 1 || layout->extent[x] < 8)
        return false;
    for (int i = 0; i < kernel->instr_count; i++) {
        if (kernel->instrs[i].op != AR_OP_REDUCE)
            continue;
        const ar_instr *bound = &kernel->instrs[kernel->instrs[i].arg[2]];
        return bound->op == AR_OP_LOAD && bound->arg[0] < 0 &&
               !layout->accesses[bound->access].step[x];
    }
    return false;
}

int ar_contiguous_tier(const ar_layout *layout)
{
    const ar_kernel *kernel = layout->kernel;
    int best = kernel->tier_count - 1;
    if (kernel->tiers[best].ragged)
        return shares_runs(layout) ? 0 : best;
    if (kernel->phased)
        return best;
    double most = 0;
    for (int t = kernel->tier_count - 1; t >= 0; t--) {
        double bytes = 0;
        for (int i = 0; i < kernel->access_count; i++) {
            const ar_layout_access *access = &layout->accesses[i];
            int64_t step = llabs(access->step[ar_last_axis(&kernel->tiers[t])]);
            if (step)
                bytes += ar_footprint(layout, access) / (double)step;
        }
        if (bytes > most) {
            most = bytes;
            best = t;
        }
    }
    return best;
}

bool ar_is_transposed(const ar_layout_access *access, int x, int axis)
{
    return access->node >= 0 && access->plain && !access->store && llabs(access->step[x]) > 1 &&
           access->step[axis] == 1;
}

bool ar_gather_tile_axes(ar_layout *layout)
{
    int x = ar_last_axis(&layout->kernel->tiers[0]);
    for (int axis = x - 1; axis >= 0 && layout->extent[x] >= 16; axis--)
        for (int i = 0; layout->extent[axis] >= 8 && i < layout->kernel->access_count; i++)
            if (ar_is_transposed(&layout->accesses[i], x, axis)) {
                ar_swap_axes(layout, axis, x - 1);
                return true;
            }
    return false;
}

double ar_total_points(const ar_layout *layout)
{
    double points = 1;
    for (int t = 0; t < layout->kernel->tier_count; t++)
        points *= (double)layout->points[t];
    return points;
}

int64_t ar_most_splits(const ar_layout *layout)
{
    return ar_max64(8, ((int64_t)1 << 20) / layout->points[0]);
}
