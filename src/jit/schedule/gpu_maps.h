/* GPU schedules of kernels that have one loop level, and so reduce nothing. */
#ifndef AR_JIT_SCHEDULE_GPU_MAPS_H
#define AR_JIT_SCHEDULE_GPU_MAPS_H

#include "jit/schedule/gpu_threads.h"

/* Sets the mapping of level 0, and `root_groups`. */
void ar_gpu_schedule_map(ar_gpu_scheduler *scheduler);

#endif
