/* When a two-way kernel (jit/ir/kernel.h) pays, and how many parts it has. Its rows are the points
 * of level 0, and its columns those of level 1. */
#ifndef AR_JIT_TUNING_TWO_WAY_H
#define AR_JIT_TUNING_TWO_WAY_H

#include "jit/tuning/thresholds.h"

/* The two reductions are at most this many nodes apart, which keeps planning linear. */
#define AR_PARTNER_REACH 128

/* 0 if two reads are better. It is otherwise the same for every type. */
int64_t ar_two_way_parts(const ar_target *target, int64_t rows, int64_t columns, ar_dtype dtype);
/* The most bytes of partial results that one part has. */
int64_t ar_two_way_bytes(const ar_target *target);
/* Whether it also pays if memory is contiguous down the columns, and not along the rows. */
bool ar_holds_strided_row(const ar_target *target, int64_t columns, ar_dtype dtype);

#endif
