/* Differences between neighbours along an axis. */
#include "ops/core/views.h"

#include <inttypes.h>

/* Each order is recorded as a step of its own. */
#define HIGHEST_ORDER 65536

/* a[i + gap] - a[i], for `count` values of i from `first`. */
static ar_node *rise(ar_call *call, ar_node *node, int axis, int64_t first, int64_t count, int gap)
{
    ar_node *later = ar_run_along(call, node, axis, first + gap, count);
    return later ? ar_apply(call, node->dtype == AR_BOOL ? AR_OP_NE : AR_OP_SUB, later,
                            ar_run_along(call, node, axis, first, count))
                 : NULL;
}

/* What is joined on at one end. A scalar becomes a slice. */
static ar_node *end_piece(ar_call *call, ar_node *node, ar_node *piece, int axis)
{
    if (!piece || piece->rank > 0)
        return piece;
    ar_shape shape = ar_node_shape(node);
    shape.dims[axis] = 1;
    ar_dtype dtype = ar_common_dtype(call, (ar_node *[]){node, piece}, 2);
    return dtype ? ar_filled(call, piece, node->device, dtype, shape.rank, shape.dims) : NULL;
}

ar_array ar_diff(ar_array a, ar_array prepend, ar_array append, int axis, int64_t n)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a), *pieces[3];
    axis = node ? ar_resolve_axis(&call, node, axis) : -1;
    if (axis < 0)
        return ar_finish(&call, NULL);
    if (n < 0)
        ar_raise(&call, AR_ERR_ARGUMENT, "the order %" PRId64 " is negative", n);
    int count = 0;
    if (prepend.bits)
        pieces[count++] = end_piece(&call, node, ar_operand(&call, prepend), axis);
    pieces[count++] = node;
    if (append.bits)
        pieces[count++] = end_piece(&call, node, ar_operand(&call, append), axis);
    node = ar_join(&call, count, pieces, axis);
    if (node && (n >= node->dims[axis] || !node->size))
        return ar_finish(&call, ar_run_along(&call, node, axis, 0,
                                             n < node->dims[axis] ? node->dims[axis] - n : 0));
    if (n > HIGHEST_ORDER)
        node =
            ar_raise(&call, AR_ERR_ARGUMENT, "the order %" PRId64 " is over %d", n, HIGHEST_ORDER);
    for (; node && n > 0; n--)
        node = rise(&call, node, axis, 0, node->dims[axis] - 1, 1);
    return ar_finish(&call, node);
}

typedef struct {
    ar_node *values;
    ar_node *spacing; /* of rank 0, or coordinates that broadcast to the values */
    int axis;
} samples;

/* How far slice i + gap lies from slice i, for `count` values of i from `first`. */
static ar_node *distance(ar_call *call, const samples *f, int64_t first, int64_t count, int gap)
{
    if (f->spacing->rank > 0)
        return ar_cast(call, rise(call, f->spacing, 0, first, count, gap),
                       ar_dtypes[f->values->dtype].part);
    return gap == 1 ? f->spacing : ar_apply(call, AR_OP_MUL, f->spacing, ar_weak_int(call, gap));
}

static ar_node *slope(ar_call *call, const samples *f, int64_t first, int64_t count, int gap)
{
    ar_node *height = rise(call, f->values, f->axis, first, count, gap);
    return ar_apply(call, AR_OP_DIV, height, distance(call, f, first, count, gap));
}

/* The slope of the parabola through three neighbours, at the first (`at` 0), middle or last. */
static ar_node *parabola(ar_call *call, const samples *f, int64_t first, int64_t count, int at)
{
    ar_node *slopes[2] = {slope(call, f, first, count, 1)};
    slopes[1] = slope(call, f, first + 1, count, 1);
    int side = at == 2;
    ar_node *share = distance(call, f, first + side, count, 1);
    share = ar_apply(call, AR_OP_DIV, share, distance(call, f, first, count, 2));
    ar_node *bend =
        ar_apply(call, AR_OP_MUL, ar_apply(call, AR_OP_SUB, slopes[1], slopes[0]), share);
    return ar_apply(call, at ? AR_OP_ADD : AR_OP_SUB, slopes[side], bend);
}

static ar_node *gradient(ar_call *call, const samples *f, int edge_order)
{
    int64_t length = f->values->dims[f->axis];
    ar_node *pieces[3];
    pieces[0] = edge_order == 1 ? slope(call, f, 0, 1, 1) : parabola(call, f, 0, 1, 0);
    pieces[1] = f->spacing->rank == 0 ? slope(call, f, 0, length - 2, 2)
                                      : parabola(call, f, 0, length - 2, 1);
    pieces[2] =
        edge_order == 1 ? slope(call, f, length - 2, 1, 1) : parabola(call, f, length - 3, 1, 2);
    return ar_join(call, 3, pieces, f->axis);
}

/* Coordinates are subtracted before they are rounded to f32, which may not tell them apart. */
static ar_dtype spacing_dtype(const ar_node *values, const ar_node *spacing)
{
    bool finer = spacing->rank && spacing->dtype != AR_F32 && ar_dtypes[spacing->dtype].size >= 4;
    return finer && values->device->target.has_f64 ? AR_F64 : ar_dtypes[values->dtype].part;
}

static ar_node *read_spacing(ar_call *call, const ar_node *values, int axis, ar_array spacing)
{
    ar_node *node = ar_operand(call, spacing);
    if (!ar_check_kind(call, node, AR_KINDS_REAL))
        return NULL;
    if (node->rank > 1 || (node->rank == 1 && node->size != values->dims[axis]))
        return ar_raise(call, AR_ERR_SHAPE,
                        "the spacing along axis %d of shape %s cannot have shape %s", axis,
                        AR_SHAPE_OF(values), AR_SHAPE_OF(node));
    node =
        ar_filled(call, node, values->device, spacing_dtype(values, node), node->rank, node->dims);
    uint64_t trailing = ((uint64_t)1 << (values->rank - axis)) - 2;
    return node && node->rank ? ar_with_new_axes(call, node, trailing) : node;
}

ar_array ar_gradient(ar_array a, ar_array spacing, int axis, int edge_order)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    axis = node ? ar_resolve_axis(&call, node, axis) : -1;
    if (axis < 0)
        return ar_finish(&call, NULL);
    if (edge_order != 1 && edge_order != 2)
        ar_raise(&call, AR_ERR_ARGUMENT, "the order at the edges is 1 or 2, not %d", edge_order);
    if (node->dims[axis] <= edge_order)
        ar_raise(&call, AR_ERR_SHAPE, "axis %d of shape %s is too short for edges of order %d",
                 axis, AR_SHAPE_OF(node), edge_order);
    ar_dtype dtype = ar_dtype_inexact(node->dtype);
    samples f = {ar_cast(&call, node, ar_dtype_widened(dtype)), NULL, axis};
    f.spacing = f.values ? read_spacing(&call, f.values, axis, spacing) : NULL;
    return ar_finish(&call,
                     f.spacing ? ar_cast(&call, gradient(&call, &f, edge_order), dtype) : NULL);
}
