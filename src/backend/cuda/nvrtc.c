/* Compiling with NVRTC, which needs no GPU. */
#include "backend/cuda/context.h"
#include "base/text.h"
#include "base/util.h"

#include <dlfcn.h>
#include <limits.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NVRTC_FUNCTIONS(X)                                                                         \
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

#define MAX_ARCHITECTURES 64
/* Contraction would make a value depend on what it was fused with. */
#define NO_CONTRACTION "--fmad=false"

static struct {
    NVRTC_FUNCTIONS(AR_MEMBER)
} nvrtc;

static int major, minor, architectures[MAX_ARCHITECTURES], architecture_count;

/* Compiling opens a sibling library by name, which some builds cannot find by themselves. */
static void preload_builtins(void *library)
{
    char folder[PATH_MAX], path[PATH_MAX + 64];
    if (dlinfo(library, RTLD_DI_ORIGIN, folder) != 0)
        return;
    snprintf(path, sizeof path, "%s/libnvrtc-builtins.so.%d.%d", folder, major, minor);
    dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

ar_status ar_nvrtc_load(ar_error *error)
{
    static const char *const names[] = {NVRTC_FUNCTIONS(AR_SYMBOL) NULL};
    static const char *const sonames[] = {"libnvrtc.so.13", "libnvrtc.so.12", NULL};
    int driver = 0;
    ar_cu.cuDriverGetVersion(&driver);
    /* A driver loads no code from a newer major version. */
    void *library;
    AR_TRY(ar_cuda_open_library(sonames + (driver < 13000), &library, error));
    AR_TRY(ar_bind_symbols(library, names, &nvrtc, error));
    if (nvrtc.nvrtcVersion(&major, &minor) ||
        nvrtc.nvrtcGetNumSupportedArchs(&architecture_count) || architecture_count < 1 ||
        architecture_count > MAX_ARCHITECTURES || nvrtc.nvrtcGetSupportedArchs(architectures))
        return AR_FAIL(error, AR_ERR_BACKEND, "NVRTC does not say what it can compile for");
    preload_builtins(library);
    return AR_OK;
}

void ar_nvrtc_describe(char *text, size_t capacity)
{
    snprintf(text, capacity, "NVRTC %d.%d", major, minor);
}

/* Machine code runs on later minor versions of its own major one, and PTX on anything later. */
ar_status ar_nvrtc_choose(int capability, ar_architecture *architecture, ar_error *error)
{
    int best = 0;
    for (int i = 0; i < architecture_count; i++)
        if (architectures[i] <= capability && architectures[i] > best)
            best = architectures[i];
    if (!best)
        return AR_FAIL(error, AR_ERR_BACKEND,
                       "the GPU has compute capability %d.%d, and NVRTC %d.%d compiles "
                       "for nothing older than %d.%d",
                       capability / 10, capability % 10, major, minor, architectures[0] / 10,
                       architectures[0] % 10);
    *architecture = (ar_architecture){best, best / 10 != capability / 10};
    return AR_OK;
}

static ar_status report(nvrtcProgram program, nvrtcResult result, const char *target,
                        ar_error *error)
{
    size_t bytes = 0;
    nvrtc.nvrtcGetProgramLogSize(program, &bytes);
    char *log = calloc(1, bytes + 1);
    if (log)
        nvrtc.nvrtcGetProgramLog(program, log);
    ar_error_format(error, AR_ERR_COMPILE, "NVRTC %d.%d failed on a kernel (%s, %s):\n%s", major,
                    minor, target, nvrtc.nvrtcGetErrorString(result), log ? log : "");
    free(log);
    return AR_ERR_COMPILE;
}

static ar_status compile(const char *source, const char *target, bool is_ptx, void **image,
                         size_t *bytes, ar_error *error)
{
    nvrtcProgram program;
    nvrtcResult result = nvrtc.nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL);
    if (result)
        return AR_FAIL(error, AR_ERR_COMPILE, "NVRTC failed: %s",
                       nvrtc.nvrtcGetErrorString(result));
    const char *options[] = {target, NO_CONTRACTION, "-w"};
    result = nvrtc.nvrtcCompileProgram(program, AR_COUNT(options), options);
    if (!result)
        result = (is_ptx ? nvrtc.nvrtcGetPTXSize : nvrtc.nvrtcGetCUBINSize)(program, bytes);
    *image = result ? NULL : malloc(*bytes);
    if (*image)
        result = (is_ptx ? nvrtc.nvrtcGetPTX : nvrtc.nvrtcGetCUBIN)(program, *image);
    ar_status status = result   ? report(program, result, target, error)
                       : *image ? AR_OK
                                : AR_FAIL_MEMORY(error);
    if (status != AR_OK)
        free(*image);
    nvrtc.nvrtcDestroyProgram(&program);
    return status;
}

ar_status ar_nvrtc_image(ar_context *context, const char *source, void **image, ar_error *error)
{
    ar_architecture architecture = context->architecture;
    ar_word target =
        ar_word_of("-arch=%s_%d", architecture.is_ptx ? "compute" : "sm", architecture.number);
    ar_text text = {0};
    ar_text_add(&text, "nvrtc %d.%d %s " NO_CONTRACTION "\n%s", major, minor, target.text, source);
    char *key = ar_text_finish(&text);
    if (!key)
        return AR_FAIL_MEMORY(error);
    size_t bytes = 0;
    ar_status status = AR_OK;
    *image = context->host->cache_load(key, strlen(key), &bytes);
    if (*image) {
        context->counters->disk_hits++;
    } else {
        context->counters->compilations++;
        status = compile(source, target.text, architecture.is_ptx, image, &bytes, error);
        if (status == AR_OK)
            context->host->cache_store(key, strlen(key), *image, bytes);
    }
    free(key);
    return status;
}
