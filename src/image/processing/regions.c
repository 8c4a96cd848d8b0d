/* Canny's edges, and region growing. Both keep the connected sets of a mask that hold a seed. */
#include "image/common/call.h"
#include "image/common/values.h"

#include <math.h>

#define PLANE AR_AXES(-2, -1)
#define MOST_AXES 8
/* A flat region is no edge, whatever the threshold. */
#define LEAST_GRADIENT 1e-14

static ar_array all_neighbours(ar_array like, int ndim)
{
    return ar_image_beside(like, ar_generate_binary_structure(ndim, ndim));
}

static ar_array grow(ar_array seeds, ar_array within, ar_array structure, int ndim)
{
    return ar_binary_propagation(seeds, structure, ar_image_last_axes(ndim, false),
                                 &AR_OPTIONS(ar_binary_options, .mask = within));
}

static ar_array blur(ar_array a, ar_axes axes, double sigma, const ar_image_canny_options *own)
{
    return ar_gaussian_filter(a, axes, 1, &sigma, own->boundary,
                              &AR_OPTIONS(ar_gaussian_options, .value = own->value));
}

/* How much of each pixel's Gaussian falls on pixels that count. */
static ar_array coverage(ar_array v, double sigma, const ar_image_canny_options *own)
{
    if (own->mask.bits || own->value != 0) {
        ar_array counted = own->mask.bits ? own->mask : ar_ones_like(v);
        return blur(ar_astype(counted, ar_dtype_of(v)), PLANE, sigma, own);
    }
    ar_array column = ar_ones_like(ar_image_positions(v, ar_dtype_of(v), ar_dim(v, -2), 1));
    ar_array row = ar_ones_like(ar_image_positions(v, ar_dtype_of(v), ar_dim(v, -1), 0));
    return ar_mul(blur(column, AR_AXES(0), sigma, own), blur(row, AR_AXES(0), sigma, own));
}

static ar_array smooth(ar_array v, double sigma, const ar_image_canny_options *own)
{
    ar_array blurred =
        blur(own->mask.bits ? ar_where(own->mask, v, ar_num(0)) : v, PLANE, sigma, own);
    if (!own->mask.bits && own->boundary != AR_PAD_CONSTANT)
        return blurred;
    ar_array tiny = ar_num(ar_image_epsilon(v));
    return ar_div(blurred, ar_add(coverage(v, sigma, own), tiny));
}

/* For each pixel but the outermost, its neighbour so far down and to the right. */
static ar_array inner(ar_array a, int down, int right)
{
    return ar_slice(a, AR_INDEX(AR_ELLIPSIS, AR_RANGE(1 + down, ar_dim(a, -2) - 1 + down),
                                AR_RANGE(1 + right, ar_dim(a, -1) - 1 + right)));
}

/* Of the inner pixels, those whose gradient is no less than it is one step either way along it. A
 * step ends between a straight neighbour and a diagonal one. */
static ar_array ridges(ar_array dy, ar_array dx, ar_array size)
{
    dy = inner(dy, 0, 0), dx = inner(dx, 0, 0);
    ar_array steep = AR_EXPR("abs(dy) > abs(dx)", dy, dx);
    ar_array falling = AR_EXPR("(dy >= 0) == (dx >= 0)", dy, dx);
    ar_array slope = AR_EXPR("min(abs(dy), abs(dx)) / max(abs(dy), abs(dx))", dy, dx);
    ar_array own = inner(size, 0, 0), is_ridge = ar_bool(true);
    for (int way = -1; way <= 1; way += 2) {
        ar_array straight = ar_where(steep, inner(size, way, 0), inner(size, 0, way));
        ar_array rising = ar_where(steep, inner(size, way, -way), inner(size, -way, way));
        ar_array diagonal = ar_where(falling, inner(size, way, way), rising);
        is_ridge = AR_EXPR("is_ridge && diagonal * slope + straight * (1 - slope) <= own", is_ridge,
                           diagonal, straight, slope, own);
    }
    return is_ridge;
}

static ar_array threshold(ar_array size, double level, bool is_quantile)
{
    if (!is_quantile)
        return ar_num(fmax(level, LEAST_GRADIENT));
    ar_array found =
        ar_quantile(size, ar_num(level), ar_image_last_axes(2, true), AR_QUANTILE_LINEAR);
    return ar_maximum(found, ar_num(LEAST_GRADIENT));
}

