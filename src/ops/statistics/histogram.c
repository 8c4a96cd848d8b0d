/* Counts and weights by bin. */
#include "jit/templates/statistics/histogram.h"
#include "base/util.h"
#include "ops/core/invoke.h"
#include "ops/core/options.h"
#include "ops/core/views.h"
#include "ops/index/gather.h"
#include "ops/sort/sort.h"
#include "ops/statistics/bins.h"

#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_BINS 10

static ar_dtype result_dtype(const ar_node *weights)
{
    return weights ? ar_dtype_summed(weights->dtype) : AR_I64;
}

static ar_histogram_problem describe(const ar_node *values, const ar_bins *bins,
                                     const ar_node *weights)
{
    ar_histogram_problem problem = {.kind = {.values = values->dtype, .sums = AR_U64},
                                    .job = {.length = values->size, .bins = bins->count}};
    if (!ar_dtype_is(values->dtype, AR_KIND_FLOAT)) {
        problem.kind.values = values->dtype == AR_U64 && bins->compared ? AR_U64 : AR_I64;
        problem.job.format = ar_integer_format_of(values->dtype);
    }
    if (bins->compared)
        problem.kind.edges = bins->compared->dtype;
    if (weights)
        problem.kind.weights = ar_dtype_is(weights->dtype, AR_KIND_FLOAT) ? weights->dtype : AR_U64;
    if (ar_dtype_is(problem.kind.weights, AR_KIND_FLOAT))
        problem.kind.sums = values->device->target.has_f64 ? AR_F64 : AR_F32;
    problem.job.copies = ar_histogram_copies(&values->device->target, &problem);
    return problem;
}

/* `weights` are real, or null to count. Without edges, each value is the number of its bin. */
static ar_node *add_up(ar_call *call, ar_node *values, const ar_bins *bins, ar_node *weights)
{
    ar_dtype dtype = result_dtype(weights);
    values = ar_widened(call, values, values->dtype);
    weights = ar_cast(call, weights, ar_dtype_widened(dtype));
    if (call->error)
        return NULL;
    ar_device *device = values->device;
    ar_histogram_problem problem = describe(values, bins, weights);
    ar_dtype placed = problem.kind.edges == AR_F64 ? AR_F64 : AR_F32;
    ar_node *scalars[] = {ar_fill(call, device, ar_weak_num(call, bins->scale), placed, 0, NULL),
                          ar_fill(call, device, ar_weak_num(call, bins->margin), placed, 0, NULL)};
    ar_node *inputs[] = {values, bins->compared ? bins->compared : values,
                         weights ? weights : values};
    bool several = problem.job.copies > 1;
    ar_output output = {.dtype = problem.kind.sums == AR_U64 ? dtype : problem.kind.sums,
                        .rank = 1 + several,
                        .dims =
                            several ? (int64_t[]){problem.job.copies, bins->count} : &bins->count};
    ar_node *sums;
    ar_invoke(call, device,
              &(ar_invocation){.how = &ar_histogram_template,
                               .problem = &problem,
                               .problem_bytes = sizeof problem,
                               .inputs = inputs,
                               .input_count = AR_COUNT(inputs),
                               .scalars = scalars,
                               .scalar_count = AR_COUNT(scalars),
                               .outputs = &output,
                               .output_count = 1},
              &sums);
    return ar_cast(call, several ? ar_reduce(call, AR_OP_ADD, sums, ar_bit(0), false) : sums,
                   dtype);
}

/* The same as a scatter, which has a derivative. What lies in no bin goes to one more. */
static ar_node *scatter_weights(ar_call *call, ar_node *values, const ar_bins *bins,
                                ar_node *weights)
{
    ar_node *bin = ar_as_vector(call, values), *last = ar_weak_int(call, bins->count - 1);
    if (bins->compared) {
        ar_dtype common = ar_promote_checked(call, values->dtype, bins->compared->dtype);
        ar_node *edges = ar_cast(call, bins->compared, common),
                *placed = ar_cast(call, bin, common);
        ar_node *at_end =
            ar_apply(call, AR_OP_EQ, placed, ar_run_along(call, edges, 0, bins->count, 1));
        bin = call->error ? NULL : ar_search(call, edges, placed, true);
        bin = ar_select(call, at_end, last, ar_apply(call, AR_OP_SUB, bin, ar_weak_int(call, 1)));
    }
    bin = ar_cast(call, bin, AR_I64);
    ar_node *inside = ar_apply(call, AR_OP_AND, ar_apply(call, AR_OP_LE, bin, last),
                               ar_apply(call, AR_OP_LE, ar_weak_int(call, 0), bin));
    bin = ar_select(call, inside, bin, ar_weak_int(call, bins->count));
    ar_node *sums =
        ar_fill_int(call, values->device, 0, weights->dtype, 1, (int64_t[]){bins->count + 1});
    sums = ar_scatter(call, sums, bin, ar_as_vector(call, weights), 0, AR_SCATTER_ADD);
    return ar_run_along(call, sums, 0, 0, bins->count);
}

