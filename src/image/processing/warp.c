/* Projective warps. The places, their weights and the gathers fuse into one kernel. Here an image
 * always has an axis of channels. */
#include "image/common/call.h"
#include "image/common/values.h"

#include <math.h>

#define MOST_PIXELS (1 << 30)

/* The pixels along one axis that each place is interpolated from. */
typedef struct {
    int count;
    bool for_slopes; /* at a whole place, a line reads the next pixel, though its weight is 0 */
    ar_array index[4], inside[4], weight[4];
} taps;

static ar_array folded(ar_array i, int64_t n, ar_pad_mode boundary)
{
    if (boundary == AR_PAD_WRAP)
        return ar_remainder(i, ar_int(n));
    if (n == 1 || (boundary != AR_PAD_REFLECT && boundary != AR_PAD_SYMMETRIC))
        return ar_clip(i, ar_int(0), ar_int(n - 1));
    /* The two reflections differ in whether the last pixel is its own image. */
    int64_t mirror = boundary == AR_PAD_REFLECT ? 2 * n - 2 : 2 * n - 1;
    i = ar_remainder(ar_astype(i, AR_I64), ar_int(mirror + (boundary == AR_PAD_SYMMETRIC)));
    return AR_EXPR("i32(min(i, mirror - i))", i, mirror);
}

static taps taps_at(ar_array place, int64_t n, int order, ar_pad_mode boundary, bool for_slopes)
{
    /* A point at infinity, or NaN, is far outside. */
    place = AR_EXPR("fmin(fmax(place, -2.0 ** 30), 2.0 ** 30)", place);
    ar_array t = AR_EXPR("place - floor(place)", place), base = AR_EXPR("i32(floor(place))", place);
    taps result = {.count = order + 1};
    if (order == 0)
        result.index[0] = AR_EXPR("base + i32(t >= 0.5)", base, t);
    else if (order == 1)
        result = (taps){
            2,
            for_slopes,
            {base, for_slopes ? AR_EXPR("base + 1", base) : AR_EXPR("base + i32(t > 0)", base, t)},
            .weight = {AR_EXPR("1 - t", t), t}};
    else
        result = (taps){4,
                        .index = {AR_EXPR("base - 1", base), base, AR_EXPR("base + 1", base),
                                  AR_EXPR("base + 2", base)},
                        .weight = {AR_EXPR("t * (t * (1 - 0.5 * t) - 0.5)", t),
                                   AR_EXPR("1 + t * t * (1.5 * t - 2.5)", t),
                                   AR_EXPR("t * (0.5 + t * (2 - 1.5 * t))", t),
                                   AR_EXPR("0.5 * t * t * (t - 1)", t)}};
    for (int k = 0; k < result.count; k++) {
        ar_array i = result.index[k];
        result.inside[k] = AR_EXPR("i >= 0 && i < n", i, n);
        result.index[k] = folded(i, n, boundary);
    }
    return result;
}

static ar_array coordinate(ar_array m, int k, ar_array x, ar_array y)
{
    ar_array row = AR_EXPR("m[..., k, None, None, None, :]", m, k);
    return AR_EXPR("row[..., 0] * x + row[..., 1] * y + row[..., 2]", row, x, y);
}

/* Gives `a` leading axes of length 1, up to `rank`. */
static ar_array with_rank(ar_array a, int rank)
{
    for (int axis = ar_ndim(a); axis >= 0 && axis < rank; axis++)
        a = ar_expand_dims(a, AR_AXES(0));
    return a;
}

/* A weak scalar that leaves the type of `a` as it is. */
static ar_array constant_for(ar_array a, double value)
{
    if (ar_isdtype(ar_dtype_of(a), AR_DTYPES_REAL_FLOATING))
        return ar_num(value);
    return ar_dtype_of(a) == AR_BOOL ? ar_bool(value != 0) : ar_int(llround(value));
}

/* `sum` and `weight` may be AR_NONE, for 0 and 1. */
static ar_array add_weighted(ar_array sum, ar_array term, ar_array weight)
{
    term = weight.bits ? ar_mul(term, weight) : term;
    return sum.bits ? ar_add(sum, term) : term;
}

/* A neighbour that has no weight and is not finite gives way to the first pixel, and so no slope.
 */
static ar_array harmless(ar_array pixel, ar_array first, ar_array down, ar_array across)
{
    return AR_EXPR("isfinite(pixel) || down * across != 0 ? pixel : first", pixel, down, across,
                   first);
}

static ar_array interpolate(ar_array a, const taps *down, const taps *across,
                            const ar_image_warp_options *own)
{
    ar_shape flat = ar_shape_of(a);
    int64_t columns = flat.dims[flat.rank - 2], pixels = flat.dims[flat.rank - 3] * columns;
    flat.dims[flat.rank - 3] = 1, flat.dims[flat.rank - 2] = pixels;
    ar_array source = ar_reshape(a, flat), total = AR_NONE, first = AR_NONE;
    ar_array constant = constant_for(a, own->value);
    for (int i = 0; i < down->count; i++) {
        ar_array line = AR_NONE;
        for (int j = 0; j < across->count; j++) {
            ar_array place = ar_add(ar_mul(down->index[i], ar_int(columns)), across->index[j]);
            ar_array pixel =
                ar_take_along_axis(source, ar_clip(place, ar_int(0), ar_int(pixels - 1)), -2);
            if (own->boundary == AR_PAD_CONSTANT)
                pixel =
                    ar_where(ar_logical_and(down->inside[i], across->inside[j]), pixel, constant);
            if (!first.bits)
                first = pixel;
            else if (down->for_slopes)
                pixel = harmless(pixel, first, down->weight[i], across->weight[j]);
            line = add_weighted(line, pixel, across->weight[j]);
        }
        total = add_weighted(total, line, down->weight[i]);
    }
    return total;
}

