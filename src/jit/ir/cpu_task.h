/* One piece of a CPU kernel's work, as the compiled code and the interpreter both receive it.
 *
 * A task is a box of `ny` by `nx` points on the last two axes of level 0, with coordinates counted
 * from its corner. Access i is at element origin[i] of base[i] there. A split kernel runs points
 * `begin` to `end` of level 1 and leaves reduction r in partial[2 * r], with its position in
 * partial[2 * r + 1], in rows `pitch` elements apart. With `finish` set it reads the totals from
 * there instead, and runs what follows the loop. `watch` is null unless the kernel is checked. */
#ifndef AR_JIT_IR_CPU_TASK_H
#define AR_JIT_IR_CPU_TASK_H

#include "jit/ir/cpu_schedule.h"

/* A macro, so that the emitter prints the very same fields. */
#define AR_TASK_FIELDS                                                                             \
    char *const *base;                                                                             \
    const long *origin;                                                                            \
    const long *params;                                                                            \
    const unsigned long *scalars;                                                                  \
    char *const *partial;                                                                          \
    char *carried;                                                                                 \
    void *watch;                                                                                   \
    void (*const *math)(void);                                                                     \
    long nx, ny, begin, end, pitch, carried_bytes, finish;

typedef struct {
    AR_TASK_FIELDS
} ar_task;

/* Entry 2 * op of `math` is the f32 routine and the next the f64 one. Each takes two of the
 * machine's vectors and gives one. */
#define AR_MATH_ENTRIES (2 * AR_SCALAR_OP_COUNT)

static inline int ar_math_entry(ar_op op, ar_dtype type)
{
    return 2 * (int)op + (type == AR_F64);
}

/* Carried value number k lies at carried + k * carried_bytes, indexed by its point of level 1.
 * If vectors run along level 0, each point has a whole vector or tile. */
static inline int ar_carried_number(const ar_kernel *kernel, int value)
{
    int number = 0;
    for (int i = 0; i < value; i++)
        number += kernel->instrs[i].carried;
    return number;
}

#endif
