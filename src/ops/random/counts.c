/* The distributions of integers. */
#include "ops/random/drawing.h"

#include <math.h>

/* The variate counts the rarer outcome. */
ar_node *ar_binomial_part(const ar_drawing *d, int part, ar_node *n, ar_node *p)
{
    ar_node *q = SUB(NUM(1), p);
    ar_node *rare = ar_variate_part(d, part, AR_VARIATE_BINOMIAL, n, OP2(MIN, p, q), NULL);
    return IF(OP2(LT, q, p), SUB(n, rare), rare);
}

/* The variate counts the rarer kind, among the fewer of the taken and the left. */
ar_node *ar_hypergeometric_part(const ar_drawing *d, int part, ar_node *good, ar_node *bad,
                                ar_node *taken)
{
    ar_node *left = SUB(ADD(good, bad), taken), *rare = OP2(MIN, good, bad);
    ar_node *count = ar_variate_part(d, part, AR_VARIATE_HYPERGEOMETRIC, rare, OP2(MAX, good, bad),
                                     OP2(MIN, taken, left));
    count = IF(OP2(LT, left, taken), SUB(rare, count), count);
    return IF(OP2(LT, bad, good), SUB(taken, count), count);
}

static ar_node *binomial(ar_drawing *d)
{
    return ar_binomial_part(d, 0, d->in[0], d->in[1]);
}

ar_array ar_random_binomial(ar_rng *rng, ar_array n, ar_array p, ar_shape shape)
{
    return AR_DRAW_COUNTS(binomial, AR_PARAMETER(n, WHOLE_COUNT), AR_PARAMETER(p, CHANCE));
}

static ar_node *poisson(ar_drawing *d)
{
    return ar_variate_part(d, 0, AR_VARIATE_POISSON, d->in[0], NULL, NULL);
}

ar_array ar_random_poisson(ar_rng *rng, ar_array lam, ar_shape shape)
{
    return AR_DRAW_COUNTS(poisson, AR_PARAMETER(lam, MEAN_COUNT));
}

/* Poisson's, with a mean that is a gamma number. */
static ar_node *negative_binomial(ar_drawing *d)
{
    ar_node *odds = DIV(SUB(NUM(1), d->in[1]), d->in[1]);
    ar_node *mean = MUL(ar_gamma_value(d, ar_gamma_parts(d, 1, d->in[0], d->known[0])), odds);
    return ar_variate_part(d, 0, AR_VARIATE_POISSON, mean, NULL, NULL);
}

ar_array ar_random_negative_binomial(ar_rng *rng, ar_array n, ar_array p, ar_shape shape)
{
    return AR_DRAW_COUNTS(negative_binomial, AR_PARAMETER(n, POSITIVE),
                          AR_PARAMETER(p, CHANCE_ABOVE_ZERO));
}

/* For counts that are scalars. A double would round them. */
static bool can_take(ar_node *const counts[3])
{
    uint64_t all =
        ar_attributes(counts[0])->scalar.bits[0] + ar_attributes(counts[1])->scalar.bits[0];
    return all <= INT64_MAX && ar_attributes(counts[2])->scalar.bits[0] <= all;
}

static ar_node *hypergeometric(ar_drawing *d)
{
    if (!isnan(d->known[0] + d->known[1] + d->known[2]) && !can_take(d->in))
        return ar_raise(d->call, AR_ERR_ARGUMENT, "ngood + nbad must lie between nsample and 2^63");
    ar_demand(d, OP2(LE, d->in[2], ADD(d->in[0], d->in[1])));
    return ar_hypergeometric_part(d, 0, d->in[0], d->in[1], d->in[2]);
}

ar_array ar_random_hypergeometric(ar_rng *rng, ar_array ngood, ar_array nbad, ar_array nsample,
                                  ar_shape shape)
{
    return AR_DRAW_COUNTS(hypergeometric, AR_PARAMETER(ngood, WHOLE_COUNT),
                          AR_PARAMETER(nbad, WHOLE_COUNT), AR_PARAMETER(nsample, WHOLE_COUNT));
}

/* The trials up to the first success, given the logarithm of the chance of a failure. */
static ar_node *trials(const ar_drawing *d, ar_node *log_failure)
{
    ar_node *failures = OP1(FLOOR, DIV(ar_exponential_part(d, 0), OP1(ABS, log_failure)));
    return ADD(OP2(MIN, AS(AR_I64, failures), INT(INT64_MAX - 1)), INT(1));
}

static ar_node *geometric(ar_drawing *d)
{
    return trials(d, OP1(LOG1P, OP1(NEG, d->in[0])));
}

ar_array ar_random_geometric(ar_rng *rng, ar_array p, ar_shape shape)
{
    return AR_DRAW_COUNTS(geometric, AR_PARAMETER(p, CHANCE_ABOVE_ZERO));
}

/* Kemp (1981): geometric, with failures that have the chance 1 - (1 - p)^u for a uniform u. Its
 * logarithm is taken in the form that does not cancel. */
static ar_node *logseries(ar_drawing *d)
{
    ar_node *t = MUL(ar_uniform_part(d, 1), OP1(LOG1P, OP1(NEG, d->in[0])));
    ar_node *if_likely = OP1(LOG1P, OP1(NEG, OP1(EXP, t))),
            *if_rare = OP1(LOG, OP1(ABS, OP1(EXPM1, t)));
    return trials(d, IF(OP2(LT, t, NUM(-M_LN2)), if_likely, if_rare));
}

ar_array ar_random_logseries(ar_rng *rng, ar_array p, ar_shape shape)
{
    return AR_DRAW_COUNTS(logseries, AR_PARAMETER(p, CHANCE_BELOW_ONE));
}

static ar_node *zipf(ar_drawing *d)
{
    return ar_variate_part(d, 0, AR_VARIATE_ZIPF, SUB(d->in[0], NUM(1)), NULL, NULL);
}

ar_array ar_random_zipf(ar_rng *rng, ar_array a, ar_shape shape)
{
    return AR_DRAW_COUNTS(zipf, AR_PARAMETER(a, ABOVE_ONE));
}
