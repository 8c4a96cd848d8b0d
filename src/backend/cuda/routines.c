/* The table of routines, and the copy. */
#include "backend/cuda/routines.h"

#include "backend/cuda/dense/routine.h"
#include "backend/cuda/fft.h"
#include "backend/cuda/gemm.h"
#include "base/dense.h"
#include "base/program.h"

static ar_status copy(ar_program *program, const ar_launch *launch, ar_error *error)
{
    size_t bytes = (size_t)((const int64_t *)launch->arguments)[0];
    CUstream stream = ((ar_plain_program *)program)->context->stream;
    return AR_CU(cuMemcpyDtoDAsync, ar_cuda_address(launch->buffers[1]),
                 ar_cuda_address(launch->buffers[0]), bytes, stream);
}

static ar_status prepare_copy(ar_context *context, const void *problem, ar_program **program,
                              ar_error *error)
{
    return ar_make_plain_program(context, copy, problem, 0, program, error);
}

const ar_routine ar_cuda_routines[] = {
    {AR_ROUTINE_COPY, prepare_copy},
#ifdef AR_HAVE_CUBLAS
    {AR_ROUTINE_GEMM, ar_cuda_gemm},
#endif
#ifdef AR_HAVE_CUFFT
    {AR_ROUTINE_FFT, ar_cuda_fft},
#endif
#ifdef AR_HAVE_CUSOLVER
    {AR_ROUTINE_DENSE, ar_cuda_dense},
#endif
    {NULL, NULL},
};
