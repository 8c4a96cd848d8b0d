#include "base/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Strides may be asked for before a shape is refused as too large, so they wrap around. */
static int64_t wrapping_product(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

void ar_shape_strides(int rank, const int64_t *dims, int64_t *strides)
{
    int64_t stride = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        strides[axis] = stride;
        stride = wrapping_product(stride, dims[axis]);
    }
}

bool ar_strides_cover(int rank, const int64_t *dims, const int64_t *strides, int64_t size)
{
    int64_t covered = 1;
    for (int axis = rank - 1; axis >= 0; covered = wrapping_product(covered, dims[axis--]))
        if (dims[axis] != 1 && strides[axis] != covered)
            return false;
    return covered == size;
}

int ar_merge_strides(int rank, const int64_t *dims, const int64_t *strides, int64_t *merged_dims,
                     int64_t *merged_strides)
{
    int count = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (dims[axis] == 1)
            continue;
        if (count && merged_strides[count - 1] == strides[axis] * dims[axis])
            merged_dims[count - 1] *= dims[axis];
        else
            merged_dims[count++] = dims[axis];
        merged_strides[count - 1] = strides[axis];
    }
    return count;
}

void ar_broadcast_strides(int rank, const int64_t *dims, int to_rank, int64_t *strides)
{
    int64_t stride = 1;
    for (int axis = to_rank - 1; axis >= 0; axis--) {
        int own = axis - (to_rank - rank);
        int64_t extent = own >= 0 ? dims[own] : 1;
        strides[axis] = extent == 1 ? 0 : stride;
        stride = wrapping_product(stride, extent);
    }
}

bool ar_shape_broadcast(ar_shape *shape, int rank, const int64_t *dims)
{
    if (rank > shape->rank) {
        int added = rank - shape->rank;
        memmove(shape->dims + added, shape->dims, (size_t)shape->rank * sizeof *dims);
        memcpy(shape->dims, dims, (size_t)added * sizeof *dims);
        shape->rank = rank;
    }
    int64_t *tail = shape->dims + (shape->rank - rank);
    for (int axis = 0; axis < rank; axis++) {
        if (tail[axis] == 1)
            tail[axis] = dims[axis];
        else if (dims[axis] != 1 && dims[axis] != tail[axis])
            return false;
    }
    return true;
}

ar_shape_text ar_format_shape(int rank, const int64_t *dims)
{
    ar_shape_text shape = {"("};
    size_t used = 1;
    for (int axis = 0; axis < rank; axis++)
        used += (size_t)snprintf(shape.text + used, sizeof shape.text - used, "%s%" PRId64,
                                 axis ? ", " : "", dims[axis]);
    snprintf(shape.text + used, sizeof shape.text - used, "%s)", rank == 1 ? "," : "");
    return shape;
}
