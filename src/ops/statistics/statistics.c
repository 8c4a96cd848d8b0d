/* Means, spreads and their kin, with or without NaN. */
#include "base/util.h"
#include "ops/core/rules.h"
#include "ops/elementwise/scaling.h"
#include "ops/linalg/linalg.h"
#include "ops/reduce/reduce.h"

#include <math.h>

/* An array in the type to work in, with the elements that count. */
typedef struct {
    ar_node *values;
    ar_node *present; /* bools, or null for all */
    ar_node *count;   /* of those, in the real type of the values */
    uint64_t mask;
    bool any_size; /* its squares may leave the type's range */
} sample;

static ar_dtype real_result(const ar_node *node)
{
    return ar_dtypes[ar_dtype_inexact(node->dtype)].part;
}

static sample sample_of(ar_call *call, ar_node *node, uint64_t mask, bool skip_nan)
{
    sample s = {ar_as_working_float(call, node), NULL, NULL, mask,
                ar_squares_may_overflow(node->dtype)};
    ar_dtype real = ar_dtype_widened(real_result(node));
    if (skip_nan && ar_dtype_is(node->dtype, AR_KINDS_INEXACT)) {
        s.present = ar_apply(call, AR_OP_EQ, s.values, s.values);
        s.count = ar_counted(call, s.present, mask, real);
    } else {
        s.count = ar_fill_int(call, node->device, ar_reduced_count(node, mask), real, 0, NULL);
    }
    return s;
}

static ar_node *where_present(ar_call *call, const sample *s, ar_node *node)
{
    return s->present ? ar_select(call, s->present, node, ar_weak_int(call, 0)) : node;
}

static ar_node *total(ar_call *call, ar_node *node, uint64_t mask)
{
    return ar_reduce(call, AR_OP_ADD, node, mask, true);
}

/* A real divisor divides each part of a complex number alone, so that a NaN stays in its part. */
static ar_node *divided(ar_call *call, ar_node *node, ar_node *divisor)
{
    if (!node || !divisor || !ar_dtype_is(node->dtype, AR_KIND_COMPLEX) ||
        ar_dtype_is(divisor->dtype, AR_KIND_COMPLEX))
        return ar_apply(call, AR_OP_DIV, node, divisor);
    ar_node *re = ar_apply(call, AR_OP_DIV, ar_apply(call, AR_OP_REAL, node, NULL), divisor);
    ar_node *im = ar_apply(call, AR_OP_DIV, ar_apply(call, AR_OP_IMAG, node, NULL), divisor);
    return ar_apply(call, AR_OP_COMPLEX, re, im);
}

static ar_node *mean(ar_call *call, const sample *s)
{
    return divided(call, total(call, where_present(call, s, s->values), s->mask), s->count);
}

/* Within a factor of 2 of the modulus, and cheaper. */
static ar_node *rough_size(ar_call *call, ar_node *node)
{
    if (!node || !ar_dtype_is(node->dtype, AR_KIND_COMPLEX))
        return ar_apply(call, AR_OP_ABS, node, NULL);
    ar_node *re = rough_size(call, ar_apply(call, AR_OP_REAL, node, NULL));
    return ar_apply(call, AR_OP_ADD, re, rough_size(call, ar_apply(call, AR_OP_IMAG, node, NULL)));
}

/* From the mean, and divided by `scale`, which is null if none is needed. The loop that finds the
 * mean also finds the scale, and a second sum in case the first overflows. */
static ar_node *deviations(ar_call *call, const sample *s, ar_node **scale)
{
    *scale = NULL;
    if (!s->any_size)
        return ar_apply(call, AR_OP_SUB, s->values, mean(call, s));
    ar_node *values = s->values;
    ar_node *down = ar_weak_num(call, 0x1p-40), *up = ar_weak_num(call, 0x1p40);
    ar_node *sum = total(call, values, s->mask);
    ar_node *lowered = total(call, ar_scaled_up(call, values, down), s->mask);
    ar_node *sizes = total(call, rough_size(call, values), s->mask);
    *scale = ar_scale_for(call, ar_apply(call, AR_OP_MUL, sizes, ar_inverse_scale(call, s->count)));
    /* Zeros get the least scale, with which their derivatives would leave the range. */
    if (call->journal)
        *scale = ar_select(call, ar_cast(call, sizes, AR_BOOL), *scale, ar_weak_int(call, 1));
    ar_node *inverse = ar_inverse_scale(call, *scale);
    ar_node *fits = ar_apply(call, AR_OP_LT, sizes, ar_weak_num(call, INFINITY));
    sum = ar_select(call, fits, ar_scaled_up(call, sum, inverse),
                    ar_scaled_up(call, lowered, ar_apply(call, AR_OP_MUL, inverse, up)));
    ar_node *centre = divided(call, sum, s->count);
    return ar_apply(call, AR_OP_SUB, ar_scaled_up(call, values, inverse), centre);
}

