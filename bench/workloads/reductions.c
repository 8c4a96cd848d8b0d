/* Workloads that reduce, each with its reference. */
#include "inputs.h"
#include "parallel.h"

#include <math.h>
#include <stdlib.h>

static void record_sqdist(const ar_array *in, ar_array *out)
{
    ar_array d = ar_sub(in[0], in[1]);
    out[0] = ar_sum(ar_mul(d, d), AR_ALL_AXES);
}

static double squared_difference(const void *context, int64_t i)
{
    const host_arrays *h = context;
    double d = at(&h->in[0], i) - at(&h->in[1], i);
    return d * d;
}

static double sqdist_error(const host_arrays *h)
{
    return relative_error(at(h->out, 0), parallel_sum(squared_difference, h, h->in[0].size), 1);
}

const workload sqdist_workload = {two_uniform, record_sqdist, sqdist_error, 2e-6, .streams = true};

static void record_softmax(const ar_array *in, ar_array *out)
{
    ar_array e = ar_exp(ar_sub(in[0], ar_max(in[0], AR_KEEP_AXES(1))));
    out[0] = ar_div(e, ar_sum(e, AR_KEEP_AXES(1)));
}

/* The inputs lie in [0, 1), so f64 needs no shift by the maximum. */
static double softmax_row_error(const void *context, int64_t row)
{
    const host_arrays *h = context;
    int64_t width = h->in[0].shape.dims[1];
    double sum = 0, error = 0;
    for (int64_t i = row * width; i < (row + 1) * width; i++)
        sum += exp(at(h->in, i));
    for (int64_t i = row * width; i < (row + 1) * width; i++)
        error = worse(error, relative_error(at(h->out, i), exp(at(h->in, i)) / sum, 0));
    return error;
}

static double softmax_error(const host_arrays *h)
{
    return parallel_max(softmax_row_error, h, h->in[0].shape.dims[0]);
}

const workload softmax_workload = {one_uniform, record_softmax, softmax_error, 1e-5,
                                   .streams = true};

typedef struct {
    double sum, squares;
} moments;

/* One pass in the order of memory. Release the result with free(). */
static moments *column_moments(const host_array *a)
{
    int64_t height = a->shape.dims[0], width = a->shape.dims[1];
    moments *columns = allocate((size_t)width * sizeof *columns);
    for (int64_t i = 0; i < height; i++)
        for (int64_t j = 0; j < width; j++) {
            double value = at(a, i * width + j);
            columns[j].sum += value;
            columns[j].squares += value * value;
        }
    return columns;
}

static void record_standardize(const ar_array *in, ar_array *out)
{
    ar_array d = ar_sub(in[0], ar_mean(in[0], AR_KEEP_AXES(0)));
    out[0] = ar_div(d, ar_sqrt(ar_mean(ar_mul(d, d), AR_KEEP_AXES(0))));
}

typedef struct {
    const host_arrays *arrays;
    const moments *columns;
} standardize_check;

static double standardize_error_at(const void *context, int64_t i)
{
    const standardize_check *check = context;
    const host_array *a = check->arrays->in;
    moments column = check->columns[i % a->shape.dims[1]];
    double count = (double)a->shape.dims[0], mean = column.sum / count;
    double deviation = sqrt(column.squares / count - mean * mean);
    return relative_error(at(check->arrays->out, i), (at(a, i) - mean) / deviation, 1);
}

static double standardize_error(const host_arrays *h)
{
    moments *columns = column_moments(h->in);
    double error =
        parallel_max(standardize_error_at, &(standardize_check){h, columns}, h->in->size);
    free(columns);
    return error;
}

const workload standardize_workload = {one_uniform, record_standardize, standardize_error, 1e-5,
                                       .streams = true};

#define CENTRES 64

static void make_points(input_request *request, ar_array *in)
{
    one_uniform(request, in);
    in[1] = ar_uniform(&request->rng, request->dtype, AR_SHAPE(CENTRES, request->shape.dims[1]));
}

static void record_nearest(const ar_array *in, ar_array *out)
{
    ar_array d = ar_sub(ar_slice(in[0], AR_INDEX(AR_ALL, AR_NEWAXIS, AR_ALL)),
                        ar_slice(in[1], AR_INDEX(AR_NEWAXIS, AR_ALL, AR_ALL)));
    out[0] = ar_argmin(ar_sum(ar_mul(d, d), AR_AXES(2)), AR_AXES(1));
}

static double squared_distance(const host_arrays *h, int64_t point, int64_t centre)
{
    int64_t width = h->in[0].shape.dims[1];
    double sum = 0;
    for (int64_t k = 0; k < width; k++) {
        double d = at(&h->in[0], point * width + k) - at(&h->in[1], centre * width + k);
        sum += d * d;
    }
    return sum;
}

/* Rounding may decide a near tie either way, so this compares distances and not positions. */
static double nearest_error_at(const void *context, int64_t point)
{
    const host_arrays *h = context;
    double chosen = at(h->out, point), least = INFINITY;
    if (chosen < 0 || chosen >= CENTRES)
        return INFINITY;
    for (int64_t centre = 0; centre < CENTRES; centre++)
        least = fmin(least, squared_distance(h, point, centre));
    return relative_error(squared_distance(h, point, (int64_t)chosen), least, 0);
}

static double nearest_error(const host_arrays *h)
{
    return parallel_max(nearest_error_at, h, h->in[0].shape.dims[0]);
}

const workload nearest_workload = {make_points, record_nearest, nearest_error, 2e-6,
                                   .streams = false};

/* Sums of `length` elements that lie `stride` apart. Sum i begins at element i * `spacing`. */
typedef struct {
    const host_arrays *arrays;
    int64_t length, stride, spacing;
} sum_check;

static double sum_error_at(const void *context, int64_t i)
{
    const sum_check *check = context;
    double sum = 0;
    for (int64_t k = 0; k < check->length; k++)
        sum += at(check->arrays->in, i * check->spacing + k * check->stride);
    return relative_error(at(check->arrays->out, i), sum, 1);
}

static void record_column_sum(const ar_array *in, ar_array *out)
{
    out[0] = ar_sum(in[0], AR_AXES(0));
}

static double column_sum_error(const host_arrays *h)
{
    const int64_t *dims = h->in[0].shape.dims;
    return parallel_max(sum_error_at, &(sum_check){h, dims[0], dims[1], 1}, dims[1]);
}

const workload column_sum_workload = {one_uniform, record_column_sum, column_sum_error, 2e-6,
                                      .streams = true};

static void record_row_sum(const ar_array *in, ar_array *out)
{
    out[0] = ar_sum(in[0], AR_AXES(1));
}

static double row_sum_error(const host_arrays *h)
{
    const int64_t *dims = h->in[0].shape.dims;
    return parallel_max(sum_error_at, &(sum_check){h, dims[1], 1, dims[1]}, dims[0]);
}

const workload row_sum_workload = {one_uniform, record_row_sum, row_sum_error, 2e-6,
                                   .streams = true};
