/* The Philox generator in a kernel's source, one block at a time. For any dialect. */
#ifndef AR_JIT_EMIT_PHILOX_H
#define AR_JIT_EMIT_PHILOX_H

#include "base/text.h"
#include "jit/ir/kernel.h"

#include <arrayrt/backend.h>

bool ar_uses_philox(const ar_kernel *kernel);
/* Defines the type `block` and philox(), if the kernel uses them. */
void ar_print_philox(ar_text *out, const ar_kernel *kernel, const ar_target *target);

#endif
