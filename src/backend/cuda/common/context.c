/* Makes a context current on the calling thread, and takes that back. */
#include "backend/cuda/common/context.h"

ar_status ar_cuda_enter(const ar_context *context, ar_error *error)
{
    return AR_CU(cuCtxPushCurrent, context->primary);
}

void ar_cuda_leave(void)
{
    CUcontext popped;
    ar_cu.cuCtxPopCurrent(&popped);
}

bool ar_cuda_enter_idle(const ar_context *context)
{
    if (ar_cu.cuCtxPushCurrent(context->primary) != CUDA_SUCCESS)
        return false;
    ar_cu.cuStreamSynchronize(context->stream);
    return true;
}
