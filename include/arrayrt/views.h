/* Rearranging. Each of these becomes index arithmetic in the kernel that reads it. */
#ifndef ARRAYRT_VIEWS_H
#define ARRAYRT_VIEWS_H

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
#define AR_CONCAT(axis, ...) ar_concat(AR_LIST_(ar_array, __VA_ARGS__), axis)

typedef enum { AR_ITEM_RANGE, AR_ITEM_AT, AR_ITEM_NEWAXIS, AR_ITEM_ELLIPSIS } ar_item_kind;

typedef struct {
    ar_item_kind kind;
    int64_t start, stop, step;
} ar_index_item;

#define AR_MAX_INDEX_ITEMS 40

typedef struct {
    int count;
    ar_index_item items[AR_MAX_INDEX_ITEMS];
} ar_index;

AR_API ar_index_item ar_make_item(ar_item_kind kind, int64_t start, int64_t stop, int64_t step);
AR_API ar_index ar_make_index(int count, const ar_index_item *items);

/* As a stop, runs to the end in the direction of the step. AR_STEP(-1, AR_END, -1) reverses. */
#define AR_END INT64_MAX
#define AR_STEP(start, stop, step) ar_make_item(AR_ITEM_RANGE, start, stop, step)
#define AR_RANGE(start, stop) AR_STEP(start, stop, 1)
#define AR_ALL AR_RANGE(0, AR_END)
#define AR_AT(index) ar_make_item(AR_ITEM_AT, index, 0, 0)
#define AR_NEWAXIS ar_make_item(AR_ITEM_NEWAXIS, 0, 0, 0)
#define AR_ELLIPSIS ar_make_item(AR_ITEM_ELLIPSIS, 0, 0, 0)
#define AR_INDEX(...) ar_make_index(AR_LIST_(ar_index_item, __VA_ARGS__))

/* NumPy's basic indexing: a[1:-1, :, 0] is ar_slice(a, AR_INDEX(AR_RANGE(1, -1), AR_ALL,
 * AR_AT(0))). Negative positions count from the end, ranges clamp, and AR_AT out of range is an
 * error. */
AR_API ar_array ar_slice(ar_array a, ar_index index);

#endif
