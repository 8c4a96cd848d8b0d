/* Making arrays. Only ar_from_host takes memory; the rest are expressions. */
#include "base/util.h"
#include "ops/build.h"

#include <inttypes.h>
#include <math.h>

#define EXACT_DOUBLES 9007199254740992.0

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

ar_array ar_full(ar_array value, ar_dtype dtype, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_operand(&call, value);
    if (!node || !ar_check_dtype(&call, dtype) || !ar_check_rank(&call, &shape))
        return ar_finish(&call, NULL);
    if (node->op == AR_NODE_WEAK)
        return ar_finish(
            &call, ar_fill(&call, ar_call_device(&call), node, dtype, shape.rank, shape.dims));
    return ar_finish(&call,
                     ar_broadcast(&call, ar_cast(&call, node, dtype), shape.rank, shape.dims));
}

static ar_node *fill_like(ar_call *call, const ar_node *model, ar_node *value)
{
    if (!model || !value)
        return NULL;
    if (value->op == AR_NODE_WEAK)
        return ar_fill(call, model->device, value, model->dtype, model->rank, model->words);
    value = ar_cast(call, value, model->dtype);
    if (!value || !ar_check_together(call, "the arrays", model->device, value->device))
        return NULL;
    return ar_broadcast(call, value, model->rank, model->words);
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

ar_array ar_full_like(ar_array a, ar_array value)
{
    ar_call call = ar_begin(__func__);
    ar_node *model = ar_dense(&call, a);
    return ar_finish(&call, fill_like(&call, model, ar_operand(&call, value)));
}

ar_node *ar_positions(ar_call *call, ar_device *device, ar_dtype dtype, int64_t first, int rank,
                      const int64_t *dims)
{
    ar_node *node = ar_make_node(call, AR_OP_INDEX, dtype, rank, dims, 1, device, AR_NO_INPUTS);
    if (node)
        ar_attributes(node)[0] = first;
    return node;
}

static ar_array eye(const char *function, ar_dtype dtype, int64_t rows, int64_t columns, int64_t k)
{
    ar_call call = ar_begin(function);
    ar_device *device = ar_call_device(&call);
    int64_t dims[2] = {rows, columns};
    if (!ar_check_dtype(&call, dtype) || ar_shape_size(2, dims) <= 0 || k >= columns || k <= -rows)
        return ar_finish(&call, ar_fill_int(&call, device, 0, dtype, 2, dims));
    ar_dtype index = rows + columns < INT32_MAX ? AR_I32 : AR_I64;
    ar_node *row = ar_positions(&call, device, index, k, 2, (int64_t[]){rows, 1});
    ar_node *column = ar_positions(&call, device, index, 0, 1, &columns);
    return ar_finish(&call, ar_cast(&call, ar_apply(&call, AR_OP_EQ, row, column), dtype));
}

ar_array ar_eye(ar_dtype dtype, int64_t rows, int64_t columns, int64_t k)
{
    return eye(__func__, dtype, rows, columns, k);
}

ar_array ar_identity(ar_dtype dtype, int64_t n)
{
    return eye(__func__, dtype, n, n, 0);
}

static bool is_whole(double value)
{
    return value >= -EXACT_DOUBLES && value <= EXACT_DOUBLES && value == (double)(int64_t)value;
}

static ar_node *integer_range(ar_call *call, ar_dtype dtype, double start, double stop, double step)
{
    if (!is_whole(start) || !is_whole(stop) || !is_whole(step))
        return ar_raise(call, AR_ERR_ARGUMENT, "a range of %s needs whole numbers of at most 2^53",
                        ar_dtypes[dtype].name);
    int64_t first = (int64_t)start, stride = (int64_t)step, span = (int64_t)stop - first;
    int64_t count =
        ar_ceil_div(ar_max64(0, stride > 0 ? span : -span), stride > 0 ? stride : -stride);
    ar_device *device = ar_call_device(call);
    /* Both ends must fit the type. */
    for (int end = 0; count && end < 2; end++)
        ar_fill_int(call, device, first + end * (count - 1) * stride, dtype, 0, NULL);
    ar_node *steps = ar_apply(call, AR_OP_MUL, ar_positions(call, device, AR_I64, 0, 1, &count),
                              ar_weak_int(call, stride));
    return ar_cast(call, ar_apply(call, AR_OP_ADD, steps, ar_weak_int(call, first)), dtype);
}

/* Computed in f64 where the device has it, so that each element is rounded once. */
static ar_node *float_range(ar_call *call, ar_dtype dtype, double start, double stop, double step)
{
    double span = (stop - start) / step;
    if (span > EXACT_DOUBLES)
        return ar_raise(call, AR_ERR_ARGUMENT, "the range has more than 2^53 elements");
    /* Where the quotient underflows, `start` is still in the range. */
    int64_t count = span > 0 ? (int64_t)span + ((double)(int64_t)span < span)
                             : (step > 0 ? start < stop : start > stop);
    ar_device *device = ar_call_device(call);
    if (!device)
        return NULL;
    ar_node *index = ar_positions(call, device, count < INT32_MAX ? AR_I32 : AR_I64, 0, 1, &count);
    index = ar_cast(call, index, device->target.has_f64 ? AR_F64 : AR_F32);
    ar_node *steps = ar_apply(call, AR_OP_MUL, index, ar_weak_num(call, step));
    return ar_cast(call, ar_apply(call, AR_OP_ADD, steps, ar_weak_num(call, start)), dtype);
}

ar_array ar_arange(ar_dtype dtype, double start, double stop, double step)
{
    ar_call call = ar_begin(__func__);
    if (!ar_check_dtype(&call, dtype))
        return ar_finish(&call, NULL);
    if (dtype == AR_BOOL)
        return ar_finish(&call, ar_raise(&call, AR_ERR_TYPE, "does not make bool"));
    if (!isfinite(start) || !isfinite(stop) || !isfinite(step))
        return ar_finish(&call,
                         ar_raise(&call, AR_ERR_ARGUMENT, "start, stop and step must be finite"));
    if (step == 0)
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "the step is 0"));
    return ar_finish(&call, (ar_dtype_is(dtype, AR_KINDS_INTEGER) ? integer_range : float_range)(
                                &call, dtype, start, stop, step));
}
