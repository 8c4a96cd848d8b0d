/* The work that the CUDA backend offers by name. */
#ifndef AR_BACKEND_CUDA_ROUTINES_H
#define AR_BACKEND_CUDA_ROUTINES_H

#include "backend/cuda/common/context.h"

extern const ar_routine ar_cuda_routines[];

#endif
