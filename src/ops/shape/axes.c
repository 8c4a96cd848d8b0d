/* Adding, dropping, moving and reversing axes. */
#include "base/util.h"
#include "ops/core/views.h"

#include <inttypes.h>

static ar_node *expand_dims(ar_call *call, ar_node *node, const ar_axes *axes)
{
    if (!node)
        return NULL;
    if (axes->all || axes->count < 0 || axes->count > AR_MAX_RANK)
        return ar_raise(call, AR_ERR_SHAPE, "needs a list of at most %d positions", AR_MAX_RANK);
    int rank = node->rank + axes->count;
    if (!ar_check_room_for_axes(call, rank))
        return NULL;
    uint64_t mask = 0;
    for (int i = 0; i < axes->count; i++) {
        int axis = axes->axes[i];
        if (axis < -rank || axis >= rank)
            return ar_raise(call, AR_ERR_SHAPE, "axis %d is out of range for a result of rank %d",
                            axis, rank);
        uint64_t bit = ar_bit((axis + rank) % rank);
        if (mask & bit)
            return ar_raise(call, AR_ERR_SHAPE, "axis %d of the result is named twice", axis);
        mask |= bit;
    }
    return ar_with_new_axes(call, node, mask);
}

ar_array ar_expand_dims(ar_array a, ar_axes axes)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, expand_dims(&call, ar_dense(&call, a), &axes));
}

static ar_node *squeeze(ar_call *call, ar_node *node, const ar_axes *axes)
{
    if (!node)
        return NULL;
    uint64_t mask = ar_axes_mask(call, node, axes);
    ar_shape shape = {0};
    for (int axis = 0; axis < node->rank; axis++) {
        bool named = mask & ar_bit(axis);
        if (named && node->dims[axis] != 1 && !axes->all)
            return ar_raise(call, AR_ERR_SHAPE, "axis %d of shape %s does not have length 1", axis,
                            AR_SHAPE_OF(node));
        if (!named || node->dims[axis] != 1)
            shape.dims[shape.rank++] = node->dims[axis];
    }
    return ar_reshaped(call, node, shape.rank, shape.dims);
}

ar_array ar_squeeze(ar_array a, ar_axes axes)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, squeeze(&call, ar_dense(&call, a), &axes));
}

ar_array ar_flip(ar_array a, ar_axes axes)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    if (!node)
        return ar_finish(&call, NULL);
    uint64_t mask = ar_axes_mask(&call, node, &axes);
    int64_t strides[AR_MAX_RANK], offset = 0;
    ar_shape_strides(node->rank, node->dims, strides);
    for (int axis = 0; axis < node->rank; axis++)
        if (mask & ar_bit(axis)) {
            offset += (node->dims[axis] - 1) * strides[axis];
            strides[axis] = -strides[axis];
        }
    return ar_finish(&call, ar_view(&call, node, node->rank, node->dims, strides, offset));
}

static ar_node *moveaxis(ar_call *call, ar_node *node, const ar_axes *source,
                         const ar_axes *destination)
{
    int from[AR_MAX_RANK], to[AR_MAX_RANK], order[AR_MAX_RANK];
    int count = node ? ar_resolve_axes(call, node, source, from) : -1;
    int places = count < 0 ? -1 : ar_resolve_axes(call, node, destination, to);
    if (places < 0)
        return NULL;
    if (count != places)
        return ar_raise(call, AR_ERR_SHAPE, "cannot move %d axes to %d places", count, places);
    uint64_t moved = 0, taken = 0;
    for (int i = 0; i < count; i++) {
        order[to[i]] = from[i];
        moved |= ar_bit(from[i]);
        taken |= ar_bit(to[i]);
    }
    for (int axis = 0; axis < node->rank; axis++)
        if (!(taken & ar_bit(axis))) {
            order[axis] = __builtin_ctzll(~moved);
            moved |= ar_bit(order[axis]);
        }
    return ar_with_axes_in_order(call, node, order);
}

ar_array ar_moveaxis(ar_array a, ar_axes source, ar_axes destination)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, moveaxis(&call, ar_dense(&call, a), &source, &destination));
}

ar_array ar_matrix_transpose(ar_array a)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    return ar_finish(&call, ar_check_matrices(&call, node) ? ar_with_last_axes_swapped(&call, node)
                                                           : NULL);
}

ar_status ar_unstack(ar_array a, int axis, int count, ar_array *results)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    axis = node ? ar_resolve_axis(&call, node, axis) : -1;
    if (axis < 0)
        return ar_finish_list(&call, count, NULL, results);
    if (count != node->dims[axis])
        ar_raise(&call, AR_ERR_SHAPE, "axis %d of shape %s gives %" PRId64 " slices, not %d", axis,
                 AR_SHAPE_OF(node), node->dims[axis], count);
    ar_node **slices = ar_new_list(&call, count);
    ar_axes dropped = AR_AXES(axis);
    for (int i = 0; slices && i < count; i++)
        slices[i] = squeeze(&call, ar_run_along(&call, node, axis, i, 1), &dropped);
    return ar_finish_list(&call, count, slices, results);
}
