/* Conjugate gradients and matrix products, each with its reference. */
#include "inputs.h"
#include "parallel.h"

#include <math.h>
#include <stdlib.h>

#define CG_STEPS 10

static ar_array inner_product(ar_array a, ar_array b)
{
    return ar_sum(ar_mul(a, b), AR_ALL_AXES);
}

static ar_array cg(ar_array a, ar_array b, bool read_residual)
{
    ar_scope scope = ar_scope_begin();
    ar_array x = ar_mul(b, ar_num(0)), r = b, p = b, rr = inner_product(r, r);
    for (int i = 0; i < CG_STEPS; i++) {
        ar_array ap = ar_matmul(a, p);
        ar_array alpha = ar_div(rr, inner_product(p, ap));
        x = ar_add(x, ar_mul(alpha, p));
        r = ar_sub(r, ar_mul(alpha, ap));
        ar_array next = inner_product(r, r);
        p = ar_add(r, ar_mul(ar_div(next, rr), p));
        rr = next;
        AR_SWEEP(scope, x, r, p, rr);
        double residual;
        ar_status status = read_residual ? ar_to_double(rr, &residual) : AR_OK;
        if (status != AR_OK)
            return ar_scope_end(scope, ar_fail(status, "%s", ar_last_error()));
    }
    return ar_scope_end(scope, x);
}

static void record_cg(const ar_array *in, ar_array *out)
{
    out[0] = cg(in[0], in[1], false);
}

static void record_cg_residual(const ar_array *in, ar_array *out)
{
    out[0] = cg(in[0], in[1], true);
}

static double dot(const double *a, const double *b, int64_t n)
{
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Release the solution with free(). */
static double *reference_cg(const host_array *a, const host_array *b)
{
    int64_t n = b->size;
    double *x = allocate((size_t)n * sizeof *x), *ap = allocate((size_t)n * sizeof *ap);
    double *r = to_doubles(b), *p = to_doubles(b), rr = dot(r, r, n);
    for (int step = 0; step < CG_STEPS; step++) {
        for (int64_t i = 0; i < n; i++)
            ap[i] = row_product(a, i, p);
        double alpha = rr / dot(p, ap, n);
        for (int64_t i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * ap[i];
        }
        double next = dot(r, r, n);
        for (int64_t i = 0; i < n; i++)
            p[i] = r[i] + next / rr * p[i];
        rr = next;
    }
    free(ap);
    free(r);
    free(p);
    return x;
}

static double cg_error(const host_arrays *h)
{
    int64_t n = h->in[1].size;
    double *x = reference_cg(&h->in[0], &h->in[1]);
    double scale = sqrt(dot(x, x, n) / (double)n), error = 0;
    for (int64_t i = 0; i < n; i++)
        error = worse(error, relative_error(at(h->out, i), x[i], scale));
    free(x);
    return error;
}

const workload cg_dense_workload = {dominant_dense_system, record_cg, cg_error, 2e-5,
                                    .streams = false};
const workload cg_csr_workload = {dominant_sparse_system, record_cg, cg_error, 2e-5,
                                  .streams = false};
/* Ten steps are far from convergence here, so rounding in the scalars is not corrected. */
const workload cg_poisson_workload = {poisson_system, record_cg, cg_error, 1e-4, .streams = false};
const workload cg_residual_workload = {dominant_dense_system, record_cg_residual, cg_error, 2e-5,
                                       .steps = CG_STEPS};

static void record_product(const ar_array *in, ar_array *out)
{
    out[0] = ar_matmul(in[0], in[1]);
}

static double vector_product_error(const host_arrays *h)
{
    double *vector = to_doubles(&h->in[1]), error = 0;
    for (int64_t i = 0; i < h->in[0].shape.dims[0]; i++)
        error = worse(error, relative_error(at(h->out, i), row_product(h->in, i, vector), 1));
    free(vector);
    return error;
}

const workload skewed_product_workload = {skewed_system, record_product, vector_product_error, 2e-5,
                                          .streams = true};

#define SAMPLED_ROWS 128

/* The sampled rows are spread evenly from the first to the last. */
static double gemm_row_error(const void *context, int64_t sample)
{
    const host_arrays *h = context;
    int64_t n = h->in[0].shape.dims[0], i = sample * (n - 1) / (SAMPLED_ROWS - 1);
    double *row = allocate((size_t)n * sizeof *row), error = 0;
    for (int64_t k = 0; k < n; k++)
        for (int64_t j = 0; j < n; j++)
            row[j] += at(&h->in[0], i * n + k) * at(&h->in[1], k * n + j);
    for (int64_t j = 0; j < n; j++)
        error = worse(error, relative_error(at(h->out, i * n + j), row[j], 1));
    free(row);
    return error;
}

static double gemm_error(const host_arrays *h)
{
    return parallel_max(gemm_row_error, h, SAMPLED_ROWS);
}

const workload gemm_workload = {two_uniform, record_product, gemm_error, 2e-5, .streams = false};
