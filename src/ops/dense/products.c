/* Diagonals, traces, and outer, Kronecker and cross products. None of them factorises. */
#include "ops/dense/routine.h"

#include "base/util.h"

static ar_node *diagonals(ar_call *call, ar_array a, int64_t offset)
{
    ar_node *node = ar_dense(call, a);
    return ar_check_matrices(call, node) ? ar_diagonals_of(call, node, offset) : NULL;
}

ar_array ar_linalg_diagonal(ar_array a, int64_t offset)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, diagonals(&call, a, offset));
}

ar_array ar_trace(ar_array a, int64_t offset, ar_dtype dtype)
{
    ar_call call = ar_begin(__func__);
    ar_node *terms = diagonals(&call, a, offset);
    if (terms && dtype == AR_NO_DTYPE)
        dtype = ar_dtype_summed(terms->dtype);
    if (dtype == AR_BOOL)
        ar_raise(&call, AR_ERR_TYPE, "does not make bool");
    if (!terms || !ar_check_dtype(&call, dtype))
        return ar_finish(&call, NULL);
    return ar_finish(&call, ar_reduce_last(&call, AR_OP_ADD, ar_cast(&call, terms, dtype)));
}

ar_array ar_outer(ar_array a, ar_array b)
{
    ar_call call = ar_begin(__func__);
    ar_node *left = ar_dense(&call, a), *right = ar_dense(&call, b);
    if (left && right && (left->rank != 1 || right->rank != 1))
        ar_raise(&call, AR_ERR_SHAPE, "needs two vectors, not shapes %s and %s", AR_SHAPE_OF(left),
                 AR_SHAPE_OF(right));
    return ar_finish(&call,
                     ar_apply(&call, AR_OP_MUL, ar_with_new_axes(&call, left, ar_bit(1)), right));
}

/* Each axis of `a` goes before the same one of `b`. Those of length 1 are left out meanwhile, to
 * stay within the limit on rank. */
static ar_node *kron(ar_call *call, ar_node *a, ar_node *b)
{
    if (!a || !b)
        return NULL;
    ar_node *pair[] = {a, b};
    int rank = a->rank > b->rank ? a->rank : b->rank, used = 0;
    int64_t dims[AR_MAX_RANK], spread[2][2 * AR_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        dims[axis] = 1;
        for (int i = 0; i < 2; i++) {
            int own = axis - rank + pair[i]->rank;
            int64_t extent = own < 0 ? 1 : pair[i]->dims[own];
            if (__builtin_mul_overflow(dims[axis], extent, &dims[axis]))
                return ar_raise(call, AR_ERR_SHAPE, "shapes %s and %s give too long an axis",
                                AR_SHAPE_OF(a), AR_SHAPE_OF(b));
            spread[i][used] = extent;
            spread[!i][used] = 1;
            used += extent != 1;
        }
    }
    if (!ar_check_room_for_axes(call, used))
        return NULL;
    ar_node *left = ar_reshaped(call, a, used, spread[0]);
    ar_node *blocks = ar_apply(call, AR_OP_MUL, left, ar_reshaped(call, b, used, spread[1]));
    return ar_reshaped(call, blocks, rank, dims);
}

ar_array ar_kron(ar_array a, ar_array b)
{
    ar_call call = ar_begin(__func__);
    ar_node *left = ar_dense(&call, a);
    return ar_finish(&call, kron(&call, left, ar_dense(&call, b)));
}

static ar_node *cross(ar_call *call, ar_node *a, ar_node *b, int axis)
{
    int left = a && b ? ar_resolve_axis(call, a, axis) : -1;
    int right = left < 0 ? -1 : ar_resolve_axis(call, b, axis);
    if (right < 0)
        return NULL;
    if (a->dims[left] != 3 || b->dims[right] != 3 || a->rank - left != b->rank - right)
        return ar_raise(call, AR_ERR_SHAPE,
                        "axis %d of shapes %s and %s must have length 3, and lie as far from the "
                        "end in both",
                        axis, AR_SHAPE_OF(a), AR_SHAPE_OF(b));
    ar_dtype dtype = ar_common_dtype(call, (ar_node *[]){a, b}, 2);
    b = ar_widened(call, b, dtype);
    ar_node *terms[2];
    for (int i = 0; i < 2; i++) {
        ar_node *factor = ar_rolled(call, a, left, 2 - i);
        terms[i] = ar_apply(call, AR_OP_MUL, factor, ar_rolled(call, b, right, 1 + i));
    }
    return ar_cast(call, ar_apply(call, AR_OP_SUB, terms[0], terms[1]), dtype);
}

ar_array ar_cross(ar_array a, ar_array b, int axis)
{
    ar_call call = ar_begin(__func__);
    ar_node *left = ar_dense(&call, a);
    return ar_finish(&call, cross(&call, left, ar_dense(&call, b), axis));
}
