/* Prints how a thread of a GPU kernel takes terms into a compound accumulator. */
#ifndef AR_JIT_EMIT_GPU_COMPOUNDS_H
#define AR_JIT_EMIT_GPU_COMPOUNDS_H

#include "jit/emit/gpu/writer.h"

/* A copy of the REDUCE instruction of any field. */
void ar_gpu_step_compound(ar_gpu_writer *writer, int reduce, ar_copy copy);

#endif
