/* The continuous distributions that are not made of gamma numbers. Most invert their distribution
 * functions. */
#include "ops/random/drawing.h"

#include <math.h>

/* For parameters that are a location and a scale. */
static ar_node *placed(const ar_drawing *d, ar_node *standard)
{
    return ADD(MUL(standard, d->in[1]), d->in[0]);
}

/* Each step is rounded to the result's type, so that it equals ar_normal, scaled and moved. */
static ar_node *normal(ar_drawing *d)
{
    ar_dtype part = ar_dtypes[d->dtype].part;
    ar_node *z = AS(d->dtype, ar_part(d, 0, AR_DRAW_NORMAL, ar_dtype_widened(d->dtype), NULL));
    return ADD(MUL(z, AS(part, d->in[1])), AS(part, d->in[0]));
}

ar_array ar_random_normal(ar_rng *rng, ar_array loc, ar_array scale, ar_dtype dtype, ar_shape shape)
{
    const ar_parameter parameters[3] = {AR_PARAMETER(loc, ANY_REAL),
                                        AR_PARAMETER(scale, NOT_NEGATIVE)};
    return ar_draw_from(__func__, normal, rng, dtype, AR_KINDS_INEXACT, &shape, parameters);
}

static ar_node *lognormal(ar_drawing *d)
{
    return OP1(EXP, placed(d, ar_normal_part(d, 0)));
}

ar_array ar_random_lognormal(ar_rng *rng, ar_array mean, ar_array sigma, ar_dtype dtype,
                             ar_shape shape)
{
    return AR_DRAW_FLOATS(lognormal, AR_PARAMETER(mean, ANY_REAL),
                          AR_PARAMETER(sigma, NOT_NEGATIVE));
}

static ar_node *exponential(ar_drawing *d)
{
    return MUL(ar_exponential_part(d, 0), d->in[0]);
}

ar_array ar_random_exponential(ar_rng *rng, ar_array scale, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(exponential, AR_PARAMETER(scale, NOT_NEGATIVE));
}

static ar_node *laplace(ar_drawing *d)
{
    ar_node *u = ar_uniform_part(d, 0), *tail = OP2(MIN, u, SUB(NUM(1), u));
    return placed(d, OP2(COPYSIGN, OP1(LOG, ADD(tail, tail)), SUB(u, NUM(0.5))));
}

ar_array ar_random_laplace(ar_rng *rng, ar_array loc, ar_array scale, ar_dtype dtype,
                           ar_shape shape)
{
    return AR_DRAW_FLOATS(laplace, AR_PARAMETER(loc, ANY_REAL), AR_PARAMETER(scale, NOT_NEGATIVE));
}

static ar_node *logistic(ar_drawing *d)
{
    ar_node *u = ar_uniform_part(d, 0);
    return placed(d, OP1(LOG, DIV(u, SUB(NUM(1), u))));
}

ar_array ar_random_logistic(ar_rng *rng, ar_array loc, ar_array scale, ar_dtype dtype,
                            ar_shape shape)
{
    return AR_DRAW_FLOATS(logistic, AR_PARAMETER(loc, ANY_REAL), AR_PARAMETER(scale, NOT_NEGATIVE));
}

static ar_node *gumbel(ar_drawing *d)
{
    return placed(d, OP1(NEG, OP1(LOG, ar_exponential_part(d, 0))));
}

ar_array ar_random_gumbel(ar_rng *rng, ar_array loc, ar_array scale, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(gumbel, AR_PARAMETER(loc, ANY_REAL), AR_PARAMETER(scale, NOT_NEGATIVE));
}

static ar_node *rayleigh(ar_drawing *d)
{
    return MUL(OP1(SQRT, MUL(ar_exponential_part(d, 0), NUM(2))), d->in[0]);
}

ar_array ar_random_rayleigh(ar_rng *rng, ar_array scale, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(rayleigh, AR_PARAMETER(scale, NOT_NEGATIVE));
}

static ar_node *weibull(ar_drawing *d)
{
    ar_node *root = OP1(EXP, DIV(OP1(LOG, ar_exponential_part(d, 0)), d->in[0]));
    return IF(OP2(EQ, d->in[0], NUM(0)), NUM(0), root);
}

