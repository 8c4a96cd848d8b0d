/* The GPU emitter, for CUDA C++ and OpenCL C.
 *
 * A thread takes several points of a level in one trip, so a value has a copy for each combination
 * of the points of the levels that it varies with. All loads of a trip come before its stores.
 * A point past the end is clamped to the last one and left out of stores and sums, so loads need no
 * branch (unless their array is being overwritten) and every thread reaches every barrier. Threads
 * that share an inner loop all compute the values outside it, and the first of them stores. */
#ifndef AR_JIT_EMIT_GPU_GPU_H
#define AR_JIT_EMIT_GPU_GPU_H

#include "jit/emit/emit.h"
#include "jit/ir/gpu_schedule.h"

typedef struct {
    ar_text *out;
    const ar_kernel *kernel;
    const ar_gpu_schedule *schedule;
    const ar_target *target;
    bool scratch_used;
} ar_gpu_writer;

/* Which of a thread's points, in each level. */
typedef struct {
    int point[AR_MAX_LEVELS];
} ar_copy;

/* emit_gpu_values.c */
int ar_gpu_copy_count(const ar_kernel *kernel, unsigned levels);
ar_copy ar_gpu_copy(const ar_kernel *kernel, unsigned levels, int number);
/* "v12_3", or with another letter in front. */
ar_label ar_gpu_name(const ar_kernel *kernel, char letter, int value, ar_copy copy);
/* The condition that a point is real, and that this thread is the one to store for it. */
ar_label ar_gpu_store_condition(const ar_kernel *kernel, int level, ar_copy copy);
void ar_gpu_print_stage(ar_gpu_writer *writer, int stage);

/* emit_gpu_reduce.c. `stage` is the first of the loop. */
void ar_gpu_begin_reductions(ar_gpu_writer *writer, int stage);
void ar_gpu_accumulate(ar_gpu_writer *writer, int reduce, ar_copy copy);
void ar_gpu_end_reductions(ar_gpu_writer *writer, int stage);

#endif
