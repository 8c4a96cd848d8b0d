#include "ops/index/index.h"

#include "base/util.h"
#include "ops/core/bounds.h"
#include "ops/core/views.h"
#include "ops/reduce/scan.h"

/* An array among the items. */
typedef struct {
    ar_node *array;
    int axis; /* the first that it picks from */
    int64_t scale, extent;
    bool negative, is_mask;
} pick;

typedef struct {
    ar_call *call;
    ar_node *node;
    int64_t own_strides[AR_MAX_RANK];
    int axis;    /* of the node: the next to be named */
    int unnamed; /* axes that an ellipsis stands for */
    /* What the items other than arrays select. */
    int rank;
    int64_t dims[AR_MAX_RANK + AR_MAX_INDEX_ITEMS], strides[AR_MAX_RANK + AR_MAX_INDEX_ITEMS];
    int64_t offset;
    pick picks[AR_MAX_INDEX_ITEMS];
    int pick_count;
    int picked_at; /* where the arrays' axes go among those */
} reader;

static void add_axis(reader *r, int64_t extent, int64_t stride)
{
    r->dims[r->rank] = extent;
    r->strides[r->rank++] = stride;
}

static void add_whole_axes(reader *r, int count)
{
    for (; count > 0; count--, r->axis++)
        add_axis(r, r->node->dims[r->axis], r->own_strides[r->axis]);
}

static int64_t clamp_bound(int64_t bound, int64_t extent, bool forward)
{
    if (bound < 0)
        bound = ar_max64(bound, -extent - 1) + extent;
    return forward ? ar_clamp64(bound, 0, extent) : ar_clamp64(bound, -1, extent - 1);
}

static void add_range(reader *r, const ar_index_item *item)
{
    int64_t extent = r->node->dims[r->axis], stride = r->own_strides[r->axis++];
    if (!ar_check_known(r->call, item->start, extent) ||
        !ar_check_known(r->call, item->stop, extent) ||
        !ar_check_known(r->call, item->step, extent))
        return;
    bool forward = item->step > 0;
    int64_t step = ar_clamp64(item->step, -extent - 1, extent + 1);
    int64_t start = clamp_bound(item->start, extent, forward);
    int64_t stop = item->stop == AR_END && !forward ? -1 : clamp_bound(item->stop, extent, forward);
    r->offset += start * stride;
    add_axis(
        r, ar_ceil_div(ar_max64(0, forward ? stop - start : start - stop), forward ? step : -step),
        step * stride);
}

static void add_position(reader *r, int64_t position)
{
    int64_t extent = r->node->dims[r->axis];
    if (position < -extent || position >= extent)
        ar_refuse_index(r->call, position, false, r->node, r->axis);
    else
        r->offset += (position + (position < 0 ? extent : 0)) * r->own_strides[r->axis++];
}

static int axes_of(const pick *item)
{
    return item->is_mask ? item->array->rank : 1;
}

/* A mask picks from its axes as if they were one. A lone position is 0 whatever its scale, which
 * is then the largest, so that it does not set the unit in join_picks. */
static void add_pick(reader *r, pick *item)
{
    item->axis = r->axis;
    item->extent = 1;
    item->scale = r->node->size;
    for (int d = 0; d < axes_of(item); d++, r->axis++) {
        item->extent *= r->node->dims[r->axis];
        if (r->node->dims[r->axis] != 1)
            item->scale = r->own_strides[r->axis];
        if (item->is_mask && item->array->dims[d] && item->array->dims[d] != r->node->dims[r->axis])
            ar_raise(r->call, AR_ERR_INDEX, "a mask of shape %s does not match axis %d of shape %s",
                     AR_SHAPE_OF(item->array), r->axis, AR_SHAPE_OF(r->node));
    }
}

/* Gives the number of axes that the array names. */
static int look_up_pick(reader *r, const ar_index_item *item, int place)
{
    ar_node *array = ar_lookup_indices_as(r->call, r->node, (ar_array){(uint64_t)item->start},
                                          (ar_role){"index", place});
    if (!ar_make_bundle(r->call, array, r->node, NULL))
        return 0;
    r->picks[r->pick_count] = (pick){.array = array, .is_mask = array->dtype == AR_BOOL};
    return axes_of(&r->picks[r->pick_count++]);
}

static void check_items(reader *r, const ar_index *index)
{
    ar_call *call = r->call;
    int named = 0, ellipses = 0;
    if (index->count < 0 || index->count > AR_MAX_INDEX_ITEMS)
        ar_raise(call, AR_ERR_ARGUMENT, "the index is null or has more than %d items",
                 AR_MAX_INDEX_ITEMS);
    for (int i = 0; i < index->count && !call->error; i++) {
        const ar_index_item *item = &index->items[i];
        named += item->kind == AR_ITEM_RANGE || item->kind == AR_ITEM_AT;
        ellipses += item->kind == AR_ITEM_ELLIPSIS;
        if ((unsigned)item->kind > AR_ITEM_ARRAY)
            ar_raise(call, AR_ERR_ARGUMENT, "item %d of the index is of no known kind", i);
        else if (item->kind == AR_ITEM_RANGE && item->step == 0)
            ar_raise(call, AR_ERR_INDEX, "item %d of the index has a step of 0", i);
        else if (item->kind == AR_ITEM_ARRAY)
            named += look_up_pick(r, item, i);
    }
    if (ellipses > 1)
        ar_raise(call, AR_ERR_INDEX, "an index may have only one AR_ELLIPSIS");
    if (named > r->node->rank)
        ar_raise(call, AR_ERR_INDEX, "%d indices are too many for shape %s", named,
                 AR_SHAPE_OF(r->node));
    r->unnamed = r->node->rank - named;
}

