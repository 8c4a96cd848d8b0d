/* Convolution, filters and interpolation. Each adapter spreads a struct of options out. */
#include "binding.h"

FAMILY(filters);

static ar_array slide(ar_array a, ar_array weights, bool reversed, int mode, int method,
                      int boundary, double value, ar_shape origin, int64_t integer_value,
                      bool skip_zeros)
{
    ar_convolve_options options = {sizeof options, mode,   method,        boundary,
                                   value,          origin, integer_value, skip_zeros};
    return (reversed ? ar_convolve : ar_correlate)(a, weights, &options);
}

static ar_array slide_along(ar_array a, ar_array weights, bool reversed, int axis, int boundary,
                            double value, int64_t origin)
{
    ar_filter_options options = {sizeof options, value, AR_SHAPE(origin)};
    return (reversed ? ar_convolve_separable
                     : ar_correlate_separable)(a, AR_AXES(axis), 1, &weights, boundary, &options);
}

static ar_array smooth(ar_array a, int axis, double sigma, int64_t order, int boundary,
                       double value, double truncate, int64_t radius)
{
    ar_gaussian_options options = {sizeof options, value, truncate, AR_SHAPE(radius),
                                   AR_SHAPE(order)};
    return ar_gaussian_filter(a, AR_AXES(axis), 1, &sigma, boundary, &options);
}

BIND(slide, slide, ARRAY, ARRAY, FLAG, INT, INT, INT, DOUBLE, SHAPE, INT64, FLAG)
BIND(slide_along, slide_along, ARRAY, ARRAY, FLAG, INT, INT, DOUBLE, INT64)
BIND(gaussian, smooth, ARRAY, INT, DOUBLE, INT64, INT, DOUBLE, DOUBLE, INT64)
BIND(lfilter, ar_lfilter, ARRAY, ARRAY, ARRAY, OPTIONAL_ARRAY, INT)

#define BIND_BOX(name)                                                                             \
    static ar_array choose_##name(ar_array a, ar_axes axes, ar_shape sizes, int boundary,          \
                                  double value, ar_shape origin)                                   \
    {                                                                                              \
        ar_filter_options options = {sizeof options, value, origin};                               \
        return ar_##name##_filter(a, axes, sizes, boundary, &options);                             \
    }                                                                                              \
    BIND(name, choose_##name, ARRAY, AXES, SHAPE, INT, DOUBLE, SHAPE)

BIND_BOX(minimum)
BIND_BOX(maximum)
BIND_BOX(median)

static ar_array choose_rank(int64_t rank, ar_array a, ar_axes axes, ar_shape sizes, int boundary,
                            double value, ar_shape origin)
{
    ar_filter_options options = {sizeof options, value, origin};
    return ar_rank_filter(a, axes, sizes, rank, boundary, &options);
}

BIND(rank, choose_rank, INT64, ARRAY, AXES, SHAPE, INT, DOUBLE, SHAPE)

static ar_array sample(ar_array a, ar_array coordinates, int order, int boundary, double value,
                       bool grid_boundary, bool prefilter)
{
    ar_interpolate_options options = {sizeof options, value, grid_boundary, !prefilter, false};
    return ar_map_coordinates(a, coordinates, order, boundary, &options);
}

static ar_array resample(ar_array a, ar_axes axes, ar_shape lengths, int order, int boundary,
                         double value, bool grid_boundary, bool prefilter, bool grid_mode)
{
    ar_interpolate_options options = {sizeof options, value, grid_boundary, !prefilter, grid_mode};
    return ar_resize(a, axes, lengths, order, boundary, &options);
}

BIND(map_coordinates, sample, ARRAY, ARRAY, INT, INT, DOUBLE, FLAG, FLAG)
BIND(resize, resample, ARRAY, AXES, SHAPE, INT, INT, DOUBLE, FLAG, FLAG, FLAG)
