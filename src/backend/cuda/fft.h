/* AR_ROUTINE_FFT, in a build that has cuFFT. */
#ifndef AR_BACKEND_CUDA_FFT_H
#define AR_BACKEND_CUDA_FFT_H

#include "backend/cuda/common/context.h"

/* The `prepare` of an ar_routine. */
ar_status ar_cuda_fft(ar_context *context, const void *given, ar_program **program,
                      ar_error *error);

#endif
