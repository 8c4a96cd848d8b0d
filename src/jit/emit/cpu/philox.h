/* The Philox generator for the vectors of a CPU kernel. */
#ifndef AR_JIT_EMIT_CPU_PHILOX_H
#define AR_JIT_EMIT_CPU_PHILOX_H

#include "jit/emit/cpu/writer.h"

/* Defines the type `vblock` and vphilox(), if the kernel uses them. */
void ar_cpu_print_vector_philox(const ar_cpu_writer *writer);

#endif
