/* Unroll and jam. A core reads main memory faster in several streams than in one, so a reduction
 * along the rows of a large array takes a few rows through one loop. Each row's terms keep their
 * order. */
#ifndef AR_JIT_EMIT_CPU_JAM_H
#define AR_JIT_EMIT_CPU_JAM_H

#include "jit/emit/cpu/loops.h"

/* Takes the place of the run along the last axis of level 0. */
void ar_cpu_print_jammed_rows(ar_cpu_writer *writer, ar_loop_mode how);

#endif
