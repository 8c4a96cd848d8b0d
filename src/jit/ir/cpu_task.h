/* Where a CPU kernel finds things in its task (task.h). */
#ifndef AR_JIT_IR_CPU_TASK_H
#define AR_JIT_IR_CPU_TASK_H

#include "jit/ir/cpu_schedule.h"
#include "jit/ir/task.h"

/* The most columns of a task that goes down them several times. */
#define AR_MAX_HELD_COLUMNS 512

/* Entry 2 * op of `math` is the f32 routine and the next the f64 one. Each takes two of the
 * machine's vectors and gives one. */
#define AR_MATH_ENTRIES (2 * AR_SCALAR_OP_COUNT)

static inline int ar_math_entry(ar_op op, ar_dtype type)
{
    return 2 * (int)op + (type == AR_F64);
}

/* Carried value number k lies at carried + k * carried_bytes, indexed by its point of level 1.
 * If vectors run along level 0, each point has a whole vector, tile or row of the task. */
static inline int ar_carried_number(const ar_kernel *kernel, int value)
{
    int number = 0;
    for (int i = 0; i < value; i++)
        number += kernel->instrs[i].carried;
    return number;
}

#endif
