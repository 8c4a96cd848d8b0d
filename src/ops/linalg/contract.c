/* Sums of products over chosen axes. */
#include "base/util.h"
#include "ops/core/views.h"
#include "ops/linalg/linalg.h"

/* With the listed axes last or first, and the others in their own order. */
static ar_node *gather_axes(ar_call *call, ar_node *node, const int *axes, int count, bool last)
{
    int order[AR_MAX_RANK], next = last ? 0 : count;
    uint64_t listed = 0;
    for (int i = 0; i < count; i++) {
        order[last ? node->rank - count + i : i] = axes[i];
        listed |= ar_bit(axes[i]);
    }
    for (int axis = 0; axis < node->rank; axis++)
        if (!(listed & ar_bit(axis)))
            order[next++] = axis;
    return ar_with_axes_in_order(call, node, order);
}

static ar_node *vecdot(ar_call *call, ar_node *a, ar_node *b, int axis)
{
    int left = a && b ? ar_resolve_axis(call, a, axis) : -1;
    int right = left < 0 ? -1 : ar_resolve_axis(call, b, axis);
    if (right < 0)
        return NULL;
    if (a->dims[left] != b->dims[right])
        return ar_raise(call, AR_ERR_SHAPE, "shapes %s and %s differ along axis %d", AR_SHAPE_OF(a),
                        AR_SHAPE_OF(b), axis);
    ar_dtype dtype = ar_common_dtype(call, (ar_node *[]){a, b}, 2);
    int from_end = a->rank - left;
    if (from_end != b->rank - right) {
        a = gather_axes(call, a, &left, 1, true);
        b = gather_axes(call, b, &right, 1, true);
        from_end = 1;
    }
    if (a && ar_dtype_is(a->dtype, AR_KIND_COMPLEX))
        a = ar_apply(call, AR_OP_CONJ, a, NULL);
    ar_node *terms = ar_apply(call, AR_OP_MUL, a, ar_widened(call, b, dtype));
    if (!terms)
        return NULL;
    return ar_cast(call, ar_reduce(call, AR_OP_ADD, terms, ar_bit(terms->rank - from_end), false),
                   dtype);
}

ar_array ar_vecdot(ar_array a, ar_array b, int axis)
{
    ar_call call = ar_begin(__func__);
    ar_node *left = ar_dense(&call, a);
    return ar_finish(&call, vecdot(&call, left, ar_dense(&call, b), axis));
}

ar_array ar_dot(ar_array a, ar_array b)
{
    ar_call call = ar_begin(__func__);
    ar_node *left = ar_dense(&call, a), *right = ar_dense(&call, b);
    if (left && right && (left->rank != 1 || right->rank != 1 || left->size != right->size))
        return ar_finish(&call, ar_raise(&call, AR_ERR_SHAPE,
                                         "needs two vectors of one length, not shapes %s and %s",
                                         AR_SHAPE_OF(left), AR_SHAPE_OF(right)));
    return ar_finish(&call, vecdot(&call, left, right, 0));
}

/* A matrix whose columns, if `last`, or else rows are the listed axes. Where they lie together at
 * the other end it is a plain transpose, which a GEMM reads without a copy. */
static ar_node *as_matrix(ar_call *call, ar_node *node, const int *axes, int count, bool last)
{
    bool turned = count > 0 && count < node->rank;
    for (int i = 0; i < count; i++)
        turned &= axes[i] == (last ? i : node->rank - count + i);
    last ^= turned;
    node = gather_axes(call, node, axes, count, last);
    if (!node)
        return NULL;
    int split = last ? node->rank - count : count;
    int64_t dims[2] = {ar_shape_size(split, node->dims),
                       ar_shape_size(node->rank - split, node->dims + split)};
    node = ar_reshaped(call, node, 2, dims);
    return turned ? ar_with_last_axes_swapped(call, node) : node;
}

static ar_node *tensordot(ar_call *call, ar_node *const nodes[2], const ar_axes *const lists[2])
{
    int axes[2][AR_MAX_RANK], counts[2], rank = 0;
    int64_t dims[2 * AR_MAX_RANK];
    for (int side = 0; side < 2; side++) {
        counts[side] = ar_resolve_axes(call, nodes[side], lists[side], axes[side]);
        uint64_t mask = ar_axes_mask(call, nodes[side], lists[side]);
        for (int axis = 0; axis < nodes[side]->rank; axis++)
            if (!(mask & ar_bit(axis)))
                dims[rank++] = nodes[side]->dims[axis];
    }
    if (call->error || !ar_check_room_for_axes(call, rank))
        return NULL;
    bool fits = counts[0] == counts[1];
    for (int i = 0; fits && i < counts[0]; i++)
        fits = nodes[0]->dims[axes[0][i]] == nodes[1]->dims[axes[1][i]];
    if (!fits)
        return ar_raise(call, AR_ERR_SHAPE, "the listed axes of shapes %s and %s do not pair up",
                        AR_SHAPE_OF(nodes[0]), AR_SHAPE_OF(nodes[1]));
    ar_node *left = as_matrix(call, nodes[0], axes[0], counts[0], true);
    ar_node *right = as_matrix(call, nodes[1], axes[1], counts[1], false);
    return ar_reshaped(call, ar_matrix_product(call, left, right), rank, dims);
}

ar_array ar_tensordot(ar_array a, ar_array b, ar_axes of_a, ar_axes of_b)
{
    ar_call call = ar_begin(__func__);
    ar_node *nodes[2] = {ar_dense(&call, a)};
    nodes[1] = ar_dense(&call, b);
    return ar_finish(&call, nodes[0] && nodes[1]
                                ? tensordot(&call, nodes, (const ar_axes *[]){&of_a, &of_b})
                                : NULL);
}
