#include "ops/statistics/bins.h"

#include "jit/templates/statistics/histogram.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Covers the rounding of a margin, and of 1 less it, to f32. */
#define MARGIN_SLACK 1e-6

static double float_at(ar_dtype dtype, const void *data, int64_t i)
{
    return dtype == AR_F32 ? ((const float *)data)[i] : ((const double *)data)[i];
}

/* Sets the scale and the margin, by placing each edge just as a kernel would. */
static void measure(ar_bins *bins, ar_dtype dtype, const void *edges)
{
    bins->margin = 1;
    if (!ar_dtype_is(dtype, AR_KIND_FLOAT))
        return;
    double first = float_at(dtype, edges, 0), worst = 0;
    double scale =
        ar_round_to(dtype, (double)bins->count / (float_at(dtype, edges, bins->count) - first));
    for (int64_t i = 0; i <= bins->count; i++) {
        double place =
            ar_round_to(dtype, ar_round_to(dtype, float_at(dtype, edges, i) - first) * scale);
        double off = fabs(place - (double)i);
        if (!(off < 1))
            return;
        worst = off > worst ? off : worst;
    }
    bins->scale = scale;
    bins->margin = worst + MARGIN_SLACK;
}

static bool in_order(ar_dtype dtype, const void *edges, int64_t i)
{
    if (dtype == AR_I64)
        return ((const int64_t *)edges)[i - 1] <= ((const int64_t *)edges)[i];
    if (dtype == AR_U64)
        return ((const uint64_t *)edges)[i - 1] <= ((const uint64_t *)edges)[i];
    return float_at(dtype, edges, i - 1) <= float_at(dtype, edges, i);
}

/* As NumPy promotes: an integer of over 16 bits with any float is f64, as is u64 with a sign. */
static ar_dtype compared_dtype(ar_dtype a, ar_dtype b)
{
    ar_dtype common = ar_promote(a, b);
    if (common && !ar_dtype_is(common, AR_KIND_FLOAT))
        return common == AR_U64 ? AR_U64 : AR_I64;
    bool narrow =
        (a == AR_F32 || ar_dtypes[a].size <= 2) && (b == AR_F32 || ar_dtypes[b].size <= 2);
    return narrow ? AR_F32 : AR_F64;
}

static bool check_count(ar_call *call, int64_t count)
{
    return (count >= 0 && count <= AR_MAX_BINS) ||
           ar_raise(call, AR_ERR_ARGUMENT, "cannot make %" PRId64 " bins: the most is %d", count,
                    AR_MAX_BINS);
}

ar_bins ar_given_bins(ar_call *call, ar_node *values, ar_node *edges)
{
    if (!ar_check_kind(call, edges, AR_KINDS_ORDERED) ||
        !ar_check_together(call, "the arrays", values->device, edges->device))
        return (ar_bins){0};
    if (edges->rank != 1 || !edges->size)
        ar_raise(call, AR_ERR_SHAPE,
                 "the edges must be a vector that is not empty, not of shape %s",
                 AR_SHAPE_OF(edges));
    if (call->error || !check_count(call, edges->size - 1))
        return (ar_bins){0};
    ar_dtype dtype = compared_dtype(values->dtype, edges->dtype);
    ar_bins bins = {
        .count = edges->size - 1, .edges = edges, .compared = ar_cast(call, edges, dtype)};
    void *host = ar_download_copy(call, bins.compared);
    for (int64_t i = 1; host && i <= bins.count && !call->error; i++)
        if (!in_order(dtype, host, i))
            ar_raise(call, AR_ERR_ARGUMENT,
                     "the edges must not decrease or be NaN, but see %" PRId64 " and %" PRId64,
                     i - 1, i);
    if (host)
        measure(&bins, dtype, host);
    free(host);
    return call->error ? (ar_bins){0} : bins;
}

