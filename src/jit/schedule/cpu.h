/* The scheduler for CPUs. */
#ifndef AR_JIT_SCHEDULE_CPU_H
#define AR_JIT_SCHEDULE_CPU_H

#include "jit/schedule/nest.h"

/* Fills in the kernel's ar_cpu_schedule, and adds all of its parameters. */
void ar_schedule_cpu(ar_nest *nest, bool backwards);

#endif
