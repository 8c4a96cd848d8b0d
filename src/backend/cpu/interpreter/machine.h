/* The interpreter's state while it runs a task. Only its own two files include this. */
#ifndef AR_BACKEND_CPU_INTERPRETER_MACHINE_H
#define AR_BACKEND_CPU_INTERPRETER_MACHINE_H

#include "backend/cpu/interpreter/interpreter.h"

typedef struct {
    const ar_interpreter *interpreter;
    const ar_kernel *kernel;
    const ar_cpu_schedule *schedule;
    const ar_task *task;
    char *scratch;
    char **values;
    int first_axis; /* those before it are already in the task's origins */
    int tile_axis;
    int n;         /* points in the tile */
    int widest;    /* the most that it can have in this task */
    int rows;      /* of level 1 that it may stack */
    int64_t point; /* of level 1, for carried values */
    int64_t coordinate[AR_MAX_AXES];
} machine;

static inline int64_t value_of(const machine *m, ar_ref ref)
{
    return ar_ref_value(ref, m->task->params);
}

static inline int size_of(ar_dtype type)
{
    return ar_dtypes[type].size;
}

static inline int64_t integer_of(const machine *m, int value)
{
    const char *bits = m->values[value];
    return m->kernel->instrs[value].type == AR_I32 ? *(const int32_t *)bits
                                                   : *(const int64_t *)bits;
}

/* accesses.c. Runs a LOAD, STORE or INDEX for `n` points. */
void ar_interpret_access(machine *m, int value, char *out, int n);

#endif
