/* AR_ROUTINE_GEMM, in a build that has cuBLAS. */
#ifndef AR_BACKEND_CUDA_GEMM_H
#define AR_BACKEND_CUDA_GEMM_H

#include "backend/cuda/common/context.h"

/* The `prepare` of an ar_routine. */
ar_status ar_cuda_gemm(ar_context *context, const void *given, ar_program **program,
                       ar_error *error);
/* gemm_addend.c: the same for a product with a C, once cuBLAS is open. */
ar_status ar_cuda_gemm_with_addend(ar_context *context, const ar_gemm *problem,
                                   ar_program **program, ar_error *error);

#endif
