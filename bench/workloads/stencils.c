/* Workloads that read one square or cubic array through several views, each with its reference. */
#include "inputs.h"
#include "parallel.h"

#define BEFORE AR_RANGE(0, -2)
#define INNER AR_RANGE(1, -1)
#define AFTER AR_RANGE(2, AR_END)

static void record_symmetrize(const ar_array *in, ar_array *out)
{
    ar_array a = in[0];
    int64_t n = ar_dim(a, 0);
    out[0] = ar_add(ar_add(ar_transpose(a), a),
                    ar_mul(ar_num((double)n), ar_identity(ar_dtype_of(a), n)));
}

static double symmetrize_row_error(const void *context, int64_t i)
{
    const host_arrays *h = context;
    int64_t n = h->in[0].shape.dims[0];
    double error = 0;
    for (int64_t j = 0; j < n; j++) {
        double expected = at(h->in, j * n + i) + at(h->in, i * n + j) + (i == j ? (double)n : 0);
        error = worse(error, relative_error(at(h->out, i * n + j), expected, 1));
    }
    return error;
}

static double symmetrize_error(const host_arrays *h)
{
    return parallel_max(symmetrize_row_error, h, h->in[0].shape.dims[0]);
}

const workload symmetrize_workload = {one_uniform, record_symmetrize, symmetrize_error, 2e-7,
                                      .streams = true};

static void record_jacobi(const ar_array *in, ar_array *out)
{
    ar_array u = in[0];
    ar_array sum = ar_slice(u, AR_INDEX(BEFORE, INNER));
    sum = ar_add(sum, ar_slice(u, AR_INDEX(AFTER, INNER)));
    sum = ar_add(sum, ar_slice(u, AR_INDEX(INNER, BEFORE)));
    sum = ar_add(sum, ar_slice(u, AR_INDEX(INNER, AFTER)));
    out[0] = ar_mul(ar_num(0.25), sum);
}

/* The two neighbours along the axis that has this stride. */
static double neighbours(const host_array *u, int64_t centre, int64_t stride)
{
    return at(u, centre - stride) + at(u, centre + stride);
}

static double jacobi_row_error(const void *context, int64_t row)
{
    const host_arrays *h = context;
    int64_t n = h->in[0].shape.dims[0];
    double error = 0;
    for (int64_t j = 0; j < n - 2; j++) {
        int64_t centre = (row + 1) * n + j + 1;
        double expected = 0.25 * (neighbours(h->in, centre, n) + neighbours(h->in, centre, 1));
        error = worse(error, relative_error(at(h->out, row * (n - 2) + j), expected, 1));
    }
    return error;
}

static double jacobi_error(const host_arrays *h)
{
    return parallel_max(jacobi_row_error, h, h->in[0].shape.dims[0] - 2);
}

const workload jacobi_workload = {one_uniform, record_jacobi, jacobi_error, 2e-7, .streams = true};

static void record_stencil3d(const ar_array *in, ar_array *out)
{
    ar_array u = in[0];
    ar_array sum = ar_slice(u, AR_INDEX(BEFORE, INNER, INNER));
    sum = ar_add(sum, ar_slice(u, AR_INDEX(AFTER, INNER, INNER)));
    sum = ar_add(sum, ar_slice(u, AR_INDEX(INNER, BEFORE, INNER)));
    sum = ar_add(sum, ar_slice(u, AR_INDEX(INNER, AFTER, INNER)));
    sum = ar_add(sum, ar_slice(u, AR_INDEX(INNER, INNER, BEFORE)));
    sum = ar_add(sum, ar_slice(u, AR_INDEX(INNER, INNER, AFTER)));
    out[0] = ar_sub(sum, ar_mul(ar_num(6), ar_slice(u, AR_INDEX(INNER, INNER, INNER))));
}

static double stencil3d_row_error(const void *context, int64_t row)
{
    const host_arrays *h = context;
    int64_t n = h->in[0].shape.dims[0], inner = n - 2;
    int64_t first = ((row / inner + 1) * n + row % inner + 1) * n + 1;
    double error = 0;
    for (int64_t k = 0; k < inner; k++) {
        int64_t centre = first + k;
        double expected = neighbours(h->in, centre, n * n) + neighbours(h->in, centre, n) +
                          neighbours(h->in, centre, 1) - 6 * at(h->in, centre);
        error = worse(error, relative_error(at(h->out, row * inner + k), expected, 6));
    }
    return error;
}

static double stencil3d_error(const host_arrays *h)
{
    int64_t inner = h->in[0].shape.dims[0] - 2;
    return parallel_max(stencil3d_row_error, h, inner * inner);
}

const workload stencil3d_workload = {one_uniform, record_stencil3d, stencil3d_error, 4e-7,
                                     .streams = true};
