/* Vector norms. */
#include "ops/elementwise/scaling.h"
#include "ops/reduce/reduce.h"

#include <math.h>

static ar_node *sum_of_squares(ar_call *call, ar_node *node, uint64_t mask)
{
    return ar_reduce(call, AR_OP_ADD, ar_squared_size(call, node), mask, true);
}

static ar_node *plain_length(ar_call *call, ar_node *node, uint64_t mask)
{
    return ar_apply(call, AR_OP_SQRT, sum_of_squares(call, node, mask), NULL);
}

/* A CPU is slow on subnormal numbers. This keeps small f32 values from becoming those when they are
 * lowered, and is negligible beside any whose squares overflow. */
static ar_node *lifted(ar_call *call, ar_node *node)
{
    ar_node *lift = ar_fill(call, node->device, ar_weak_num(call, 0x1p24), AR_F32, 0, NULL);
    if (node->dtype == AR_C64)
        lift = ar_apply(call, AR_OP_COMPLEX, lift, lift);
    return ar_apply(call, AR_OP_ADD, node, lift);
}

/* One loop sums the squares at three scales, of which one is in range, as in Blue's algorithm. For
 * ordinary data the other two hold nothing subnormal: in f64 they are 0 and infinity. */
ar_node *ar_length(ar_call *call, ar_node *node, uint64_t mask)
{
    if (!node)
        return NULL;
    bool single = ar_dtypes[node->dtype].part == AR_F32;
    double factor = single ? 0x1p86 : 0x1p768;
    ar_dtype real = ar_dtypes[node->dtype].part;
    ar_node *up = ar_fill(call, node->device, ar_weak_num(call, factor), real, 0, NULL);
    ar_node *down = ar_fill(call, node->device, ar_weak_num(call, 1 / factor), real, 0, NULL);
    ar_node *plain = sum_of_squares(call, node, mask);
    ar_node *raised = sum_of_squares(call, ar_scaled_up(call, node, up), mask);
    ar_node *lowered =
        sum_of_squares(call, ar_scaled_up(call, single ? lifted(call, node) : node, down), mask);
    ar_node *large = ar_apply(call, AR_OP_EQ, plain, ar_weak_num(call, INFINITY));
    ar_node *small =
        ar_apply(call, AR_OP_LT, plain, ar_weak_num(call, single ? 0x1p-80 : 0x1p-900));
    ar_node *sum = ar_select(call, large, lowered, ar_select(call, small, raised, plain));
    ar_node *scale = ar_select(call, large, up, ar_select(call, small, down, ar_weak_int(call, 1)));
    return ar_apply(call, AR_OP_MUL, ar_apply(call, AR_OP_SQRT, sum, NULL), scale);
}

static ar_node *root_of_powers(ar_call *call, ar_node *size, uint64_t mask, double order)
{
    ar_node *powers = ar_apply(call, AR_OP_POW, size, ar_weak_num(call, order));
    ar_node *sum = ar_reduce(call, AR_OP_ADD, powers, mask, true);
    return ar_apply(call, AR_OP_POW, sum, ar_weak_num(call, 1 / order));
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

static ar_node *norm(ar_call *call, ar_node *node, ar_dtype given, uint64_t mask, double order)
{
    if (order == 0)
        return ar_counted(call, node, mask, ar_dtypes[node->dtype].part);
    if (order == 2)
        return (ar_squares_may_overflow(given) ? ar_length : plain_length)(call, node, mask);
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
    ar_dtype dtype = ar_dtype_inexact(asked.node->dtype);
    ar_node *node = ar_cast(&call, asked.node, ar_dtype_widened(dtype));
    node = node ? norm(&call, node, asked.node->dtype, asked.mask, order) : NULL;
    return ar_finish_reduction(&call, &asked, node, ar_dtypes[dtype].part);
}