static ar_node *per_degree_of_freedom(ar_call *call, const sample *s, ar_node *node,
                                      double correction)
{
    ar_node *degrees = ar_apply(call, AR_OP_SUB, s->count, ar_weak_num(call, correction));
    ar_node *positive = ar_apply(call, AR_OP_LT, ar_weak_int(call, 0), degrees);
    return divided(call, node, ar_select(call, positive, degrees, ar_weak_num(call, NAN)));
}

/* Of one element or none. An element that is not finite differs from itself by NaN. */
static ar_node *no_spread(ar_call *call, const ar_reduction *asked, double correction)
{
    ar_node *node = ar_as_working_float(call, asked->node);
    ar_node *squares = ar_squared_size(call, ar_apply(call, AR_OP_SUB, node, node));
    bool defined = ar_reduced_count(asked->node, asked->mask) == 1 && correction < 1;
    return ar_apply(call, AR_OP_ADD, total(call, squares, asked->mask),
                    ar_weak_num(call, defined ? 0 : NAN));
}

static ar_array spread(const char *function, ar_array a, const ar_axes *axes, double correction,
                       bool skip_nan, ar_op statistic)
{
    ar_call call = ar_begin(function);
    ar_reduction asked;
    if (!ar_read_reduction(&call, a, AR_KINDS_ANY, axes, &asked))
        return ar_finish(&call, NULL);
    ar_dtype real = real_result(asked.node);
    if (ar_reduced_count(asked.node, asked.mask) < 2)
        return ar_finish_reduction(&call, &asked, no_spread(&call, &asked, correction), real);
    ar_node *second = correction
                          ? ar_fill(&call, asked.node->device, ar_weak_num(&call, correction),
                                    ar_dtype_widened(real), 0, NULL)
                          : NULL;
    ar_node *result = call.error ? NULL : ar_reduce_in_kernel(&call, statistic, &asked, second);
    if (result)
        ar_attributes(result)->reduce.skips_nan =
            skip_nan && ar_dtype_is(asked.node->dtype, AR_KINDS_INEXACT);
    return ar_finish(&call, result);
}

