/* Draws. Python keeps the generator, and passes its seed and its stream first. */
#include "binding.h"

FAMILY(random);

/* As BIND, for a function that takes a generator before the arguments that are listed. */
#define BIND_DRAW(name, function, ...)                                                             \
    FUNCTION(name, UINT64, UINT64, __VA_ARGS__)                                                    \
    {                                                                                              \
        ar_rng rng = {in[0].natural, in[1].natural};                                               \
        ar_array drawn;                                                                            \
        in += 2;                                                                                   \
        WITHOUT_GIL(drawn = function(&rng, EACH_(PASS_, __VA_ARGS__)));                            \
        return wrap_array(drawn);                                                                  \
    }

static ar_array blocks(const ar_rng *rng, uint64_t first, int64_t count)
{
    return ar_philox(*rng, first, count);
}

static ar_array integers(ar_rng *rng, ar_array low, ar_array high, bool endpoint, ar_dtype dtype,
                         ar_shape shape)
{
    return ar_integers(rng, low, high, dtype, shape, endpoint);
}

BIND_DRAW(philox, blocks, UINT64, INT64)
BIND_DRAW(bits, ar_random_bits, DTYPE, SHAPE)
BIND_DRAW(integers, integers, ARRAY, ARRAY, FLAG, DTYPE, SHAPE)
BIND_DRAW(uniform, ar_uniform, DTYPE, SHAPE)
BIND_DRAW(uniform_between, ar_uniform_between, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(standard_normal, ar_normal, DTYPE, SHAPE)

BIND_DRAW(permutation, ar_permutation, INT64)
BIND_DRAW(shuffle, ar_shuffle, ARRAY)
BIND_DRAW(permuted, ar_permuted, ARRAY, INT)
BIND_DRAW(choice, ar_choice, INT64, OPTIONAL_ARRAY, FLAG, SHAPE)

BIND_DRAW(normal, ar_random_normal, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(lognormal, ar_random_lognormal, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(exponential, ar_random_exponential, ARRAY, DTYPE, SHAPE)
BIND_DRAW(laplace, ar_random_laplace, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(logistic, ar_random_logistic, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(gumbel, ar_random_gumbel, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(rayleigh, ar_random_rayleigh, ARRAY, DTYPE, SHAPE)
BIND_DRAW(weibull, ar_random_weibull, ARRAY, DTYPE, SHAPE)
BIND_DRAW(pareto, ar_random_pareto, ARRAY, DTYPE, SHAPE)
BIND_DRAW(power, ar_random_power, ARRAY, DTYPE, SHAPE)
BIND_DRAW(standard_cauchy, ar_random_cauchy, DTYPE, SHAPE)
BIND_DRAW(triangular, ar_random_triangular, ARRAY, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(wald, ar_random_wald, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(vonmises, ar_random_vonmises, ARRAY, ARRAY, DTYPE, SHAPE)

BIND_DRAW(gamma, ar_random_gamma, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(beta, ar_random_beta, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(chisquare, ar_random_chisquare, ARRAY, DTYPE, SHAPE)
BIND_DRAW(noncentral_chisquare, ar_random_noncentral_chisquare, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(f, ar_random_f, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(noncentral_f, ar_random_noncentral_f, ARRAY, ARRAY, ARRAY, DTYPE, SHAPE)
BIND_DRAW(standard_t, ar_random_t, ARRAY, DTYPE, SHAPE)

BIND_DRAW(binomial, ar_random_binomial, ARRAY, ARRAY, SHAPE)
BIND_DRAW(negative_binomial, ar_random_negative_binomial, ARRAY, ARRAY, SHAPE)
BIND_DRAW(poisson, ar_random_poisson, ARRAY, SHAPE)
BIND_DRAW(geometric, ar_random_geometric, ARRAY, SHAPE)
BIND_DRAW(hypergeometric, ar_random_hypergeometric, ARRAY, ARRAY, ARRAY, SHAPE)
BIND_DRAW(logseries, ar_random_logseries, ARRAY, SHAPE)
BIND_DRAW(zipf, ar_random_zipf, ARRAY, SHAPE)

BIND_DRAW(dirichlet, ar_random_dirichlet, ARRAY, DTYPE, SHAPE)
BIND_DRAW(multinomial, ar_random_multinomial, ARRAY, ARRAY, SHAPE)
BIND_DRAW(multivariate_hypergeometric, ar_random_multivariate_hypergeometric, ARRAY, ARRAY, SHAPE)
