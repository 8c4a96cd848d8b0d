/* Opens cuBLAS, and makes a context's handle. */
#include "backend/cuda/cublas.h"

ar_status ar_cublas_check(const ar_context *context, cublasStatus_t result, const char *what,
                          ar_error *error)
{
    if (result == CUBLAS_STATUS_SUCCESS)
        return AR_OK;
    ar_error_format(error, result == CUBLAS_STATUS_ALLOC_FAILED ? AR_ERR_MEMORY : AR_ERR_RUNTIME,
                    "%s failed on %s: %s", what, context->toolchain->device,
                    ar_cublas(context)->cublasGetStatusString(result));
    return ar_cuda_library_failed(context, error);
}

static ar_status load(ar_context *context, ar_error *error)
{
    static const char *const names[] = {AR_CUBLAS_FUNCTIONS(AR_SYMBOL) NULL};
    static const ar_cuda_library library = {.title = "cuBLAS",
                                            .purpose = "a matrix product",
                                            .sonames = {"libcublas.so.13", "libcublas.so.12"},
                                            .names = names,
                                            .table_bytes = sizeof(ar_cublas_table)};
    return ar_cuda_require(context, &library, &context->cublas, error);
}

/* Setting the stream discards the workspace, so it comes first. */
static ar_status equip(const ar_context *context, cublasHandle_t handle, ar_error *error)
{
    union {
        CUdeviceptr address;
        void *pointer;
    } workspace;
    AR_TRY(AR_CUBLAS(cublasSetStream, handle, context->stream));
    AR_TRY(AR_CUBLAS(cublasSetMathMode, handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    AR_TRY(AR_CU(cuMemAlloc, &workspace.address, AR_CUBLAS_WORKSPACE_BYTES));
    ar_status status =
        AR_CUBLAS(cublasSetWorkspace, handle, workspace.pointer, AR_CUBLAS_WORKSPACE_BYTES);
    if (status == AR_OK)
        ar_cublas(context)->workspace = workspace.pointer;
    else
        ar_cu.cuMemFree(workspace.address);
    return status;
}

static ar_status make_handle(ar_context *context, ar_error *error)
{
    cublasHandle_t handle;
    AR_TRY(AR_CUBLAS(cublasCreate, &handle));
    ar_status status = equip(context, handle, error);
    if (status == AR_OK)
        ar_cublas(context)->handle = handle;
    else
        ar_cublas(context)->cublasDestroy(handle);
    return status;
}

ar_status ar_open_cublas(ar_context *context, ar_error *error)
{
    AR_TRY(load(context, error));
    if (ar_cublas(context)->handle)
        return AR_OK;
    AR_TRY(ar_cuda_enter(context, error));
    ar_status status = make_handle(context, error);
    ar_cuda_leave();
    return status;
}
