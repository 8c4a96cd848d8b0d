/* Readies a kernel for the interpreter: a primitive for each instruction, and a place for each
 * value. Tiles are reused as soon as they can be, to stay in the first-level cache. */
#include "backend/cpu/interpreter/interpreter.h"

#include <stdlib.h>

/* Padded, so that tiles do not lie a multiple of 4096 bytes apart. */
#define TILE_BYTES (8 * AR_TILE + 192)
#define FOREVER AR_MAX_INSTRS

static bool is_load(const ar_kernel *kernel, int value, int dynamic, int step)
{
    const ar_instr *load = &kernel->instrs[value];
    if (load->op != AR_OP_LOAD || load->arg[0] != dynamic || load->arg[1] >= 0)
        return false;
    const ar_access *access = &ar_kernel_accesses(kernel)[load->access];
    for (int axis = 0; axis < kernel->axis_count; axis++)
        if (access->step[axis] != AR_LITERAL(axis == kernel->axis_count - 1 ? step : 0))
            return false;
    return access->dtype == load->type;
}

static ar_sparse_loop find_sparse_loop(const ar_kernel *kernel)
{
    const ar_sparse_loop none = {-1, -1, -1, -1};
    int stage = kernel->level_count, last = kernel->stage_first[stage + 1] - 1;
    if (kernel->checked || !kernel->levels[kernel->level_count - 1].ragged ||
        last - kernel->stage_first[stage] != 3)
        return none;
    const ar_instr *reduce = &kernel->instrs[last];
    if (reduce->op != AR_OP_REDUCE || reduce->arg[1] < 0 ||
        kernel->instrs[reduce->arg[2]].type != AR_I32)
        return none;
    ar_sparse_loop loop = {last, kernel->instrs[reduce->arg[1]].arg[0], reduce->arg[0],
                           reduce->arg[1]};
    bool plain = loop.columns >= 0 && is_load(kernel, loop.columns, -1, 1) &&
                 kernel->instrs[loop.columns].type == AR_I32 &&
                 is_load(kernel, loop.values, -1, 1) && is_load(kernel, loop.x, loop.columns, 0);
    return plain && reduce->levels >> (kernel->level_count - 2) & 1 ? loop : none;
}

static bool needs_vectors(const ar_interpreter *interpreter, const ar_instr *instr, int which)
{
    if (instr->op != AR_OP_REDUCE)
        return instr->levels >> interpreter->tile_level & 1;
    if (which >= 2)
        return interpreter->sparse.reduce >= 0;
    return ar_instr_level(interpreter->kernel, instr) >= interpreter->tile_level;
}

/* Chooses the primitive, and marks the scalar operands that it needs spread. */
static void choose(ar_interpreter *interpreter, int value)
{
    const ar_kernel *kernel = interpreter->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    ar_interpreted *steps = interpreter->steps, *step = &steps[value];
    *step = (ar_interpreted){.spread = -1,
                             .carried = ar_carried_number(kernel, value),
                             .vector = instr->levels >> interpreter->tile_level & 1};
    int form = AR_BOTH_VECTORS;
    if (instr->op <= AR_OP_CAST) {
        ar_dtype type = ar_operand_type(kernel, instr);
        if (instr->op == AR_OP_CAST) {
            step->map = interpreter->primitives->casts[type][instr->type];
        } else {
            if (step->vector && interpreter->primitives->maps[AR_FIRST_SCALAR][instr->op][type])
                form = !steps[instr->arg[0]].vector   ? AR_FIRST_SCALAR
                       : !steps[instr->arg[1]].vector ? AR_SECOND_SCALAR
                                                      : AR_BOTH_VECTORS;
            step->map = interpreter->primitives->maps[form][instr->op][type];
        }
    }
    for (int a = 0; a < 4; a++) {
        int operand = instr->arg[a];
        if (operand >= 0 && form == AR_BOTH_VECTORS && !steps[operand].vector &&
            needs_vectors(interpreter, instr, a)) {
            steps[operand].spread = 0;
            operand += kernel->instr_count;
        }
        step->operand[a] = (int16_t)operand;
    }
    /* Before passes down columns, a tile may have to be repeated in its place (stacked.h). */
    if (instr->op == AR_OP_LOAD && !(interpreter->schedule->by_visits && instr->stage == 1)) {
        const ar_access *access = &ar_kernel_accesses(kernel)[instr->access];
        int axis = ar_last_axis(&kernel->levels[interpreter->tile_level]);
        step->borrowed =
            !kernel->checked && step->vector && instr->arg[0] < 0 && instr->arg[1] < 0 &&
            !instr->carried && access->dtype == instr->type &&
            ar_cpu_step(kernel, interpreter->schedule, instr->access, axis) == AR_LITERAL(1);
    }
    /* An earlier store may have overwritten the elements that a later one is to copy. */
    for (int a = 0; instr->op == AR_OP_STORE && a < 2; a++)
        if (instr->arg[a] >= 0 && kernel->instrs[value - 1].op == AR_OP_STORE)
            steps[instr->arg[a]].borrowed = false;
}

