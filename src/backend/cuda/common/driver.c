/* Opens the CUDA driver, and turns its results into errors that say what to do. */
#include "backend/cuda/common/driver.h"

#include <dlfcn.h>

ar_driver_table ar_cu;
int ar_cuda_driver_version;

ar_label ar_cuda_version_text(int version)
{
    return ar_label_of("%d.%d", version / 1000, version % 1000 / 10);
}

/* The bare numbers are codes that CUDA 12's header lacks. */
bool ar_cuda_is_fault(CUresult result)
{
    switch ((int)result) {
    case 226: /* CUDA_ERROR_CONTAINED */
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case 721: /* CUDA_ERROR_TENSOR_MEMORY_LEAK */
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
        return true;
    default:
        return false;
    }
}

static ar_status status_of(CUresult result)
{
    return ar_cuda_is_fault(result)                       ? AR_ERR_FAULT
           : result == CUDA_ERROR_OUT_OF_MEMORY           ? AR_ERR_MEMORY
           : result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ? AR_ERR_LIMIT
                                                          : AR_ERR_RUNTIME;
}

static const char *advice_for(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_NOT_INITIALIZED:
        return "if this process was forked from one that had used CUDA, it cannot use a GPU; "
               "fork earlier, or exec";
    case CUDA_ERROR_DEINITIALIZED:
        return "the process is exiting; finish with the GPU before main returns";
    case CUDA_ERROR_STUB_LIBRARY:
        return "libcuda.so.1 is the toolkit's stub, not a driver; take its folder off "
               "LD_LIBRARY_PATH";
    case CUDA_ERROR_NO_DEVICE:
        return "the driver sees no GPU; check CUDA_VISIBLE_DEVICES";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
        return "libcuda.so.1 does not match the kernel's driver; after an upgrade, reboot";
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return "libcuda.so.1 is a forward-compatibility package's, which this GPU cannot use; "
               "take its folder off the loader's path";
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_IMAGE:
        return "update the driver, or name in AR_NVRTC an NVRTC that is no newer than it";
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
        return "the driver may not or cannot compile PTX; install an NVRTC that knows this GPU";
    default:
        return NULL;
    }
}

ar_status ar_cuda_check(CUresult result, const char *what, ar_error *error)
{
    if (result == CUDA_SUCCESS)
        return AR_OK;
    const char *name = NULL, *text = NULL, *advice = advice_for(result);
    ar_cu.cuGetErrorName(result, &name);
    ar_cu.cuGetErrorString(result, &text);
    ar_status status = status_of(result);
    return AR_FAIL(error, status, "%s failed: %s (%s, %d)%s%s", what,
                   text ? text : "no description", name ? name : "unknown error", (int)result,
                   advice ? ": " : "", advice ? advice : "");
}

ar_status ar_cuda_load_driver(const ar_host *host, ar_error *error)
{
    static const char *const names[] = {AR_DRIVER_FUNCTIONS(AR_SYMBOL) NULL};
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return AR_FAIL(error, AR_ERR_BACKEND, "no NVIDIA driver is installed: %s", dlerror());
    if (ar_bind_symbols(library, names, &ar_cu, error) != AR_OK) {
        ar_error_prefix(error, "the NVIDIA driver is too old; install 525 or later, for CUDA 12");
        return AR_ERR_BACKEND;
    }
    if (AR_CU(cuInit, 0) != AR_OK || AR_CU(cuDriverGetVersion, &ar_cuda_driver_version) != AR_OK) {
        ar_error_append(error, " (the driver's library is %s)", ar_library_path(library));
        return error->status = AR_ERR_BACKEND;
    }
    host->log("cuda: loaded %s, a driver for CUDA %s", ar_library_path(library),
              ar_cuda_version_text(ar_cuda_driver_version).text);
    return AR_OK;
}

int ar_cuda_attribute(CUdevice device, CUdevice_attribute which)
{
    int value = 0;
    ar_cu.cuDeviceGetAttribute(&value, which, device);
    return value;
}

int ar_cuda_capability(CUdevice device)
{
    return 10 * ar_cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           ar_cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}
