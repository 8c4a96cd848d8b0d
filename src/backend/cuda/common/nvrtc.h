/* One NVRTC library, opened at run time, and compiling with it. */
#ifndef AR_BACKEND_CUDA_COMMON_NVRTC_H
#define AR_BACKEND_CUDA_COMMON_NVRTC_H

#include "backend/cuda/common/driver.h"

#include <nvrtc.h>

#define AR_NVRTC_FUNCTIONS(X)                                                                      \
    X(nvrtcVersion)                                                                                \
    X(nvrtcGetErrorString)                                                                         \
    X(nvrtcGetNumSupportedArchs)                                                                   \
    X(nvrtcGetSupportedArchs)                                                                      \
    X(nvrtcCreateProgram)                                                                          \
    X(nvrtcDestroyProgram)                                                                         \
    X(nvrtcCompileProgram)                                                                         \
    X(nvrtcGetProgramLogSize)                                                                      \
    X(nvrtcGetProgramLog)                                                                          \
    X(nvrtcGetCUBINSize)                                                                           \
    X(nvrtcGetCUBIN)                                                                               \
    X(nvrtcGetPTXSize)                                                                             \
    X(nvrtcGetPTX)

#define AR_MAX_ARCHITECTURES 64

typedef struct {
    AR_NVRTC_FUNCTIONS(AR_MEMBER)
    const char *path;
    int version; /* counted like the driver's */
    int architectures[AR_MAX_ARCHITECTURES], architecture_count;
} ar_nvrtc;

/* What NVRTC compiles for: 90 is sm_90, or compute_90 if the driver must finish the job. */
typedef struct {
    int number;
    bool is_ptx;
} ar_architecture;

/* Fails unless the library is an NVRTC that can compile. */
ar_status ar_nvrtc_open(void *library, ar_nvrtc *nvrtc, ar_error *error);
ar_label ar_nvrtc_name(const ar_nvrtc *nvrtc);
ar_label ar_architecture_name(ar_architecture architecture);

/* All that the image of this source depends on, to be released with free(). Null if memory ran out.
 */
char *ar_nvrtc_cache_key(const ar_nvrtc *nvrtc, ar_architecture architecture, const char *source);
/* Gives a module's image, to be released with free(). */
ar_status ar_nvrtc_compile(const ar_nvrtc *nvrtc, ar_architecture architecture, const char *source,
                           void **image, size_t *bytes, ar_error *error);

#endif
