/* Colour spaces. A conversion goes through RGB, but for those between XYZ and Lab. */
#include "image/common/call.h"
#include "image/common/values.h"

typedef struct {
    ar_array x, y, z;
} triple;

typedef double matrix[3][3];

static const matrix xyz_of_linear = {
    {0.412453, 0.357580, 0.180423}, {0.212671, 0.715160, 0.072169}, {0.019334, 0.119193, 0.950227}};
static const matrix ycbcr_of_rgb = {
    {65.481, 128.553, 24.966}, {-37.797, -74.203, 112.0}, {112.0, -93.786, -18.214}};
static const double gray_of_rgb[3] = {0.2125, 0.7154, 0.0721};
static const double ycbcr_offset[3] = {16, 128, 128};
static const double d65[3] = {0.95047, 1, 1.08883};

static triple each(ar_array (*function)(ar_array), triple c)
{
    return (triple){function(c.x), function(c.y), function(c.z)};
}

static triple with(ar_array (*op)(ar_array, ar_array), triple c, const double *numbers)
{
    return (triple){op(c.x, ar_num(numbers[0])), op(c.y, ar_num(numbers[1])),
                    op(c.z, ar_num(numbers[2]))};
}

static ar_array mix(triple c, const double *weights)
{
    c = with(ar_mul, c, weights);
    return ar_add(ar_add(c.x, c.y), c.z);
}

static triple times(const matrix m, triple c)
{
    return (triple){mix(c, m[0]), mix(c, m[1]), mix(c, m[2])};
}

static double cofactor(const matrix m, int row, int column)
{
    int r = (row + 1) % 3, s = (row + 2) % 3, c = (column + 1) % 3, d = (column + 2) % 3;
    return m[r][c] * m[s][d] - m[r][d] * m[s][c];
}

static triple times_inverse(const matrix m, triple c)
{
    double determinant = 0;
    matrix inverse;
    for (int i = 0; i < 3; i++)
        determinant += m[0][i] * cofactor(m, 0, i);
    for (int i = 0; i < 9; i++)
        inverse[i / 3][i % 3] = cofactor(m, i % 3, i / 3) / determinant;
    return (triple){mix(c, inverse[0]), mix(c, inverse[1]), mix(c, inverse[2])};
}

/* In these curves and in a hue, the side that is not chosen is given a harmless argument, so that
 * it puts no NaN into a derivative. */
static ar_array linear_of_srgb(ar_array v)
{
    return AR_EXPR("v > 0.04045 ? ((max(v, 0) + 0.055) / 1.055) ** 2.4 : v / 12.92", v);
}

static ar_array srgb_of_linear(ar_array v)
{
    return AR_EXPR(
        "clip(v > 0.0031308 ? 1.055 * max(v, 0.003) ** (1 / 2.4) - 0.055 : v * 12.92, 0, 1)", v);
}

static ar_array perceived(ar_array v)
{
    return AR_EXPR("v > 0.008856 ? cbrt(max(v, 0.008)) : 7.787 * v + 16 / 116", v);
}

static ar_array physical(ar_array v)
{
    return AR_EXPR("v > 0.2068966 ? v ** 3 : (v - 16 / 116) / 7.787", v);
}

static triple lab_of_xyz(triple c)
{
    c = each(perceived, with(ar_div, c, d65));
    return (triple){AR_EXPR("116 * y - 16", c.y), AR_EXPR("500 * (x - y)", c.x, c.y),
                    AR_EXPR("200 * (y - z)", c.y, c.z)};
}

static triple xyz_of_lab(ar_array lightness, ar_array a, ar_array b)
{
    ar_array y = AR_EXPR("(lightness + 16) / 116", lightness);
    triple c = {AR_EXPR("a / 500 + y", a, y), y, AR_EXPR("max(y - b / 200, 0)", b, y)};
    return with(ar_mul, each(physical, c), d65);
}

