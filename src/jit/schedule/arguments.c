/* Separates a scheduled kernel into its structure and its arguments. */
#include "jit/schedule/arguments.h"

#include <stdlib.h>
#include <string.h>

/* Buffers that the caller may add to a step: partial results, counters and the watch. */
#define EXTRA_BUFFERS 3

ar_ref ar_add_param(ar_nest *nest, int64_t value)
{
    nest->params[nest->kernel->param_count] = value;
    return nest->kernel->param_count++;
}

static void add_extents(ar_nest *nest, int level, void (*on_inner_axis)(ar_nest *, int))
{
    ar_kernel *kernel = nest->kernel;
    ar_level *loop = &kernel->levels[level];
    for (int axis = loop->first_axis; axis <= ar_last_axis(loop); axis++) {
        int64_t extent = nest->extent[axis];
        kernel->extent[axis] =
            (ar_ref)(nest->literal[level] ? AR_LITERAL(extent) : ar_add_param(nest, extent));
        if (on_inner_axis && !nest->literal[level] && axis > loop->first_axis)
            on_inner_axis(nest, axis);
    }
    loop->size = kernel->extent[loop->first_axis];
    if (nest->literal[level])
        loop->size = AR_LITERAL(nest->points[level]);
    else if (loop->axis_count > 1 || loop->ragged)
        loop->size = ar_add_param(nest, nest->points[level]);
}

/* Steps of 0 and 1 are part of the structure, and accesses that walk alike share the others. */
static void add_position(ar_nest *nest, int number)
{
    ar_access *accesses = (ar_access *)ar_kernel_accesses(nest->kernel), *to = accesses + number;
    const ar_nest_access *from = &nest->accesses[number];
    to->offset = (ar_ref)(from->offset ? ar_add_param(nest, from->offset) : AR_LITERAL(0));
    int twin = 0;
    while (memcmp(nest->accesses[twin].step, from->step, sizeof from->step) != 0)
        twin++;
    for (int axis = 0; axis < nest->kernel->axis_count; axis++) {
        int64_t step = from->step[axis];
        if (step == 0 || step == 1)
            to->step[axis] = AR_LITERAL(step);
        else if (twin < number)
            to->step[axis] = accesses[twin].step[axis];
        else
            to->step[axis] = ar_add_param(nest, step);
    }
}

void ar_add_nest_params(ar_nest *nest, void (*on_inner_axis)(ar_nest *nest, int axis))
{
    for (int level = 0; level < nest->kernel->level_count; level++)
        add_extents(nest, level, on_inner_axis);
    for (int i = 0; i < nest->kernel->access_count; i++)
        add_position(nest, i);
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

static int16_t buffer_number(ar_step *step, int node)
{
    int number = 0;
    while (number < step->buffer_count && step->buffers[number] != node)
        number++;
    if (number == step->buffer_count)
        step->buffers[step->buffer_count++] = node;
    return (int16_t)number;
}

static bool list_buffers(const ar_nest *nest, ar_step *step)
{
    ar_kernel *kernel = step->kernel;
    ar_access *accesses = (ar_access *)ar_kernel_accesses(kernel);
    step->buffers = calloc((size_t)kernel->access_count + EXTRA_BUFFERS, sizeof *step->buffers);
    for (int i = 0; step->buffers && i < kernel->access_count; i++) {
        int node = nest->accesses[i].node;
        accesses[i].buffer = (int16_t)(node < 0 ? -1 : buffer_number(step, node));
        accesses[i].dtype = (int16_t)nest->accesses[i].dtype;
    }
    kernel->buffer_count = (int16_t)(step->buffer_count + 2 * kernel->split);
    return step->buffers;
}

/* Keeps those of the draft's scalars that the kernel still uses, and numbers them anew. */
static bool list_scalars(const ar_draft *draft, ar_step *step)
{
    ar_kernel *kernel = step->kernel;
    step->scalars = calloc((size_t)draft->now.scalar_count + 1, sizeof *step->scalars);
    for (int i = 0; step->scalars && i < kernel->stage_first[1]; i++) {
        ar_instr *instr = &kernel->instrs[i];
        if (instr->op == AR_OP_SCALAR) {
            step->scalars[kernel->scalar_count] = draft->scalars[instr->bits];
            instr->bits = (uint64_t)kernel->scalar_count++;
        }
    }
    step->scalar_count = kernel->scalar_count;
    return step->scalars;
}

static bool pack_arguments(const ar_nest *nest, ar_step *step)
{
    ar_kernel *kernel = step->kernel;
    int used = kernel->param_count;
    /* An even count leaves the struct of arguments without padding. */
    kernel->param_count = (int16_t)(used + used % 2);
    step->argument_bytes =
        8 * (size_t)kernel->scalar_count + (kernel->wide ? 8 : 4) * (size_t)kernel->param_count;
    step->arguments = calloc(1, step->argument_bytes);
    for (int i = 0; step->arguments && i < used; i++)
        ar_set_param(step, (ar_ref)i, nest->params[i]);
    return step->arguments;
}

static bool list_lengths(const ar_planner *planner, ar_step *step)
{
    step->lengths = calloc((size_t)step->kernel->buffer_count + 1, sizeof *step->lengths);
    for (int i = 0; step->lengths && i < step->buffer_count; i++)
        step->lengths[i] = planner->facts[step->buffers[i]].size;
    return step->lengths;
}

bool ar_fill_step(const ar_nest *nest, const ar_draft *draft, ar_step *step)
{
    step->kernel = nest->kernel;
    step->name = ar_name_kernel(nest->kernel);
    step->groups = nest->groups;
    step->group_size = nest->group_size;
    step->tiled = nest->tiled;
    memcpy(step->points, nest->points, sizeof step->points);
    return list_buffers(nest, step) && list_scalars(draft, step) && pack_arguments(nest, step) &&
           (!step->kernel->checked || list_lengths(draft->planner, step));
}
