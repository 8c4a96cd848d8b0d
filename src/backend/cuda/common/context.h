/* An open GPU. The CUDA backend works in the device's primary context, on a stream of its own, and
 * leaves the caller's current context as it found it.
 *
 * The layers of this folder, from the lowest: driver.h; libraries.h and nvrtc.h; toolchain.h; this;
 * kernel.h and optional.h. The routines build on those, and plugin.c on all. */
#ifndef AR_BACKEND_CUDA_COMMON_CONTEXT_H
#define AR_BACKEND_CUDA_COMMON_CONTEXT_H

#include "backend/cuda/common/toolchain.h"

struct ar_context {
    const ar_host *host;
    ar_counters *counters;
    CUcontext primary;
    CUstream stream;
    const ar_toolchain *toolchain;
    void *bounce;             /* pinned memory for small downloads */
    void *cublas, *cufft;     /* the tables of cublas.c and fft.c, null until first used */
    struct ar_solver *solver; /* dense/libraries.h's, likewise */
};

/* The context is current between these two. It already is within a program's `launch`. */
ar_status ar_cuda_enter(const ar_context *context, ar_error *error);
void ar_cuda_leave(void);
/* Enters the context once its queued work is done, to free something. Leave it if this is true. */
bool ar_cuda_enter_idle(const ar_context *context);

static inline CUdeviceptr ar_cuda_address(ar_memory memory)
{
    return (CUdeviceptr)(uintptr_t)memory;
}

#endif
