/* Medians and quantiles: each result's elements are sorted as a row, and one or two are picked. */
#include "ops/statistics/quantile.h"

#include "base/util.h"
#include "ops/core/rules.h"
#include "ops/index/gather.h"
#include "ops/reduce/reduce.h"
#include "ops/sort/sort.h"
#include "unified/graph/handle.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* An f32 holds every position among this many. */
#define MOST_FOR_F32 ((int64_t)1 << 24)

typedef struct {
    ar_reduction over;
    ar_node *q; /* checked, and a float array; null for the median */
    ar_quantile_method method;
    bool skip_nan;
    bool q_is_watched;
} request;

static bool check_fraction(ar_call *call, double q)
{
    return (q >= 0 && q <= 1) ||
           ar_raise(call, AR_ERR_ARGUMENT, "a quantile must be from 0 to 1, not %g", q);
}

static ar_node *checked_fractions(ar_call *call, ar_node *q, ar_node *node)
{
    ar_dtype dtype = node->device->target.has_f64 ? AR_F64 : AR_F32;
    if (!ar_check_kind(call, q, AR_KINDS_ORDERED))
        return NULL;
    if (q->op == AR_NODE_WEAK)
        return check_fraction(call, ar_weak_value(q))
                   ? ar_fill(call, node->device, q, dtype, 0, NULL)
                   : NULL;
    if (!ar_check_together(call, "the arrays", node->device, q->device) ||
        !ar_make_bundle(call, node, q, NULL))
        return NULL;
    q = ar_cast(call, q, dtype);
    ar_journal *journal = ar_pause_journal(call); /* what is read goes into no result */
    void *seen = q ? ar_download_copy(call, q) : NULL;
    call->journal = journal;
    for (int64_t i = 0; seen && i < q->size && !call->error; i++)
        check_fraction(call, dtype == AR_F64 ? ((double *)seen)[i] : ((float *)seen)[i]);
    free(seen);
    return call->error ? NULL : q;
}

static bool takes_mean(ar_quantile_method method)
{
    return method == AR_QUANTILE_MIDPOINT || method == AR_QUANTILE_AVERAGED_INVERTED_CDF;
}

static bool interpolates(ar_quantile_method method)
{
    return method == AR_QUANTILE_LINEAR || takes_mean(method) ||
           method >= AR_QUANTILE_INTERPOLATED_INVERTED_CDF;
}

/* A matrix with a row for each result. */
static ar_node *as_rows(ar_call *call, const ar_reduction *over, int64_t length)
{
    int order[AR_MAX_RANK], count = 0;
    for (uint64_t reduced = 0; reduced <= 1; reduced++)
        for (int axis = 0; axis < over->node->rank; axis++)
            if ((over->mask >> axis & 1) == reduced)
                order[count++] = axis;
    return ar_reshaped(call, ar_with_axes_in_order(call, over->node, order), 2,
                       (int64_t[]){over->node->size / length, length});
}

/* The i32 position of the last element that counts in each sorted row, or 0 if none does. */
static ar_node *last_positions(ar_call *call, ar_node *sorted, bool skip_nan)
{
    if (!skip_nan || !ar_dtype_is(sorted->dtype, AR_KIND_FLOAT))
        return ar_fill_int(call, sorted->device, sorted->dims[1] - 1, AR_I32, 2,
                           (int64_t[]){sorted->dims[0], 1});
    ar_node *count = ar_counted(call, ar_apply(call, AR_OP_EQ, sorted, sorted), ar_bit(1), AR_I32);
    return ar_apply(call, AR_OP_MAX, ar_apply(call, AR_OP_SUB, count, ar_weak_int(call, 1)),
                    ar_weak_int(call, 0));
}

static ar_node *pick(ar_call *call, ar_node *sorted, ar_node *positions)
{
    positions = ar_cast(call, positions, AR_I32);
    return positions ? ar_gather_along(call, sorted, positions, 1) : NULL;
}

static ar_node *scaled(ar_call *call, ar_node *node, double factor)
{
    return ar_apply(call, AR_OP_MUL, node, ar_weak_num(call, factor));
}

static ar_node *halfway(ar_call *call, ar_node *low, ar_node *high)
{
    ar_node *sum = ar_apply(call, AR_OP_ADD, low, high);
    return ar_select(call, ar_apply(call, AR_OP_ISFINITE, sum, NULL), scaled(call, sum, 0.5),
                     ar_apply(call, AR_OP_ADD, scaled(call, low, 0.5), scaled(call, high, 0.5)));
}

