/* The loop over level 0 of a two-way GPU kernel, and its accumulating stores. */
#ifndef AR_JIT_EMIT_GPU_TWO_WAY_H
#define AR_JIT_EMIT_GPU_TWO_WAY_H

#include "jit/emit/gpu/writer.h"

/* Declares the partial results and the coordinates of level 1, and opens the loop over `root`. */
void ar_gpu_open_part(ar_gpu_writer *writer);
/* Within it: takes in one point. */
void ar_gpu_accumulate_partial(ar_gpu_writer *writer, int store, ar_copy copy);
/* Closes it, and stores the group's rows of partial results. */
void ar_gpu_close_part(ar_gpu_writer *writer);

#endif
