/* Deconvolution and template matching. */
#include "image/common/call.h"
#include "image/common/values.h"

#include <math.h>

#define MOST_AXES 3
/* Keeps Richardson and Lucy's ratio from 0 / 0. */
#define LEAST_BLUR 1e-12
/* A variance below so many roundings of the mean square is itself rounding. */
#define FLAT_ROUNDINGS 64

/* `window` slides over the image. Unless that is empty, it must fit in it if `within`. */
static bool check_window(ar_image_call *call, ar_array a, ar_array window, const char *name,
                         bool within)
{
    if (!ar_image_operand(call, window, name, 1) ||
        !ar_image_batch(call, a, ar_ndim(window), MOST_AXES))
        return false;
    for (int axis = -ar_ndim(window); within && ar_size(a) > 0 && axis < 0; axis++)
        ar_image_require(call, ar_dim(window, axis) <= ar_dim(a, axis), AR_ERR_SHAPE,
                         "%s is larger than the image", name);
    return ar_image_require(call, ar_size(window) > 0, AR_ERR_SHAPE, "%s is empty", name);
}

static bool check_clipping(ar_image_call *call, ar_array a, bool clip)
{
    return ar_image_require(
        call, !clip || !ar_isdtype(ar_dtype_of(a), AR_DTYPES_INTEGRAL), AR_ERR_TYPE,
        "integers would be clipped to 1; scale the image to floats, or turn clipping off");
}

static ar_array clipped_if(bool clip, ar_array a)
{
    return clip ? ar_clip(a, ar_num(-1), ar_num(1)) : a;
}

/* The spectrum of a window whose centre is moved to the origin of an image of these lengths. */
static ar_array transfer(ar_array window, ar_dtype dtype, ar_shape lengths)
{
    ar_shape after = lengths, shifts = lengths;
    for (int axis = 0; axis < lengths.rank; axis++) {
        after.dims[axis] -= ar_dim(window, axis);
        shifts.dims[axis] = -(ar_dim(window, axis) / 2);
    }
    ar_axes axes = ar_image_last_axes(lengths.rank, false);
    ar_array padded = ar_pad(ar_astype(window, dtype), AR_SHAPE(0), after, AR_PAD_CONSTANT);
    return ar_rfftn(ar_roll(padded, axes, shifts), axes, NULL);
}

static ar_array laplacian_transfer(ar_array like, ar_shape lengths)
{
    ar_array sum = ar_int(0);
    for (int later = 0; later < lengths.rank; later++) {
        int64_t n = lengths.dims[lengths.rank - 1 - later];
        ar_array k = ar_image_positions(like, ar_dtype_of(like), later ? n : n / 2 + 1, later);
        sum = AR_EXPR("sum + 4 * sin(k * (pi / n)) ** 2", sum, k, n);
    }
    return sum;
}

/* A size has a kink at 0, which its square has not. */
static ar_array squared_size(ar_array z)
{
    return ar_image_with_derivatives_of(ar_square(ar_abs(z)), ar_real(ar_mul(z, ar_conj(z))));
}

static ar_array wiener(ar_array v, ar_array psf, double balance, ar_array regularizer)
{
    ar_shape lengths = ar_shape_of(psf);
    for (int axis = 0; axis < lengths.rank; axis++)
        lengths.dims[axis] = ar_dim(v, axis - lengths.rank);
    ar_axes axes = ar_image_last_axes(lengths.rank, false);
    ar_array blur = transfer(psf, ar_dtype_of(v), lengths), spectrum = ar_rfftn(v, axes, NULL);
    ar_array penalty = regularizer.bits ? transfer(regularizer, ar_dtype_of(v), lengths)
                                        : laplacian_transfer(v, lengths);
    ar_array power = ar_add(squared_size(blur), ar_mul(ar_num(balance), squared_size(penalty)));
    spectrum = AR_EXPR("spectrum * conj(blur) / power", spectrum, blur, power);
    return ar_irfftn(spectrum, axes, &AR_OPTIONS(ar_fft_options, .lengths = lengths));
}

ar_array ar_image_wiener(ar_array a, ar_array psf, double balance, ar_array regularizer, bool clip)
{
    ar_image_call call = ar_image_begin(__func__);
    if (!check_window(&call, a, psf, "the point spread function", true) ||
        !check_clipping(&call, a, clip) ||
        !ar_image_require(&call, balance >= 0, AR_ERR_ARGUMENT, "the balance must not be negative"))
        return ar_image_finish(&call, AR_NONE);
    if (regularizer.bits &&
        (!check_window(&call, a, regularizer, "the regularizer", true) ||
         !ar_image_require(&call, ar_ndim(regularizer) == ar_ndim(psf), AR_ERR_SHAPE,
                           "the regularizer must have %d axes", ar_ndim(psf))))
        return ar_image_finish(&call, AR_NONE);
    ar_array v = ar_astype(a, ar_image_float_type(a));
    return ar_image_finish(&call,
                           ar_size(a) ? clipped_if(clip, wiener(v, psf, balance, regularizer)) : v);
}

