/* The GPU emitter, for CUDA C++ and OpenCL C. Its layers, from the lowest: writer.h; accesses.h,
 * coordinates.h and reductions.h; statements.h; and this. */
#ifndef AR_JIT_EMIT_GPU_FRAME_H
#define AR_JIT_EMIT_GPU_FRAME_H

#include "jit/emit/emit.h"

void ar_emit_gpu_source(ar_text *out, const ar_kernel *kernel, const ar_target *target);

#endif
