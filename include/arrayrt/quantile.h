/* Medians and quantiles, in any type but the complex ones. Axes are as in reduce.h. Together they
 * may have at most 2^31 - 1 elements.
 *
 * A result that may lie between two elements is f64 for integers and bools, and otherwise has the
 * array's type. Between an infinity and a number it is that infinity. Over no elements a float
 * result is NaN, and any other is an error. */
#ifndef ARRAYRT_QUANTILE_H
#define ARRAYRT_QUANTILE_H

#include <arrayrt/types.h>

/* Quantile q of n sorted elements is at position q (n - 1). If that is between two, the result is:
 */
typedef enum {
    AR_QUANTILE_LINEAR = 0,   /* in proportion between them, which is NumPy's default */
    AR_QUANTILE_LOWER = 1,    /* the first */
    AR_QUANTILE_HIGHER = 2,   /* the second */
    AR_QUANTILE_NEAREST = 3,  /* the nearer, or of two as near the one at an even position */
    AR_QUANTILE_MIDPOINT = 4, /* their mean */
    /* The definitions 1 to 6, 8 and 9 of Hyndman and Fan (1996), which place q otherwise, by
     * NumPy's names for them. The first and the third give an element. */
    AR_QUANTILE_INVERTED_CDF = 5,
    AR_QUANTILE_AVERAGED_INVERTED_CDF = 6,
    AR_QUANTILE_CLOSEST_OBSERVATION = 7,
    AR_QUANTILE_INTERPOLATED_INVERTED_CDF = 8,
    AR_QUANTILE_HAZEN = 9,
    AR_QUANTILE_WEIBULL = 10,
    AR_QUANTILE_MEDIAN_UNBIASED = 11,
    AR_QUANTILE_NORMAL_UNBIASED = 12,
} ar_quantile_method;

/* The middle element, or the mean of the middle two. NaN if any element is. */
AR_API ar_array ar_median(ar_array a, ar_axes axes);
/* `q` is a weak scalar or an array, whose axes come first in the result. It is evaluated when
 * called, and must lie in [0, 1]. NaN if any element is. Positions are worked out in f64; a device
 * without it uses f32, and refuses more than 2^24 elements for one quantile. */
AR_API ar_array ar_quantile(ar_array a, ar_array q, ar_axes axes, ar_quantile_method method);

/* These leave out NaN, and give it only where nothing is left. */
AR_API ar_array ar_nanmedian(ar_array a, ar_axes axes);
AR_API ar_array ar_nanquantile(ar_array a, ar_array q, ar_axes axes, ar_quantile_method method);

#endif