#define SPREAD(name, skip_nan, statistic)                                                          \
    ar_array name(ar_array a, ar_axes axes, double correction)                                     \
    {                                                                                              \
        return spread(#name, a, &axes, correction, skip_nan, AR_OP_##statistic);                   \
    }

SPREAD(ar_var, false, VARIANCE)
SPREAD(ar_std, false, STD)
SPREAD(ar_nanvar, true, VARIANCE)
SPREAD(ar_nanstd, true, STD)

static ar_array plain_mean(const char *function, ar_array a, const ar_axes *axes, bool skip_nan)
{
    ar_call call = ar_begin(function);
    ar_reduction asked;
    if (!ar_read_reduction(&call, a, AR_KINDS_ANY, axes, &asked))
        return ar_finish(&call, NULL);
    sample s = sample_of(&call, asked.node, asked.mask, skip_nan);
    return ar_finish_reduction(&call, &asked, mean(&call, &s), ar_dtype_inexact(asked.node->dtype));
}

ar_array ar_mean(ar_array a, ar_axes axes)
{
    return plain_mean(__func__, a, &axes, false);
}

ar_array ar_nanmean(ar_array a, ar_axes axes)
{
    return plain_mean(__func__, a, &axes, true);
}

/* The weights in the shape of the values. */
static ar_node *line_up(ar_call *call, const ar_node *values, ar_node *weights, const ar_axes *axes)
{
    int positions[AR_MAX_RANK];
    int64_t own[AR_MAX_RANK], strides[AR_MAX_RANK] = {0};
    bool fits = ar_resolve_axes(call, values, axes, positions) == weights->rank;
    ar_shape_strides(weights->rank, weights->dims, own);
    for (int i = 0; fits && i < weights->rank; i++) {
        fits = weights->dims[i] == values->dims[positions[i]];
        strides[positions[i]] = own[i];
    }
    if (weights->rank == values->rank && (!fits || ar_have_one_shape(weights, values)))
        return ar_broadcast(call, weights, values->rank, values->dims);
    if (!fits)
        return ar_raise(call, AR_ERR_SHAPE,
                        "weights of shape %s fit neither shape %s nor its reduced axes",
                        AR_SHAPE_OF(weights), AR_SHAPE_OF(values));
    return ar_view(call, weights, values->rank, values->dims, strides, 0);
}

ar_array ar_average(ar_array a, ar_array weights, ar_axes axes)
{
    if (!weights.bits)
        return plain_mean(__func__, a, &axes, false);
    ar_call call = ar_begin(__func__);
    ar_reduction asked;
    bool good = ar_read_reduction(&call, a, AR_KINDS_ANY, &axes, &asked);
    ar_node *weight = good ? ar_dense(&call, weights) : NULL;
    weight = weight ? line_up(&call, asked.node, weight, &axes) : NULL;
    if (!weight)
        return ar_finish(&call, NULL);
    /* Only u64 and a signed type have no common type, and they give f64 like other integers. */
    ar_dtype dtype = ar_dtype_inexact(ar_promote(asked.node->dtype, weight->dtype));
    ar_dtype work = ar_dtype_widened(dtype);
    weight = ar_cast(&call, weight,
                     ar_dtype_is(weight->dtype, AR_KIND_COMPLEX) ? work : ar_dtypes[work].part);
    ar_node *sum = total(&call, ar_apply(&call, AR_OP_MUL, asked.node, weight), asked.mask);
    return ar_finish_reduction(&call, &asked, divided(&call, sum, total(&call, weight, asked.mask)),
                               dtype);
}

/* In the type to work in, of the variables divided by `scale`, which may be null. */
static ar_node *covariance(ar_call *call, ar_node *node, int axis, double correction,
                           ar_node **scale)
{
    if (node && node->rank != 1 && node->rank != 2)
        return ar_raise(call, AR_ERR_SHAPE, "needs a vector or a matrix, not shape %s",
                        AR_SHAPE_OF(node));
    axis = node ? ar_resolve_axis(call, node, axis) : -1;
    if (axis < 0)
        return NULL;
    sample s = sample_of(call, node, ar_bit(axis), false);
    ar_node *left = deviations(call, &s, scale), *right = ar_apply(call, AR_OP_CONJ, left, NULL);
    if (node->rank == 2 && axis == 0)
        left = ar_with_last_axes_swapped(call, left);
    else if (node->rank == 2)
        right = ar_with_last_axes_swapped(call, right);
    return per_degree_of_freedom(call, &s, ar_matrix_product(call, left, right), correction);
}

ar_array ar_cov(ar_array a, int axis, double correction)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a), *scale = NULL;
    ar_node *result = covariance(&call, node, axis, correction, &scale);
    if (result && scale) {
        ar_node *row = ar_reshaped(&call, scale, node->rank - 1, &scale->size);
        ar_node *column = ar_with_new_axes(&call, row, node->rank == 2 ? 2 : 0);
        result = ar_scaled_by_both(&call, result, column, row);
    }
    return ar_finish(&call, result ? ar_cast(&call, result, ar_dtype_inexact(node->dtype)) : NULL);
}

/* Only rounding takes a coefficient past the bounds, so they are no kink. */
static ar_node *within_one(ar_call *call, ar_op part, ar_node *node)
{
    node = ar_apply(call, part, node, NULL);
    ar_node *raised = ar_apply(call, AR_OP_MAX, node, ar_weak_int(call, -1));
    return ar_with_derivatives_of(call, ar_apply(call, AR_OP_MIN, raised, ar_weak_int(call, 1)),
                                  node);
}

ar_array ar_corrcoef(ar_array a, int axis)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a), *cancelled,
            *ratio = covariance(&call, node, axis, 0, &cancelled);
    if (!ratio)
        return ar_finish(&call, NULL);
    int64_t count = ratio->rank ? ratio->dims[0] : 1;
    ar_node *variances = ar_view(&call, ratio, ratio->rank / 2, &count, (int64_t[]){count + 1}, 0);
    ar_node *scale =
        ar_apply(&call, AR_OP_SQRT, ar_apply(&call, AR_OP_REAL, variances, NULL), NULL);
    ar_node *column = ar_with_new_axes(&call, scale, node->rank == 2 ? 2 : 0);
    ratio = divided(&call, divided(&call, ratio, column), scale);
    ar_node *result = within_one(&call, AR_OP_REAL, ratio);
    if (ar_dtype_is(node->dtype, AR_KIND_COMPLEX))
        result = ar_apply(&call, AR_OP_COMPLEX, result, within_one(&call, AR_OP_IMAG, ratio));
    return ar_finish(&call, ar_cast(&call, result, ar_dtype_inexact(node->dtype)));
}
