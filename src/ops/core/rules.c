#include "ops/core/rules.h"

#include "base/util.h"

#include <string.h>

ar_node *ar_refuse_watched(ar_call *call)
{
    return ar_raise(
        call, AR_ERR_UNSUPPORTED,
        "has no derivative, but is given a watched array; stop its gradient, or give a rule");
}

static void pass_on(const ar_operation *op, const ar_array *given, ar_array *results)
{
    (void)op;
    results[0] = given[0];
}

ar_node *ar_with_derivatives_of(ar_call *call, ar_node *value, ar_node *model)
{
    static const ar_rule rule = {.forward = pass_on, .backward = pass_on};
    return ar_derived(call, &rule, model, value, NULL, 0);
}

void ar_same_node(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array operands[3];
    for (int i = 0; i < op->input_count; i++)
        operands[i] = ar_dtype_is(ar_dtype_of(op->inputs[i]), AR_KINDS_INEXACT)
                          ? ar_or_zeros(given[i], op->inputs[i])
                          : op->inputs[i];
    ar_call call = ar_begin(__func__);
    ar_node *model = ar_lookup_in_place(&call, op->outputs[0]), *inputs[3] = {NULL};
    for (int i = 0; i < op->input_count; i++)
        inputs[i] = ar_dense(&call, operands[i]);
    ar_node *node = model ? ar_make_node(&call, op->op, model->dtype, model->rank, model->dims,
                                         op->data_bytes, model->device, inputs)
                          : NULL;
    if (node)
        memcpy(ar_attributes(node), op->data, op->data_bytes);
    results[0] = ar_finish(&call, node);
}

ar_array ar_plus(ar_array a, ar_array b)
{
    return !a.bits ? b : !b.bits ? a : ar_add(a, b);
}

ar_array ar_or_zeros(ar_array a, ar_array model)
{
    return a.bits ? a : ar_zeros_like(model);
}

ar_array ar_adjoint_of(ar_array a)
{
    return ar_conj(ar_matrix_transpose(a));
}

ar_array ar_product_of_others(ar_array rows)
{
    ar_array after = ar_scan(ar_flip(rows, AR_AXES(-1)), -1, AR_SCAN_PROD, true);
    return ar_mul(ar_scan(rows, -1, AR_SCAN_PROD, true), ar_flip(after, AR_AXES(-1)));
}

ar_array ar_laid_over(ar_array base, ar_array a, const int64_t *corner)
{
    ar_call call = ar_begin(__func__);
    ar_node *under = ar_dense(&call, base);
    return ar_finish(&call, ar_update_slice(&call, under, ar_dense(&call, a), corner));
}

ar_array ar_box_of(ar_array a, const ar_shape *shape, const int64_t *corner)
{
    ar_shape whole = ar_shape_of(a);
    if (whole.rank < 0)
        return a;
    ar_layout box = {*shape, .offset = 0};
    ar_shape_strides(whole.rank, whole.dims, box.strides);
    for (int axis = 0; axis < whole.rank; axis++)
        box.offset += corner[axis] * box.strides[axis];
    return ar_as_strided(a, &box);
}

ar_array ar_shifted(ar_array a, int axis, int64_t shift, int64_t length)
{
    ar_shape whole = ar_shape_of(a), part = whole;
    if (whole.rank < 0)
        return a;
    int64_t from[AR_MAX_RANK] = {0}, to[AR_MAX_RANK] = {0};
    from[axis] = ar_max64(-shift, 0);
    to[axis] = ar_max64(shift, 0);
    part.dims[axis] = ar_max64(ar_min64(whole.dims[axis] - from[axis], length - to[axis]), 0);
    whole.dims[axis] = length;
    return ar_laid_over(ar_zeros_beside(a, &whole), ar_box_of(a, &part, from), to);
}

ar_array ar_zeros_beside(ar_array model, const ar_shape *shape)
{
    ar_call call = ar_begin(__func__);
    const ar_node *node = ar_lookup_in_place(&call, model);
    if (!node || !ar_check_rank(&call, shape))
        return ar_finish(&call, NULL);
    return ar_finish(&call,
                     ar_fill_int(&call, node->device, 0, node->dtype, shape->rank, shape->dims));
}

ar_array ar_positions_beside(ar_array model, int64_t count, int axis, int rank)
{
    int64_t dims[AR_MAX_RANK];
    for (int d = 0; d < rank; d++)
        dims[d] = d == axis ? count : 1;
    ar_call call = ar_begin(__func__);
    const ar_node *node = ar_lookup_in_place(&call, model);
    return ar_finish(&call, node ? ar_positions(&call, node->device, AR_I64, 0, rank, dims) : NULL);
}

ar_axes ar_axes_in(uint64_t mask, bool keep)
{
    ar_axes axes = {.keep = keep};
    for (int axis = 0; axis < AR_MAX_RANK; axis++)
        if (mask & ar_bit(axis))
            axes.axes[axes.count++] = axis;
    return axes;
}
