/* Gamma numbers, and the distributions that are made of them. */
#include "ops/random/drawing.h"

/* The largest mean of a Poisson count in a noncentral draw. */
#define LARGEST_COUNT 0x1p60

/* A shape below 1 is drawn as one that is larger by 1, times a power of a uniform number. */
ar_gamma_factors ar_gamma_parts(const ar_drawing *d, int part, ar_node *shape, double least)
{
    ar_gamma_factors factors = {.shape = shape};
    if (!(least >= 1)) {
        ar_node *small = OP2(LT, shape, NUM(1));
        factors.shape = OP1(ABS, shape); /* so that -0 is like 0 */
        factors.decay = IF(small, ar_exponential_part(d, part + 2), NUM(0));
        shape = ADD(shape, AS(d->real, small));
    }
    ar_node *centre = SUB(shape, NUM(1.0 / 3)), *spread = DIV(NUM(1.0 / 3), OP1(SQRT, centre));
    ar_node *z = ar_normal_part(d, part);
    factors.size = MUL(ar_variate_part(d, part + 1, AR_VARIATE_GAMMA, z, spread, NULL), centre);
    return factors;
}

ar_node *ar_gamma_value(const ar_drawing *d, ar_gamma_factors factors)
{
    if (!factors.decay)
        return factors.size;
    return MUL(factors.size, OP1(EXP, DIV(factors.decay, OP1(NEG, factors.shape))));
}

/* The exponents meet in units of the smaller shape, in which neither overflows. */
static ar_node *ratio(const ar_drawing *d, ar_gamma_factors x, ar_gamma_factors y)
{
    ar_node *sizes = DIV(x.size, y.size);
    if (!x.decay && !y.decay)
        return sizes;
    ar_node *unit = OP2(MIN, x.shape, y.shape);
    ar_node *down = x.decay ? MUL(x.decay, DIV(unit, x.shape)) : NUM(0);
    ar_node *up = y.decay ? MUL(y.decay, DIV(unit, y.shape)) : NUM(0);
    return MUL(sizes, OP1(EXP, DIV(SUB(up, down), unit)));
}

/* Half of a chi-squared number, whose degrees of freedom are the parameter `which`. */
static ar_gamma_factors half_chi_squared(const ar_drawing *d, int part, int which)
{
    return ar_gamma_parts(d, part, MUL(d->in[which], NUM(0.5)), d->known[which] / 2);
}

/* Likewise for the first parameter, and the noncentrality `nonc`. It takes one more part, a Poisson
 * count that adds to the shape. A count too large for an integer is a smaller one that is
 * stretched, since their skew is below the rounding of the sum. */
static ar_gamma_factors half_noncentral(const ar_drawing *d, int part, ar_node *nonc)
{
    ar_node *mean = MUL(nonc, NUM(0.5)), *held = OP2(MIN, mean, NUM(LARGEST_COUNT));
    ar_node *count = AS(d->real, ar_variate_part(d, part, AR_VARIATE_POISSON, held, NULL, NULL));
    ar_node *stretch = OP1(SQRT, OP2(MAX, DIV(mean, NUM(LARGEST_COUNT)), NUM(1)));
    count = ADD(mean, MUL(SUB(count, held), stretch));
    return ar_gamma_parts(d, part + 1, ADD(count, MUL(d->in[0], NUM(0.5))), d->known[0] / 2);
}

static ar_node *scaled_gamma(ar_drawing *d)
{
    return MUL(ar_gamma_value(d, ar_gamma_parts(d, 0, d->in[0], d->known[0])), d->in[1]);
}

ar_array ar_random_gamma(ar_rng *rng, ar_array k, ar_array scale, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(scaled_gamma, AR_PARAMETER(k, NOT_NEGATIVE),
                          AR_PARAMETER(scale, NOT_NEGATIVE));
}

static ar_node *beta(ar_drawing *d)
{
    ar_gamma_factors x = ar_gamma_parts(d, 0, d->in[0], d->known[0]);
    ar_gamma_factors y = ar_gamma_parts(d, AR_GAMMA_PARTS, d->in[1], d->known[1]);
    return DIV(NUM(1), ADD(NUM(1), ratio(d, y, x)));
}

ar_array ar_random_beta(ar_rng *rng, ar_array a, ar_array b, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(beta, AR_PARAMETER(a, POSITIVE), AR_PARAMETER(b, POSITIVE));
}

static ar_node *chisquare(ar_drawing *d)
{
    return MUL(ar_gamma_value(d, half_chi_squared(d, 0, 0)), NUM(2));
}

ar_array ar_random_chisquare(ar_rng *rng, ar_array df, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(chisquare, AR_PARAMETER(df, POSITIVE));
}

static ar_node *noncentral_chisquare(ar_drawing *d)
{
    return MUL(ar_gamma_value(d, half_noncentral(d, 0, d->in[1])), NUM(2));
}

ar_array ar_random_noncentral_chisquare(ar_rng *rng, ar_array df, ar_array nonc, ar_dtype dtype,
                                        ar_shape shape)
{
    return AR_DRAW_FLOATS(noncentral_chisquare, AR_PARAMETER(df, POSITIVE),
                          AR_PARAMETER(nonc, NOT_NEGATIVE));
}

static ar_node *fisher(ar_drawing *d)
{
    ar_gamma_factors x = half_chi_squared(d, 0, 0), y = half_chi_squared(d, AR_GAMMA_PARTS, 1);
    return MUL(ratio(d, x, y), DIV(d->in[1], d->in[0]));
}

ar_array ar_random_f(ar_rng *rng, ar_array dfnum, ar_array dfden, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(fisher, AR_PARAMETER(dfnum, POSITIVE), AR_PARAMETER(dfden, POSITIVE));
}

static ar_node *noncentral_fisher(ar_drawing *d)
{
    ar_gamma_factors x = half_noncentral(d, AR_GAMMA_PARTS, d->in[2]);
    return MUL(ratio(d, x, half_chi_squared(d, 0, 1)), DIV(d->in[1], d->in[0]));
}

ar_array ar_random_noncentral_f(ar_rng *rng, ar_array dfnum, ar_array dfden, ar_array nonc,
                                ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(noncentral_fisher, AR_PARAMETER(dfnum, POSITIVE),
                          AR_PARAMETER(dfden, POSITIVE), AR_PARAMETER(nonc, NOT_NEGATIVE));
}

static ar_node *student(ar_drawing *d)
{
    ar_gamma_factors x = half_chi_squared(d, 1, 0);
    ar_node *t = MUL(ar_normal_part(d, 0), OP1(SQRT, DIV(x.shape, x.size)));
    return x.decay ? MUL(t, OP1(EXP, DIV(x.decay, d->in[0]))) : t;
}

ar_array ar_random_t(ar_rng *rng, ar_array df, ar_dtype dtype, ar_shape shape)
{
    return AR_DRAW_FLOATS(student, AR_PARAMETER(df, POSITIVE));
}
