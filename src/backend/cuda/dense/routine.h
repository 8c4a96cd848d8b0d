/* AR_ROUTINE_DENSE, in a build that has cuSOLVER. */
#ifndef AR_BACKEND_CUDA_DENSE_ROUTINE_H
#define AR_BACKEND_CUDA_DENSE_ROUTINE_H

#include "backend/cuda/common/context.h"

/* The `prepare` of an ar_routine. */
ar_status ar_cuda_dense(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error);

#endif
