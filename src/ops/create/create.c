/* Making arrays. Only ar_from_host takes memory; the rest are expressions. */
#include "ops/core/views.h"

ar_array ar_from_host(const void *data, ar_dtype dtype, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    if (!ar_check_dtype(&call, dtype) || !ar_check_rank(&call, &shape))
        return ar_finish(&call, NULL);
    return ar_finish(&call,
                     ar_upload(&call, ar_call_device(&call), data, dtype, shape.rank, shape.dims));
}

static ar_array constant(const char *function, int value, ar_dtype dtype, const ar_shape *shape)
{
    ar_call call = ar_begin(function);
    if (!ar_check_dtype(&call, dtype) || !ar_check_rank(&call, shape))
        return ar_finish(&call, NULL);
    return ar_finish(
        &call, ar_fill_int(&call, ar_call_device(&call), value, dtype, shape->rank, shape->dims));
}

ar_array ar_zeros(ar_dtype dtype, ar_shape shape)
{
    return constant(__func__, 0, dtype, &shape);
}

ar_array ar_ones(ar_dtype dtype, ar_shape shape)
{
    return constant(__func__, 1, dtype, &shape);
}

ar_array ar_empty(ar_dtype dtype, ar_shape shape)
{
    return constant(__func__, 0, dtype, &shape);
}

ar_node *ar_filled(ar_call *call, ar_node *value, ar_device *device, ar_dtype dtype, int rank,
                   const int64_t *dims)
{
    if (!value || value->op == AR_NODE_WEAK)
        return value ? ar_fill(call, device, value, dtype, rank, dims) : NULL;
    value = ar_cast(call, value, dtype);
    if (!value || !ar_check_together(call, "the arrays", device, value->device))
        return NULL;
    return ar_broadcast(call, value, rank, dims);
}

ar_array ar_full(ar_array value, ar_dtype dtype, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_operand(&call, value);
    if (!node || !ar_check_dtype(&call, dtype) || !ar_check_rank(&call, &shape))
        return ar_finish(&call, NULL);
    ar_device *device = node->device ? node->device : ar_call_device(&call);
    return ar_finish(&call, ar_filled(&call, node, device, dtype, shape.rank, shape.dims));
}

static ar_node *fill_like(ar_call *call, const ar_node *model, ar_node *value)
{
    return model ? ar_filled(call, value, model->device, model->dtype, model->rank, model->dims)
                 : NULL;
}

static ar_array constant_like(const char *function, ar_array a, int value)
{
    ar_call call = ar_begin(function);
    ar_node *model = ar_dense(&call, a);
    return ar_finish(&call, fill_like(&call, model, ar_weak_int(&call, value)));
}

ar_array ar_zeros_like(ar_array a)
{
    return constant_like(__func__, a, 0);
}

ar_array ar_ones_like(ar_array a)
{
    return constant_like(__func__, a, 1);
}

ar_array ar_empty_like(ar_array a)
{
    return constant_like(__func__, a, 0);
}

ar_array ar_full_like(ar_array a, ar_array value)
{
    ar_call call = ar_begin(__func__);
    ar_node *model = ar_dense(&call, a);
    return ar_finish(&call, fill_like(&call, model, ar_operand(&call, value)));
}
