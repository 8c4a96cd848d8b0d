/* GPU schedules of multipass kernels. */
#ifndef AR_JIT_SCHEDULE_GPU_PASSES_H
#define AR_JIT_SCHEDULE_GPU_PASSES_H

#include "jit/schedule/gpu_threads.h"

/* Sets the threads, vectors and unrolling of both levels, for neighbouring threads to go along the
 * `contiguous` one. */
void ar_gpu_schedule_passes(ar_gpu_scheduler *scheduler, int contiguous);

#endif
