/* Rearranging: each function describes its result as strides into its input. */
#include "ops/core/views.h"
#include "base/util.h"
#include "unified/graph/range.h"

#include <inttypes.h>
#include <string.h>

ar_node *ar_view(ar_call *call, ar_node *node, int rank, const int64_t *dims,
                 const int64_t *strides, int64_t offset)
{
    if (!node)
        return NULL;
    ar_node *view = ar_make_node(call, AR_OP_VIEW, node->dtype, rank, dims, ar_view_bytes(rank),
                                 node->device, (ar_node *[3]){node});
    if (!view || !view->size)
        return view;
    ar_set_view(&ar_attributes(view)->view, rank, dims, strides, offset);
    if (!ar_strides_cover(rank, dims, strides, node->size))
        return view;
    if (rank == node->rank && memcmp(view->dims, node->dims, (size_t)rank * sizeof *dims) == 0)
        return node;
    if (node->ranged)
        ar_vouch_range(view, node->range.least, node->range.most);
    if (node->buffer)
        ar_node_attach(view, node->buffer);
    return view;
}

ar_node *ar_reshaped(ar_call *call, ar_node *node, int rank, const int64_t *dims)
{
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(rank, dims, strides);
    return ar_view(call, node, rank, dims, strides, 0);
}

static ar_node *reshape(ar_call *call, ar_node *node, const ar_shape *wanted)
{
    if (!node || !ar_check_rank(call, wanted))
        return NULL;
    ar_shape shape = *wanted;
    int open = 0;
    while (open < shape.rank && shape.dims[open] != -1)
        open++;
    if (open < shape.rank) {
        shape.dims[open] = 1;
        int64_t known = ar_shape_size(shape.rank, shape.dims);
        shape.dims[open] = known > 0 ? node->size / known : -1;
    }
    if (ar_shape_size(shape.rank, shape.dims) != node->size)
        return ar_raise(
            call, AR_ERR_SHAPE, "cannot give shape %s, of %" PRId64 " elements, the shape %s",
            AR_SHAPE_OF(node), node->size, ar_format_shape(wanted->rank, wanted->dims).text);
    return ar_reshaped(call, node, shape.rank, shape.dims);
}

ar_array ar_reshape(ar_array a, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, reshape(&call, ar_dense(&call, a), &shape));
}

ar_node *ar_with_axes_in_order(ar_call *call, ar_node *node, const int *order)
{
    int64_t own[AR_MAX_RANK], dims[AR_MAX_RANK], strides[AR_MAX_RANK];
    ar_shape_strides(node->rank, node->dims, own);
    for (int axis = 0; axis < node->rank; axis++) {
        dims[axis] = node->dims[order[axis]];
        strides[axis] = own[order[axis]];
    }
    return ar_view(call, node, node->rank, dims, strides, 0);
}

ar_node *ar_with_last_axes_swapped(ar_call *call, ar_node *node)
{
    if (!node)
        return NULL;
    int order[AR_MAX_RANK];
    for (int axis = 0; axis < node->rank; axis++)
        order[axis] = axis < node->rank - 2 ? axis : 2 * node->rank - 3 - axis;
    return ar_with_axes_in_order(call, node, order);
}

ar_node *ar_with_new_axes(ar_call *call, ar_node *node, uint64_t mask)
{
    int rank = node ? node->rank + __builtin_popcountll(mask) : 0;
    if (!node || !ar_check_room_for_axes(call, rank))
        return NULL;
    int64_t dims[AR_MAX_RANK];
    for (int axis = 0, old = 0; axis < rank; axis++)
        dims[axis] = mask & ar_bit(axis) ? 1 : node->dims[old++];
    return ar_reshaped(call, node, rank, dims);
}

ar_node *ar_run_along(ar_call *call, ar_node *node, int axis, int64_t first, int64_t count)
{
    if (!node)
        return NULL;
    ar_shape shape = ar_node_shape(node);
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(shape.rank, shape.dims, strides);
    shape.dims[axis] = count;
    return ar_view(call, node, shape.rank, shape.dims, strides, first * strides[axis]);
}

uint64_t ar_axes_mask(ar_call *call, const ar_node *node, const ar_axes *axes)
{
    int positions[AR_MAX_RANK], count = ar_resolve_axes(call, node, axes, positions);
    uint64_t mask = 0;
    for (int i = 0; i < count; i++)
        mask |= ar_bit(positions[i]);
    return mask;
}

bool ar_check_room_for_axes(ar_call *call, int rank)
{
    return rank <= AR_MAX_RANK ||
           ar_raise(call, AR_ERR_SHAPE, "would need %d axes, and the most is %d", rank,
                    AR_MAX_RANK);
}

bool ar_check_matrices(ar_call *call, const ar_node *node)
{
    return node && (node->rank >= 2 ||
                    ar_raise(call, AR_ERR_SHAPE, "needs a matrix or a stack of them, not shape %s",
                             AR_SHAPE_OF(node)));
}

ar_array ar_transpose(ar_array a)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    int order[AR_MAX_RANK];
    for (int axis = 0; node && axis < node->rank; axis++)
        order[axis] = node->rank - 1 - axis;
    return ar_finish(&call, node ? ar_with_axes_in_order(&call, node, order) : NULL);
}

ar_array ar_permute_dims(ar_array a, ar_axes axes)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    int order[AR_MAX_RANK], count = node ? ar_resolve_axes(&call, node, &axes, order) : -1;
    if (count < 0)
        return ar_finish(&call, NULL);
    if (count != node->rank)
        return ar_finish(&call, ar_raise(&call, AR_ERR_SHAPE,
                                         "shape %s needs %d axes in their new order, not %d",
                                         AR_SHAPE_OF(node), node->rank, count));
    return ar_finish(&call, ar_with_axes_in_order(&call, node, order));
}

ar_node *ar_broadcast(ar_call *call, ar_node *node, int rank, const int64_t *dims)
{
    if (!node)
        return NULL;
    bool fits = node->rank <= rank;
    for (int axis = 0; fits && axis < node->rank; axis++)
        fits = node->dims[axis] == 1 || node->dims[axis] == dims[rank - node->rank + axis];
    if (!fits)
        return ar_raise(call, AR_ERR_SHAPE, "shape %s does not broadcast to %s", AR_SHAPE_OF(node),
                        ar_format_shape(rank, dims).text);
    int64_t strides[AR_MAX_RANK];
    ar_broadcast_strides(node->rank, node->dims, rank, strides);
    return ar_view(call, node, rank, dims, strides, 0);
}

ar_array ar_broadcast_to(ar_array a, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    return ar_finish(&call, ar_check_rank(&call, &shape)
                                ? ar_broadcast(&call, node, shape.rank, shape.dims)
                                : NULL);
}

ar_node *ar_update_slice(ar_call *call, ar_node *base, ar_node *inner, const int64_t *corner)
{
    if (call->error || !inner->size)
        return call->error ? NULL : base;
    if (inner->size == base->size && inner->device == base->device)
        return inner;
    ar_node *node =
        ar_make_node(call, AR_OP_UPDATE_SLICE, base->dtype, base->rank, base->dims,
                     ar_update_slice_bytes(base->rank), base->device, (ar_node *[3]){base, inner});
    if (node)
        memcpy(ar_attributes(node)->update_slice.corner, corner, base->rank * sizeof *corner);
    return node;
}
