/* What a GPU is, for people and for the JIT. */
#ifndef AR_BACKEND_CUDA_DEVICES_H
#define AR_BACKEND_CUDA_DEVICES_H

#include "backend/cuda/common/context.h"

ar_status ar_cuda_device_info(int id, ar_device_info *info, ar_error *error);
/* Fills in the target, and the context's toolchain. Fails if no NVRTC serves the GPU. */
ar_status ar_cuda_describe_target(int id, ar_context *context, ar_target *target, ar_error *error);

#endif