ar_node *ar_tally(ar_call *call, ar_node *values, const ar_bins *bins, ar_node *weights)
{
    if (call->error)
        return NULL;
    if (!values->size || !bins->count)
        return ar_fill_int(call, values->device, 0, result_dtype(weights), 1, &bins->count);
    if (call->journal && weights && ar_dtype_is(weights->dtype, AR_KINDS_INEXACT))
        return scatter_weights(call, values, bins, weights);
    if (!weights || !ar_dtype_is(weights->dtype, AR_KIND_COMPLEX))
        return add_up(call, values, bins, weights);
    ar_node *real = ar_tally(call, values, bins, ar_apply(call, AR_OP_REAL, weights, NULL));
    ar_node *imag = ar_tally(call, values, bins, ar_apply(call, AR_OP_IMAG, weights, NULL));
    return ar_apply(call, AR_OP_COMPLEX, real, imag);
}

/* Null for AR_NONE, as well as on failure. */
static ar_node *check_weights(ar_call *call, const ar_node *values, ar_array given)
{
    ar_node *weights = values && given.bits ? ar_dense_as(call, given, AR_ROLE("weights")) : NULL;
    if (!weights || !ar_check_together(call, "the arrays", values->device, weights->device))
        return NULL;
    if (!ar_have_one_shape(weights, values))
        return ar_raise(call, AR_ERR_SHAPE, "the weights have shape %s, but the values %s",
                        AR_SHAPE_OF(weights), AR_SHAPE_OF(values));
    return weights;
}

static ar_node *histogram(ar_call *call, ar_node *values, const ar_histogram_options *given,
                          ar_bins *bins)
{
    ar_histogram_options options = {0};
    if (!ar_check_kind(call, values, AR_KINDS_ORDERED) ||
        !ar_read_options(call, &options, sizeof options, given))
        return NULL;
    if (options.edges.bits && (options.bins || options.has_range))
        return ar_raise(call, AR_ERR_ARGUMENT, "takes edges, or bins and a range, but not both");
    ar_node *edges = options.edges.bits ? ar_dense(call, options.edges) : NULL;
    ar_node *weights = check_weights(call, values, options.weights);
    if (call->error || !ar_make_bundle(call, values, edges, weights))
        return NULL;
    *bins = edges ? ar_given_bins(call, values, edges)
                  : ar_equal_bins(call, values, options.bins ? options.bins : DEFAULT_BINS,
                                  options.has_range ? options.range : NULL);
    return ar_tally(call, values, bins, weights);
}

ar_histogram_result ar_histogram(ar_array a, const ar_histogram_options *options)
{
    ar_call call = ar_begin(__func__);
    ar_bins bins = {0};
    ar_node *counts = histogram(&call, ar_dense(&call, a), options, &bins);
    ar_histogram_result result;
    ar_finish_all(&call, 2, (ar_node *[]){counts, bins.edges},
                  (ar_array *[]){&result.counts, &result.edges});
    return result;
}

/* The points so far: each one's cell in row-major order, and whether it is in any. */
typedef struct {
    ar_node *cell, *inside;
    ar_shape shape;
    int64_t cells;
} grid;

static void add_axis(ar_call *call, grid *so_far, ar_node *values, ar_node *edges)
{
    ar_bins bins = ar_given_bins(call, values, edges);
    if (call->error)
        return;
    so_far->shape.dims[so_far->shape.rank++] = bins.count;
    so_far->cells *= bins.count;
    if (so_far->cells >= AR_MAX_BINS)
        ar_raise(call, AR_ERR_ARGUMENT, "the grid must have fewer than %d cells", AR_MAX_BINS);
    values = ar_cast(call, values, bins.compared->dtype);
    ar_node *first = ar_run_along(call, bins.compared, 0, 0, 1);
    ar_node *last = ar_run_along(call, bins.compared, 0, bins.count, 1);
    ar_node *inside = ar_apply(call, AR_OP_AND, ar_apply(call, AR_OP_LE, first, values),
                               ar_apply(call, AR_OP_LE, values, last));
    so_far->inside = ar_apply(call, AR_OP_AND, so_far->inside, inside);
    ar_node *passed = ar_search(call, bins.compared, values, true);
    ar_node *count = ar_weak_int(call, bins.count);
    ar_node *bin =
        ar_apply(call, AR_OP_SUB, ar_apply(call, AR_OP_MIN, passed, count), ar_weak_int(call, 1));
    so_far->cell = ar_apply(call, AR_OP_ADD, ar_apply(call, AR_OP_MUL, so_far->cell, count), bin);
}

