/* The straight-line code of a GPU kernel, between the openings and closings of its loops. */
#ifndef AR_JIT_EMIT_GPU_STATEMENTS_H
#define AR_JIT_EMIT_GPU_STATEMENTS_H

#include "jit/emit/gpu/writer.h"

/* The coordinates of the stage's levels must have been declared. */
void ar_gpu_print_stage(ar_gpu_writer *writer, int stage);

#endif
