/* The methods of convolution. They follow the rules of ops/core/build.h. */
#ifndef AR_OPS_FILTERS_CONVOLUTION_H
#define AR_OPS_FILTERS_CONVOLUTION_H

#include "ops/filters/window.h"

/* The arguments of ar_window_sum. */
typedef struct {
    ar_node *array, *weights;
    bool reversed;
    ar_window window;
} ar_convolution;

/* methods.c */
/* Exchanges the operands if the array is no larger and has zeros around it. False on failure. */
bool ar_slide_the_smaller(ar_call *call, ar_convolution *c);
/* Makes what lies around the array a part of it, unless that is zeros. False on failure. */
bool ar_take_in_margins(ar_call *call, ar_convolution *c);
/* How many times quicker the FFT is than the direct method; 0 if it cannot be used. */
double ar_gain_of_fft(const ar_convolution *c);
ar_node *ar_convolve_directly(ar_call *call, const ar_convolution *c);
/* Of floats or complex numbers. The array is not empty. */
ar_node *ar_convolve_by_fft(ar_call *call, ar_convolution c);

/* The next two may evaluate, and so let go of the lock: bundle looked-up operands first. */

/* outliers.c. AR_CONVOLVE_AUTO for floats. It lets go of the nodes that the call has made. */
ar_node *ar_convolve_safely(ar_call *call, ar_convolution c);

/* whole_sums.c. For integers and bools, as i64 or u64. `more` is added to the constant. */
ar_node *ar_convolve_exactly(ar_call *call, ar_convolution c, int64_t more,
                             ar_convolve_method method);
/* Whether that serves operands of this common type. */
bool ar_sums_are_whole(ar_dtype dtype, ar_boundary boundary);

#endif
