/* What both schedulers ask about the way that a nest walks through memory. */
#ifndef AR_JIT_SCHEDULE_PATTERNS_H
#define AR_JIT_SCHEDULE_PATTERNS_H

#include "jit/schedule/nest.h"

/* The level whose last axis walks through the most contiguous memory. */
int ar_contiguous_level(const ar_nest *nest);
/* Whether an access is a plain load that jumps along axis `x` and is contiguous along `axis`. */
bool ar_is_transposed(const ar_nest_access *access, int x, int axis);
/* Finds an axis of the innermost level along which a load is transposed, and makes it the last but
 * one. */
bool ar_gather_tile_axes(ar_nest *nest);
/* The most parts to cut level 1 into, so that the partial results stay a small multiple of the
 * whole ones. Past it, an accumulator takes more terms instead. */
int64_t ar_most_splits(const ar_nest *nest);

#endif
