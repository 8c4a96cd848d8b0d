/* Rearranging. Each of these becomes index arithmetic in the kernel that reads it. */
#ifndef ARRAYRT_VIEWS_H
#define ARRAYRT_VIEWS_H

#include <arrayrt/indexing.h>
#include <arrayrt/types.h>

/* One extent may be -1, for whatever is left. */
AR_API ar_array ar_reshape(ar_array a, ar_shape shape);
/* Reverses the axes, like NumPy's a.T. */
AR_API ar_array ar_transpose(ar_array a);
/* Axis i of the result is axis axes[i] of `a`. */
AR_API ar_array ar_permute_dims(ar_array a, ar_axes axes);
AR_API ar_array ar_broadcast_to(ar_array a, ar_shape shape);
/* Joins arrays along an axis that they all have. */
AR_API ar_array ar_concat(int count, const ar_array *arrays, int axis);
#define AR_CONCAT(axis, ...) ar_concat(AR_STRUCTS_(ar_array, __VA_ARGS__), axis)

#endif
