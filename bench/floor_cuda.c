/* A CUDA device's floors: a copy within its memory, and the launch of an empty kernel. The driver
 * is opened at run time and declared here, so this builds without the toolkit. */
#include "floor.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define COPY_BYTES (sizeof(float) << 28)
#define STREAM_NON_BLOCKING 1

#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuGetErrorString, int, const char **)                                                        \
    X(cuInit, unsigned)                                                                            \
    X(cuDeviceGet, int *, int)                                                                     \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuDevicePrimaryCtxRelease_v2, int)                                                           \
    X(cuCtxSetCurrent, void *)                                                                     \
    X(cuStreamCreate, void **, unsigned)                                                           \
    X(cuStreamSynchronize, void *)                                                                 \
    X(cuMemAlloc_v2, uint64_t *, size_t)                                                           \
    X(cuMemsetD32Async, uint64_t, unsigned, size_t, void *)                                        \
    X(cuMemcpyDtoDAsync_v2, uint64_t, uint64_t, size_t, void *)                                    \
    X(cuModuleLoadData, void **, const void *)                                                     \
    X(cuModuleGetFunction, void **, void *, const char *)                                          \
    X(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,          \
      unsigned, void *, void **, void **)

typedef struct {
#define DECLARE(name, ...) int (*(name))(__VA_ARGS__);
    DRIVER_FUNCTIONS(DECLARE)
    void *stream, *kernel;
    uint64_t to, from;
} cuda;

static const char empty_kernel[] = ".version 7.0\n"
                                   ".target sm_75\n"
                                   ".address_size 64\n"
                                   ".visible .entry empty()\n"
                                   "{\n"
                                   "ret;\n"
                                   "}\n";

static bool succeeded(const cuda *gpu, const char *function, int result)
{
    if (result == 0)
        return true;
    const char *cause = NULL;
    gpu->cuGetErrorString(result, &cause);
    fprintf(stderr, "bench_floor: %s: %s (%d)\n", function, cause ? cause : "failed", result);
    return false;
}

#define CALL(gpu, function, ...) succeeded(gpu, #function, (gpu)->function(__VA_ARGS__))

static bool load_function(void *library, const char *name, void *slot)
{
    void *address = dlsym(library, name);
    memcpy(slot, &address, sizeof address);
    return address != NULL;
}

static bool load_driver(cuda *gpu)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
#define LOAD(name, ...) &&load_function(library, #name, &gpu->name)
    if (library DRIVER_FUNCTIONS(LOAD))
        return true;
    fprintf(stderr, "bench_floor: no usable CUDA driver: %s\n", dlerror());
    return false;
}

static bool prepare(cuda *gpu, void *context)
{
    void *module;
    return CALL(gpu, cuCtxSetCurrent, context) &&
           CALL(gpu, cuStreamCreate, &gpu->stream, STREAM_NON_BLOCKING) &&
           CALL(gpu, cuModuleLoadData, &module, empty_kernel) &&
           CALL(gpu, cuModuleGetFunction, &gpu->kernel, module, "empty") &&
           CALL(gpu, cuMemAlloc_v2, &gpu->to, COPY_BYTES) &&
           CALL(gpu, cuMemAlloc_v2, &gpu->from, COPY_BYTES) &&
           CALL(gpu, cuMemsetD32Async, gpu->from, 0x3f19999a, COPY_BYTES / 4, gpu->stream) &&
           CALL(gpu, cuStreamSynchronize, gpu->stream);
}

static bool copy_batch(void *state, int calls)
{
    const cuda *gpu = state;
    for (int i = 0; i < calls; i++)
        if (!CALL(gpu, cuMemcpyDtoDAsync_v2, gpu->to, gpu->from, COPY_BYTES, gpu->stream))
            return false;
    return CALL(gpu, cuStreamSynchronize, gpu->stream);
}

static bool launch_batch(void *state, int calls)
{
    const cuda *gpu = state;
    for (int i = 0; i < calls; i++)
        if (!CALL(gpu, cuLaunchKernel, gpu->kernel, 1, 1, 1, 32, 1, 1, 0, gpu->stream, NULL, NULL))
            return false;
    return CALL(gpu, cuStreamSynchronize, gpu->stream);
}

bool measure_cuda_floors(int device)
{
    cuda gpu = {0};
    int handle;
    void *context;
    if (!load_driver(&gpu) || !CALL(&gpu, cuInit, 0) || !CALL(&gpu, cuDeviceGet, &handle, device) ||
        !CALL(&gpu, cuDevicePrimaryCtxRetain, &context, handle))
        return false;
    bool ok = prepare(&gpu, context) && measure_floor("memcpy", 2 * COPY_BYTES, copy_batch, &gpu) &&
              measure_floor("bare_launch", 0, launch_batch, &gpu);
    /* This frees all that was made in the context. */
    return CALL(&gpu, cuDevicePrimaryCtxRelease_v2, handle) && ok;
}
