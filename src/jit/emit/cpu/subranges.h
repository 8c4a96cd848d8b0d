/* Index-set splitting. A vector loop over a concatenation, pad or roll is cut into subranges, in
 * each of which no piece begins or ends. What tells the pieces apart is worked out once for each,
 * and a choice between pieces becomes a choice between pointers. A vector that lies across an edge
 * is computed as a tail is. */
#ifndef AR_JIT_EMIT_CPU_SUBRANGES_H
#define AR_JIT_EMIT_CPU_SUBRANGES_H

#include "jit/emit/cpu/writer.h"

/* Gives whether the vector loop, which opens at `stage`, gains by it. If so, sets the roles. */
bool ar_cpu_find_subranges(ar_cpu_writer *writer, int stage);
/* Prints the uniform values, the pointers, the subrange's `length`, and `edge`, where it ends. */
void ar_cpu_begin_subrange(const ar_cpu_writer *writer, int stage);
/* Loads a value whose role is AR_POINTED, unless only other pointers are made from it. */
void ar_cpu_print_pointed(const ar_cpu_writer *writer, int value);

#endif
