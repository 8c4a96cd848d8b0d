/* The accesses of a GPU kernel that go through shared memory. */
#ifndef AR_JIT_EMIT_GPU_STAGING_H
#define AR_JIT_EMIT_GPU_STAGING_H

#include "jit/emit/gpu/writer.h"

/* At the top of the kernel: declares their shared memory. */
void ar_gpu_declare_staging(ar_gpu_writer *writer);
/* Copies in all that the staged loads want. For tiles that is in each trip, once it is known where
 * the trip begins; for rows, once. */
void ar_gpu_stage_loads(ar_gpu_writer *writer);
/* Each of these prints all copies of an instruction. */
void ar_gpu_print_staged_load(ar_gpu_writer *writer, int value);
void ar_gpu_print_staged_store(ar_gpu_writer *writer, const ar_instr *instr);

#endif
