/* The way into the emitters: from a scheduled kernel to the source that a backend compiles. */
#ifndef AR_JIT_EMIT_PLAN_SOURCE_H
#define AR_JIT_EMIT_PLAN_SOURCE_H

#include "jit/ir/plan.h"

/* Text to release with free(), or null if memory ran out. */
char *ar_kernel_source(const ar_kernel *kernel, const ar_target *target);

#endif
