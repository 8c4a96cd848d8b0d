/* Stores that a group gathers in shared memory, as the channels of its points, and then writes as
 * one run (jit/schedule/gpu_channels.h). */
#ifndef AR_JIT_EMIT_GPU_CHANNELS_H
#define AR_JIT_EMIT_GPU_CHANNELS_H

#include "jit/emit/gpu/writer.h"

/* For a schedule with channels: at the top of the kernel, and after its last stage. */
void ar_gpu_declare_channels(ar_gpu_writer *writer);
void ar_gpu_write_channels(ar_gpu_writer *writer);
/* In place of one copy of such a store. */
void ar_gpu_print_channel(ar_gpu_writer *writer, const ar_instr *store, ar_copy copy);

#endif
