/* Types and constants that suit an image and its device. */
#ifndef AR_IMAGE_COMMON_VALUES_H
#define AR_IMAGE_COMMON_VALUES_H

#include <arrayrt.h>
#include <arrayrt/image.h>

/* f64, or f32 if the device of `a` lacks that. */
ar_dtype ar_image_widest_float(ar_array a);
/* What scikit-image computes in: f32 for that type and for halves, and otherwise the widest. */
ar_dtype ar_image_float_type(ar_array a);
/* The spacing of numbers above 1, in an array of such a type. */
double ar_image_epsilon(ar_array a);
/* The value of white: the greatest of an integer type, and otherwise 1. */
double ar_image_white(ar_dtype dtype);

/* `a`, moved to the device of `like` if it is elsewhere. */
ar_array ar_image_beside(ar_array like, ar_array a);
/* A number with the type and the device of `like`. Weak scalars alone would compute in f64. */
ar_array ar_image_scalar(ar_array like, double value);

/* The last `count` axes. A reduction keeps them if `keep`. */
ar_axes ar_image_last_axes(int count, bool keep);
/* 0, 1, ... on the device of `like`, along the first of 1 + `later_axes` axes. */
ar_array ar_image_positions(ar_array like, ar_dtype dtype, int64_t count, int later_axes);
/* Extends as many last axes as the widths have. */
ar_array ar_image_pad(ar_array a, ar_shape before, ar_shape after, ar_pad_mode boundary,
                      double value);
/* The least or greatest finite element along axes that are not empty. With none it is infinite. */
ar_array ar_image_finite_extreme(ar_array a, ar_axes axes, bool greatest);

/* `value`, with the derivatives of `model`, which equals it but for rounding. */
ar_array ar_image_with_derivatives_of(ar_array value, ar_array model);

#endif
