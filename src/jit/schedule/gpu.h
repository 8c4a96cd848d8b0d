/* The scheduler for GPUs. */
#ifndef AR_JIT_SCHEDULE_GPU_H
#define AR_JIT_SCHEDULE_GPU_H

#include "jit/schedule/nest.h"

/* Fills in the kernel's ar_gpu_schedule, and adds all of its parameters. */
void ar_schedule_gpu(ar_nest *nest, bool backwards);
/* As ar_allow_overwrite. */
bool ar_gpu_allow_overwrite(ar_nest *nest, int node);

#endif
