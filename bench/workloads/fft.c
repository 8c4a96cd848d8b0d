/* The 2-D transform of a real square whose side is a power of two, with its reference. */
#include "inputs.h"
#include "parallel.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const host_arrays *arrays;
    int64_t n;
    double complex *roots; /* exp(-2 pi i k / n) */
    double complex *rows;  /* the input with each row transformed */
} fft_check;

static void record_fft2(const ar_array *in, ar_array *out)
{
    out[0] = ar_fft2(in[0]);
}

/* Transforms `count` values that lie `stride` apart, by radix-2 decimation in time. */
static void transform(const fft_check *check, double complex *to, const double complex *from,
                      int64_t count, int64_t stride)
{
    if (count == 1) {
        *to = *from;
        return;
    }
    int64_t half = count / 2, root_step = check->n / count;
    transform(check, to, from, half, 2 * stride);
    transform(check, to + half, from + stride, half, 2 * stride);
    for (int64_t k = 0; k < half; k++) {
        double complex even = to[k], odd = to[half + k] * check->roots[k * root_step];
        to[k] = even + odd;
        to[half + k] = even - odd;
    }
}

static double transform_row(const void *context, int64_t row)
{
    const fft_check *check = context;
    int64_t n = check->n;
    double complex *values = allocate((size_t)n * sizeof *values);
    for (int64_t j = 0; j < n; j++)
        values[j] = at(check->arrays->in, row * n + j);
    transform(check, check->rows + row * n, values, n, 1);
    free(values);
    return 0;
}

/* A typical bin has a magnitude of about 0.3 n. The mean's bin is n times larger, and its rounding
 * spills into the first row and column, so an error is relative to n. */
static double column_error(const void *context, int64_t column)
{
    const fft_check *check = context;
    const host_array *out = check->arrays->out;
    int64_t n = check->n;
    double complex *bins = allocate((size_t)n * sizeof *bins);
    transform(check, bins, check->rows + column, n, n);
    double error = 0;
    for (int64_t i = 0; i < n; i++) {
        int64_t real = 2 * (i * n + column);
        error = worse(error, relative_error(at(out, real), creal(bins[i]), (double)n));
        error = worse(error, relative_error(at(out, real + 1), cimag(bins[i]), (double)n));
    }
    free(bins);
    return error;
}

static double fft2_error(const host_arrays *h)
{
    int64_t n = h->in[0].shape.dims[0];
    fft_check check = {h, n, allocate((size_t)n * sizeof(double complex)),
                       allocate_touched((size_t)(n * n) * sizeof(double complex))};
    for (int64_t k = 0; k < n; k++)
        check.roots[k] = cexp(-2 * M_PI * I * (double)k / (double)n);
    parallel_sum(transform_row, &check, n);
    double error = parallel_max(column_error, &check, n);
    free(check.roots);
    free(check.rows);
    return error;
}

const workload fft2_workload = {one_uniform, record_fft2, fft2_error, 2e-4, .streams = false};
