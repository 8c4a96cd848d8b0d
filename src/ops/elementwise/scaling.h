/* Scaling by powers of two, which is exact. It keeps squares, sums and reciprocals within a type's
 * range. Nodes are of f32, f64, c64 or c128, and scales are real. */
#ifndef AR_OPS_ELEMENTWISE_SCALING_H
#define AR_OPS_ELEMENTWISE_SCALING_H

#include "ops/core/build.h"

/* The power of two nearest to 1 that, as a divisor, makes a size moderate: between about 2^-16 and
 * 2^16 in f32, and 2^-128 and 2^128 in f64. */
ar_node *ar_scale_for(ar_call *call, ar_node *size);
/* That for the largest size along `axes`, which are kept. */
ar_node *ar_scale_of(ar_call *call, ar_node *node, uint64_t axes);
/* Likewise, but only what is about to overflow is scaled down, so small elements beside large ones
 * are not lost. Squares may still overflow. */
ar_node *ar_gentle_scale_of(ar_call *call, ar_node *node, uint64_t axes);

/* A null scale leaves the node as it is. Each part of a complex number is scaled alone. */
ar_node *ar_scaled_down(ar_call *call, ar_node *node, ar_node *scale);
ar_node *ar_scaled_up(ar_call *call, ar_node *node, ar_node *scale);
/* Times two scales, with no overflow or underflow on the way. */
ar_node *ar_scaled_by_both(ar_call *call, ar_node *node, ar_node *first, ar_node *second);
ar_node *ar_inverse_scale(ar_call *call, ar_node *scale);

#endif
