/* Which NVRTC compiles for a GPU, and for what target. Two GPUs may need different ones. */
#ifndef AR_BACKEND_CUDA_TOOLCHAIN_H
#define AR_BACKEND_CUDA_TOOLCHAIN_H

#include "backend/cuda/driver.h"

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

typedef struct {
    int id;
    int capability;   /* 86 for 8.6 */
    char device[384]; /* for messages: its number, name, capability and driver */
    ar_nvrtc nvrtc;
    ar_architecture architecture;
    ar_error failure; /* if its status is not AR_OK, why no NVRTC serves */
} ar_toolchain;

/* toolchain.c. Chooses for every GPU, once. Fails if there is no NVRTC that the driver could use.
 */
ar_status ar_choose_toolchains(const ar_host *host, int device_count, ar_error *error);
ar_status ar_find_toolchain(int id, const ar_toolchain **toolchain, ar_error *error);
void ar_describe_toolchains(char *text, size_t capacity);

/* nvrtc.c. Fails unless the library is an NVRTC that can compile. */
ar_status ar_nvrtc_open(void *library, ar_nvrtc *nvrtc, ar_error *error);
ar_label ar_nvrtc_name(const ar_nvrtc *nvrtc);
ar_label ar_architecture_name(ar_architecture architecture);

#endif
