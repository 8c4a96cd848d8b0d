/* Which NVRTC compiles for a GPU, and for what target. Two GPUs may need different ones. */
#ifndef AR_BACKEND_CUDA_COMMON_TOOLCHAIN_H
#define AR_BACKEND_CUDA_COMMON_TOOLCHAIN_H

#include "backend/cuda/common/nvrtc.h"

typedef struct {
    int id;
    int capability;   /* 86 for 8.6 */
    char device[384]; /* for messages: its number, name, capability and driver */
    ar_nvrtc nvrtc;
    ar_architecture architecture;
    ar_error failure; /* if its status is not AR_OK, why no NVRTC serves */
} ar_toolchain;

/* Chooses for every GPU, once. Fails if there is no NVRTC that the driver could use. */
ar_status ar_choose_toolchains(const ar_host *host, int device_count, ar_error *error);
ar_status ar_find_toolchain(int id, const ar_toolchain **toolchain, ar_error *error);
void ar_describe_toolchains(char *text, size_t capacity);

#endif
