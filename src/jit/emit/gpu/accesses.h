/* The instructions of a GPU kernel that have a position, one copy at a time. */
#ifndef AR_JIT_EMIT_GPU_ACCESSES_H
#define AR_JIT_EMIT_GPU_ACCESSES_H

#include "jit/emit/gpu/writer.h"

/* These print whole statements. A vector is stored by the copy of its lane 0. */
void ar_gpu_print_load(ar_gpu_writer *writer, int value, ar_copy copy);
void ar_gpu_print_store(ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy);
/* The value of an INDEX, as an expression. */
void ar_gpu_print_index(ar_gpu_writer *writer, int access, ar_copy copy);
/* The coordinate of a copy along an axis of a level, and the whole position of an access there. */
const char *ar_gpu_coordinate(const ar_gpu_writer *writer, int level, int axis, ar_copy copy);
void ar_gpu_print_position(ar_gpu_writer *writer, const ar_access *access, ar_copy copy);

#endif
