/* The reductions of a GPU kernel. `stage` is the first of their loop. */
#ifndef AR_JIT_EMIT_GPU_REDUCTIONS_H
#define AR_JIT_EMIT_GPU_REDUCTIONS_H

#include "jit/emit/gpu/writer.h"

/* Before the loop: declares the accumulators. */
void ar_gpu_begin_reductions(ar_gpu_writer *writer, int stage);
/* Within it: takes in one point. */
void ar_gpu_accumulate(ar_gpu_writer *writer, int reduce, ar_copy copy);
/* After it: leaves the totals in every thread that shares the loop. In a split kernel, only the
 * group that has the totals goes on to store. */
void ar_gpu_end_reductions(ar_gpu_writer *writer, int stage);
/* Leaves in one copy of an accumulator its total over the threads that share a level. */
void ar_gpu_share_across(ar_gpu_writer *writer, int value, ar_copy copy, int level);

#endif
