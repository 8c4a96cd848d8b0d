/* The state of the GPU emitter, and the names that its parts agree on.
 *
 * A thread takes several points of a level in one trip, so a value has a copy for each combination
 * of the points of the levels that it varies with. In the source:
 *
 *   v<value>_<copy>     a copy of a value
 *   b<buffer>, p<n>     a buffer, and a parameter
 *   root, split         which part of level 0, and of level 1, this group has
 *   lane<level>         this thread's place among those that share the level
 *   c<axis>_<u>         a coordinate of the thread's vector number u
 *   ok<level>_<u>       whether that vector is real, and not past the end */
#ifndef AR_JIT_EMIT_GPU_WRITER_H
#define AR_JIT_EMIT_GPU_WRITER_H

#include "jit/emit/emit.h"
#include "jit/ir/gpu_schedule.h"

typedef struct {
    ar_text *out;
    const ar_kernel *kernel;
    const ar_gpu_schedule *schedule;
    const ar_target *target;
    int vector_level;  /* the one that has vectors, or 0 */
    bool scratch_used; /* so writing to shared memory again needs a barrier first */
} ar_gpu_writer;

/* Which of a thread's points, in each level. */
typedef struct {
    int point[AR_MAX_LEVELS];
} ar_copy;

ar_gpu_writer ar_make_gpu_writer(ar_text *out, const ar_kernel *kernel, const ar_target *target);

/* The copies of a value that varies with the levels in this mask, and one of them by number. */
int ar_gpu_copy_count(const ar_gpu_writer *writer, unsigned levels);
ar_copy ar_gpu_copy(const ar_gpu_writer *writer, unsigned levels, int number);
/* "v12_3", or with another letter in front. */
ar_label ar_gpu_name(const ar_gpu_writer *writer, char letter, int value, ar_copy copy);
/* The name of an instruction's arg[which]. */
ar_label ar_gpu_operand(const ar_gpu_writer *writer, const ar_instr *instr, int which,
                        ar_copy copy);
/* The condition that a point of level `last` is real, and that this thread is the one to store for
 * it. */
const char *ar_gpu_store_condition(const ar_gpu_writer *writer, int last, ar_copy copy);
/* The points that an access moves at once. */
int ar_gpu_access_width(const ar_gpu_writer *writer, int access);
/* Whether the compiler is told how few groups a compute unit needs to hold. Only CUDA's can be. */
bool ar_gpu_is_roomy(const ar_gpu_writer *writer);

#endif
