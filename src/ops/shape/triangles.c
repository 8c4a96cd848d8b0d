/* Diagonals, and what lies on either side of them. */
#include "base/util.h"
#include "ops/core/views.h"

#include <string.h>

/* Compares each element's column, less its row, with `k`. The result has shape `dims`, of rank 2.
 */
static ar_node *against_diagonal(ar_call *call, ar_device *device, const int64_t *dims, ar_op op,
                                 int64_t k, bool mirrored)
{
    if (ar_shape_size(2, dims) <= 0)
        return ar_fill_int(call, device, 0, AR_BOOL, 2, dims);
    if (!ar_check_known(call, k, dims[k > 0]))
        return NULL;
    ar_dtype index = dims[0] + dims[1] < INT32_MAX ? AR_I32 : AR_I64;
    ar_node *diagonal = ar_positions(call, device, index, ar_clamp64(k, -dims[0], dims[1]), 2,
                                     (int64_t[]){dims[0], 1});
    ar_node *column = ar_positions(call, device, index, 0, 1, &dims[1]);
    return ar_apply(call, op, mirrored ? diagonal : column, mirrored ? column : diagonal);
}

ar_node *ar_identities(ar_call *call, ar_device *device, ar_dtype dtype, int rank,
                       const int64_t *dims)
{
    ar_node *on = against_diagonal(call, device, dims + rank - 2, AR_OP_EQ, 0, false);
    return ar_broadcast(call, ar_cast(call, on, dtype), rank, dims);
}

static ar_array eye(const char *function, ar_dtype dtype, int64_t rows, int64_t columns, int64_t k)
{
    ar_call call = ar_begin(function);
    ar_device *device = ar_call_device(&call);
    if (!ar_check_dtype(&call, dtype))
        return ar_finish(&call, NULL);
    ar_node *on = against_diagonal(&call, device, (int64_t[]){rows, columns}, AR_OP_EQ, k, false);
    return ar_finish(&call, ar_cast(&call, on, dtype));
}

ar_array ar_eye(ar_dtype dtype, int64_t rows, int64_t columns, int64_t k)
{
    return eye(__func__, dtype, rows, columns, k);
}

ar_array ar_identity(ar_dtype dtype, int64_t n)
{
    return eye(__func__, dtype, n, n, 0);
}

static ar_node *or_zero(ar_call *call, ar_node *condition, ar_node *node)
{
    return ar_select(call, condition, node,
                     ar_fill_int(call, node->device, 0, node->dtype, 0, NULL));
}

ar_node *ar_triangles_of(ar_call *call, ar_node *stack, int64_t k, bool upper)
{
    if (!ar_check_matrices(call, stack))
        return NULL;
    ar_node *inside =
        against_diagonal(call, stack->device, stack->dims + stack->rank - 2, AR_OP_LE, k, upper);
    return or_zero(call, inside, stack);
}

static ar_array triangle(const char *function, ar_array a, int64_t k, bool upper)
{
    ar_call call = ar_begin(function);
    return ar_finish(&call, ar_triangles_of(&call, ar_dense(&call, a), k, upper));
}

ar_array ar_tril(ar_array a, int64_t k)
{
    return triangle(__func__, a, k, false);
}

ar_array ar_triu(ar_array a, int64_t k)
{
    return triangle(__func__, a, k, true);
}

ar_node *ar_diagonals_of(ar_call *call, ar_node *stack, int64_t offset)
{
    if (!stack)
        return NULL;
    int last = stack->rank - 2;
    int64_t rows = stack->dims[last], columns = stack->dims[last + 1];
    if (!ar_check_known(call, offset, offset > 0 ? columns : rows))
        return NULL;
    int64_t dims[AR_MAX_RANK], strides[AR_MAX_RANK];
    memcpy(dims, stack->dims, stack->rank * sizeof *dims);
    ar_shape_strides(stack->rank, dims, strides);
    offset = ar_clamp64(offset, -rows, columns);
    dims[last] = offset < 0 ? ar_min64(rows + offset, columns) : ar_min64(rows, columns - offset);
    strides[last] = columns + 1;
    return ar_view(call, stack, last + 1, dims, strides, offset < 0 ? -offset * columns : offset);
}

static ar_node *on_diagonal(ar_call *call, ar_node *vector, int64_t k)
{
    k = ar_clamp64(k, -AR_MAX_ELEMENTS, AR_MAX_ELEMENTS);
    int64_t corner[2] = {ar_max64(-k, 0), ar_max64(k, 0)}, n = vector->size;
    int64_t side = n + corner[0] + corner[1];
    ar_node *zeros =
        ar_fill_int(call, vector->device, 0, vector->dtype, 2, (int64_t[]){side, side});
    ar_node *on = against_diagonal(call, vector->device, (int64_t[]){n, n}, AR_OP_EQ, 0, false);
    return ar_update_slice(call, zeros, or_zero(call, on, vector), corner);
}

ar_array ar_diag(ar_array a, int64_t k)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    if (node && node->rank != 1 && node->rank != 2)
        node = ar_raise(&call, AR_ERR_SHAPE, "needs a vector or a matrix, not shape %s",
                        AR_SHAPE_OF(node));
    return ar_finish(&call, node ? (node->rank == 1 ? on_diagonal : ar_diagonals_of)(&call, node, k)
                                 : NULL);
}
