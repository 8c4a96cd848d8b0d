/* What one thread of any GPU kernel takes at once: vectors, and several of them by unrolling. */
#ifndef AR_JIT_SCHEDULE_GPU_THREADS_H
#define AR_JIT_SCHEDULE_GPU_THREADS_H

#include "jit/ir/gpu_schedule.h"
#include "jit/schedule/nest.h"

/* A schedule in the making, with the numbers that will become its parameters. */
typedef struct {
    ar_nest *nest;
    ar_gpu_schedule *schedule;
    int64_t group_size; /* to aim for */
    int64_t wave;       /* the threads that keep the whole device busy */
    int64_t row_gap, root_groups, splits;
} ar_gpu_scheduler;

/* Gives a level the widest vectors that pay, and marks the accesses that use them. */
void ar_gpu_vectorise(ar_gpu_scheduler *scheduler, int level);
/* The unrolling nearest to `wanted` that keeps the code small. */
int16_t ar_gpu_unrolling(const ar_gpu_scheduler *scheduler, int64_t wanted);

/* Whether the kernel shifts the position that an access describes to the right. Neighbours then
 * have what follows from it in common, such as a block of random bits, and an aligned vector
 * computes that once. */
bool ar_is_shifted(const ar_kernel *kernel, int access);

#endif
