/* The derivatives of reductions and of softmax. A reduction changes by a weighted sum of the
 * changes of its terms, so each needs only its weights. */
#include "ops/core/rules.h"
#include "ops/reduce/reduce.h"

/* The terms, in the type that they are worked on in, and the result with the reduced axes kept. */
typedef struct {
    const ar_operation *op;
    ar_array x, y;
    ar_axes axes;
    int64_t count; /* of the terms of each result */
} reduced;

static ar_array widened(ar_array a)
{
    return ar_astype(a, ar_dtype_widened(ar_dtype_of(a)));
}

static ar_array nonzero(ar_array a)
{
    return ar_where(ar_equal(a, ar_int(0)), ar_int(1), a);
}

/* The extreme is found again, so that it has the bits of the terms as they are computed now. */
static ar_array of_extreme(const reduced *r)
{
    bool least = ((const ar_reduce_attributes *)r->op->data)->combine == AR_OP_MIN;
    ar_array x = ar_stop_gradient(r->x), extreme = (least ? ar_min : ar_max)(x, r->axes);
    ar_array chosen = ar_astype(ar_logical_or(ar_equal(x, extreme), ar_isnan(x)), ar_dtype_of(x));
    return ar_div(chosen, ar_sum(chosen, r->axes));
}

static ar_array of_product(const reduced *r)
{
    ar_axes from = r->axes, to = {.count = from.count};
    from.keep = false;
    for (int i = 0; i < to.count; i++)
        to.axes[i] = i - to.count;
    ar_array moved = ar_moveaxis(r->x, from, to), rows = ar_reshape(moved, AR_SHAPE(-1, r->count));
    return ar_moveaxis(ar_reshape(ar_product_of_others(rows), ar_shape_of(moved)), to, from);
}

/* Half the weights of a variance. */
static ar_array deviations(const reduced *r)
{
    bool skips_nan = ((const ar_reduce_attributes *)r->op->data)->skips_nan;
    ar_array x = r->x, absent = skips_nan ? ar_isnan(x) : AR_NONE, count = ar_int(r->count);
    ar_array centred = ar_sub(x, (skips_nan ? ar_nanmean : ar_mean)(x, r->axes));
    if (skips_nan) {
        centred = ar_where(absent, ar_int(0), centred);
        count = ar_sub(count, ar_sum_as(absent, r->axes, ar_dtype_of(r->y)));
    }
    return ar_div(ar_conj(centred),
                  r->op->input_count > 1 ? ar_sub(count, r->op->inputs[1]) : count);
}

static ar_array of_variance(const reduced *r)
{
    return ar_mul(deviations(r), ar_int(2));
}

static ar_array of_deviation(const reduced *r)
{
    return ar_div(deviations(r), nonzero(r->y));
}

static ar_array of_norm(const reduced *r)
{
    return ar_div(ar_conj(r->x), nonzero(r->y));
}

static ar_array of_logsumexp(const reduced *r)
{
    return ar_exp(ar_sub(r->x, r->y));
}

static ar_linear_map forward, backward;

#define ROW(weights, values)                                                                       \
    {                                                                                              \
        {forward, backward, .needs = {values}}, weights                                            \
    }
enum { TERMS = AR_NEEDS_A | AR_NEEDS_B, BOTH = TERMS | AR_NEEDS_Y };

static const struct {
    ar_rule rule;
    ar_array (*weights)(const reduced *r); /* null for ones */
} rows[AR_OP_COUNT] = {
    [AR_OP_ADD] = ROW(NULL, 0),
    [AR_OP_MIN] = ROW(of_extreme, TERMS),
    [AR_OP_MAX] = ROW(of_extreme, TERMS),
    [AR_OP_MUL] = ROW(of_product, TERMS),
    [AR_OP_PRODUCT] = ROW(of_product, TERMS),
    [AR_OP_VARIANCE] = ROW(of_variance, TERMS),
    [AR_OP_STD] = ROW(of_deviation, BOTH),
    [AR_OP_NORM] = ROW(of_norm, BOTH),
    [AR_OP_LOGSUMEXP] = ROW(of_logsumexp, BOTH),
};

const ar_rule *ar_reduction_rule(ar_op combine)
{
    return rows[combine].rule.forward ? &rows[combine].rule : NULL;
}

/* AR_NONE for ones. Gives the result's shape with the reduced axes kept. */
static ar_array weights_of(const ar_operation *op, ar_shape *kept)
{
    const ar_reduce_attributes *how = op->data;
    reduced r = {op, .axes = ar_axes_in(how->axes, true), .count = 1};
    *kept = ar_shape_of(op->inputs[0]);
    for (int i = 0; i < r.axes.count; i++) {
        r.count *= kept->dims[r.axes.axes[i]];
        kept->dims[r.axes.axes[i]] = 1;
    }
    if (!rows[how->combine].weights)
        return AR_NONE;
    r.x = widened(op->inputs[0]);
    r.y = widened(ar_reshape(op->outputs[0], *kept));
    return rows[how->combine].weights(&r);
}

static void forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_shape kept;
    ar_array weights = weights_of(op, &kept),
             terms = weights.bits ? ar_mul(given[0], weights) : given[0];
    ar_axes axes = ar_axes_in(((const ar_reduce_attributes *)op->data)->axes, false);
    results[0] = ar_reshape(ar_sum(terms, axes), ar_shape_of(op->outputs[0]));
}

static void backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_shape kept;
    ar_array weights = weights_of(op, &kept), g = ar_reshape(given[0], kept);
    results[0] =
        weights.bits ? ar_mul(g, ar_conj(weights)) : ar_broadcast_to(g, ar_shape_of(op->inputs[0]));
}

static ar_array total(const ar_operation *op, ar_array a)
{
    return ar_sum(a, ar_axes_in(*(const uint64_t *)op->data, true));
}

static ar_array through_softmax(const ar_operation *op, ar_array y, ar_array t)
{
    return ar_mul(y, ar_sub(t, total(op, ar_mul(y, t))));
}

static void softmax_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = through_softmax(op, op->outputs[0], given[0]);
}

static void softmax_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = through_softmax(op, ar_conj(op->outputs[0]), given[0]);
}

const ar_rule ar_softmax_rule = {softmax_forward, softmax_backward, .needs = {AR_NEEDS_Y}};

static void log_softmax_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = ar_sub(given[0], ar_mul(ar_conj(ar_exp(op->outputs[0])), total(op, given[0])));
}

const ar_rule ar_log_softmax_rule = {.backward = log_softmax_backward, .needs = {AR_NEEDS_Y}};