static ar_array edges(ar_array v, double low, double high, const ar_image_canny_options *own)
{
    ar_array dy = ar_sobel(v, PLANE, -2, AR_PAD_SYMMETRIC, NULL);
    ar_array dx = ar_sobel(v, PLANE, -1, AR_PAD_SYMMETRIC, NULL);
    ar_array size = AR_EXPR("sqrt(dy * dy + dx * dx)", dy, dx), around = all_neighbours(v, 2);
    ar_array weak = ar_greater_equal(inner(size, 0, 0), threshold(size, low, own->use_quantiles));
    weak = ar_logical_and(weak, ridges(dy, dx, size));
    if (own->mask.bits)
        weak = ar_logical_and(weak, inner(ar_binary_erosion(own->mask, around, PLANE, NULL), 0, 0));
    ar_array strong =
        ar_greater_equal(inner(size, 0, 0), threshold(size, high, own->use_quantiles));
    ar_array joined = grow(ar_logical_and(weak, strong), weak, around, 2);
    return ar_image_pad(joined, AR_SHAPE(1, 1), AR_SHAPE(1, 1), AR_PAD_CONSTANT, 0);
}

ar_array ar_image_canny(ar_array a, double sigma, double low, double high,
                        const ar_image_canny_options *options)
{
    ar_image_call call = ar_image_begin(__func__);
    ar_image_canny_options own = {0};
    if (!ar_image_operand(&call, a, "the image", 2) ||
        !ar_image_options(&call, &own, sizeof own, options) ||
        (own.mask.bits && !ar_image_operand(&call, own.mask, "the mask", 0)))
        return ar_image_finish(&call, AR_NONE);
    double white = own.use_quantiles ? 1 : ar_image_white(ar_dtype_of(a));
    low = isnan(low) ? 0.1 : low / white;
    high = isnan(high) ? 0.2 : high / white;
    if (!ar_image_require(&call, ar_dtype_of(a) != AR_I64 && ar_dtype_of(a) != AR_U64, AR_ERR_TYPE,
                          "integers of 64 bits have no white; convert the image to floats or u8") ||
        !ar_image_require(&call, low <= high, AR_ERR_ARGUMENT,
                          "the low threshold is above the high one") ||
        !ar_image_require(&call, sigma >= 0, AR_ERR_ARGUMENT, "sigma must not be negative"))
        return ar_image_finish(&call, AR_NONE);
    if (ar_size(a) == 0 || ar_dim(a, -1) < 3 || ar_dim(a, -2) < 3)
        return ar_image_finish(&call, ar_astype(ar_zeros_like(a), AR_BOOL));
    if (own.mask.bits)
        own.mask = ar_broadcast_to(ar_astype(own.mask, AR_BOOL), ar_shape_of(a));
    return ar_image_finish(&call,
                           edges(smooth(ar_image_as_float(a), sigma, &own), low, high, &own));
}

static ar_array flood(ar_array a, ar_shape seed, double tolerance, ar_array structure)
{
    ar_array start = a, is_seed = ar_bool(true);
    for (int later = 0; later < seed.rank; later++) {
        int64_t length = ar_dim(a, -1 - later), index = seed.dims[seed.rank - 1 - later];
        ar_array place = ar_image_positions(a, AR_I64, length, later);
        start = ar_slice(start, AR_INDEX(AR_ELLIPSIS, AR_AT(index)));
        is_seed =
            ar_logical_and(is_seed, ar_equal(place, ar_int(index < 0 ? index + length : index)));
    }
    start = ar_expand_dims(start, ar_image_last_axes(seed.rank, false));
    ar_array alike = ar_equal(a, start);
    if (tolerance > 0) {
        a = ar_astype(a, ar_image_float_type(a)), start = ar_astype(start, ar_dtype_of(a));
        alike = AR_EXPR("a >= start - tolerance && a <= start + tolerance", a, start, tolerance);
    }
    return grow(ar_broadcast_to(is_seed, ar_shape_of(a)), alike,
                structure.bits ? structure : all_neighbours(a, seed.rank), seed.rank);
}

ar_array ar_image_flood(ar_array a, ar_shape seed, double tolerance, ar_array structure)
{
    ar_image_call call = ar_image_begin(__func__);
    if (!ar_image_batch(&call, a, seed.rank, MOST_AXES) ||
        !ar_image_require(&call, tolerance >= 0, AR_ERR_ARGUMENT,
                          "the tolerance must not be negative"))
        return ar_image_finish(&call, AR_NONE);
    if (ar_size(a) == 0)
        return ar_image_finish(&call, ar_astype(a, AR_BOOL));
    return ar_image_finish(&call, flood(a, seed, tolerance, structure));
}
