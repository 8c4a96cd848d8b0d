/* Decides whether the interpreter stacks rows in its tiles, and readies the operands for that. */
#include "backend/cpu/interpreter/stacked.h"

#include <string.h>

/* The stage of the one loop of level 1. */
#define LOOP 2

static bool is_stackable(const ar_interpreter *interpreter, const ar_task *task, int value)
{
    const ar_kernel *kernel = interpreter->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    if (instr->op == AR_OP_REDUCE || instr->access < 0)
        return interpreter->steps[value].vector;
    int x = ar_last_axis(&kernel->levels[0]);
    ar_ref across = ar_cpu_step(kernel, interpreter->schedule, instr->access, x);
    ar_ref down = ar_cpu_step(kernel, interpreter->schedule, instr->access, x + 1);
    return interpreter->steps[value].vector &&
           ar_ref_value(down, task->params) == ar_ref_value(across, task->params) * task->nx;
}

int ar_stacked_rows(const ar_interpreter *interpreter, const ar_task *task)
{
    const ar_kernel *kernel = interpreter->kernel;
    if (!interpreter->schedule->by_visits || kernel->multipass ||
        kernel->levels[1].axis_count > 1 || task->nx > AR_TILE / 2)
        return 1;
    for (int i = kernel->stage_first[LOOP]; i < kernel->stage_first[LOOP + 1]; i++)
        if (!is_stackable(interpreter, task, i))
            return 1;
    return AR_TILE / (int)task->nx;
}

void ar_repeat_for_rows(const ar_interpreter *interpreter, char *const *values, int columns,
                        int rows)
{
    const ar_kernel *kernel = interpreter->kernel;
    for (int i = kernel->stage_first[LOOP]; i < kernel->stage_first[LOOP + 1]; i++)
        for (int a = 0; a < 4; a++) {
            int operand = kernel->instrs[i].arg[a];
            if (operand < 0 || kernel->instrs[operand].stage == LOOP ||
                !interpreter->steps[operand].vector)
                continue;
            size_t bytes = (size_t)columns * (size_t)ar_dtypes[kernel->instrs[operand].type].size;
            for (int row = 1; row < rows; row++)
                memcpy(values[operand] + (size_t)row * bytes, values[operand], bytes);
        }
}
