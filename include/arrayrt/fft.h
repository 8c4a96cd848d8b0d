/* Discrete Fourier transforms of any length, batched over the leading axes. f32 and c64 give c64;
 * all else gives c128. The forward transform is not scaled, and the inverse divides by the number
 * of points. */
#ifndef ARRAYRT_FFT_H
#define ARRAYRT_FFT_H

#include <arrayrt/types.h>

/* Along the last axis. */
AR_API ar_array ar_fft(ar_array a);
AR_API ar_array ar_ifft(ar_array a);

/* Along the last two axes. */
AR_API ar_array ar_fft2(ar_array a);
AR_API ar_array ar_ifft2(ar_array a);

#endif
