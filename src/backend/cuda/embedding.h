/* What the CUDA backend gives to arrayrt/embed.h. */
#ifndef AR_BACKEND_CUDA_EMBEDDING_H
#define AR_BACKEND_CUDA_EMBEDDING_H

#include "backend/cuda/common/context.h"

extern const ar_embedding ar_cuda_embedding;

#endif
