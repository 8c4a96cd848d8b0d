/* Sliding windows, as one view whose axes overlap. */
#include "ops/core/views.h"

#include <inttypes.h>

static ar_node *slide(ar_call *call, ar_node *node, const ar_axes *axes, const ar_shape *window)
{
    if (!node || !ar_check_rank(call, window) ||
        !ar_check_room_for_axes(call, node->rank + window->rank))
        return NULL;
    int count = axes->all ? node->rank : axes->count;
    if (count != window->rank)
        return ar_raise(call, AR_ERR_SHAPE, "the window has %d extents, for %d axes", window->rank,
                        count);
    ar_shape shape = ar_node_shape(node);
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(shape.rank, shape.dims, strides);
    for (int i = 0; i < count; i++) {
        int axis = ar_resolve_axis(call, node, axes->all ? i : axes->axes[i]);
        if (axis < 0)
            return NULL;
        int64_t extent = window->dims[i];
        if (extent < 0 || extent > shape.dims[axis])
            return ar_raise(call, AR_ERR_SHAPE,
                            "a window of %" PRId64 " does not fit along axis %d of shape %s",
                            extent, axis, AR_SHAPE_OF(node));
        shape.dims[axis] -= extent - 1;
        strides[shape.rank] = strides[axis];
        shape.dims[shape.rank++] = extent;
    }
    return ar_view(call, node, shape.rank, shape.dims, strides, 0);
}

ar_array ar_sliding_window_view(ar_array a, ar_axes axes, ar_shape window)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, slide(&call, ar_dense(&call, a), &axes, &window));
}