ar_array ar_random_weibull(ar_rng *rng, ar_array a, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(weibull, AR_PARAMETER(a, NOT_NEGATIVE));
}

static ar_node *pareto(ar_drawing *d)
{
    return OP1(EXPM1, DIV(ar_exponential_part(d, 0), d->in[0]));
}

ar_array ar_random_pareto(ar_rng *rng, ar_array a, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(pareto, AR_PARAMETER(a, POSITIVE));
}

static ar_node *power(ar_drawing *d)
{
    return OP1(EXP, DIV(OP1(LOG, ar_uniform_part(d, 0)), d->in[0]));
}

ar_array ar_random_power(ar_rng *rng, ar_array a, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(power, AR_PARAMETER(a, POSITIVE));
}

static ar_node *cauchy(ar_drawing *d)
{
    return OP1(TAN, MUL(SUB(ar_uniform_part(d, 0), NUM(0.5)), NUM(M_PI)));
}

ar_array ar_random_cauchy(ar_rng *rng, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(cauchy, {.name = NULL});
}

static ar_node *triangular(ar_drawing *d)
{
    if (d->known[0] > d->known[1] || d->known[1] > d->known[2] || d->known[0] >= d->known[2])
        return ar_raise(d->call, AR_ERR_ARGUMENT,
                        "`mode` must lie between `left` and `right`, and `left` below `right`");
    ar_node *left = d->in[0], *mode = d->in[1], *right = d->in[2], *width = SUB(right, left);
    ar_demand(d,
              OP2(AND, OP2(AND, OP2(LE, left, mode), OP2(LE, mode, right)), OP2(LT, left, right)));
    ar_node *u = ar_uniform_part(d, 0), *before = DIV(SUB(mode, left), width);
    ar_node *rises = OP2(LE, u, before);
    ar_node *area = IF(rises, MUL(u, before), MUL(SUB(NUM(1), u), DIV(SUB(right, mode), width)));
    ar_node *reach = MUL(OP1(SQRT, area), width);
    return IF(rises, ADD(left, reach), SUB(right, reach));
}

ar_array ar_random_triangular(ar_rng *rng, ar_array left, ar_array mode, ar_array right,
                              ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(triangular, AR_PARAMETER(left, ANY_REAL), AR_PARAMETER(mode, ANY_REAL),
                          AR_PARAMETER(right, ANY_REAL));
}

/* Michael, Schucany and Haas (1976). Their two roots are the mean times and over one factor, which
 * is a sum of positive terms. */
static ar_node *wald(ar_drawing *d)
{
    ar_node *mean = d->in[0], *z = ar_normal_part(d, 0);
    ar_node *q = MUL(MUL(z, z), MUL(DIV(mean, d->in[1]), NUM(0.5)));
    ar_node *factor = ADD(ADD(q, NUM(1)), MUL(OP1(SQRT, q), OP1(SQRT, ADD(q, NUM(2)))));
    ar_node *larger = OP2(LT, MUL(ar_uniform_part(d, 1), ADD(factor, NUM(1))), NUM(1));
    return IF(larger, MUL(mean, factor), DIV(mean, factor));
}

ar_array ar_random_wald(ar_rng *rng, ar_array mean, ar_array scale, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(wald, AR_PARAMETER(mean, POSITIVE), AR_PARAMETER(scale, POSITIVE));
}

static ar_node *von_mises(ar_drawing *d)
{
    ar_node *turn = NUM(2 * M_PI);
    ar_node *half = OP1(ATAN, ar_variate_part(d, 0, AR_VARIATE_VON_MISES, d->in[1], NULL, NULL));
    ar_node *angle = ADD(ADD(half, half), OP2(FMOD, d->in[0], turn));
    return SUB(angle, MUL(OP1(ROUND, DIV(angle, turn)), turn));
}

ar_array ar_random_vonmises(ar_rng *rng, ar_array mu, ar_array kappa, ar_dtype dtype,
                            ar_shape shape)
{
    return AR_DRAW_FLOATS(von_mises, AR_PARAMETER(mu, ANY_REAL), AR_PARAMETER(kappa, NOT_NEGATIVE));
}
