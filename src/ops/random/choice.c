/* Choosing among items, and putting them in a random order. */
#include "ops/core/views.h"
#include "ops/core/whole.h"
#include "ops/index/gather.h"
#include "ops/random/drawing.h"
#include "ops/reduce/scan.h"
#include "ops/sort/sort.h"
#include "unified/graph/range.h"

#include <inttypes.h>

/* A choice of less than this share of the items costs only as much as those chosen. */
#define SPARSE_SHARE 8
/* What the weights add up to, once they are integers. */
#define TOTAL_WEIGHT 0x1p62

static ar_node *order_of(ar_call *call, ar_node *keys, int axis)
{
    return keys ? ar_sort_along(call, keys, axis, false, AR_SORTED_POSITIONS).positions : NULL;
}

static ar_node *random_order(ar_call *call, ar_device *device, const ar_rng *rng,
                             const ar_shape *shape, int axis)
{
    if (!ar_check_draw(call, rng, AR_U64, AR_KINDS_INTEGER, shape))
        return NULL;
    return order_of(call, ar_draw_on(call, device, rng, AR_DRAW_BITS, AR_U64, shape, NULL), axis);
}

ar_array ar_permutation(ar_rng *rng, int64_t count)
{
    ar_call call = ar_begin(__func__);
    ar_node *order = random_order(&call, ar_call_device(&call), rng, &(ar_shape){1, {count}}, 0);
    return ar_finish_draw(&call, rng, order);
}

ar_array ar_shuffle(ar_rng *rng, ar_array a)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    if (!node || ar_resolve_axis(&call, node, 0) < 0)
        return ar_finish(&call, NULL);
    ar_node *order = random_order(&call, node->device, rng, &(ar_shape){1, {node->dims[0]}}, 0);
    return ar_finish_draw(&call, rng, ar_gather(&call, node, order, 0));
}

ar_array ar_permuted(ar_rng *rng, ar_array a, int axis)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    axis = node ? ar_resolve_axis(&call, node, axis) : -1;
    if (axis < 0)
        return ar_finish(&call, NULL);
    ar_shape shape = ar_node_shape(node);
    ar_node *order = random_order(&call, node->device, rng, &shape, axis);
    return ar_finish_draw(&call, rng, ar_gather_along(&call, node, order, axis));
}

static ar_node *below(const ar_drawing *d, ar_node *bound)
{
    return bound ? AS(AR_I64, ar_part(d, 0, AR_DRAW_BELOW, bound->dtype, bound)) : NULL;
}

static ar_node *evenly(const ar_drawing *d, int64_t count)
{
    return below(d, ar_fill_whole(d->call, d->device, count, count > UINT32_MAX ? AR_U64 : AR_U32));
}

/* Running sums of integers are exact, so an item without weight gets no share from rounding. */
static ar_node *by_weight(const ar_drawing *d, ar_node *weights)
{
    int64_t last = weights->size - 1;
    ar_node *shares = DIV(weights, ar_reduce(d->call, AR_OP_ADD, weights, 1, false));
    ar_node *ticks = AS(AR_I64, MUL(shares, NUM(TOTAL_WEIGHT)));
    ar_node *ends = ar_scanned(d->call, AR_OP_ADD, ticks, 0, AR_I64, false);
    ar_node *total = ar_reshaped(d->call, ar_run_along(d->call, ends, 0, last, 1), 0, NULL);
    ar_node *points = below(d, AS(AR_U64, total));
    return points ? OP2(MIN, ar_search(d->call, ends, points, true), INT(last)) : NULL;
}

/* Efraimidis and Spirakis (2006): the items arrive after exponential times, at rates that are their
 * weights. */
static ar_node *arrivals(ar_drawing *d, ar_node *weights)
{
    d->shape = ar_node_shape(weights);
    return order_of(d->call, SUB(OP1(LOG, ar_exponential_part(d, 0)), OP1(LOG, weights)), 0);
}

/* At least `wanted` different numbers first, from a few more that are drawn with replacement. Each
 * repeats an earlier one less than once in SPARSE_SHARE times, so the chance that too few are left
 * is below 2^-100. */
static ar_node *first_comers(ar_drawing *d, int64_t count, int64_t wanted)
{
    d->shape = (ar_shape){1, {wanted + wanted / 4 + 128}};
    ar_node *drawn = evenly(d, count);
    if (!drawn)
        return NULL;
    ar_sorted by_value =
        ar_sort_along(d->call, drawn, 0, false, AR_SORTED_VALUES | AR_SORTED_POSITIONS);
    ar_node *repeats = OP2(EQ, by_value.values, ar_rolled(d->call, by_value.values, 0, 1));
    ar_node *turns = IF(repeats, INT(drawn->size), by_value.positions);
    return ar_gather(d->call, by_value.values, order_of(d->call, turns, 0), 0);
}

static ar_node *distinct(ar_drawing *d, int64_t count, ar_node *weights, int64_t wanted)
{
    ar_shape shape = d->shape;
    ar_node *order = weights ? arrivals(d, weights)
                     : count / SPARSE_SHARE > wanted + 128
                         ? first_comers(d, count, wanted)
                         : random_order(d->call, d->device, &d->rng, &(ar_shape){1, {count}}, 0);
    return ar_reshaped(d->call, ar_run_along(d->call, order, 0, 0, wanted), shape.rank, shape.dims);
}

static ar_node *chosen(ar_drawing *d, int64_t count, ar_node *weights, bool replace)
{
    ar_node *zeros = ar_fill_int(d->call, d->device, 0, AR_I64, d->shape.rank, d->shape.dims);
    if (!zeros)
        return NULL;
    if (count < (replace ? zeros->size > 0 : zeros->size))
        return ar_raise(d->call, AR_ERR_ARGUMENT, "cannot take %" PRId64 " of %" PRId64 " items%s",
                        zeros->size, count, replace ? "" : " without replacement");
    if (!zeros->size)
        return zeros;
    d->real = d->device->target.has_f64 ? AR_F64 : AR_F32;
    if (weights && !(weights = OP2(FMAX, AS(d->real, weights), NUM(0))))
        return NULL;
    ar_node *picks = !replace  ? distinct(d, count, weights, zeros->size)
                     : weights ? by_weight(d, weights)
                               : evenly(d, count);
    return ar_vouch_range(picks, 0, count - 1);
}

static bool check_weights(ar_call *call, const ar_node *weights, int64_t count)
{
    if (!ar_check_kind(call, weights, AR_KINDS_ORDERED))
        return false;
    return (weights->rank == 1 && weights->size == count) ||
           ar_raise(call, AR_ERR_SHAPE, "%" PRId64 " items cannot have weights of shape %s", count,
                    AR_SHAPE_OF(weights));
}

ar_array ar_choice(ar_rng *rng, int64_t count, ar_array weights, bool replace, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = weights.bits ? ar_dense(&call, weights) : NULL;
    if (call.error || !ar_check_draw(&call, rng, AR_I64, AR_KINDS_INTEGER, &shape) ||
        (node && !check_weights(&call, node, count)))
        return ar_finish(&call, NULL);
    ar_drawing d = {.call = &call, .rng = *rng, .shape = shape};
    d.device = node ? node->device : ar_call_device(&call);
    return ar_finish_draw(&call, rng, chosen(&d, count, node, replace));
}
