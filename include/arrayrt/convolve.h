/* Convolution and correlation, as in scipy.signal. */
#ifndef ARRAYRT_CONVOLVE_H
#define ARRAYRT_CONVOLVE_H

#include <arrayrt/manipulation.h>

/* The result's length along an axis of n elements, under k weights. */
typedef enum {
    AR_CONVOLVE_FULL = 0,  /* n + k - 1: wherever the two overlap */
    AR_CONVOLVE_SAME = 1,  /* n: result i takes the elements from i - k / 2 on */
    AR_CONVOLVE_VALID = 2, /* |n - k| + 1: wherever one lies within the other, on every axis */
} ar_convolve_mode;

typedef enum {
    /* Whichever is quicker, with the direct method's NaNs and infinities. Before it takes the FFT
     * it evaluates the operands and waits for their sizes, so that an outlier spoils only the
     * results that it is a term of. Infinities, and NaN among weights or complex numbers, take the
     * direct method's time. */
    AR_CONVOLVE_AUTO = 0,
    AR_CONVOLVE_DIRECT = 1,
    /* For floats its error is relative to the largest results, and one NaN or infinity spoils them
       all. */
    AR_CONVOLVE_FFT = 2,
} ar_convolve_method;

/* A member that is 0 takes its default. */
typedef struct {
    size_t size; /* sizeof(ar_convolve_options) */
    ar_convolve_mode mode;
    ar_convolve_method method;
    ar_pad_mode boundary; /* what lies around `a`, unless valid; see arrayrt/filters.h */
    double value;         /* the constant of AR_PAD_CONSTANT */
    /* For AR_CONVOLVE_SAME: one for each axis of the weights, or one for all. It moves the window
     * to lower positions in a correlation and to higher ones in a convolution, but not off element
     * i. It is the origin of scipy.ndimage.correlate. That of scipy.ndimage.convolve is 1 less
     * along an axis with an even number of weights. */
    ar_shape origin;
    /* Added to `value`, for the integers that a double does not hold. */
    int64_t integer_value;
    /* A weight of 0 takes nothing from a NaN or an infinity, as in scipy.ndimage.convolve. Not for
     * AR_CONVOLVE_FFT. */
    bool skip_zeros;
} ar_convolve_options;

/* `weights` has 1 to 3 axes and is not empty. It slides along as many last axes of `a`, and any
 * others are a batch. An empty axis stays empty. `options` may be null.
 *
 * Zeros around the array are terms too, which matters under a weight that is not finite, unless the
 * array is no larger than the weights.
 *
 * The result has the operands' common type if that is a float or complex one. Integers and bools
 * give i64, or u64 if that type is unsigned, as in ar_sum: they are exact by every method, and wrap
 * around. Under more than 32 weights, wide integers may be evaluated to find the largest. A
 * constant that is no integer makes them f64. */
AR_API ar_array ar_convolve(ar_array a, ar_array weights, const ar_convolve_options *options);
/* The convolution with the weights reversed and conjugated. */
AR_API ar_array ar_correlate(ar_array a, ar_array weights, const ar_convolve_options *options);

#endif
