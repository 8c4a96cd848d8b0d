/* Scaling by powers of two, which is exact. Not every library guards its sums of squares against
 * overflow and underflow, so those that take norms are given elements of a moderate size. */
#include "ops/dense/routine.h"

#include "base/util.h"

#include <float.h>

static ar_node *clamped(ar_call *call, ar_node *node, double least)
{
    node = ar_apply(call, AR_OP_MAX, node, ar_weak_num(call, least));
    return ar_apply(call, AR_OP_MIN, node, ar_weak_num(call, 1 / least));
}

ar_node *ar_scale_of(ar_call *call, ar_node *node, uint64_t axes)
{
    if (!node)
        return NULL;
    ar_dtype real = ar_dtypes[node->dtype].part;
    if (!node->size) {
        ar_shape shape = ar_node_shape(node);
        for (int axis = 0; axis < shape.rank; axis++)
            shape.dims[axis] = axes & ar_bit(axis) ? 1 : shape.dims[axis];
        return ar_fill_int(call, node->device, 1, real, shape.rank, shape.dims);
    }
    bool single = real == AR_F32;
    ar_node *most = ar_reduce(call, AR_OP_MAX, ar_apply(call, AR_OP_ABS, node, NULL), axes, true);
    ar_node *exponent = ar_apply(call, AR_OP_AND, ar_bitcast(call, most, single ? AR_I32 : AR_I64),
                                 ar_weak_int(call, single ? 0x7f800000 : 0x7ff0000000000000));
    ar_node *power = clamped(call, ar_bitcast(call, exponent, real), single ? FLT_MIN : DBL_MIN);
    return ar_apply(call, AR_OP_DIV, power, clamped(call, power, single ? 0x1p-16 : 0x1p-128));
}

ar_node *ar_scaled_up(ar_call *call, ar_node *node, ar_node *scale)
{
    if (!node || !ar_dtype_is(node->dtype, AR_KIND_COMPLEX))
        return ar_apply(call, AR_OP_MUL, node, scale);
    ar_node *re = ar_scaled_up(call, ar_apply(call, AR_OP_REAL, node, NULL), scale);
    ar_node *im = ar_scaled_up(call, ar_apply(call, AR_OP_IMAG, node, NULL), scale);
    return ar_apply(call, AR_OP_COMPLEX, re, im);
}

ar_node *ar_scaled_down(ar_call *call, ar_node *node, ar_node *scale)
{
    return ar_scaled_up(call, node, ar_apply(call, AR_OP_DIV, ar_weak_int(call, 1), scale));
}

ar_node *ar_normalise(ar_call *call, ar_node **stack)
{
    ar_node *scale = *stack ? ar_scale_of(call, *stack, 3 * ar_bit((*stack)->rank - 2)) : NULL;
    *stack = ar_scaled_down(call, *stack, scale);
    return scale ? ar_reshaped(call, scale, scale->rank - 1, scale->words) : NULL;
}
