/* The distributions of vectors, which lie along the last axis. */
#include "ops/core/views.h"
#include "ops/random/drawing.h"

#include <math.h>

/* Draws how many of `total` fall to the first of two shares. */
typedef ar_node *divider(const ar_drawing *d, int part, ar_node *total, ar_node *first,
                         ar_node *second);

static int64_t length_of(const ar_node *vectors)
{
    return vectors->dims[vectors->rank - 1];
}

static ar_shape extended(ar_shape shape, int64_t length)
{
    shape.dims[shape.rank++] = length;
    return shape;
}

static ar_node *in_shape(const ar_drawing *d, ar_node *node, ar_shape shape)
{
    return ar_reshaped(d->call, node, shape.rank, shape.dims);
}

static ar_node *along_vectors(const ar_drawing *d, ar_op combine, ar_node *node, bool keep)
{
    return node ? ar_reduce(d->call, combine, node, (uint64_t)1 << (node->rank - 1), keep) : NULL;
}

static ar_node *empty_vectors(const ar_drawing *d)
{
    ar_shape shape = extended(d->shape, 0);
    return ar_fill_int(d->call, d->device, 0, d->dtype, shape.rank, shape.dims);
}

/* Neighbours in pairs, along a new last axis. An odd one out is paired with 0. */
static ar_node *paired(const ar_drawing *d, ar_node *shares)
{
    ar_shape outer = ar_make_shape(shares->rank - 1, shares->dims);
    int64_t pairs = (length_of(shares) + 1) / 2, corner[AR_MAX_RANK] = {0};
    if (length_of(shares) % 2) {
        ar_shape even = extended(outer, 2 * pairs);
        ar_node *zeros = ar_fill_int(d->call, d->device, 0, shares->dtype, even.rank, even.dims);
        shares = ar_update_slice(d->call, zeros, shares, corner);
    }
    return in_shape(d, shares, extended(extended(outer, pairs), 2));
}

/* Divides each total among the pairs of shares, and then within each pair. So a vector takes as
 * many steps as its length has bits, and each step is one draw for all the pairs. */
static ar_node *divided(const ar_drawing *d, divider *divide, int part, ar_node *total,
                        ar_node *shares)
{
    if (d->call->error)
        return NULL;
    int64_t length = length_of(shares), pairs = (length + 1) / 2;
    if (length == 1)
        return in_shape(d, ar_broadcast(d->call, total, d->shape.rank, d->shape.dims),
                        extended(d->shape, 1));
    ar_node *both = paired(d, shares);
    ar_node *first = ar_run_along(d->call, both, shares->rank, 0, 1);
    ar_node *second = ar_run_along(d->call, both, shares->rank, 1, 1);
    ar_node *sums = in_shape(d, ADD(first, second),
                             extended(ar_make_shape(shares->rank - 1, shares->dims), pairs));
    ar_drawing step = *d;
    step.shape = extended(extended(d->shape, pairs), 1);
    ar_node *totals = in_shape(d, divided(d, divide, part + 1, total, sums), step.shape);
    ar_node *taken = divide(&step, part, totals, first, second);
    ar_node *is_second = ar_positions(d->call, d->device, AR_I32, 0, 1, (int64_t[]){2});
    ar_node *counts = IF(is_second, SUB(totals, taken), taken);
    counts = in_shape(d, counts, extended(d->shape, 2 * pairs));
    return ar_run_along(d->call, counts, d->shape.rank, 0, length);
}

static ar_node *with_replacement(const ar_drawing *d, int part, ar_node *total, ar_node *first,
                                 ar_node *second)
{
    ar_node *sum = ADD(first, second);
    return ar_binomial_part(d, part, total, IF(OP2(EQ, sum, NUM(0)), sum, DIV(first, sum)));
}

static ar_node *without_replacement(const ar_drawing *d, int part, ar_node *total, ar_node *first,
                                    ar_node *second)
{
    return ar_hypergeometric_part(d, part, first, second, total);
}

static ar_node *multinomial(ar_drawing *d)
{
    if (!ar_check_room_for_axes(d->call, d->shape.rank + 2))
        return NULL;
    if (!length_of(d->in[1]))
        return empty_vectors(d);
    ar_node *sum = along_vectors(d, AR_OP_ADD, d->in[1], false);
    ar_demand(d, OP2(AND, OP2(LT, NUM(0), sum), OP1(ISFINITE, sum)));
    return divided(d, with_replacement, 0, d->in[0], d->in[1]);
}

ar_array ar_random_multinomial(ar_rng *rng, ar_array n, ar_array weights, ar_shape shape)
{
    return AR_DRAW_COUNTS(multinomial, AR_PARAMETER(n, WHOLE_COUNT),
                          AR_VECTORS(weights, NOT_NEGATIVE));
}

static ar_node *multivariate_hypergeometric(ar_drawing *d)
{
    if (!ar_check_room_for_axes(d->call, d->shape.rank + 2))
        return NULL;
    if (!length_of(d->in[0]))
        return empty_vectors(d);
    ar_demand(d, OP2(LE, d->in[1], along_vectors(d, AR_OP_ADD, d->in[0], false)));
    return divided(d, without_replacement, 0, d->in[1], d->in[0]);
}

ar_array ar_random_multivariate_hypergeometric(ar_rng *rng, ar_array colors, ar_array nsample,
                                               ar_shape shape)
{
    return AR_DRAW_COUNTS(multivariate_hypergeometric, AR_VECTORS(colors, WHOLE_COUNT),
                          AR_PARAMETER(nsample, WHOLE_COUNT));
}

/* Gamma numbers over their sum. With small shapes all of them could underflow, so they are scaled
 * by the one that decays least, and their exponents meet in units of the largest shape. */
static ar_node *dirichlet(ar_drawing *d)
{
    if (!ar_check_room_for_axes(d->call, d->shape.rank + 1))
        return NULL;
    if (!length_of(d->in[0]))
        return empty_vectors(d);
    ar_drawing each = *d;
    each.shape = extended(d->shape, length_of(d->in[0]));
    ar_gamma_factors x = ar_gamma_parts(&each, 0, d->in[0], NAN);
    ar_node *unit = OP2(MIN, along_vectors(d, AR_OP_MAX, x.shape, true), NUM(1));
    ar_node *decay = MUL(x.decay, DIV(unit, x.shape));
    ar_node *exponent = DIV(SUB(along_vectors(d, AR_OP_MIN, decay, true), decay), unit);
    ar_node *shares = MUL(x.size, OP1(EXP, exponent));
    return IF(OP2(EQ, unit, NUM(0)), unit, DIV(shares, along_vectors(d, AR_OP_ADD, shares, true)));
}

ar_array ar_random_dirichlet(ar_rng *rng, ar_array alpha, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(dirichlet, AR_VECTORS(alpha, NOT_NEGATIVE));
}
