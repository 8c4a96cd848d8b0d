/* Reductions. Those over no elements, or over one, never reach the planner. */
#include "ops/reduce/reduce.h"

#include "base/util.h"
#include "ops/core/views.h"

#include <math.h>

int64_t ar_reduced_count(const ar_node *node, uint64_t mask)
{
    int64_t count = 1;
    for (int axis = 0; axis < node->rank; axis++)
        if (mask >> axis & 1)
            count *= node->dims[axis];
    return count;
}

/* The result's shape, with `keep` or without. */
static int reduced_shape(const ar_node *node, uint64_t mask, bool keep, int64_t *dims)
{
    int rank = 0;
    for (int axis = 0; axis < node->rank; axis++)
        if (keep || !(mask >> axis & 1))
            dims[rank++] = mask >> axis & 1 ? 1 : node->dims[axis];
    return rank;
}

ar_node *ar_reduce_in_kernel(ar_call *call, ar_op combine, const ar_reduction *asked,
                             ar_node *second)
{
    ar_node *node = asked->node;
    int64_t dims[AR_MAX_RANK];
    int rank = reduced_shape(node, asked->mask, asked->keep, dims);
    ar_node *result =
        ar_make_node(call, AR_OP_REDUCE, ar_reduce_result(combine, node->dtype), rank, dims,
                     sizeof(ar_reduce_attributes), node->device, (ar_node *[3]){node, second});
    if (result)
        ar_attributes(result)->reduce =
            (ar_reduce_attributes){.axes = asked->mask, .combine = combine};
    return result;
}

ar_node *ar_reduce(ar_call *call, ar_op combine, ar_node *node, uint64_t mask, bool keep)
{
    if (!node)
        return NULL;
    int64_t dims[AR_MAX_RANK], count = ar_reduced_count(node, mask);
    int rank = reduced_shape(node, mask, keep, dims);
    ar_dtype dtype = ar_op_is_arg(combine) ? AR_I64 : node->dtype;
    if (count == 0 && combine != AR_OP_ADD && combine != AR_OP_MUL)
        return ar_raise(call, AR_ERR_SHAPE,
                        "shape %s has no elements along the reduced axes, so "
                        "there is no extreme",
                        AR_SHAPE_OF(node));
    if (count == 0 || (count == 1 && ar_op_is_arg(combine)))
        return ar_fill_int(call, node->device, combine == AR_OP_MUL, dtype, rank, dims);
    if (count == 1)
        return ar_reshaped(call, node, rank, dims);
    /* Two real factors overflow only if their product does. */
    bool plain = count == 2 && ar_dtype_is(dtype, AR_KIND_FLOAT);
    if (combine == AR_OP_MUL && ar_dtype_is(dtype, AR_KINDS_INEXACT) && !plain)
        combine = AR_OP_PRODUCT;
    return ar_reduce_in_kernel(call, combine, &(ar_reduction){node, mask, keep}, NULL);
}

ar_node *ar_as_working_float(ar_call *call, ar_node *node)
{
    return ar_cast(call, node, ar_dtype_widened(ar_dtype_inexact(node->dtype)));
}

bool ar_read_reduction(ar_call *call, ar_array a, int kinds, const ar_axes *axes, ar_reduction *out)
{
    ar_node *node = ar_dense(call, a);
    if (!ar_check_kind(call, node, kinds))
        return false;
    *out = (ar_reduction){node, ar_axes_mask(call, node, axes), axes->keep};
    return !call->error;
}

ar_array ar_finish_reduction(ar_call *call, const ar_reduction *asked, ar_node *kept,
                             ar_dtype dtype)
{
    int64_t dims[AR_MAX_RANK];
    int rank = reduced_shape(asked->node, asked->mask, asked->keep, dims);
    return ar_finish(call, ar_reshaped(call, ar_cast(call, kept, dtype), rank, dims));
}

ar_node *ar_counted(ar_call *call, ar_node *node, uint64_t mask, ar_dtype dtype)
{
    if (!node)
        return NULL;
    ar_dtype counter = ar_reduced_count(node, mask) <= INT32_MAX ? AR_I32 : AR_I64;
    ar_node *ones = ar_cast(call, ar_cast(call, node, AR_BOOL), counter);
    return ar_cast(call, ar_reduce(call, AR_OP_ADD, ones, mask, true), dtype);
}

ar_node *ar_squared_size(ar_call *call, ar_node *node)
{
    ar_node *re = node ? ar_apply(call, AR_OP_REAL, node, NULL) : NULL;
    ar_node *square = ar_apply(call, AR_OP_MUL, re, re);
    if (!square || re == node)
        return square;
    ar_node *im = ar_apply(call, AR_OP_IMAG, node, NULL);
    return ar_apply(call, AR_OP_ADD, square, ar_apply(call, AR_OP_MUL, im, im));
}

typedef ar_node *(*reducer)(ar_call *call, ar_op combine, ar_node *node, uint64_t mask, bool keep);

static ar_node *accumulate(ar_call *call, ar_op combine, ar_node *node, uint64_t mask, bool keep)
{
    if (node)
        node = ar_cast(call, node, ar_dtype_summed(node->dtype));
    return ar_reduce(call, combine, node, mask, keep);
}

/* Of bools, the product is "all" and the maximum "any"; the sum of none gives "any" its false. */
static ar_node *truth(ar_call *call, ar_op combine, ar_node *node, uint64_t mask, bool keep)
{
    if (combine == AR_OP_MAX && ar_reduced_count(node, mask) == 0)
        combine = AR_OP_ADD;
    return ar_reduce(call, combine, ar_cast(call, node, AR_BOOL), mask, keep);
}

