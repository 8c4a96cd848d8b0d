/* Vector norms. */
#include "ops/reduce/reduce.h"

#include <math.h>

/* The norm of one element or none is the sum of the sizes. */
ar_node *ar_length(ar_call *call, const ar_reduction *asked)
{
    if (ar_reduced_count(asked->node, asked->mask) > 1)
        return ar_reduce_in_kernel(call, AR_OP_NORM, asked, NULL);
    ar_node *node = ar_cast(call, asked->node, ar_dtype_inexact(asked->node->dtype));
    return ar_reduce(call, AR_OP_ADD, ar_apply(call, AR_OP_ABS, node, NULL), asked->mask,
                     asked->keep);
}

static ar_node *root_of_powers(ar_call *call, ar_node *size, uint64_t mask, double order)
{
    ar_node *powers = ar_apply(call, AR_OP_POW, size, ar_weak_num(call, order));
    ar_node *sum = ar_reduce(call, AR_OP_ADD, powers, mask, true);
    if (!call->journal || order < 1)
        return ar_apply(call, AR_OP_POW, sum, ar_weak_num(call, 1 / order));
    /* The root is infinitely steep at 0, where the norm is to have the derivative 0. */
    ar_node *zero = ar_weak_int(call, 0), *vanishes = ar_apply(call, AR_OP_EQ, sum, zero);
    sum = ar_select(call, vanishes, ar_weak_int(call, 1), sum);
    return ar_select(call, vanishes, zero,
                     ar_apply(call, AR_OP_POW, sum, ar_weak_num(call, 1 / order)));
}

/* Sizes are divided by the one with the largest power, which then is 1 whatever the order. */
static ar_node *scaled_root_of_powers(ar_call *call, ar_node *size, uint64_t mask, double order)
{
    ar_node *unit = ar_reduce(call, order > 0 ? AR_OP_MAX : AR_OP_MIN, size, mask, true);
    ar_node *usable =
        ar_apply_logical(call, AR_OP_AND, unit, ar_apply(call, AR_OP_ISFINITE, unit, NULL));
    unit = ar_select(call, usable, unit, ar_weak_int(call, 1));
    ar_node *root = root_of_powers(call, ar_apply(call, AR_OP_DIV, size, unit), mask, order);
    return ar_apply(call, AR_OP_MUL, root, unit);
}

static ar_node *norm(ar_call *call, ar_node *node, uint64_t mask, double order)
{
    if (order == 0)
        return ar_counted(call, node, mask, ar_dtypes[node->dtype].part);
    ar_node *size = ar_apply(call, AR_OP_ABS, node, NULL);
    bool empty = ar_reduced_count(node, mask) == 0;
    if (order == 1 || (order == INFINITY && empty))
        return ar_reduce(call, AR_OP_ADD, size, mask, true);
    if (isinf(order))
        return ar_reduce(call, order > 0 ? AR_OP_MAX : AR_OP_MIN, size, mask, true);
    bool in_range = empty || (order >= -0.5 && order < 1);
    return (in_range ? root_of_powers : scaled_root_of_powers)(call, size, mask, order);
}

ar_array ar_vector_norm(ar_array a, ar_axes axes, double order)
{
    ar_call call = ar_begin(__func__);
    ar_reduction asked;
    if (!ar_read_reduction(&call, a, AR_KINDS_ANY, &axes, &asked))
        return ar_finish(&call, NULL);
    if (isnan(order))
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "the order is NaN"));
    if (order == 2)
        return ar_finish(&call, ar_length(&call, &asked));
    ar_dtype dtype = ar_dtype_inexact(asked.node->dtype);
    ar_node *node = ar_cast(&call, asked.node, ar_dtype_widened(dtype));
    node = node ? norm(&call, node, asked.mask, order) : NULL;
    return ar_finish_reduction(&call, &asked, node, ar_dtypes[dtype].part);
}