bool ar_find_extremes(ar_call *call, ar_node *values, ar_dtype dtype, void *pair)
{
    uint64_t every_axis = ((uint64_t)1 << values->rank) - 1;
    ar_node *least = ar_reduce(call, AR_OP_MIN, values, every_axis, false);
    ar_node *greatest = ar_reduce(call, AR_OP_MAX, values, every_axis, false);
    ar_node *nodes[] = {ar_cast(call, least, dtype), ar_cast(call, greatest, dtype), values};
    return ar_realize(call, nodes, 3) && ar_download(call, nodes[0], pair) &&
           ar_download(call, nodes[1], (char *)pair + ar_dtypes[dtype].size);
}

/* NumPy's linspace, which works in the type of its ends. */
typedef struct {
    double low, high;
    ar_dtype working;
} spacing;

static bool find_spacing(ar_call *call, ar_node *values, ar_dtype dtype, const double *range,
                         spacing *line)
{
    *line = range ? (spacing){range[0], range[1], AR_F64} : (spacing){0, 1, AR_F64};
    if (!range && values->size) {
        union {
            float f32[2];
            double f64[2];
        } pair = {0};
        ar_dtype read = ar_dtype_widened(dtype);
        if (!ar_find_extremes(call, values, read, &pair))
            return false;
        *line = (spacing){float_at(read, &pair, 0), float_at(read, &pair, 1), dtype};
    }
    if (!isfinite(line->low) || !isfinite(line->high) || line->low > line->high)
        return ar_raise(call, AR_ERR_ARGUMENT, "the %s range [%g, %g] is %s",
                        range ? "given" : "values'", line->low, line->high,
                        line->low > line->high ? "backwards" : "not finite");
    if (line->low == line->high)
        *line = (spacing){ar_round_to(line->working, line->low - 0.5),
                          ar_round_to(line->working, line->high + 0.5), line->working};
    return true;
}

/* Rounded to `dtype`, and stored as its widened type. False unless they are finite and rise. */
static bool space_edges(spacing line, int64_t count, ar_dtype dtype, void *edges)
{
    ar_dtype working = line.working;
    double step = ar_round_to(working, ar_round_to(working, line.high - line.low) / (double)count);
    double before = -INFINITY;
    for (int64_t i = 0; i <= count; i++) {
        double offset = ar_round_to(working, ar_round_to(working, (double)i) * step);
        double edge = ar_round_to(dtype, i == count ? line.high : offset + line.low);
        if (!isfinite(edge) || edge <= before)
            return false;
        if (dtype == AR_F64)
            ((double *)edges)[i] = edge;
        else
            ((float *)edges)[i] = (float)edge;
        before = edge;
    }
    return true;
}

ar_bins ar_equal_bins(ar_call *call, ar_node *values, int64_t count, const double *range)
{
    ar_dtype dtype = ar_dtype_is(values->dtype, AR_KIND_FLOAT) ? values->dtype : AR_F64;
    ar_dtype compared = ar_dtype_widened(dtype);
    ar_bins bins = {.count = count};
    spacing line;
    if (!check_count(call, count) || !find_spacing(call, values, dtype, range, &line))
        return bins;
    void *host = calloc((size_t)count + 1, (size_t)ar_dtypes[compared].size);
    if (!host) {
        ar_raise(call, AR_ERR_MEMORY, "out of host memory for the edges of %" PRId64 " bins",
                 count);
    } else if (!space_edges(line, count, dtype, host)) {
        ar_raise(call, AR_ERR_ARGUMENT, "%s cannot cut the range [%g, %g] into %" PRId64 " bins",
                 ar_dtypes[dtype].name, line.low, line.high, count);
    } else {
        measure(&bins, compared, host);
        bins.compared = ar_upload(call, values->device, host, compared, 1, (int64_t[]){count + 1});
        bins.edges = ar_cast(call, bins.compared, dtype);
    }
    free(host);
    return bins;
}
