#include "support/tensor.h"

#include <stdlib.h>

int64_t shape_size(ar_shape shape)
{
    int64_t size = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        size *= shape.dims[axis];
    return size;
}

tensor tensor_new(ar_shape shape)
{
    tensor t = {shape, shape_size(shape), NULL};
    t.data = calloc((size_t)t.size + 1, sizeof *t.data);
    if (!t.data)
        abort();
    return t;
}

void tensor_strides(const tensor *t, int64_t *strides)
{
    int64_t stride = 1;
    for (int axis = t->shape.rank - 1; axis >= 0; stride *= t->shape.dims[axis--])
        strides[axis] = stride;
}

tensor tensor_view(const tensor *t, ar_shape shape, const int64_t *strides, int64_t offset)
{
    tensor view = tensor_new(shape);
    int64_t at[AR_MAX_RANK] = {0};
    for (int64_t i = 0; i < view.size; i++) {
        view.data[i] = t->data[offset];
        for (int axis = shape.rank - 1; axis >= 0; axis--) {
            offset += strides[axis];
            if (++at[axis] < shape.dims[axis])
                break;
            offset -= strides[axis] * at[axis];
            at[axis] = 0;
        }
    }
    return view;
}

tensor tensor_broadcast(const tensor *t, ar_shape shape)
{
    int64_t strides[AR_MAX_RANK] = {0};
    int added = shape.rank - t->shape.rank;
    tensor_strides(t, strides + added);
    for (int axis = 0; axis < t->shape.rank; axis++)
        if (t->shape.dims[axis] == 1)
            strides[added + axis] = 0;
    return tensor_view(t, shape, strides, 0);
}

tensor tensor_concat(const tensor *a, const tensor *b, int axis)
{
    ar_shape shape = a->shape;
    shape.dims[axis] += b->shape.dims[axis];
    tensor whole = tensor_new(shape);
    int64_t strides[AR_MAX_RANK];
    tensor_strides(&whole, strides);
    int64_t first = a->shape.dims[axis] * strides[axis], both = shape.dims[axis] * strides[axis];
    for (int64_t i = 0; i < whole.size; i++)
        whole.data[i] = i % both < first ? a->data[i / both * first + i % both]
                                         : b->data[i / both * (both - first) + i % both - first];
    return whole;
}

static double complex fold_run(const double complex *run, int64_t count, fold how)
{
    double complex sum = 0;
    int64_t best = 0;
    bool least = how == FOLD_MIN || how == FOLD_ARGMIN;
    for (int64_t i = 0; i < count; i++) {
        sum += run[i];
        if (least ? creal(run[i]) < creal(run[best]) : creal(run[i]) > creal(run[best]))
            best = i;
    }
    return how == FOLD_SUM ? sum : how == FOLD_MIN || how == FOLD_MAX ? run[best] : (double)best;
}

tensor tensor_fold(const tensor *t, fold how, unsigned mask)
{
    ar_shape moved = {0}, kept = t->shape;
    int64_t own[AR_MAX_RANK], strides[AR_MAX_RANK] = {0};
    tensor_strides(t, own);
    for (unsigned last = 0; last < 2; last++)
        for (int axis = 0; axis < t->shape.rank; axis++)
            if ((mask >> axis & 1) == last) {
                strides[moved.rank] = own[axis];
                moved.dims[moved.rank++] = t->shape.dims[axis];
                kept.dims[axis] = last ? 1 : kept.dims[axis];
            }
    tensor runs = tensor_view(t, moved, strides, 0), result = tensor_new(kept);
    int64_t count = t->size / result.size;
    for (int64_t i = 0; i < result.size; i++)
        result.data[i] = fold_run(runs.data + i * count, count, how);
    free(runs.data);
    return result;
}
