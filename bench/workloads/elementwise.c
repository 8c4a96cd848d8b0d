/* Elementwise workloads, each with its reference. */
#include "inputs.h"
#include "parallel.h"

#include <math.h>

static void record_copy(const ar_array *in, ar_array *out)
{
    out[0] = ar_add(in[0], ar_num(1));
}

static double copy_error_at(const void *context, int64_t i)
{
    const host_arrays *h = context;
    return relative_error(at(h->out, i), at(h->in, i) + 1, 1);
}

static double copy_error(const host_arrays *h)
{
    return parallel_max(copy_error_at, h, h->in[0].size);
}

const workload copy_workload = {one_uniform, record_copy, copy_error, 1e-7, .streams = true};

static void record_fma(const ar_array *in, ar_array *out)
{
    out[0] = ar_add(ar_mul(in[0], in[1]), in[2]);
}

static double fma_error_at(const void *context, int64_t i)
{
    const host_arrays *h = context;
    return relative_error(at(h->out, i), at(&h->in[0], i) * at(&h->in[1], i) + at(&h->in[2], i), 1);
}

static double fma_error(const host_arrays *h)
{
    return parallel_max(fma_error_at, h, h->in[0].size);
}

const workload fma_workload = {three_uniform, record_fma, fma_error, 2e-7, .streams = true};

/* a[1:-2] * b[2:-1] + c[3:]: no two operands share an alignment. */
static void record_unaligned(const ar_array *in, ar_array *out)
{
    ar_array slices[] = {ar_slice(in[0], AR_INDEX(AR_RANGE(1, -2))),
                         ar_slice(in[1], AR_INDEX(AR_RANGE(2, -1))),
                         ar_slice(in[2], AR_INDEX(AR_RANGE(3, AR_END)))};
    record_fma(slices, out);
}

static double unaligned_error_at(const void *context, int64_t i)
{
    const host_arrays *h = context;
    double expected = at(&h->in[0], i + 1) * at(&h->in[1], i + 2) + at(&h->in[2], i + 3);
    return relative_error(at(h->out, i), expected, 1);
}

static double unaligned_error(const host_arrays *h)
{
    return parallel_max(unaligned_error_at, h, h->in[0].size - 3);
}

const workload unaligned_workload = {three_uniform, record_unaligned, unaligned_error, 2e-7,
                                     .streams = true};

#define RATE 0.02
#define VOLATILITY 0.3
#define DRIFT (RATE + 0.5 * VOLATILITY * VOLATILITY)
#define ROOT_HALF 0.70710678

static void make_options(input_request *request, ar_array *in)
{
    in[0] = uniform_between(request, 5, 30);
    in[1] = uniform_between(request, 1, 100);
    in[2] = uniform_between(request, 0.25, 10);
}

static ar_array normal_cdf(ar_array d)
{
    return ar_add(ar_num(0.5), ar_mul(ar_num(0.5), ar_erf(ar_mul(d, ar_num(ROOT_HALF)))));
}

static void record_black_scholes(const ar_array *in, ar_array *out)
{
    ar_array spot = in[0], strike = in[1], years = in[2];
    ar_array spread = ar_mul(ar_num(VOLATILITY), ar_sqrt(years));
    ar_array d1 =
        ar_div(ar_add(ar_log(ar_div(spot, strike)), ar_mul(ar_num(DRIFT), years)), spread);
    ar_array n1 = normal_cdf(d1);
    ar_array n2 = normal_cdf(ar_sub(d1, spread));
    ar_array discounted = ar_mul(strike, ar_exp(ar_mul(ar_num(-RATE), years)));
    out[0] = ar_sub(ar_mul(spot, n1), ar_mul(discounted, n2));
    out[1] = ar_add(ar_sub(out[0], spot), discounted);
}

static double black_scholes_error_at(const void *context, int64_t i)
{
    const host_arrays *h = context;
    double spot = at(&h->in[0], i), strike = at(&h->in[1], i), years = at(&h->in[2], i);
    double spread = VOLATILITY * sqrt(years);
    double d1 = (log(spot / strike) + DRIFT * years) / spread;
    double n1 = 0.5 + 0.5 * erf(d1 * ROOT_HALF);
    double n2 = 0.5 + 0.5 * erf((d1 - spread) * ROOT_HALF);
    double discounted = strike * exp(-RATE * years);
    double call = spot * n1 - discounted * n2;
    /* Both prices are differences of terms of this size. */
    double scale = spot + strike;
    return worse(relative_error(at(&h->out[0], i), call, scale),
                 relative_error(at(&h->out[1], i), call - spot + discounted, scale));
}

static double black_scholes_error(const host_arrays *h)
{
    return parallel_max(black_scholes_error_at, h, h->in[0].size);
}

const workload black_scholes_workload = {make_options, record_black_scholes, black_scholes_error,
                                         2e-6, .streams = true};

#define CHAIN_OPS 64

static void record_chain(const ar_array *in, ar_array *out)
{
    ar_array x = in[0];
    for (int i = 0; i < CHAIN_OPS; i += 2)
        x = ar_add(ar_mul(x, in[1]), in[2]);
    out[0] = x;
}

static double chain_error_at(const void *context, int64_t i)
{
    const host_arrays *h = context;
    double x = at(&h->in[0], i);
    for (int k = 0; k < CHAIN_OPS; k += 2)
        x = x * at(&h->in[1], i) + at(&h->in[2], i);
    return relative_error(at(h->out, i), x, 1);
}

static double chain_error(const host_arrays *h)
{
    return parallel_max(chain_error_at, h, h->in[0].size);
}

const workload record_workload = {three_uniform, record_chain,         chain_error,
                                  4e-6,          .records_only = true, .steps = CHAIN_OPS};