ar_array ar_image_richardson_lucy(ar_array a, ar_array psf, int64_t iterations,
                                  double filter_epsilon, bool clip)
{
    ar_image_call call = ar_image_begin(__func__);
    if (!check_window(&call, a, psf, "the point spread function", false) ||
        !check_clipping(&call, a, clip) ||
        !ar_image_require(&call, iterations >= 0, AR_ERR_ARGUMENT,
                          "the iterations must not be negative"))
        return ar_image_finish(&call, AR_NONE);
    ar_convolve_options same = {sizeof same, .mode = AR_CONVOLVE_SAME};
    ar_array v = ar_astype(a, ar_image_float_type(a)), spread = ar_astype(psf, ar_dtype_of(v));
    ar_array mirrored = ar_flip(spread, AR_ALL_AXES), estimate = ar_full_like(v, ar_num(0.5));
    for (int64_t i = 0; i < iterations && ar_size(estimate) > 0; i++) {
        ar_array blurred = ar_add(ar_convolve(estimate, spread, &same), ar_num(LEAST_BLUR));
        ar_array ratio = ar_div(v, blurred);
        if (filter_epsilon != 0)
            ratio = AR_EXPR("blurred < filter_epsilon ? 0 : ratio", blurred, filter_epsilon, ratio);
        estimate = ar_mul(estimate, ar_convolve(ratio, mirrored, &same));
        AR_SWEEP(call.scope, v, spread, mirrored, estimate);
    }
    return ar_image_finish(&call, clipped_if(clip, estimate));
}

/* Over each window that fits. */
static ar_array window_means(ar_array v, ar_shape window)
{
    ar_index fitting = AR_INDEX(AR_ELLIPSIS);
    for (int axis = 0; axis < window.rank; axis++)
        fitting.items[fitting.count++] = AR_RANGE(
            window.dims[axis] / 2, ar_dim(v, axis - window.rank) - (window.dims[axis] - 1) / 2);
    return ar_slice(
        ar_uniform_filter(v, ar_image_last_axes(window.rank, false), window, AR_PAD_EDGE, NULL),
        fitting);
}

static ar_array match(ar_array v, ar_array pattern)
{
    double flat = FLAT_ROUNDINGS * ar_image_epsilon(v);
    ar_array level = ar_mean(pattern, AR_ALL_AXES), centred = ar_sub(pattern, level);
    ar_array power = ar_mean(ar_square(centred), AR_ALL_AXES);
    ar_array product =
        ar_correlate(v, centred, &AR_OPTIONS(ar_convolve_options, .mode = AR_CONVOLVE_VALID));
    ar_array square = window_means(ar_square(v), ar_shape_of(pattern));
    ar_array variance = ar_sub(square, ar_square(window_means(v, ar_shape_of(pattern))));
    int64_t count = ar_size(pattern);
    ar_array plain = AR_EXPR("sqrt(power) <= flat * abs(level)", power, flat, level);
    ar_array none = AR_EXPR("variance <= flat * square || plain", variance, flat, square, plain);
    /* No root is taken of 0, and the bounds only undo rounding, so neither shows in a derivative.
     */
    ar_array ratio = AR_EXPR(
        "none ? 0 : product / (count * sqrt(plain ? 1 : power) * sqrt(none ? 1 : variance))", none,
        product, count, plain, power, variance);
    return ar_image_with_derivatives_of(ar_clip(ratio, ar_int(-1), ar_int(1)), ratio);
}

ar_array ar_image_match_template(ar_array a, ar_array pattern,
                                 const ar_image_match_options *options)
{
    ar_image_call call = ar_image_begin(__func__);
    ar_image_match_options own = {0};
    if (!check_window(&call, a, pattern, "the template", true) ||
        !ar_image_options(&call, &own, sizeof own, options))
        return ar_image_finish(&call, AR_NONE);
    /* A variance is a difference of large sums, so f32 would leave little of it. */
    ar_array v = ar_astype(a, ar_image_widest_float(a));
    ar_shape before = ar_shape_of(pattern), after = before;
    bool fits = true;
    for (int axis = 0; axis < before.rank; axis++) {
        fits &= before.dims[axis] <= ar_dim(a, axis - before.rank);
        before.dims[axis] /= 2;
        after.dims[axis] = (after.dims[axis] - 1) / 2;
    }
    if (fits && own.pad_input)
        v = ar_image_pad(v, before, after, own.boundary, own.value);
    if (fits)
        v = match(v, ar_astype(pattern, ar_dtype_of(v)));
    return ar_image_finish(&call, ar_astype(v, ar_image_float_type(a)));
}
