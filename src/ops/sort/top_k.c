/* The k best of each row. They all lie in the k blocks of the row whose own best come first, also
 * when there are ties. So one reduction leaves about 2 sqrt(k n) of n elements to be sorted. */
#include "base/util.h"
#include "ops/core/views.h"
#include "ops/index/gather.h"
#include "ops/reduce/reduce.h"
#include "ops/sort/sort.h"
#include "unified/graph/range.h"

#include <inttypes.h>

/* Blocks pay if a row is this many times k, and has this many elements. */
#define LEAST_RATIO 64
#define LEAST_LENGTH 256

/* The first k of each row of a matrix, by a whole sort. */
static ar_sorted leading(ar_call *call, ar_node *rows, int64_t k, bool largest, int wanted)
{
    ar_sorted all = ar_sort_along(call, rows, 1, largest, wanted);
    return (ar_sorted){ar_run_along(call, all.values, 1, 0, k),
                       ar_run_along(call, all.positions, 1, 0, k)};
}

/* Along the last of three axes. NaN is the largest, as it is for MAX but not for MIN. */
static ar_node *best_of_blocks(ar_call *call, ar_node *blocks, bool largest)
{
    return blocks ? (largest ? ar_reduce : ar_nan_extreme)(call, largest ? AR_OP_MAX : AR_OP_MIN,
                                                           blocks, ar_bit(2), false)
                  : NULL;
}

/* In ascending order, the positions in each row's k best blocks and after its last whole block. */
static ar_node *candidates(ar_call *call, ar_node *rows, int64_t k, bool largest)
{
    int64_t count = rows->dims[0], length = rows->dims[1], width = 1;
    while (4 * width * width <= length / k)
        width *= 2;
    int64_t whole = length / width, rest = length % width;
    ar_node *blocks =
        ar_view(call, rows, 3, (int64_t[]){count, whole, width}, (int64_t[]){length, width, 1}, 0);
    ar_node *chosen =
        leading(call, best_of_blocks(call, blocks, largest), k, largest, AR_SORTED_POSITIONS)
            .positions;
    chosen = ar_sort_along(call, chosen, 1, false, AR_SORTED_VALUES).values;
    ar_node *starts =
        ar_apply(call, AR_OP_MUL, ar_reshaped(call, chosen, 3, (int64_t[]){count, k, 1}),
                 ar_weak_int(call, width));
    ar_node *inside =
        ar_apply(call, AR_OP_ADD, starts, ar_positions(call, rows->device, AR_I64, 0, 1, &width));
    ar_node *after = ar_positions(call, rows->device, AR_I64, length - rest, 1, &rest);
    return ar_join(call, 2,
                   (ar_node *[]){ar_reshaped(call, inside, 2, (int64_t[]){count, k * width}),
                                 ar_broadcast(call, after, 2, (int64_t[]){count, rest})},
                   1);
}

bool ar_is_few(int64_t k, int64_t length)
{
    return length >= LEAST_LENGTH && length / LEAST_RATIO >= k;
}

ar_sorted ar_best_of_rows(ar_call *call, ar_node *rows, int64_t k, bool largest)
{
    int both = AR_SORTED_VALUES | AR_SORTED_POSITIONS;
    if (!rows || !ar_is_few(k, rows->dims[1]))
        return leading(call, rows, k, largest, both);
    ar_node *positions = candidates(call, rows, k, largest);
    if (!positions)
        return (ar_sorted){0};
    ar_sorted best = leading(call, ar_gather_along(call, rows, positions, 1), k, largest, both);
    best.positions = call->error ? NULL : ar_gather_along(call, positions, best.positions, 1);
    return best;
}

static ar_sorted top_k(ar_call *call, ar_node *node, int axis, int64_t k, bool largest)
{
    if (!ar_check_kind(call, node, AR_KINDS_ORDERED) ||
        (axis = ar_resolve_axis(call, node, axis)) < 0)
        return (ar_sorted){0};
    int64_t length = node->dims[axis];
    if (k < 0 || k > length) {
        ar_raise(call, AR_ERR_ARGUMENT,
                 "cannot take %" PRId64 " elements along axis %d of shape %s", k, axis,
                 AR_SHAPE_OF(node));
        return (ar_sorted){0};
    }
    int last = node->rank - 1;
    ar_node *moved = ar_with_axis_moved(call, node, axis, last);
    if (!moved)
        return (ar_sorted){0};
    ar_shape shape = ar_node_shape(moved);
    shape.dims[last] = k;
    ar_sorted best;
    if (k && node->size)
        best = ar_best_of_rows(
            call, ar_reshaped(call, moved, 2, (int64_t[]){node->size / length, length}), k,
            largest);
    else
        best = (ar_sorted){ar_fill_int(call, node->device, 0, node->dtype, shape.rank, shape.dims),
                           ar_fill_int(call, node->device, 0, AR_I64, shape.rank, shape.dims)};
    best.values = ar_reshaped(call, best.values, shape.rank, shape.dims);
    best.positions =
        ar_reshaped(call, ar_vouch_range(best.positions, 0, length - 1), shape.rank, shape.dims);
    return (ar_sorted){ar_with_axis_moved(call, best.values, last, axis),
                       ar_with_axis_moved(call, best.positions, last, axis)};
}

ar_top_k_result ar_top_k(ar_array a, int axis, int64_t k, bool largest)
{
    ar_call call = ar_begin(__func__);
    ar_sorted best = top_k(&call, ar_dense(&call, a), axis, k, largest);
    ar_top_k_result result;
    ar_finish_all(&call, 2, (ar_node *[]){best.values, best.positions},
                  (ar_array *[]){&result.values, &result.indices});
    return result;
}
