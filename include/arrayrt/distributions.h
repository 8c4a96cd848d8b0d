/* Draws from the distributions of numpy.random, under its names and parameters. They are lazy and
 * fuse, as those of random.h do, and each takes one stream.
 *
 * A parameter is a weak scalar, or a real array that broadcasts to the shape. The draw is on the
 * device of those arrays. A weak scalar outside its range is an error. Arrays are not waited for:
 * where an element is outside its range, the draw is NaN, or -1 if it is an integer. Among floats a
 * NaN gives NaN.
 *
 * Floats are worked out in `dtype`, and halves in f32. Integers are i64. They are worked out in
 * f64, unless the device lacks it or the only arrays of floats among the parameters are narrower.
 *
 * No method approximates: each has its distribution to rounding, for all parameters. Backends round
 * logarithms differently, so they differ in the last bits. Where that decides whether a try is
 * rejected, or to which integer it falls, the element differs altogether. The chance of that is
 * of the order of the type's precision. */
#ifndef ARRAYRT_DISTRIBUTIONS_H
#define ARRAYRT_DISTRIBUTIONS_H

#include <arrayrt/random.h>

/* ar_normal times scale >= 0, plus loc. The type may be complex. */
AR_API ar_array ar_random_normal(ar_rng *rng, ar_array loc, ar_array scale, ar_dtype dtype,
                                 ar_shape shape);
/* The exponential of a normal number with that mean, and standard deviation sigma >= 0. */
AR_API ar_array ar_random_lognormal(ar_rng *rng, ar_array mean, ar_array sigma, ar_dtype dtype,
                                    ar_shape shape);
/* Exponential, with mean scale >= 0. The tail ends at 22 times that in f32, and 36 in f64. */
AR_API ar_array ar_random_exponential(ar_rng *rng, ar_array scale, ar_dtype dtype, ar_shape shape);
/* With a density that goes as exp(-|x - loc| / scale), for scale >= 0. */
AR_API ar_array ar_random_laplace(ar_rng *rng, ar_array loc, ar_array scale, ar_dtype dtype,
                                  ar_shape shape);
/* With the distribution function 1 / (1 + exp((loc - x) / scale)), for scale >= 0. */
AR_API ar_array ar_random_logistic(ar_rng *rng, ar_array loc, ar_array scale, ar_dtype dtype,
                                   ar_shape shape);
/* With the distribution function exp(-exp((loc - x) / scale)), for scale >= 0. */
AR_API ar_array ar_random_gumbel(ar_rng *rng, ar_array loc, ar_array scale, ar_dtype dtype,
                                 ar_shape shape);
/* The length of a pair of normal numbers with standard deviation scale >= 0. */
AR_API ar_array ar_random_rayleigh(ar_rng *rng, ar_array scale, ar_dtype dtype, ar_shape shape);
/* It passes x with the chance exp(-x^a), for a >= 0. An `a` of 0 gives 0. */
AR_API ar_array ar_random_weibull(ar_rng *rng, ar_array a, ar_dtype dtype, ar_shape shape);
/* Of the second kind, or Lomax's: it passes x with the chance (1 + x)^-a, for a > 0. */
AR_API ar_array ar_random_pareto(ar_rng *rng, ar_array a, ar_dtype dtype, ar_shape shape);
/* On [0, 1], with the distribution function x^a, for a > 0. */
AR_API ar_array ar_random_power(ar_rng *rng, ar_array a, ar_dtype dtype, ar_shape shape);
/* With a density that goes as 1 / (1 + x^2). */
AR_API ar_array ar_random_cauchy(ar_rng *rng, ar_dtype dtype, ar_shape shape);
/* With a density that rises in a line from left to mode, and falls in one to right. left <= mode
 * <= right, and left < right. */
AR_API ar_array ar_random_triangular(ar_rng *rng, ar_array left, ar_array mode, ar_array right,
                                     ar_dtype dtype, ar_shape shape);
/* The inverse Gaussian, with mean > 0 and variance mean^3 / scale, for scale > 0. */
AR_API ar_array ar_random_wald(ar_rng *rng, ar_array mean, ar_array scale, ar_dtype dtype,
                               ar_shape shape);
