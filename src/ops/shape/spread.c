/* Views that read each element several times: broadcasts, grids and tiles. */
#include "base/util.h"
#include "ops/core/views.h"

static bool widen(ar_call *call, ar_shape *shape, int rank, const int64_t *dims)
{
    ar_shape before = *shape;
    return ar_shape_broadcast(shape, rank, dims) ||
           ar_raise(call, AR_ERR_SHAPE, "shapes %s and %s do not broadcast together",
                    ar_format_shape(before.rank, before.dims).text,
                    ar_format_shape(rank, dims).text);
}

static bool check_counts(ar_call *call, const ar_shape *list)
{
    bool good = ar_check_rank(call, list);
    for (int i = 0; good && i < list->rank; i++)
        good = list->dims[i] >= 0 || ar_raise(call, AR_ERR_SHAPE, "%s has a negative number",
                                              ar_format_shape(list->rank, list->dims).text);
    return good;
}

ar_status ar_broadcast_shapes(int count, const ar_shape *shapes, ar_shape *result)
{
    ar_call call = ar_begin(__func__);
    ar_shape shape = {0};
    bool good = (count >= 0 && (shapes || !count) && result) ||
                ar_raise(&call, AR_ERR_ARGUMENT, "a pointer is null, or the count negative");
    for (int i = 0; good && shapes && i < count; i++)
        good =
            check_counts(&call, &shapes[i]) && widen(&call, &shape, shapes[i].rank, shapes[i].dims);
    if (result)
        *result = good ? shape : (ar_shape){.rank = -1};
    return ar_finish_status(&call);
}

ar_status ar_broadcast_arrays(int count, const ar_array *arrays, ar_array *results)
{
    ar_call call = ar_begin(__func__);
    ar_node **nodes = ar_dense_list(&call, count, arrays);
    ar_shape shape = {0};
    for (int i = 0; nodes && i < count && !call.error; i++)
        widen(&call, &shape, nodes[i]->rank, nodes[i]->dims);
    for (int i = 0; nodes && i < count && !call.error; i++)
        nodes[i] = ar_broadcast(&call, nodes[i], shape.rank, shape.dims);
    return ar_finish_list(&call, count, nodes, results);
}

static int grid_axis(int vector, int count, ar_indexing indexing)
{
    return indexing == AR_INDEXING_XY && count > 1 && vector < 2 ? 1 - vector : vector;
}

static void meshgrid(ar_call *call, int count, ar_node **nodes, ar_indexing indexing)
{
    int64_t dims[AR_MAX_RANK];
    if ((unsigned)indexing > AR_INDEXING_IJ)
        ar_raise(call, AR_ERR_ARGUMENT, "%d is not a way of indexing", (int)indexing);
    for (int i = 0; i < count; i++) {
        if (nodes[i]->rank != 1)
            ar_raise(call, AR_ERR_SHAPE, "takes vectors, not shape %s", AR_SHAPE_OF(nodes[i]));
        dims[grid_axis(i, count, indexing)] = nodes[i]->size;
    }
    for (int i = 0; i < count; i++) {
        int64_t strides[AR_MAX_RANK] = {0};
        strides[grid_axis(i, count, indexing)] = 1;
        nodes[i] = ar_view(call, nodes[i], count, dims, strides, 0);
    }
}

ar_status ar_meshgrid(int count, const ar_array *vectors, ar_indexing indexing, ar_array *results)
{
    ar_call call = ar_begin(__func__);
    ar_node **nodes = ar_dense_list(&call, count, vectors);
    if (nodes && ar_check_room_for_axes(&call, count))
        meshgrid(&call, count, nodes, indexing);
    return ar_finish_list(&call, count, nodes, results);
}

/* Axis i of the shape `dims` becomes two: its own, and times[i] copies outside it or, if `inside`,
 * inside it. Then each such pair is made one axis again. */
static ar_node *copies(ar_call *call, ar_node *node, int rank, const int64_t *dims,
                       const int64_t *times, bool inside)
{
    int64_t own[AR_MAX_RANK], whole[AR_MAX_RANK], split[2 * AR_MAX_RANK], strides[2 * AR_MAX_RANK];
    int count = 0;
    ar_shape_strides(rank, dims, own);
    for (int axis = 0; axis < rank; axis++) {
        if (__builtin_mul_overflow(dims[axis], times[axis], &whole[axis]))
            whole[axis] = INT64_MAX;
        for (int second = 0; second < 2; second++) {
            split[count] = second == inside ? times[axis] : dims[axis];
            strides[count] = second == inside ? 0 : own[axis];
            count += split[count] != 1;
        }
    }
    if (ar_shape_size(rank, whole) <= 0)
        return ar_fill_int(call, node->device, 0, node->dtype, rank, whole);
    if (!ar_check_room_for_axes(call, count))
        return NULL;
    return ar_reshaped(call, ar_view(call, node, count, split, strides, 0), rank, whole);
}

ar_array ar_tile(ar_array a, ar_shape repetitions)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    if (!node || !check_counts(&call, &repetitions))
        return ar_finish(&call, NULL);
    int rank = (int)ar_max64(node->rank, repetitions.rank);
    int64_t dims[AR_MAX_RANK], times[AR_MAX_RANK];
    for (int back = 1; back <= rank; back++) {
        dims[rank - back] = back <= node->rank ? node->dims[node->rank - back] : 1;
        times[rank - back] =
            back <= repetitions.rank ? repetitions.dims[repetitions.rank - back] : 1;
    }
    return ar_finish(&call, copies(&call, node, rank, dims, times, false));
}

ar_node *ar_repeated(ar_call *call, ar_node *node, int axis, int64_t count)
{
    int64_t times[AR_MAX_RANK];
    for (int other = 0; other < node->rank; other++)
        times[other] = other == axis ? count : 1;
    return copies(call, node, node->rank, node->dims, times, true);
}
