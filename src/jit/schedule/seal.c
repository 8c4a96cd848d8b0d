/* Separates a scheduled kernel into its structure and its arguments. */
#include "base/util.h"
#include "jit/schedule/nest.h"

#include <stdlib.h>
#include <string.h>

/* More than any device's arguments hold. */
#define MAX_PARAMS 1024

typedef struct {
    int count;
    int64_t values[MAX_PARAMS];
} params;

static ar_ref param(params *list, int64_t value)
{
    list->values[list->count] = value;
    return (ar_ref)list->count++;
}

static void seal_axes(const ar_nest *nest, params *list)
{
    ar_kernel *kernel = nest->kernel;
    bool gpu = nest->target->dialect != AR_DIALECT_C;
    for (int t = 0; t < kernel->level_count; t++) {
        ar_level *level = &kernel->levels[t];
        for (int axis = level->first_axis; axis <= ar_last_axis(level); axis++) {
            int64_t extent = nest->extent[axis];
            kernel->extent[axis] =
                (ar_ref)(nest->literal[t] ? AR_LITERAL(extent) : param(list, extent));
            if (!gpu || kernel->wide || kernel->tile || axis == level->first_axis)
                continue;
            /* For 0 <= n < 2^31, n / extent is (mulhi(n, magic) + n) >> shift. */
            uint64_t power = (uint64_t)ar_ceil_pow2(extent);
            uint64_t magic = ((power - (uint64_t)extent) << 32) / (uint64_t)extent + 1;
            kernel->magic[axis] = param(list, (int64_t)magic);
            kernel->shift[axis] = param(list, __builtin_ctzll(power));
        }
        level->size = kernel->extent[level->first_axis];
        if (level->axis_count > 1 || level->ragged)
            level->size = param(list, nest->points[t]);
    }
}

static int16_t buffer_number(ar_step *step, int node)
{
    int number = 0;
    while (number < step->buffer_count && step->buffers[number] != node)
        number++;
    if (number == step->buffer_count)
        step->buffers[step->buffer_count++] = node;
    return (int16_t)number;
}

/* Steps of 0 and 1 are part of the structure, and accesses that walk alike share the others. */
static void seal_accesses(const ar_nest *nest, params *list, ar_step *step)
{
    ar_kernel *kernel = nest->kernel;
    ar_access *sealed = (ar_access *)(kernel->instrs + kernel->instr_count);
    for (int i = 0; i < kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        sealed[i] = (ar_access){.buffer = -1,
                                .dtype = (uint8_t)access->dtype,
                                .packed = access->packed,
                                .distant = access->distant,
                                .staged = (int16_t)access->staged,
                                .offset = AR_LITERAL(0)};
        if (access->node >= 0)
            sealed[i].buffer = buffer_number(step, access->node);
        if (access->offset)
            sealed[i].offset = param(list, access->offset);
        int twin = 0;
        while (memcmp(nest->accesses[twin].step, access->step, sizeof access->step) != 0)
            twin++;
        for (int axis = 0; axis < kernel->axis_count; axis++) {
            int64_t value = access->step[axis];
            if (value == 0 || value == 1)
                sealed[i].step[axis] = AR_LITERAL(value);
            else if (twin < i)
                sealed[i].step[axis] = sealed[twin].step[axis];
            else
                sealed[i].step[axis] = param(list, value);
        }
    }
}

static void seal_schedule(const ar_nest *nest, bool backwards, params *list)
{
    ar_kernel *kernel = nest->kernel;
    kernel->splits = AR_LITERAL(1);
    kernel->pass = kernel->band = AR_LITERAL(0);
    kernel->backwards = param(list, backwards);
    if (kernel->split)
        kernel->splits = param(list, nest->splits);
    if (nest->target->dialect == AR_DIALECT_C) {
        kernel->box_x = param(list, nest->box_x);
        kernel->box_y = param(list, nest->box_y);
        kernel->chunk = param(list, nest->chunk);
        return;
    }
    kernel->root_groups = param(list, nest->root_groups);
    if (nest->band)
        kernel->band = param(list, nest->band);
    if (kernel->split && !nest->target->coherent_groups)
        kernel->pass = param(list, 0);
}

void ar_set_param(ar_step *step, ar_ref ref, int64_t value)
{
    char *first = (char *)step->arguments + 8 * (size_t)step->kernel->scalar_count;
    uint32_t narrow = (uint32_t)value;
    if (step->kernel->wide)
        memcpy(first + sizeof value * (size_t)ref, &value, sizeof value);
    else
        memcpy(first + sizeof narrow * (size_t)ref, &narrow, sizeof narrow);
}

static bool list_lengths(const ar_planner *planner, ar_step *step)
{
    step->lengths = calloc((size_t)step->kernel->buffer_count + 1, sizeof *step->lengths);
    for (int i = 0; step->lengths && i < step->buffer_count; i++)
        step->lengths[i] = planner->facts[step->buffers[i]].size;
    return step->lengths;
}

bool ar_seal(ar_nest *nest, const ar_draft *draft, bool backwards, ar_step *step)
{
    ar_kernel *kernel = nest->kernel;
    kernel->checked = draft->planner->checked;
    step->kernel = kernel;
    step->group_size = kernel->group_size;
    step->groups = nest->groups;
    memcpy(step->points, nest->points, sizeof step->points);
    step->buffers = calloc((size_t)kernel->access_count + 3, sizeof *step->buffers);
    step->scalars = calloc((size_t)draft->now.scalar_count + 1, sizeof *step->scalars);
    if (!step->buffers || !step->scalars)
        return false;
    for (int i = 0; i < kernel->stage_first[1]; i++) {
        ar_instr *instr = &kernel->instrs[i];
        if (instr->op == AR_OP_SCALAR) {
            step->scalars[kernel->scalar_count] = draft->scalars[instr->bits];
            instr->bits = (uint64_t)kernel->scalar_count++;
        }
    }
    step->scalar_count = kernel->scalar_count;
    step->name = ar_name_kernel(step);
    params list;
    list.count = 0;
    seal_axes(nest, &list);
    seal_accesses(nest, &list, step);
    seal_schedule(nest, backwards, &list);
    kernel->buffer_count = (int16_t)(step->buffer_count + 2 * kernel->split);
    /* An even count leaves the struct of arguments without padding. */
    kernel->param_count = (int16_t)(list.count + list.count % 2);
    step->argument_bytes =
        8 * (size_t)kernel->scalar_count + (kernel->wide ? 8 : 4) * (size_t)kernel->param_count;
    step->arguments = calloc(1, step->argument_bytes);
    for (int i = 0; step->arguments && i < list.count; i++)
        ar_set_param(step, (ar_ref)i, list.values[i]);
    return step->arguments && (!kernel->checked || list_lengths(draft->planner, step));
}
