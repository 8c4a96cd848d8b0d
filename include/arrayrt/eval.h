/* Evaluating and reading. Ops only record; work runs when a value is read. Calling ar_eval is never
 * needed, but it chooses when work starts and which results are computed together. */
#ifndef ARRAYRT_EVAL_H
#define ARRAYRT_EVAL_H

#include <arrayrt/types.h>

/* Plans the arrays together and submits the work. On a GPU it does not wait. */
AR_API_EFFECT ar_status ar_eval(ar_array a);
AR_API_EFFECT ar_status ar_eval_many(int count, const ar_array *arrays);
#define AR_EVAL(...) ar_eval_many(AR_STRUCTS_(ar_array, __VA_ARGS__))

/* Waits for the work submitted to every device. Evaluates nothing. A device that has faulted is
 * reported once, and after that only while it is the one in force. */
AR_API_EFFECT ar_status ar_sync(void);

/* Copies the elements out in row-major order. `bytes` must be their exact size. */
AR_API_EFFECT ar_status ar_to_host(ar_array a, void *data, size_t bytes);

/* Reads an array of one real element. ar_to_int64 refuses a value that i64 cannot hold exactly. */
AR_API_EFFECT ar_status ar_to_double(ar_array a, double *value);
AR_API_EFFECT ar_status ar_to_int64(ar_array a, int64_t *value);

#endif
