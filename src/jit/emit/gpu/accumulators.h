/* The variables that a GPU's thread reduces into, and how the threads of a group combine them. */
#ifndef AR_JIT_EMIT_GPU_ACCUMULATORS_H
#define AR_JIT_EMIT_GPU_ACCUMULATORS_H

#include "jit/emit/compounds.h"
#include "jit/emit/gpu/writer.h"

/* One copy of a reduction. ARGMIN and ARGMAX have a second variable, for the position, and a
 * compound one has a variable for each field. */
typedef struct {
    const ar_instr *instr;
    int count;
    ar_label name[AR_MOST_FIELDS];
    ar_dtype type[AR_MOST_FIELDS];
} ar_gpu_accumulator;

/* Every copy of every reduction of one loop, as a single list. */
typedef struct {
    int count;
    int reduces[AR_MAX_REDUCES];
    int copies;
} ar_gpu_accumulators;

ar_gpu_accumulator ar_gpu_accumulator_at(const ar_gpu_writer *writer, int reduce, ar_copy copy);
ar_gpu_accumulators ar_gpu_accumulators_of(const ar_gpu_writer *writer, int stage);
ar_gpu_accumulator ar_gpu_nth_accumulator(const ar_gpu_writer *writer,
                                          const ar_gpu_accumulators *all, int n);
/* Gives the variables the values that they start from. */
void ar_gpu_reset(ar_text *out, const ar_gpu_accumulator *sum, bool declare);
/* Takes the variables of another accumulator into this one. `condition` is "", or the head of
 * an if or a for. */
void ar_gpu_combine(ar_text *out, const ar_gpu_accumulator *sum, const char *condition,
                    const char *const *with);
/* Leaves the total of `threads` threads, `stride` apart, in every one of them: by shuffles within a
 * warp where the device has them and the stride is a power of two, and otherwise through shared
 * memory. */
void ar_gpu_share(ar_gpu_writer *writer, const ar_gpu_accumulator *sum, int threads, int stride);

#endif
