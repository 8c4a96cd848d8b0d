/* Reductions over AR_AXES(...), AR_KEEP_AXES(...) or AR_ALL_AXES. The result stays on the device,
 * also when its rank is 0. An empty list of axes reduces nothing. */
#ifndef ARRAYRT_REDUCE_H
#define ARRAYRT_REDUCE_H

#include <arrayrt/types.h>

/* Bool and signed integers accumulate in i64, unsigned ones in u64. ar_prod takes real operands. */
AR_API ar_array ar_sum(ar_array a, ar_axes axes);
AR_API ar_array ar_prod(ar_array a, ar_axes axes);
/* Integers give f64, and no elements give NaN. */
AR_API ar_array ar_mean(ar_array a, ar_axes axes);

/* These propagate NaN. No elements is an error. */
AR_API ar_array ar_min(ar_array a, ar_axes axes);
AR_API ar_array ar_max(ar_array a, ar_axes axes);

/* The i64 position of the first extreme, or of the first NaN, in row-major order over `axes`. */
AR_API ar_array ar_argmin(ar_array a, ar_axes axes);
AR_API ar_array ar_argmax(ar_array a, ar_axes axes);

AR_API ar_array ar_all(ar_array a, ar_axes axes);
AR_API ar_array ar_any(ar_array a, ar_axes axes);

#endif