/* Angles in [-pi, pi], with a density that goes as exp(kappa cos(x - mu)), for kappa >= 0. */
AR_API ar_array ar_random_vonmises(ar_rng *rng, ar_array mu, ar_array kappa, ar_dtype dtype,
                                   ar_shape shape);

/* With a density that goes as x^(k - 1) exp(-x / scale), for k >= 0 and scale >= 0. */
AR_API ar_array ar_random_gamma(ar_rng *rng, ar_array k, ar_array scale, ar_dtype dtype,
                                ar_shape shape);
/* On [0, 1], with a density that goes as x^(a - 1) (1 - x)^(b - 1), for a > 0 and b > 0. */
AR_API ar_array ar_random_beta(ar_rng *rng, ar_array a, ar_array b, ar_dtype dtype, ar_shape shape);
/* Chi-squared, with df > 0 degrees of freedom. */
AR_API ar_array ar_random_chisquare(ar_rng *rng, ar_array df, ar_dtype dtype, ar_shape shape);
/* The same, of normal numbers whose squared means add up to nonc >= 0. */
AR_API ar_array ar_random_noncentral_chisquare(ar_rng *rng, ar_array df, ar_array nonc,
                                               ar_dtype dtype, ar_shape shape);
/* The ratio of two chi-squared numbers, each over its degrees of freedom, which are above 0. */
AR_API ar_array ar_random_f(ar_rng *rng, ar_array dfnum, ar_array dfden, ar_dtype dtype,
                            ar_shape shape);
/* The same, with a numerator whose noncentrality is nonc >= 0. */
AR_API ar_array ar_random_noncentral_f(ar_rng *rng, ar_array dfnum, ar_array dfden, ar_array nonc,
                                       ar_dtype dtype, ar_shape shape);
/* Student's, with df > 0 degrees of freedom. */
AR_API ar_array ar_random_t(ar_rng *rng, ar_array df, ar_dtype dtype, ar_shape shape);

/* The successes in n >= 0 trials, each with the chance p. `n` has an integer type. */
AR_API ar_array ar_random_binomial(ar_rng *rng, ar_array n, ar_array p, ar_shape shape);
/* The failures before n > 0 successes, each with the chance p > 0. `n` need not be whole. A
 * count that i64 cannot hold is -1. */
AR_API ar_array ar_random_negative_binomial(ar_rng *rng, ar_array n, ar_array p, ar_shape shape);
/* Poisson's, with a mean from 0 to 9.2e18. */
AR_API ar_array ar_random_poisson(ar_rng *rng, ar_array lam, ar_shape shape);
/* The trials up to and with the first success, each with the chance p > 0. It saturates. */
AR_API ar_array ar_random_geometric(ar_rng *rng, ar_array p, ar_shape shape);
/* The good items among nsample that are taken without replacement. All three are integers from 0
 * up, and nsample <= ngood + nbad < 2^63. */
AR_API ar_array ar_random_hypergeometric(ar_rng *rng, ar_array ngood, ar_array nbad,
                                         ar_array nsample, ar_shape shape);
/* k from 1 up, with a chance that goes as p^k / k, for 0 <= p < 1. */
AR_API ar_array ar_random_logseries(ar_rng *rng, ar_array p, ar_shape shape);
/* k from 1 up to the largest i64, with a chance that goes as k^-a, for a > 1. */
AR_API ar_array ar_random_zipf(ar_rng *rng, ar_array a, ar_shape shape);

/* These draw a vector for each element of the shape, along a further last axis. The vectors among
 * their parameters lie along a last axis too, and the axes before it broadcast to the shape. */

/* Shares that add up to 1, with means in proportion to alpha >= 0; all 0 if every alpha is. */
AR_API ar_array ar_random_dirichlet(ar_rng *rng, ar_array alpha, ar_dtype dtype, ar_shape shape);
/* How often each outcome comes in n >= 0 trials. Their chances are in proportion to weights >= 0,
 * which have a positive and finite sum. */
AR_API ar_array ar_random_multinomial(ar_rng *rng, ar_array n, ar_array weights, ar_shape shape);
/* The items of each colour among nsample that are taken without replacement. `colors` counts those
 * that there are, which are fewer than 2^63 in all. */
AR_API ar_array ar_random_multivariate_hypergeometric(ar_rng *rng, ar_array colors,
                                                      ar_array nsample, ar_shape shape);

#endif