static triple hsv_of_rgb(ar_array r, ar_array g, ar_array b)
{
    ar_array v = AR_EXPR("max(max(r, g), b)", r, g, b);
    ar_array spread = AR_EXPR("v - min(min(r, g), b)", r, g, b, v);
    ar_array span = AR_EXPR("spread == 0 ? 1 : spread", spread);
    ar_array sixths = AR_EXPR("b == v ? 4 + (r - g) / span : g == v ? 2 + (b - r) / span"
                              " : (g - b) / span",
                              r, g, b, v, span);
    return (triple){AR_EXPR("spread == 0 ? 0 : sixths / 6 - floor(sixths / 6)", sixths, spread),
                    AR_EXPR("spread == 0 ? 0 : spread / (spread == 0 ? 1 : v)", spread, v), v};
}

/* A channel is full for a third of the circle of hues, which ends `lead` sixths before red. */
static ar_array channel_of_hsv(triple c, int lead)
{
    ar_array k = AR_EXPR("remainder(6 * x + lead, 6)", c.x, lead);
    return AR_EXPR("z * (1 - y * clip(min(k, 4 - k), 0, 1))", c.y, c.z, k);
}

static triple channels_of(ar_array a, ar_color_space space)
{
    bool scales = space != AR_COLOR_YCBCR && space != AR_COLOR_LAB;
    a = scales ? ar_image_as_float(a) : ar_astype(a, ar_image_float_type(a));
    if (space == AR_COLOR_GRAY)
        return (triple){a, a, a};
    if (space == AR_COLOR_RGBA)
        a = AR_EXPR("clip(1 - a[..., 3:] + a[..., 3:] * a[..., :3], 0, 1)", a);
    return (triple){AR_EXPR("a[..., 0]", a), AR_EXPR("a[..., 1]", a), AR_EXPR("a[..., 2]", a)};
}

static triple to_rgb(triple c, ar_color_space space)
{
    if (space == AR_COLOR_HSV)
        return (triple){channel_of_hsv(c, 5), channel_of_hsv(c, 3), channel_of_hsv(c, 1)};
    if (space == AR_COLOR_YCBCR)
        return times_inverse(ycbcr_of_rgb, with(ar_sub, c, ycbcr_offset));
    return space >= AR_COLOR_XYZ ? each(srgb_of_linear, times_inverse(xyz_of_linear, c)) : c;
}

static triple from_rgb(triple c, ar_color_space space)
{
    if (space == AR_COLOR_HSV)
        return hsv_of_rgb(c.x, c.y, c.z);
    if (space == AR_COLOR_YCBCR)
        return with(ar_add, times(ycbcr_of_rgb, c), ycbcr_offset);
    return space >= AR_COLOR_XYZ ? times(xyz_of_linear, each(linear_of_srgb, c)) : c;
}

static ar_array convert(ar_array a, ar_color_space source, ar_color_space target)
{
    if (source == AR_COLOR_GRAY && target == AR_COLOR_RGB)
        return AR_STACK(-1, a, a, a);
    triple c = channels_of(a, source);
    if (source == target)
        return target == AR_COLOR_GRAY ? c.x : AR_STACK(-1, c.x, c.y, c.z);
    if (source == AR_COLOR_LAB)
        c = xyz_of_lab(c.x, c.y, c.z);
    if (source < AR_COLOR_XYZ || target < AR_COLOR_XYZ)
        c = from_rgb(to_rgb(c, source), target);
    if (target == AR_COLOR_LAB)
        c = lab_of_xyz(c);
    return target == AR_COLOR_GRAY ? mix(c, gray_of_rgb) : AR_STACK(-1, c.x, c.y, c.z);
}

ar_array ar_image_convert_colorspace(ar_array a, ar_color_space source, ar_color_space target)
{
    ar_image_call call = ar_image_begin(__func__);
    int channels = source == AR_COLOR_RGBA ? 4 : 3;
    bool sound = ar_image_operand(&call, a, "the image", source != AR_COLOR_GRAY) &&
                 ar_image_require(&call,
                                  (unsigned)source <= AR_COLOR_LAB &&
                                      (unsigned)target <= AR_COLOR_LAB && target != AR_COLOR_RGBA,
                                  AR_ERR_ARGUMENT, "there is no conversion from space %d to %d",
                                  (int)source, (int)target) &&
                 ar_image_require(&call, source == AR_COLOR_GRAY || ar_dim(a, -1) == channels,
                                  AR_ERR_SHAPE, "the last axis must have %d channels", channels);
    return ar_image_finish(&call, sound ? convert(a, source, target) : AR_NONE);
}
