/* GPU schedules of kernels that have several loop levels. */
#ifndef AR_JIT_SCHEDULE_GPU_REDUCTIONS_H
#define AR_JIT_SCHEDULE_GPU_REDUCTIONS_H

#include "jit/schedule/gpu_threads.h"

/* Sets the mapping of every level, `root_groups` and `splits`. */
void ar_gpu_schedule_reduction(ar_gpu_scheduler *scheduler);

#endif