/* From the nearer end, so that it stays between the two; as a weighted sum if the gap overflows. */
static ar_node *between(ar_call *call, ar_node *low, ar_node *high, ar_node *share)
{
    ar_node *gap = ar_apply(call, AR_OP_SUB, high, low);
    ar_node *rest = ar_apply(call, AR_OP_SUB, ar_weak_int(call, 1), share);
    ar_node *near =
        ar_select(call, ar_apply(call, AR_OP_LT, share, rest),
                  ar_apply(call, AR_OP_ADD, low, ar_apply(call, AR_OP_MUL, gap, share)),
                  ar_apply(call, AR_OP_SUB, high, ar_apply(call, AR_OP_MUL, gap, rest)));
    ar_node *weighted = ar_apply(call, AR_OP_ADD, ar_apply(call, AR_OP_MUL, low, rest),
                                 ar_apply(call, AR_OP_MUL, high, share));
    ar_node *finite = ar_apply(call, AR_OP_ISFINITE, gap, NULL);
    /* A weight of 0 must not meet an infinity, which would give NaN. */
    ar_node *at_low = ar_apply(call, AR_OP_EQ, share, ar_weak_int(call, 0));
    ar_node *at_high = ar_apply(call, AR_OP_EQ, rest, ar_weak_int(call, 0));
    return ar_select(call, at_low, low,
                     ar_select(call, at_high, high, ar_select(call, finite, near, weighted)));
}

static ar_node *plus(ar_call *call, ar_node *node, double number)
{
    return ar_apply(call, AR_OP_ADD, node, ar_weak_num(call, number));
}

/* Where Hyndman and Fan put q among n elements, counting from 1. */
static ar_node *rank_of(ar_call *call, ar_quantile_method method, ar_node *q, ar_node *n)
{
    ar_node *share = ar_apply(call, AR_OP_MUL, n, q);
    ar_node *up = ar_apply(call, AR_OP_CEIL, share, NULL);
    switch (method) {
    case AR_QUANTILE_INVERTED_CDF:
        return up;
    case AR_QUANTILE_AVERAGED_INVERTED_CDF:
        return ar_select(call, ar_apply(call, AR_OP_EQ, up, share), plus(call, up, 0.5), up);
    case AR_QUANTILE_CLOSEST_OBSERVATION:
        return ar_apply(call, AR_OP_ROUND, share, NULL);
    case AR_QUANTILE_INTERPOLATED_INVERTED_CDF:
        return share;
    default: {
        double alpha = (const double[]){0.5, 0, 1.0 / 3, 0.375}[method - AR_QUANTILE_HAZEN];
        return ar_apply(call, AR_OP_ADD, share, plus(call, scaled(call, q, 1 - 2 * alpha), alpha));
    }
    }
}

/* From 0 to `last`. */
static ar_node *position_of(ar_call *call, const request *asked, ar_node *last)
{
    ar_node *q = ar_as_vector(call, asked->q);
    if (asked->method <= AR_QUANTILE_MIDPOINT)
        return ar_apply(call, AR_OP_MUL, last, q);
    last = ar_cast(call, last, asked->q->dtype);
    ar_node *at = plus(call, rank_of(call, asked->method, q, plus(call, last, 1)), -1);
    return ar_apply(call, AR_OP_MIN, ar_apply(call, AR_OP_MAX, at, ar_weak_int(call, 0)), last);
}

/* The line through the elements on both sides of a position, or at an element through it and the
 * next. The last element has the line that leads to it. */
static ar_node *on_segment(ar_call *call, ar_node *sorted, ar_node *at, ar_node *last,
                           ar_dtype dtype)
{
    ar_node *next = plus(call, ar_apply(call, AR_OP_FLOOR, at, NULL), 1);
    ar_node *end = ar_apply(call, AR_OP_MIN, next, last);
    ar_node *start = ar_apply(call, AR_OP_MAX, plus(call, end, -1), ar_weak_int(call, 0));
    ar_node *low = ar_cast(call, pick(call, sorted, start), dtype);
    ar_node *gap = ar_apply(call, AR_OP_SUB, ar_cast(call, pick(call, sorted, end), dtype), low);
    ar_node *share = ar_cast(call, ar_apply(call, AR_OP_SUB, at, start), dtype);
    return ar_apply(call, AR_OP_ADD, low, ar_apply(call, AR_OP_MUL, gap, share));
}

/* These two give a row of results, in `dtype`, for each sorted row. */
static ar_node *medians(ar_call *call, ar_node *sorted, ar_node *last, ar_dtype dtype)
{
    ar_node *below = ar_apply(call, AR_OP_SHR, last, ar_weak_int(call, 1));
    return halfway(
        call, ar_cast(call, pick(call, sorted, below), dtype),
        ar_cast(call, pick(call, sorted, ar_apply(call, AR_OP_SUB, last, below)), dtype));
}

static ar_node *quantiles(ar_call *call, const request *asked, ar_node *sorted, ar_node *last,
                          ar_dtype dtype)
{
    ar_node *at = position_of(call, asked, last);
    ar_node *below = ar_apply(call, AR_OP_FLOOR, at, NULL);
    ar_node *above = ar_apply(call, AR_OP_CEIL, at, NULL);
    if (asked->method == AR_QUANTILE_NEAREST)
        return pick(call, sorted, ar_apply(call, AR_OP_ROUND, at, NULL));
    if (!interpolates(asked->method))
        return pick(call, sorted, asked->method == AR_QUANTILE_LOWER ? below : above);
    ar_node *low = ar_cast(call, pick(call, sorted, below), dtype);
    ar_node *high = ar_cast(call, pick(call, sorted, above), dtype);
    if (takes_mean(asked->method))
        return halfway(call, low, high);
    ar_node *found =
        between(call, low, high, ar_cast(call, ar_apply(call, AR_OP_SUB, at, below), dtype));
    return asked->q_is_watched
               ? ar_with_derivatives_of(call, found, on_segment(call, sorted, at, last, dtype))
               : found;
}

