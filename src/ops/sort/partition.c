/* Partitions. Where only a few elements at one end of each row must be in order, ar_top_k's method
 * finds those, and they change places with the ones that are there. Any other is a sort. */
#include "ops/core/views.h"
#include "ops/index/gather.h"
#include "ops/sort/sort.h"
#include "unified/graph/range.h"

#include <inttypes.h>

static ar_node *backwards(ar_call *call, ar_node *rows)
{
    return rows ? ar_view(call, rows, 2, rows->dims, (int64_t[]){rows->dims[1], -1},
                          rows->dims[1] - 1)
                : NULL;
}

/* Positions in rows of `length`, as positions in all of the rows together. */
static ar_node *flattened(ar_call *call, ar_node *positions, int64_t length)
{
    if (!positions)
        return NULL;
    ar_node *rows =
        ar_positions(call, positions->device, AR_I64, 0, 2, (int64_t[]){positions->dims[0], 1});
    ar_node *starts = ar_apply(call, AR_OP_MUL, rows, ar_weak_int(call, length));
    return ar_as_vector(call, ar_apply(call, AR_OP_ADD, positions, starts));
}

/* The first k positions of each row: those among `chosen`, and then the others, both ascending. */
static ar_node *chosen_first(ar_call *call, ar_node *chosen)
{
    int64_t count = chosen->dims[0], k = chosen->dims[1];
    ar_node *marks = ar_fill_int(call, chosen->device, 0, AR_I32, 1, (int64_t[]){count * (k + 1)});
    ar_node *slots =
        flattened(call, ar_apply(call, AR_OP_MIN, chosen, ar_weak_int(call, k)), k + 1);
    ar_node *one = ar_weak_int(call, 1);
    if (call->error)
        return NULL;
    marks = ar_scatter(call, marks, slots, one, 0, AR_SCATTER_ADD);
    marks = ar_view(call, marks, 2, chosen->dims, (int64_t[]){k + 1, 1}, 0);
    return ar_sort_along(call, marks, 1, true, AR_SORTED_POSITIONS).positions;
}

/* Each row with its elements at `chosen` in front, and those that they push out in their places. */
static ar_node *brought_forward(ar_call *call, ar_node *rows, ar_node *chosen)
{
    if (call->error)
        return NULL;
    ar_node *pushed = chosen_first(call, chosen);
    ar_node *holes = ar_sort_along(call, chosen, 1, false, AR_SORTED_VALUES).values;
    holes = flattened(call, holes, rows->dims[1]);
    pushed = call->error ? NULL : ar_as_vector(call, ar_gather_along(call, rows, pushed, 1));
    ar_node *all = ar_as_vector(call, rows);
    ar_node *front = call->error ? NULL : ar_gather_along(call, rows, chosen, 1);
    if (call->error)
        return NULL;
    all = ar_scatter(call, all, holes, pushed, 0, AR_SCATTER_SET_DISTINCT);
    all = ar_reshaped(call, all, 2, rows->dims);
    return all ? ar_update_slice(call, all, front, (int64_t[]){0, 0}) : NULL;
}

/* The k smallest come first, or the k largest last. */
static ar_node *partition_rows(ar_call *call, ar_node *rows, int64_t k, bool largest, int wanted)
{
    if (!rows)
        return NULL;
    ar_node *chosen = ar_best_of_rows(call, rows, k, largest).positions;
    if (wanted == AR_SORTED_POSITIONS)
        rows = ar_broadcast(call, ar_positions(call, rows->device, AR_I64, 0, 1, &rows->dims[1]), 2,
                            rows->dims);
    if (call->error)
        return NULL;
    if (!largest)
        return brought_forward(call, rows, chosen);
    chosen = ar_apply(call, AR_OP_SUB, ar_weak_int(call, rows->dims[1] - 1), chosen);
    return backwards(call, brought_forward(call, backwards(call, rows), chosen));
}

static ar_node *partition(ar_call *call, ar_node *node, int axis, int64_t first, int64_t last,
                          int wanted)
{
    if (!node || !ar_check_kind(call, node, AR_KINDS_ORDERED) ||
        (axis = ar_resolve_axis(call, node, axis)) < 0)
        return NULL;
    int64_t length = node->dims[axis];
    if (first < 0 || first > last || last >= length)
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "positions %" PRId64 " to %" PRId64 " are not along axis %d of shape %s",
                        first, last, axis, AR_SHAPE_OF(node));
    bool largest = length - first <= last;
    int64_t k = largest ? length - first : last + 1;
    if (!node->size || !ar_is_few(k, length)) {
        ar_sorted sorted = ar_sort_along(call, node, axis, false, wanted);
        return wanted == AR_SORTED_VALUES ? sorted.values : sorted.positions;
    }
    ar_node *moved = ar_with_axis_moved(call, node, axis, node->rank - 1);
    ar_node *rows = ar_reshaped(call, moved, 2, (int64_t[]){node->size / length, length});
    rows = partition_rows(call, rows, k, largest, wanted);
    if (!rows)
        return NULL;
    if (wanted == AR_SORTED_POSITIONS)
        ar_vouch_range(rows, 0, length - 1);
    return ar_with_axis_moved(call, ar_reshaped(call, rows, moved->rank, moved->dims),
                              node->rank - 1, axis);
}

ar_array ar_partition(ar_array a, int axis, int64_t first, int64_t last)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call,
                     partition(&call, ar_dense(&call, a), axis, first, last, AR_SORTED_VALUES));
}

ar_array ar_argpartition(ar_array a, int axis, int64_t first, int64_t last)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call,
                     partition(&call, ar_dense(&call, a), axis, first, last, AR_SORTED_POSITIONS));
}
