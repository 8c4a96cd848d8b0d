/* Repeating slices. With a count for each, a slice of the result finds its source by searching the
 * counts' running sum. */
#include "ops/core/views.h"
#include "ops/core/whole.h"
#include "ops/index/gather.h"
#include "ops/reduce/scan.h"
#include "ops/sort/sort.h"

static bool check_count(ar_call *call, ar_whole count)
{
    return (count >= 0 && count <= AR_MAX_ELEMENTS) ||
           ar_raise(call, AR_ERR_ARGUMENT, "a count is negative, or they come to more than 2^58");
}

/* The last of `ends`, or -1. A sum that overflows turns negative on its way. */
static int64_t read_total(ar_call *call, ar_node *counts, ar_node *ends)
{
    ar_node *lower = ar_apply(call, AR_OP_MIN, ar_cast(call, counts, AR_I64), ends);
    ar_node *nodes[3] = {ar_reduce(call, AR_OP_MIN, lower, 1, false), NULL, ends};
    nodes[1] = ar_reduce(call, AR_OP_MAX, ends, 1, false);
    int64_t least = 0, total = 0;
    bool good = !call->error && ar_realize(call, nodes, 3) && ar_download(call, nodes[0], &least) &&
                ar_download(call, nodes[1], &total);
    return good && check_count(call, least < 0 ? least : total) ? total : -1;
}

static ar_node *by_counts(ar_call *call, ar_node *node, ar_node *counts, int axis)
{
    if (!ar_check_kind(call, counts, AR_KINDS_INTEGER) ||
        !ar_check_together(call, "the arrays", node->device, counts->device))
        return NULL;
    if (counts->rank > 1 || (counts->size != 1 && counts->size != node->dims[axis]))
        return ar_raise(call, AR_ERR_SHAPE, "counts of shape %s do not fit axis %d of shape %s",
                        AR_SHAPE_OF(counts), axis, AR_SHAPE_OF(node));
    if (!counts->size)
        return node;
    ar_make_bundle(call, node, counts, NULL);
    counts = ar_with_new_axes(call, counts, counts->rank == 0);
    ar_node *ends = counts ? ar_scanned(call, AR_OP_ADD, counts, 0, AR_I64, false) : NULL;
    int64_t total = read_total(call, counts, ends);
    if (!ends || total < 0)
        return NULL;
    if (ends->size == 1)
        return ar_repeated(call, node, axis, total);
    ar_node *places = ar_positions(call, node->device, AR_I64, 0, 1, &total);
    return ar_gather(call, node, ar_search(call, ends, places, true), axis);
}

ar_array ar_repeat(ar_array a, ar_array repeats, int axis)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a), *counts = ar_operand(&call, repeats);
    axis = node && counts ? ar_resolve_axis(&call, node, axis) : -1;
    if (axis < 0)
        return ar_finish(&call, NULL);
    if (counts->op != AR_NODE_WEAK)
        return ar_finish(&call, by_counts(&call, node, counts, axis));
    ar_whole count = ar_whole_argument(&call, repeats, "repeats");
    return ar_finish(
        &call, check_count(&call, count) ? ar_repeated(&call, node, axis, (int64_t)count) : NULL);
}