static bool find_shape(ar_call *call, const request *asked, ar_shape *shape)
{
    const ar_reduction *over = &asked->over;
    int reduced = over->keep ? 0 : __builtin_popcountll(over->mask);
    *shape = asked->q ? ar_node_shape(asked->q) : AR_SCALAR_SHAPE;
    if (!ar_check_room_for_axes(call, shape->rank + over->node->rank - reduced))
        return false;
    for (int axis = 0; axis < over->node->rank; axis++)
        if (over->keep || !(over->mask >> axis & 1))
            shape->dims[shape->rank++] = over->mask >> axis & 1 ? 1 : over->node->dims[axis];
    return true;
}

static ar_node *order_statistics(ar_call *call, const request *asked)
{
    ar_node *node = asked->over.node;
    ar_shape shape;
    if (!find_shape(call, asked, &shape))
        return NULL;
    int64_t length = ar_reduced_count(node, asked->over.mask);
    bool is_float = ar_dtype_is(node->dtype, AR_KIND_FLOAT);
    ar_dtype dtype = is_float || !interpolates(asked->method) ? node->dtype : AR_F64;
    if (!length && !ar_dtype_is(dtype, AR_KIND_FLOAT))
        return ar_raise(call, AR_ERR_SHAPE,
                        "shape %s has no elements along the reduced axes, and %s has no NaN",
                        AR_SHAPE_OF(node), AR_TYPE_OF(node));
    if (!length || !ar_shape_size(shape.rank, shape.dims))
        return ar_fill(call, node->device, ar_weak_num(call, NAN), dtype, shape.rank, shape.dims);
    if (asked->q && asked->q->dtype == AR_F32 && length > MOST_FOR_F32)
        return ar_raise(call, AR_ERR_UNSUPPORTED,
                        "without f64 a quantile may be of at most 2^24 elements, not %" PRId64,
                        length);
    ar_node *sorted =
        ar_sort_along(call, as_rows(call, &asked->over, length), 1, false, AR_SORTED_VALUES).values;
    if (!sorted)
        return NULL;
    ar_node *last = last_positions(call, sorted, asked->skip_nan);
    ar_node *found = asked->q ? quantiles(call, asked, sorted, last, ar_dtype_widened(dtype))
                              : medians(call, sorted, last, ar_dtype_widened(dtype));
    found = ar_cast(call, found, dtype);
    if (is_float && !asked->skip_nan) {
        ar_node *largest = ar_run_along(call, sorted, 1, length - 1, 1);
        found = ar_select(call, ar_apply(call, AR_OP_EQ, largest, largest), found, largest);
    }
    return ar_reshaped(call, ar_with_last_axes_swapped(call, found), shape.rank, shape.dims);
}

ar_node *ar_median_along(ar_call *call, ar_node *node, int axis)
{
    request asked = {.over = {node, ar_bit(axis), false}, .method = AR_QUANTILE_MIDPOINT};
    return node ? order_statistics(call, &asked) : NULL;
}

/* `q` is null for the median. */
static ar_array statistic(const char *function, ar_array a, const ar_array *q, const ar_axes *axes,
                          ar_quantile_method method, bool skip_nan)
{
    ar_call call = ar_begin(function);
    const ar_handle *fractions = q ? ar_handle_find(*q) : NULL;
    request asked = {.method = method,
                     .skip_nan = skip_nan,
                     .q_is_watched = fractions && ar_count_watchers(fractions->marks)};
    if (!ar_read_reduction(&call, a, AR_KINDS_ORDERED, axes, &asked.over))
        return ar_finish(&call, NULL);
    if ((unsigned)method > AR_QUANTILE_NORMAL_UNBIASED)
        ar_raise(&call, AR_ERR_ARGUMENT, "%d is not an ar_quantile_method", (int)method);
    if (q)
        asked.q = checked_fractions(&call, ar_operand_as(&call, *q, AR_ROLE("q")), asked.over.node);
    return ar_finish(&call, call.error ? NULL : order_statistics(&call, &asked));
}

ar_array ar_median(ar_array a, ar_axes axes)
{
    return statistic(__func__, a, NULL, &axes, AR_QUANTILE_MIDPOINT, false);
}

ar_array ar_nanmedian(ar_array a, ar_axes axes)
{
    return statistic(__func__, a, NULL, &axes, AR_QUANTILE_MIDPOINT, true);
}

ar_array ar_quantile(ar_array a, ar_array q, ar_axes axes, ar_quantile_method method)
{
    return statistic(__func__, a, &q, &axes, method, false);
}

ar_array ar_nanquantile(ar_array a, ar_array q, ar_axes axes, ar_quantile_method method)
{
    return statistic(__func__, a, &q, &axes, method, true);
}