static ar_node *nan_accumulate(ar_call *call, ar_op combine, ar_node *node, uint64_t mask,
                               bool keep)
{
    if (ar_dtype_is(node->dtype, AR_KINDS_INEXACT)) {
        ar_node *present = ar_apply(call, AR_OP_EQ, node, node);
        node = ar_select(call, present, node, ar_weak_int(call, combine == AR_OP_MUL));
    }
    return accumulate(call, combine, node, mask, keep);
}

/* NaN stands in as the worst number. Where that number wins, the answer lies with the first element
 * that is not NaN. All of these reductions share one pass. */
ar_node *ar_nan_extreme(ar_call *call, ar_op combine, ar_node *node, uint64_t mask, bool keep)
{
    if (!ar_dtype_is(node->dtype, AR_KIND_FLOAT))
        return ar_reduce(call, combine, node, mask, keep);
    bool least = combine == AR_OP_MIN || combine == AR_OP_ARGMIN;
    ar_node *worst = ar_weak_num(call, least ? INFINITY : -INFINITY);
    ar_node *present = ar_apply(call, AR_OP_EQ, node, node);
    ar_node *filled = ar_select(call, present, node, worst);
    ar_node *best = ar_reduce(call, least ? AR_OP_MIN : AR_OP_MAX, filled, mask, keep);
    ar_node *any = ar_reduce(call, AR_OP_MAX, present, mask, keep);
    if (!ar_op_is_arg(combine))
        return ar_select(call, any, best, ar_weak_num(call, NAN));
    ar_node *place = ar_reduce(call, combine, filled, mask, keep);
    ar_node *first = ar_reduce(call, AR_OP_ARGMAX, present, mask, keep);
    first = ar_select(call, any, first, ar_weak_int(call, -1));
    return ar_select(call, ar_apply(call, AR_OP_EQ, best, worst), first, place);
}

static ar_array reduction(const char *function, reducer build, ar_op combine, int kinds, ar_array a,
                          const ar_axes *axes)
{
    ar_call call = ar_begin(function);
    ar_reduction asked;
    if (!ar_read_reduction(&call, a, kinds, axes, &asked))
        return ar_finish(&call, NULL);
    return ar_finish(&call, build(&call, combine, asked.node, asked.mask, asked.keep));
}

#define REDUCTION(name, build, combine, kinds)                                                     \
    ar_array name(ar_array a, ar_axes axes)                                                        \
    {                                                                                              \
        return reduction(#name, build, AR_OP_##combine, AR_KINDS_##kinds, a, &axes);               \
    }

REDUCTION(ar_sum, accumulate, ADD, ANY)
REDUCTION(ar_prod, accumulate, MUL, ANY)
REDUCTION(ar_min, ar_reduce, MIN, ORDERED)
REDUCTION(ar_max, ar_reduce, MAX, ORDERED)
REDUCTION(ar_argmin, ar_reduce, ARGMIN, ORDERED)
REDUCTION(ar_argmax, ar_reduce, ARGMAX, ORDERED)
REDUCTION(ar_all, truth, MUL, ANY)
REDUCTION(ar_any, truth, MAX, ANY)
REDUCTION(ar_nansum, nan_accumulate, ADD, ANY)
REDUCTION(ar_nanprod, nan_accumulate, MUL, ANY)
REDUCTION(ar_nanmin, ar_nan_extreme, MIN, ORDERED)
REDUCTION(ar_nanmax, ar_nan_extreme, MAX, ORDERED)
REDUCTION(ar_nanargmin, ar_nan_extreme, ARGMIN, ORDERED)
REDUCTION(ar_nanargmax, ar_nan_extreme, ARGMAX, ORDERED)

static ar_array accumulate_as(const char *function, ar_op combine, ar_array a, const ar_axes *axes,
                              ar_dtype dtype)
{
    if (dtype == AR_NO_DTYPE)
        return reduction(function, accumulate, combine, AR_KINDS_ANY, a, axes);
    ar_call call = ar_begin(function);
    ar_reduction asked;
    if (!ar_read_reduction(&call, a, AR_KINDS_ANY, axes, &asked) || !ar_check_dtype(&call, dtype))
        return ar_finish(&call, NULL);
    if (dtype == AR_BOOL)
        return ar_finish(&call, ar_raise(&call, AR_ERR_TYPE, "does not make bool"));
    return ar_finish(&call, ar_reduce(&call, combine, ar_cast(&call, asked.node, dtype), asked.mask,
                                      asked.keep));
}

ar_array ar_sum_as(ar_array a, ar_axes axes, ar_dtype dtype)
{
    return accumulate_as(__func__, AR_OP_ADD, a, &axes, dtype);
}

ar_array ar_prod_as(ar_array a, ar_axes axes, ar_dtype dtype)
{
    return accumulate_as(__func__, AR_OP_MUL, a, &axes, dtype);
}

ar_array ar_count_nonzero(ar_array a, ar_axes axes)
{
    ar_call call = ar_begin(__func__);
    ar_reduction asked;
    if (!ar_read_reduction(&call, a, AR_KINDS_ANY, &axes, &asked))
        return ar_finish(&call, NULL);
    return ar_finish_reduction(&call, &asked, ar_counted(&call, asked.node, asked.mask, AR_I64),
                               AR_I64);
}
