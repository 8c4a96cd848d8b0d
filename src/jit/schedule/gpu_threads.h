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
    bool large;         /* it runs long enough to be worth a kernel that fits its shape */
    int64_t row_gap, root_groups, splits;
    int64_t tiles; /* if not 0, the trips that `tiled_level` takes */
    int tiled_level;
} ar_gpu_scheduler;

/* Gives a level the widest vectors that pay, and marks the accesses that use them. */
void ar_gpu_vectorise(ar_gpu_scheduler *scheduler, int level);
/* The unrolling nearest to `wanted` that keeps the code small. */
int16_t ar_gpu_unrolling(const ar_gpu_scheduler *scheduler, int64_t wanted);
/* The trips that a level takes, once it is mapped. */
int64_t ar_gpu_trips(const ar_gpu_scheduler *scheduler, int level);
int64_t ar_gpu_vectors_of(const ar_gpu_scheduler *scheduler, int level);
/* The threads, of `most`, that share a loop along contiguous memory, of which there are `rows`. */
int16_t ar_gpu_row_threads(const ar_gpu_scheduler *scheduler, int level, int64_t rows,
                           int64_t most);
/* Once level 1 is mapped as a single trip: if that is too little to keep memory busy, gives each
 * thread several points of level 0. */
void ar_gpu_jam_rows(ar_gpu_scheduler *scheduler);

/* Whether the kernel shifts the position that an access describes to the right. Neighbours then
 * have what follows from it in common, such as a block of random bits, and an aligned vector
 * computes that once. */
bool ar_is_shifted(const ar_kernel *kernel, int access);
/* Whether the value of `node` leads to a position, a guard, a loop's bounds or a user's function.
 */
bool ar_steers(const ar_nest *nest, int node);
/* Whether a kernel does so little for each point that a thread can take many. */
bool ar_is_light(const ar_kernel *kernel);
/* The bytes that a point loads from arrays that it does not share with others, counting each array
 * once. If there is none, those of its widest element. */
int64_t ar_streamed_bytes(const ar_nest *nest);
/* The bytes that a point of level 1 loads, if the points share all that they load, as the pairs of
 * two sets do. Otherwise 0. */
int64_t ar_paired_bytes(const ar_nest *nest);

#endif
