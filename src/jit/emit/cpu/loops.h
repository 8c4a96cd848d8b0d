/* The loops of a CPU kernel. A loop is named by the stage that it opens at. */
#ifndef AR_JIT_EMIT_CPU_LOOPS_H
#define AR_JIT_EMIT_CPU_LOOPS_H

#include "jit/emit/cpu/writer.h"

/* What the body of level 0 does with the loop inside it. */
typedef enum {
    AR_LOOP_WHOLE,
    AR_LOOP_PARTIAL, /* runs its share, and leaves the results in memory */
    AR_LOOP_FINISH,  /* takes the totals from memory, and goes on */
    AR_LOOP_CLEAR,   /* down columns: starts the results in memory */
    AR_LOOP_VISIT,   /* down columns: adds the points from `from` up to `to` to them */
} ar_loop_mode;

/* Opens a block that runs once for each run along an inner level's last axis. A point's number in
 * its level is run<level> plus its coordinate. */
void ar_cpu_open_runs(const ar_cpu_writer *writer, int stage);
/* The loop along the last axis of a level, from where its coordinate stands up to stop<level>. */
void ar_cpu_print_run(ar_cpu_writer *writer, int stage, ar_loop_mode how);
/* All that one trip of a loop does. */
void ar_cpu_print_body(ar_cpu_writer *writer, int stage, ar_loop_mode how);
/* Whether a loop is worth unrolling. */
bool ar_cpu_is_small(const ar_kernel *kernel, int stage);

#endif
