#include "backend/cuda/driver.h"

#include <dlfcn.h>

ar_driver_table ar_cu;

ar_status ar_cuda_check(CUresult result, const char *what, ar_error *error)
{
    if (result == CUDA_SUCCESS)
        return AR_OK;
    const char *name = NULL, *text = NULL;
    ar_cu.cuGetErrorName(result, &name);
    ar_cu.cuGetErrorString(result, &text);
    ar_status status = result == CUDA_ERROR_OUT_OF_MEMORY ? AR_ERR_MEMORY : AR_ERR_RUNTIME;
    return AR_FAIL(error, status, "%s failed: %s (%s, %d)", what, text ? text : "no description",
                   name ? name : "unknown error", (int)result);
}

static const char *init_advice(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_STUB_LIBRARY:
        return "libcuda.so.1 is the toolkit's stub, not a driver; take its folder off "
               "LD_LIBRARY_PATH";
    case CUDA_ERROR_NO_DEVICE:
        return "the driver sees no GPU; check CUDA_VISIBLE_DEVICES";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return "libcuda.so.1 does not match the kernel's driver; after an upgrade, reboot";
    default:
        return "the NVIDIA driver did not start";
    }
}

ar_status ar_cuda_load_driver(ar_error *error)
{
    static const char *const names[] = {AR_DRIVER_FUNCTIONS(AR_SYMBOL) NULL};
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return AR_FAIL(error, AR_ERR_BACKEND, "no NVIDIA driver is installed: %s", dlerror());
    AR_TRY(ar_bind_symbols(library, names, &ar_cu, error));
    CUresult result = ar_cu.cuInit(0);
    if (ar_cuda_check(result, "cuInit", error) == AR_OK)
        return AR_OK;
    ar_error_prefix(error, init_advice(result));
    return AR_ERR_BACKEND;
}