static ar_array clipped(ar_array result, ar_array a, const ar_image_warp_options *own)
{
    ar_axes axes = ar_image_last_axes(3, true);
    ar_array low = ar_min(ar_fmin(a, ar_num(INFINITY)), axes);
    ar_array high = ar_max(ar_fmax(a, ar_num(-INFINITY)), axes);
    if (own->boundary == AR_PAD_CONSTANT) {
        ar_array value = ar_num(own->value);
        ar_array reached = ar_logical_and(ar_any(ar_less_equal(result, value), axes),
                                          ar_any(ar_greater_equal(result, value), axes));
        low = ar_where(reached, ar_minimum(low, value), low);
        high = ar_where(reached, ar_maximum(high, value), high);
    }
    return ar_clip(result, low, high);
}

static ar_array sampled(ar_array a, ar_array m, int order, const ar_image_warp_options *own,
                        bool for_slopes)
{
    ar_array y = ar_image_positions(a, ar_dtype_of(m), own->lengths.dims[0], 2);
    ar_array x = ar_image_positions(a, ar_dtype_of(m), own->lengths.dims[1], 1),
             w = coordinate(m, 2, x, y);
    taps down =
        taps_at(ar_div(coordinate(m, 1, x, y), w), ar_dim(a, -3), order, own->boundary, for_slopes);
    taps across =
        taps_at(ar_div(coordinate(m, 0, x, y), w), ar_dim(a, -2), order, own->boundary, for_slopes);
    return interpolate(with_rank(a, ar_ndim(m) + 1), &down, &across, own);
}

static ar_array bounded(ar_array values, ar_array a, const ar_image_warp_options *own)
{
    return own->skip_clipping || ar_size(values) == 0 ? values : clipped(values, a, own);
}

/* A linear warp under a tape. It has the values that it has without one, and the slopes that follow
 * whole places. A line stays between its pixels, so a bound that it only touches is no kink. */
static ar_array with_slopes(ar_array a, ar_array m, const ar_image_warp_options *own)
{
    bool moves = ar_tapes_watching(m);
    ar_array line = sampled(a, m, 1, own, moves);
    ar_array values = moves ? sampled(ar_stop_gradient(a), ar_stop_gradient(m), 1, own, false)
                            : ar_stop_gradient(line);
    ar_array result = bounded(values, a, own);
    double rounding = 8 * ar_image_epsilon(line);
    ar_array is_cut =
        AR_EXPR("abs(values - result) > rounding * abs(result)", values, result, rounding);
    return ar_image_with_derivatives_of(result, ar_where(is_cut, result, line));
}

static ar_array warp(ar_array a, ar_array matrix, int order, const ar_image_warp_options *own)
{
    ar_dtype dtype = ar_image_float_type(a);
    if (order)
        a = own->preserve_range ? ar_astype(a, dtype) : ar_image_as_float(a);
    ar_array m = with_rank(ar_astype(matrix, dtype), ar_ndim(a) - 1);
    if (order == 1 && (ar_tapes_watching(a) || ar_tapes_watching(m)))
        return with_slopes(a, m, own);
    ar_array values = sampled(a, m, order, own, false);
    return order ? bounded(values, a, own) : values;
}

static bool settle_lengths(ar_image_call *call, ar_array a, ar_shape *lengths)
{
    int64_t rows = ar_dim(a, -3), columns = ar_dim(a, -2);
    if (lengths->rank == 0)
        *lengths = AR_SHAPE(rows, columns);
    double pixels = (double)rows * (double)columns;
    return ar_image_require(call,
                            lengths->rank == 2 && lengths->dims[0] >= 0 && lengths->dims[1] >= 0,
                            AR_ERR_SHAPE, "the lengths must be a number of rows and of columns") &&
           ar_image_require(call,
                            pixels <= MOST_PIXELS &&
                                (pixels > 0 || !lengths->dims[0] || !lengths->dims[1]),
                            AR_ERR_SHAPE, "an image must have from 1 to 2^30 pixels");
}

ar_array ar_image_warp(ar_array a, ar_array matrix, int order, const ar_image_warp_options *options)
{
    ar_image_call call = ar_image_begin(__func__);
    ar_image_warp_options own = {0};
    if (!ar_image_options(&call, &own, sizeof own, options) ||
        !ar_image_operand(&call, a, "the image", 2 + own.has_channels) ||
        !ar_image_operand(&call, matrix, "the matrix", 2) ||
        !ar_image_boundary(&call, own.boundary) ||
        !ar_image_require(&call, ar_dim(matrix, -1) == 3 && ar_dim(matrix, -2) == 3, AR_ERR_SHAPE,
                          "the matrix must be 3 x 3") ||
        !ar_image_require(&call, order == 0 || order == 1 || order == 3, AR_ERR_ARGUMENT,
                          "the order is 0, 1 or 3, not %d", order))
        return ar_image_finish(&call, AR_NONE);
    a = own.has_channels ? a : ar_expand_dims(a, AR_AXES(-1));
    if (!settle_lengths(&call, a, &own.lengths))
        return ar_image_finish(&call, AR_NONE);
    ar_array result = warp(a, matrix, order, &own);
    return ar_image_finish(&call, own.has_channels ? result : ar_squeeze(result, AR_AXES(-1)));
}
