/* Sorts along an axis. The template sorts rows, so any other axis is moved to the end and back. */
#include "ops/sort/sort.h"

#include "jit/templates/sort/sort.h"
#include "ops/core/invoke.h"
#include "ops/core/views.h"
#include "ops/index/gather.h"
#include "unified/graph/range.h"

#include <inttypes.h>
#include <stdlib.h>

ar_node *ar_with_axis_moved(ar_call *call, ar_node *node, int from, int to)
{
    if (!node)
        return NULL;
    int order[AR_MAX_RANK];
    for (int axis = 0, other = 0; axis < node->rank; axis++) {
        other += other == from;
        order[axis] = axis == to ? from : other++;
    }
    return ar_with_axes_in_order(call, node, order);
}

ar_node *ar_as_keys(ar_call *call, ar_node *node)
{
    return node && node->dtype == AR_BOOL ? ar_cast(call, ar_cast(call, node, AR_U8), AR_BOOL)
                                          : node;
}

static ar_sorted sort_rows(ar_call *call, ar_node *rows, bool descending, int wanted)
{
    rows = ar_as_keys(call, rows);
    if (!rows)
        return (ar_sorted){0};
    int64_t length = rows->dims[rows->rank - 1];
    ar_sort_problem problem = {.order = ar_order_of(rows->dtype, descending),
                               .key_bytes = ar_dtypes[rows->dtype].size,
                               .rows = rows->size / length,
                               .length = length,
                               .with_values = (wanted & AR_SORTED_VALUES) != 0,
                               .with_positions = (wanted & AR_SORTED_POSITIONS) != 0};
    ar_output none = {AR_U8, 1, (const int64_t[]){0}, 0}, outputs[2] = {none, none};
    if (problem.with_values)
        outputs[0] = (ar_output){rows->dtype, rows->rank, rows->dims, 0};
    if (problem.with_positions)
        outputs[1] = (ar_output){AR_I64, rows->rank, rows->dims, 0};
    ar_node *results[2];
    ar_invoke(call, rows->device,
              &(ar_invocation){.how = &ar_sort_template,
                               .problem = &problem,
                               .problem_bytes = sizeof problem,
                               .inputs = &rows,
                               .input_count = 1,
                               .outputs = outputs,
                               .output_count = 2},
              results);
    return (ar_sorted){problem.with_values ? results[0] : NULL,
                       problem.with_positions ? results[1] : NULL};
}

ar_sorted ar_sort_along(ar_call *call, ar_node *node, int axis, bool descending, int wanted)
{
    ar_sorted sorted = {0};
    if (!node || call->error || !ar_check_kind(call, node, AR_KINDS_ORDERED))
        return sorted;
    if (!node->size || node->dims[axis] == 1) {
        if (wanted & AR_SORTED_VALUES)
            sorted.values = node;
        if (wanted & AR_SORTED_POSITIONS)
            sorted.positions = ar_fill_int(call, node->device, 0, AR_I64, node->rank, node->dims);
    } else if (node->dims[axis] > AR_MAX_SORT_LENGTH) {
        ar_raise(call, AR_ERR_SHAPE, "can sort at most 2^31 - 1 elements together, not %" PRId64,
                 node->dims[axis]);
    } else if (call->journal && wanted & AR_SORTED_VALUES) {
        /* A gather has a derivative. */
        sorted = ar_sort_along(call, node, axis, descending, AR_SORTED_POSITIONS);
        sorted.values = ar_gather_along(call, node, sorted.positions, axis);
    } else {
        int last = node->rank - 1;
        sorted = sort_rows(call, ar_with_axis_moved(call, node, axis, last), descending, wanted);
        sorted.values = ar_with_axis_moved(call, sorted.values, last, axis);
        sorted.positions = ar_with_axis_moved(
            call, ar_vouch_range(sorted.positions, 0, node->dims[axis] - 1), last, axis);
    }
    return sorted;
}

static ar_array sort(const char *function, ar_array a, int axis, bool descending, int wanted)
{
    ar_call call = ar_begin(function);
    ar_node *node = ar_dense(&call, a);
    axis = node ? ar_resolve_axis(&call, node, axis) : -1;
    ar_sorted sorted = ar_sort_along(&call, node, axis, descending, wanted);
    return ar_finish(&call, wanted == AR_SORTED_VALUES ? sorted.values : sorted.positions);
}

ar_array ar_sort(ar_array a, int axis, bool descending)
{
    return sort(__func__, a, axis, descending, AR_SORTED_VALUES);
}

ar_array ar_argsort(ar_array a, int axis, bool descending)
{
    return sort(__func__, a, axis, descending, AR_SORTED_POSITIONS);
}

static ar_sort_by_key_result finish_pairs(ar_call *call, ar_node *keys, ar_node *values)
{
    ar_sort_by_key_result pairs;
    ar_finish_all(call, 2, (ar_node *[]){keys, values}, (ar_array *[]){&pairs.keys, &pairs.values});
    return pairs;
}

ar_sort_by_key_result ar_sort_by_key(ar_array keys, ar_array values, int axis, bool descending)
{
    ar_call call = ar_begin(__func__);
    ar_node *by = ar_dense(&call, keys), *node = ar_dense(&call, values);
    if (!node || (axis = ar_resolve_axis(&call, node, axis)) < 0 ||
        !ar_check_together(&call, "the arrays", by->device, node->device))
        return finish_pairs(&call, NULL, NULL);
    bool whole = by->rank == 1 && by->size == node->dims[axis];
    if (!whole && !ar_have_one_shape(by, node))
        ar_raise(&call, AR_ERR_SHAPE,
                 "keys of shape %s need the values' shape %s, or to be a vector as long as axis %d",
                 AR_SHAPE_OF(by), AR_SHAPE_OF(node), axis);
    ar_sorted sorted = ar_sort_along(&call, by, whole ? 0 : axis, descending,
                                     AR_SORTED_VALUES | AR_SORTED_POSITIONS);
    if (call.error)
        return finish_pairs(&call, NULL, NULL);
    return finish_pairs(&call, sorted.values,
                        (whole ? ar_gather : ar_gather_along)(&call, node, sorted.positions, axis));
}

/* Each stable sort keeps the order of the ones before it among its ties. */
static ar_node *lexsort(ar_call *call, int count, ar_node *const *keys, int axis)
{
    if ((axis = ar_resolve_axis(call, keys[0], axis)) < 0)
        return NULL;
    ar_node *order = NULL;
    for (int i = 0; i < count && !call->error; i++) {
        ar_node *key = keys[i];
        if (!ar_have_one_shape(key, keys[0]))
            return ar_raise(call, AR_ERR_SHAPE, "the keys must have one shape, not %s and %s",
                            AR_SHAPE_OF(keys[0]), AR_SHAPE_OF(key));
        if (!ar_check_together(call, "the keys", keys[0]->device, key->device))
            return NULL;
        key = order ? ar_gather_along(call, key, order, axis) : key;
        ar_node *moves = ar_sort_along(call, key, axis, false, AR_SORTED_POSITIONS).positions;
        order = order && moves ? ar_gather_along(call, order, moves, axis) : moves;
    }
    return order && order->size ? ar_vouch_range(order, 0, order->dims[axis] - 1) : order;
}

ar_array ar_lexsort(int count, const ar_array *keys, int axis)
{
    ar_call call = ar_begin(__func__);
    if (count < 1)
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "needs at least one key"));
    ar_node **nodes = ar_dense_list(&call, count, keys);
    ar_node *order = nodes ? lexsort(&call, count, nodes, axis) : NULL;
    free(nodes);
    return ar_finish(&call, order);
}
