/* Basic indexing. */
#include "base/util.h"
#include "ops/build.h"

#include <inttypes.h>

typedef struct {
    int rank;
    int64_t dims[AR_MAX_RANK + AR_MAX_INDEX_ITEMS], strides[AR_MAX_RANK + AR_MAX_INDEX_ITEMS];
    int64_t offset;
} window;

static void add_axis(window *view, int64_t extent, int64_t stride)
{
    view->dims[view->rank] = extent;
    view->strides[view->rank++] = stride;
}

static int64_t clamp_bound(int64_t bound, int64_t extent, bool forward)
{
    if (bound < 0)
        bound = ar_max64(bound, -extent - 1) + extent;
    return forward ? ar_clamp64(bound, 0, extent) : ar_clamp64(bound, -1, extent - 1);
}

static void add_range(window *view, const ar_index_item *item, int64_t extent, int64_t stride)
{
    bool forward = item->step > 0;
    int64_t step = ar_clamp64(item->step, -extent - 1, extent + 1);
    int64_t start = clamp_bound(item->start, extent, forward);
    int64_t stop = item->stop == AR_END && !forward ? -1 : clamp_bound(item->stop, extent, forward);
    view->offset += start * stride;
    add_axis(
        view,
        ar_ceil_div(ar_max64(0, forward ? stop - start : start - stop), forward ? step : -step),
        step * stride);
}

/* The number of axes that the items name, or -1. */
static int count_named(ar_call *call, const ar_node *node, const ar_index *index)
{
    int named = 0, ellipses = 0;
    if (index->count < 0 || index->count > AR_MAX_INDEX_ITEMS)
        ar_raise(call, AR_ERR_ARGUMENT, "the index is null or has more than %d items",
                 AR_MAX_INDEX_ITEMS);
    for (int i = 0; i < index->count && !call->error; i++) {
        const ar_index_item *item = &index->items[i];
        named += item->kind == AR_ITEM_RANGE || item->kind == AR_ITEM_AT;
        ellipses += item->kind == AR_ITEM_ELLIPSIS;
        if ((unsigned)item->kind > AR_ITEM_ELLIPSIS)
            ar_raise(call, AR_ERR_ARGUMENT, "item %d of the index is of no known kind", i);
        else if (item->kind == AR_ITEM_RANGE && item->step == 0)
            ar_raise(call, AR_ERR_INDEX, "item %d of the index has a step of 0", i);
    }
    if (ellipses > 1)
        ar_raise(call, AR_ERR_INDEX, "an index may have only one AR_ELLIPSIS");
    if (named > node->rank)
        ar_raise(call, AR_ERR_INDEX, "%d indices are too many for shape %s", named,
                 AR_SHAPE_OF(node));
    return call->error ? -1 : named;
}

static ar_node *slice(ar_call *call, ar_node *node, const ar_index *index)
{
    int named = node ? count_named(call, node, index) : -1, axis = 0;
    if (named < 0)
        return NULL;
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(node->rank, node->words, strides);
    window view;
    view.rank = 0;
    view.offset = 0;
    for (int i = 0; i < index->count; i++) {
        const ar_index_item *item = &index->items[i];
        if (item->kind == AR_ITEM_NEWAXIS) {
            add_axis(&view, 1, 0);
        } else if (item->kind == AR_ITEM_ELLIPSIS) {
            for (int left = node->rank - named; left > 0; left--, axis++)
                add_axis(&view, node->words[axis], strides[axis]);
        } else if (item->kind == AR_ITEM_RANGE) {
            add_range(&view, item, node->words[axis], strides[axis]);
            axis++;
        } else if (item->start >= -node->words[axis] && item->start < node->words[axis]) {
            view.offset +=
                (item->start + (item->start < 0 ? node->words[axis] : 0)) * strides[axis];
            axis++;
        } else {
            return ar_raise(call, AR_ERR_INDEX,
                            "index %" PRId64 " is out of range for axis %d of shape %s",
                            item->start, axis, AR_SHAPE_OF(node));
        }
    }
    for (; axis < node->rank; axis++)
        add_axis(&view, node->words[axis], strides[axis]);
    if (view.rank > AR_MAX_RANK)
        return ar_raise(call, AR_ERR_SHAPE, "the result would have %d axes, and the most is %d",
                        view.rank, AR_MAX_RANK);
    return ar_view(call, node, view.rank, view.dims, view.strides, view.offset);
}

ar_array ar_slice(ar_array a, ar_index index)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, slice(&call, ar_dense(&call, a), &index));
}