static int reserve(ar_interpreter *interpreter, size_t bytes)
{
    interpreter->scratch_bytes += bytes;
    return (int)(interpreter->scratch_bytes - bytes);
}

static void place_values(ar_interpreter *interpreter)
{
    const ar_kernel *kernel = interpreter->kernel;
    int16_t last_use[AR_MAX_INSTRS] = {0};
    int spare[AR_MAX_INSTRS], spare_count = 0;
    for (int i = 0; i < kernel->instr_count; i++)
        for (int a = 0; a < 4; a++) {
            int operand = kernel->instrs[i].arg[a];
            if (operand >= 0)
                last_use[operand] =
                    (int16_t)(kernel->instrs[operand].stage == kernel->instrs[i].stage ? i
                                                                                       : FOREVER);
        }
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        ar_interpreted *step = &interpreter->steps[i];
        if (step->spread == 0)
            step->spread = reserve(interpreter, TILE_BYTES);
        if (instr->op == AR_OP_REDUCE) {
            step->home = reserve(interpreter, TILE_BYTES);
            step->positions = ar_op_is_arg(instr->combine) ? reserve(interpreter, TILE_BYTES) : 0;
        } else if (!step->vector) {
            step->home = reserve(interpreter, 64);
        } else if (step->borrowed || instr->carried || instr->op == AR_OP_STORE) {
            last_use[i] = FOREVER;
        } else {
            step->home = spare_count && last_use[i] != FOREVER ? spare[--spare_count]
                                                               : reserve(interpreter, TILE_BYTES);
        }
        for (int a = 0; a < 4; a++) {
            int operand = instr->arg[a];
            if (operand >= 0 && last_use[operand] == i && interpreter->steps[operand].vector) {
                spare[spare_count++] = interpreter->steps[operand].home;
                last_use[operand] = FOREVER;
            }
        }
    }
}

ar_interpreter *ar_prepare_interpreter(const ar_kernel *kernel, const ar_primitives *primitives)
{
    ar_interpreter *interpreter =
        calloc(1, sizeof *interpreter + (size_t)kernel->instr_count * sizeof(ar_interpreted));
    if (!interpreter)
        return NULL;
    interpreter->kernel = kernel;
    interpreter->schedule = ar_cpu_schedule_of(kernel);
    interpreter->primitives = primitives;
    interpreter->sparse = find_sparse_loop(kernel);
    interpreter->tile_level =
        interpreter->schedule->vector_level - (interpreter->sparse.reduce >= 0);
    /* The table of where each value lies comes first. */
    interpreter->scratch_bytes =
        (2 * (size_t)kernel->instr_count * sizeof(void *) + 64) & ~(size_t)63;
    for (int i = 0; i < kernel->instr_count; i++)
        choose(interpreter, i);
    place_values(interpreter);
    return interpreter;
}
