/* ar_load. A file is read outside the graph's lock, and only then put on the device. */
#include "io/common/host.h"
#include "ops/core/build.h"
#include "ops/sparse/sparse.h"

#include <stdlib.h>

/* Column-major data is seen through a view, so that the device does the transposing. */
static ar_node *upload_dense(ar_call *call, ar_device *device, const ar_host_array *array)
{
    const ar_shape *shape = &array->shape;
    if (!array->column_major)
        return ar_upload(call, device, array->values, array->dtype, shape->rank, shape->dims);
    int64_t reversed[AR_MAX_RANK], strides[AR_MAX_RANK], stride = 1;
    for (int axis = 0; axis < shape->rank; stride *= shape->dims[axis++]) {
        reversed[shape->rank - 1 - axis] = shape->dims[axis];
        strides[axis] = stride;
    }
    return ar_view(call,
                   ar_upload(call, device, array->values, array->dtype, shape->rank, reversed),
                   shape->rank, shape->dims, strides, 0);
}

/* The values are freed before the columns take device memory. */
static ar_node *upload_sparse(ar_call *call, ar_device *device, ar_host_array *matrix)
{
    ar_node *values = ar_upload(call, device, matrix->values, matrix->dtype, 1,
                                &matrix->pointers[matrix->shape.dims[0]]);
    ar_unlock_graph();
    free(matrix->values);
    matrix->values = NULL;
    ar_lock_graph();
    return ar_sparse_from_host(call, matrix->shape.dims, matrix->pointers, matrix->columns, values);
}

ar_array ar_load(const char *path)
{
    ar_call call = ar_begin(__func__);
    if (!path)
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "the path is null"));
    ar_device *device = ar_call_device(&call);
    if (!device)
        return ar_finish(&call, NULL);
    ar_host_array array = {0};
    ar_error error;
    ar_unlock_graph();
    ar_status status = ar_read_file(path, &array, &error);
    ar_lock_graph();
    ar_node *node = status != AR_OK  ? ar_raise_error(&call, &error)
                    : array.pointers ? upload_sparse(&call, device, &array)
                                     : upload_dense(&call, device, &array);
    ar_array result = ar_finish(&call, node);
    ar_host_free(&array);
    return result;
}
