/* GPU schedules that pass some accesses through shared memory: one for each ar_staging. Each says
 * whether it suits the kernel, and if so has set the threads, vectors and unrolling of every level.
 */
#ifndef AR_JIT_SCHEDULE_GPU_STAGING_H
#define AR_JIT_SCHEDULE_GPU_STAGING_H

#include "jit/schedule/gpu_threads.h"

/* For a map, or a reduction whose neighbouring threads are to go along level 1. */
bool ar_gpu_stage_tiles(ar_gpu_scheduler *scheduler);
/* For a reduction. Neighbouring threads are to go along level `*contiguous`, which it may change.
 */
bool ar_gpu_stage_cross(ar_gpu_scheduler *scheduler, int *contiguous);
/* For a reduction. Neighbouring threads are to go along level 1. */
bool ar_gpu_stage_rows(ar_gpu_scheduler *scheduler);

#endif
