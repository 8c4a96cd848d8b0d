/* Making arrays, on the selected device. */
#ifndef ARRAYRT_CREATE_H
#define ARRAYRT_CREATE_H

#include <arrayrt/types.h>

/* Weak scalars. They have no device, reach kernels as arguments, and take the type of the other
 * operand within their kind. ar_num with an integer array gives f64, and an integer that does not
 * fit the array's type is an error. Alone they are f64, i64, u64, bool and c128. */
AR_API ar_array ar_num(double value);
AR_API ar_array ar_int(int64_t value);
AR_API ar_array ar_uint(uint64_t value);
AR_API ar_array ar_bool(bool value);
AR_API ar_array ar_complex(double real, double imag);

/* Copies row-major data, and is done with it on return. */
AR_API ar_array ar_from_host(const void *data, ar_dtype dtype, ar_shape shape);

AR_API ar_array ar_zeros(ar_dtype dtype, ar_shape shape);
AR_API ar_array ar_ones(ar_dtype dtype, ar_shape shape);
/* `value` is a weak scalar, or an array that broadcasts to `shape` and decides the device. */
AR_API ar_array ar_full(ar_array value, ar_dtype dtype, ar_shape shape);

/* With the type, shape and device of `a`. */
AR_API ar_array ar_zeros_like(ar_array a);
AR_API ar_array ar_ones_like(ar_array a);
AR_API ar_array ar_full_like(ar_array a, ar_array value);

/* Ones on diagonal `k`: 0 is the main one, and positive ones lie above it. */
AR_API ar_array ar_eye(ar_dtype dtype, int64_t rows, int64_t columns, int64_t k);
AR_API ar_array ar_identity(ar_dtype dtype, int64_t n);

/* start, start + step, ... up to but without `stop`. An integer type needs whole numbers of at most
 * 2^53 that it can hold. */
AR_API ar_array ar_arange(ar_dtype dtype, double start, double stop, double step);

#endif