/* Reading edges lets go of the lock, so the call takes hold of every operand first. */
static bool check_grid(ar_call *call, int count, ar_node **coordinates, ar_node **edges,
                       ar_node *weights)
{
    for (int axis = 0; axis < count && !call->error; axis++) {
        ar_node *values = coordinates[axis];
        if (values->rank != 1 || values->size != coordinates[0]->size)
            ar_raise(call, AR_ERR_SHAPE, "coordinates must be vectors of one length, not %s and %s",
                     AR_SHAPE_OF(coordinates[0]), AR_SHAPE_OF(values));
        else if (ar_check_kind(call, values, AR_KINDS_ORDERED))
            ar_make_bundle(call, values, edges[axis], weights);
    }
    return !call->error;
}

/* The points outside go to one more bin, which is dropped. */
static ar_node *histogramdd(ar_call *call, int count, ar_node **coordinates, ar_node **edges,
                            ar_array given)
{
    ar_node *weights = check_weights(call, coordinates[0], given);
    if (!check_grid(call, count, coordinates, edges, weights))
        return NULL;
    ar_device *device = coordinates[0]->device;
    grid all = {.cell = ar_fill_int(call, device, 0, AR_I64, 0, NULL),
                .inside = ar_fill_int(call, device, 1, AR_BOOL, 0, NULL),
                .cells = 1};
    for (int axis = 0; axis < count && !call->error; axis++)
        add_axis(call, &all, coordinates[axis], edges[axis]);
    ar_node *cell = ar_select(call, all.inside, all.cell, ar_weak_int(call, all.cells));
    ar_node *sums = ar_tally(call, cell, &(ar_bins){.count = all.cells + 1}, weights);
    return ar_reshaped(call, ar_run_along(call, sums, 0, 0, all.cells), count, all.shape.dims);
}

ar_array ar_histogramdd(int count, const ar_array *coordinates, const ar_array *edges,
                        ar_array weights)
{
    ar_call call = ar_begin(__func__);
    if (count < 1 || count > AR_MAX_RANK)
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "a grid has 1 to %d axes, not %d",
                                         AR_MAX_RANK, count));
    ar_node **values = ar_dense_list(&call, count, coordinates);
    ar_node **limits = values ? ar_dense_list(&call, count, edges) : NULL;
    ar_node *counts = limits ? histogramdd(&call, count, values, limits, weights) : NULL;
    free(values);
    free(limits);
    return ar_finish(&call, counts);
}

static ar_node *bincount(ar_call *call, ar_node *values, ar_array given, int64_t minlength)
{
    ar_node *weights = check_weights(call, values, given);
    if (call->error)
        return NULL;
    if (values->rank != 1)
        return ar_raise(call, AR_ERR_SHAPE, "takes a vector, not shape %s", AR_SHAPE_OF(values));
    if (!ar_check_kind(call, values, AR_KINDS_INTEGER | AR_KIND_BOOL))
        return NULL;
    if (minlength < 0 || minlength > AR_MAX_ELEMENTS)
        return ar_raise(call, AR_ERR_ARGUMENT, "minlength %" PRId64 " is not from 0 to 2^58",
                        minlength);
    int64_t extremes[2] = {0, 0};
    if (values->size && (!ar_make_bundle(call, values, weights, NULL) ||
                         !ar_find_extremes(call, values, AR_I64, extremes)))
        return NULL;
    if (extremes[0] < 0 && values->dtype != AR_U64)
        return ar_raise(call, AR_ERR_ARGUMENT, "takes no negative value, but there is %" PRId64,
                        extremes[0]);
    if ((uint64_t)extremes[1] >= (uint64_t)AR_MAX_ELEMENTS)
        return ar_raise(call, AR_ERR_SHAPE, "the value %" PRIu64 " would need over 2^58 bins",
                        (uint64_t)extremes[1]);
    ar_bins bins = {.count = ar_max64(minlength, values->size ? extremes[1] + 1 : 0)};
    return ar_tally(call, values, &bins, weights);
}

ar_array ar_bincount(ar_array a, ar_array weights, int64_t minlength)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, bincount(&call, ar_dense(&call, a), weights, minlength));
}
