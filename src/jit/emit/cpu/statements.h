/* The instructions of a CPU kernel, one at a time. */
#ifndef AR_JIT_EMIT_CPU_STATEMENTS_H
#define AR_JIT_EMIT_CPU_STATEMENTS_H

#include "jit/emit/cpu/writer.h"

/* Any instruction but a REDUCE, as one line. */
void ar_cpu_print_instr(const ar_cpu_writer *writer, int value);

#endif
