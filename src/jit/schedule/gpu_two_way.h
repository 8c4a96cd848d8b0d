/* The schedule of a two-way GPU kernel. */
#ifndef AR_JIT_SCHEDULE_GPU_TWO_WAY_H
#define AR_JIT_SCHEDULE_GPU_TWO_WAY_H

#include "jit/schedule/gpu_threads.h"

/* Sets the mappings of both levels, and `root_groups` to the trips that level 0 takes in all. */
void ar_gpu_schedule_two_way(ar_gpu_scheduler *scheduler);

#endif
