/* Reductions over AR_AXES(...), AR_KEEP_AXES(...) or AR_ALL_AXES. The result stays on the device,
 * also when its rank is 0. An empty list of axes reduces nothing. */
#ifndef ARRAYRT_REDUCE_H
#define ARRAYRT_REDUCE_H

#include <arrayrt/types.h>

/* Bool and signed integers accumulate in i64, unsigned ones in u64. f16 and bf16 accumulate in
 * f32, and are rounded once. A product of floats overflows or underflows only if its true value
 * does. */
AR_API ar_array ar_sum(ar_array a, ar_axes axes);
AR_API ar_array ar_prod(ar_array a, ar_axes axes);
/* The same of elements that are cast to `dtype` first, and with a result of that type. It may not
 * be bool, and AR_NO_DTYPE leaves the choice as above. */
AR_API ar_array ar_sum_as(ar_array a, ar_axes axes, ar_dtype dtype);
AR_API ar_array ar_prod_as(ar_array a, ar_axes axes, ar_dtype dtype);
/* Integers give f64, and no elements give NaN. */
AR_API ar_array ar_mean(ar_array a, ar_axes axes);

/* These propagate NaN. No elements is an error. */
AR_API ar_array ar_min(ar_array a, ar_axes axes);
AR_API ar_array ar_max(ar_array a, ar_axes axes);

/* The i64 position of the first extreme, or of the first NaN, in row-major order over `axes`. */
AR_API ar_array ar_argmin(ar_array a, ar_axes axes);
AR_API ar_array ar_argmax(ar_array a, ar_axes axes);

/* As bool. All but 0 is true, NaN too. With no elements, ar_all is true and ar_any false. */
AR_API ar_array ar_all(ar_array a, ar_axes axes);
AR_API ar_array ar_any(ar_array a, ar_axes axes);
/* As i64. NaN counts. */
AR_API ar_array ar_count_nonzero(ar_array a, ar_axes axes);

/* log(sum(exp(a))), with no overflow on the way, and with every digit of a result near the largest
 * element. No elements give minus infinity, and a complex result is the principal one. Here and in
 * the next two, integers give f64, and f16 and bf16 are worked on as f32. */
AR_API ar_array ar_logsumexp(ar_array a, ar_axes axes);
/* exp(a) / sum(exp(a)), and its logarithm, in the shape of `a`. They are computed from a - max(a),
 * so no elements is an error. Where that largest is not finite, all results are NaN, except that
 * the logarithm for an element below an infinite one is minus infinity. */
AR_API ar_array ar_softmax(ar_array a, ar_axes axes);
AR_API ar_array ar_log_softmax(ar_array a, ar_axes axes);

#endif