static void read_items(reader *r, const ar_index *index)
{
    pick *next = r->picks;
    int last_picking = -1;
    for (int i = 0; i < index->count && !r->call->error; i++) {
        const ar_index_item *item = &index->items[i];
        if (item->kind == AR_ITEM_AT || item->kind == AR_ITEM_ARRAY) {
            if (last_picking < 0 || last_picking < i - 1)
                r->picked_at = last_picking < 0 ? r->rank : 0;
            last_picking = i;
        }
        if (item->kind == AR_ITEM_NEWAXIS)
            add_axis(r, 1, 0);
        else if (item->kind == AR_ITEM_ELLIPSIS)
            add_whole_axes(r, r->unnamed);
        else if (item->kind == AR_ITEM_RANGE)
            add_range(r, item);
        else if (item->kind == AR_ITEM_AT)
            add_position(r, item->start);
        else
            add_pick(r, next++);
    }
    add_whole_axes(r, r->node->rank - r->axis);
}

/* Puts the arrays' axes, which step by `stride`, among the others. */
static bool lay_out(const reader *r, int rank, const int64_t *dims, int64_t stride,
                    ar_places *places)
{
    if (r->call->error || !ar_check_room_for_axes(r->call, r->rank + rank))
        return false;
    places->rank = r->rank + rank;
    places->offset = r->offset;
    places->indices = NULL;
    for (int d = 0; d < places->rank; d++) {
        bool picked = d >= r->picked_at && d < r->picked_at + rank;
        int basic = d < r->picked_at ? d : d - rank;
        places->dims[d] = picked ? dims[d - r->picked_at] : r->dims[basic];
        places->strides[d] = picked ? stride : r->strides[basic];
    }
    return true;
}

/* Turns masks into positions, checks the others, and broadcasts them all. */
static bool settle_picks(reader *r, ar_shape *shape)
{
    ar_call *call = r->call;
    for (pick *item = r->picks; item < r->picks + r->pick_count && !call->error; item++) {
        if (item->is_mask)
            item->array = ar_true_positions(call, ar_count_true(call, item->array));
        else
            ar_check_indices(call, item->array, r->node, item->axis, &item->negative);
        ar_shape before = *shape;
        if (!call->error && !ar_shape_broadcast(shape, item->array->rank, item->array->dims))
            ar_raise(call, AR_ERR_INDEX, "indices of shapes %s and %s do not broadcast together",
                     ar_format_shape(before.rank, before.dims).text, AR_SHAPE_OF(item->array));
    }
    return !call->error;
}

/* Several arrays become one of positions, counted in the least of their steps. */
static pick join_picks(const reader *r)
{
    if (r->pick_count == 1)
        return r->picks[0];
    pick all = {.scale = r->node->size};
    for (int i = 0; i < r->pick_count; i++)
        all.scale = ar_min64(all.scale, r->picks[i].scale);
    all.extent = r->node->size / all.scale;
    for (const pick *item = r->picks; item < r->picks + r->pick_count; item++)
        all.array =
            ar_add_positions(r->call, all.array, item->array, item->negative ? item->extent : 0,
                             item->scale / all.scale, ar_position_dtype(all.extent));
    return all;
}

static bool lay_out_picks(reader *r, ar_places *places)
{
    ar_shape shape = {0};
    if (!settle_picks(r, &shape) || !lay_out(r, shape.rank, shape.dims, 0, places))
        return false;
    if (ar_shape_size(places->rank, places->dims) <= 0)
        return true;
    pick all = join_picks(r);
    places->scale = all.scale;
    places->extent = all.extent;
    places->negative = all.negative;
    places->distinct = false;
    for (const pick *item = r->picks; all.array && item < r->picks + r->pick_count; item++)
        places->distinct |= item->is_mask && item->array->size == all.array->size;
    places->indices = ar_with_unit_axes(r->call, all.array, r->rank - r->picked_at);
    return places->indices;
}

bool ar_resolve_index(ar_call *call, ar_node *node, const ar_index *index, ar_indexed *found)
{
    if (call->error)
        return false;
    reader r;
    r.call = call;
    r.node = node;
    r.offset = r.axis = r.rank = r.pick_count = r.picked_at = 0;
    ar_shape_strides(node->rank, node->dims, r.own_strides);
    check_items(&r, index);
    read_items(&r, index);
    if (call->error)
        return false;
    bool lone_mask = r.pick_count == 1 && r.picks->is_mask && r.picks->array->size;
    found->mask = lone_mask ? r.picks->array : NULL;
    found->mask_axis = r.picked_at;
    if (found->mask)
        return lay_out(&r, 1, &r.picks->extent, r.picks->scale, &found->places);
    return r.pick_count ? lay_out_picks(&r, &found->places)
                        : lay_out(&r, 0, NULL, 0, &found->places);
}
