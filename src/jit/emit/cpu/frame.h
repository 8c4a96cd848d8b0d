/* The CPU emitter: C with explicit vector types, which must give the interpreter's bits. Its
 * layers, from the lowest: writer.h; accesses.h, accumulators.h and philox.h; statements.h and
 * prelude.h; subranges.h; stages.h; loops.h; jam.h; and this. */
#ifndef AR_JIT_EMIT_CPU_FRAME_H
#define AR_JIT_EMIT_CPU_FRAME_H

#include "jit/emit/emit.h"

void ar_emit_cpu_source(ar_text *out, const ar_kernel *kernel, const ar_target *target);

#endif
