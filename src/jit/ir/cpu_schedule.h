/* How a kernel's loops are laid on the vectors and tasks of a CPU. It lies in the kernel's block of
 * memory, so it is part of the cache key. jit/schedule makes it, and both the interpreter and
 * jit/emit/cpu follow it, which is why they give the same bits. */
#ifndef AR_JIT_IR_CPU_SCHEDULE_H
#define AR_JIT_IR_CPU_SCHEDULE_H

#include "jit/ir/kernel.h"

typedef struct {
    int8_t staged_axis; /* an axis of step 1 to read a tile along, to be transposed; or -1 */
    bool uncached;      /* it comes from main memory, so it is fetched ahead */
    /* A compiled kernel may move short rows through a panel (jit/schedule/cpu_panels.c). */
    int16_t panel; /* the access that the panel begins at, or -1 */
    uint8_t shift; /* how many elements after that one this begins */
    uint8_t run;   /* the neighbouring elements that each lane has in the panel */
} ar_cpu_access;

typedef struct {
    int16_t vector_level;  /* vectors run along its last axis, the vector axis */
    int16_t width;         /* the lanes of a vector */
    int16_t accumulators;  /* that a reduction over the vector level cycles over, lane by lane */
    int16_t tile;          /* the columns of a staged tile, or 0 */
    int16_t jammed_rows;   /* rows of level 0 that go through level 1 in one loop, or 0 */
    int16_t folded_axes;   /* the first axes of level 0, which each vector goes all through */
    bool by_visits;        /* level 1 takes a few rows at a time across all of a task's columns */
    bool streaming;        /* stores may bypass the caches */
    ar_ref task_x, task_y; /* how much of the last two axes of level 0 one task takes */
    ar_ref splits;         /* the tasks that share level 1 */
    ar_ref chunk;          /* the points of level 1 in one of them */
    int16_t chunk_rows;    /* if they are a box, for staged tiles: its rows of `chunk` each; or 0 */
    ar_ref visit_rows;     /* the rows of one visit */
    ar_ref backwards;      /* 1 to take the tasks in reverse order */
    ar_cpu_access accesses[AR_MAX_ACCESSES];
} ar_cpu_schedule;

static inline const ar_cpu_schedule *ar_cpu_schedule_of(const ar_kernel *kernel)
{
    return ar_kernel_schedule(kernel);
}

/* How many accumulators each reduction over a level has. */
static inline int ar_accumulators_at(const ar_cpu_schedule *schedule, int level)
{
    return level == schedule->vector_level ? schedule->accumulators : 1;
}

/* The axis of level 0 along which a task has several rows, or -1. */
static inline int ar_cpu_y_axis(const ar_kernel *kernel, const ar_cpu_schedule *schedule)
{
    int y = ar_last_axis(&kernel->levels[0]) - 1;
    return y < schedule->folded_axes ? -1 : y;
}

/* A staged tile lies in scratch memory, in rows this many elements apart. The padding keeps them
 * from sharing cache sets. */
static inline int ar_staged_pitch(const ar_cpu_schedule *schedule)
{
    return schedule->tile + 16;
}

/* The step of an access along an axis, which for a staged one is within its tile. */
static inline ar_ref ar_cpu_step(const ar_kernel *kernel, const ar_cpu_schedule *schedule,
                                 int access, int axis)
{
    if (schedule->accesses[access].staged_axis < 0)
        return ar_kernel_accesses(kernel)[access].step[axis];
    if (axis == schedule->accesses[access].staged_axis)
        return AR_LITERAL(ar_staged_pitch(schedule));
    return AR_LITERAL(axis == ar_last_axis(&kernel->levels[schedule->vector_level]));
}

#endif
