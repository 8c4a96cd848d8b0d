/* The straight-line code of a CPU kernel, between the openings and closings of its loops. */
#ifndef AR_JIT_EMIT_CPU_STAGES_H
#define AR_JIT_EMIT_CPU_STAGES_H

#include "jit/emit/cpu/writer.h"

/* The coordinates of the stage's levels must have been declared. */
void ar_cpu_print_stage(const ar_cpu_writer *writer, int stage);

#endif
