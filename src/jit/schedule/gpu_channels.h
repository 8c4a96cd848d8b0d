/* A GPU schedule for a map whose stores are the channels of one array, as a stack along the last
 * axis makes. Each such store alone would fill a small part of every sector that it touches. So a
 * group gathers its points' channels in shared memory, and writes them as one run. */
#ifndef AR_JIT_SCHEDULE_GPU_CHANNELS_H
#define AR_JIT_SCHEDULE_GPU_CHANNELS_H

#include "jit/schedule/gpu_threads.h"

/* Says whether that suits the map, and if so has scheduled it. */
bool ar_gpu_gather_channels(ar_gpu_scheduler *scheduler);

#endif
