/* Matrix products through cuBLAS, which is opened at first use. */
#include "backend/cuda/gemm.h"

#include "backend/cuda/common/optional.h"

#include <cublas_v2.h>
#include <stdlib.h>

#define CUBLAS_FUNCTIONS(X)                                                                        \
    X(cublasCreate)                                                                                \
    X(cublasDestroy)                                                                               \
    X(cublasSetStream)                                                                             \
    X(cublasSetWorkspace)                                                                          \
    X(cublasGetStatusString)                                                                       \
    X(cublasSetMathMode)                                                                           \
    X(cublasGemmEx_64)                                                                             \
    X(cublasGemmStridedBatchedEx_64)

/* What cuBLAS asks for on recent GPUs. Without a workspace it would allocate under a capture. */
#define WORKSPACE_BYTES ((size_t)32 << 20)

typedef struct {
    CUBLAS_FUNCTIONS(AR_MEMBER)
    cublasHandle_t handle; /* serves all of a context's products, and lasts as long as it */
} cublas_table;

typedef struct {
    ar_program base;
    const ar_context *context;
    ar_gemm problem;
} gemm_program;

static cublas_table *cublas(const ar_context *context)
{
    return context->cublas;
}

static ar_status check(const ar_context *context, cublasStatus_t result, const char *what,
                       ar_error *error)
{
    if (result == CUBLAS_STATUS_SUCCESS)
        return AR_OK;
    ar_error_format(error, result == CUBLAS_STATUS_ALLOC_FAILED ? AR_ERR_MEMORY : AR_ERR_RUNTIME,
                    "%s failed on %s: %s", what, context->toolchain->device,
                    cublas(context)->cublasGetStatusString(result));
    return ar_cuda_library_failed(context, error);
}
#define CUBLAS(function, ...)                                                                      \
    check(context, cublas(context)->function(__VA_ARGS__), #function, error)

static ar_status load(ar_context *context, ar_error *error)
{
    static const char *const names[] = {CUBLAS_FUNCTIONS(AR_SYMBOL) NULL};
    static const ar_cuda_library library = {.title = "cuBLAS",
                                            .purpose = "a matrix product",
                                            .sonames = {"libcublas.so.13", "libcublas.so.12"},
                                            .names = names,
                                            .table_bytes = sizeof(cublas_table)};
    return ar_cuda_require(context, &library, &context->cublas, error);
}

/* Setting the stream discards the workspace, so it comes first. */
static ar_status equip(const ar_context *context, cublasHandle_t handle, ar_error *error)
{
    union {
        CUdeviceptr address;
        void *pointer;
    } workspace;
    AR_TRY(CUBLAS(cublasSetStream, handle, context->stream));
    AR_TRY(CUBLAS(cublasSetMathMode, handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    AR_TRY(AR_CU(cuMemAlloc, &workspace.address, WORKSPACE_BYTES));
    ar_status status = CUBLAS(cublasSetWorkspace, handle, workspace.pointer, WORKSPACE_BYTES);
    if (status != AR_OK)
        ar_cu.cuMemFree(workspace.address);
    return status;
}

static ar_status make_handle(ar_context *context, ar_error *error)
{
    cublasHandle_t handle;
    AR_TRY(CUBLAS(cublasCreate, &handle));
    ar_status status = equip(context, handle, error);
    if (status == AR_OK)
        cublas(context)->handle = handle;
    else
        cublas(context)->cublasDestroy(handle);
    return status;
}

/* cuBLAS is column-major, so it is asked for C' = B' A'. CUBLAS_COMPUTE_32F rules out TF32. */
static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    static const _Alignas(16) float one_f32[2] = {1, 0};
    static const _Alignas(16) double one_f64[2] = {1, 0}, zero[2] = {0, 0};
    const gemm_program *self = (gemm_program *)program;
    const ar_context *context = self->context;
    const ar_gemm *p = &self->problem;
    bool wide = p->dtype == AR_F64 || p->dtype == AR_C128;
    const void *one = wide ? (const void *)one_f64 : one_f32;
    cudaDataType type = ar_cuda_type(p->dtype);
    cublasComputeType_t compute = wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    cublasOperation_t a_form = p->transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                      b_form = p->transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
    int64_t a_pitch = p->transpose_a ? p->m : p->k, b_pitch = p->transpose_b ? p->k : p->n;
    if (p->batch == 1)
        return CUBLAS(cublasGemmEx_64, cublas(context)->handle, b_form, a_form, p->n, p->m, p->k,
                      one, call->buffers[1], type, b_pitch, call->buffers[0], type, a_pitch, zero,
                      call->buffers[2], type, p->n, compute, CUBLAS_GEMM_DEFAULT);
    return CUBLAS(cublasGemmStridedBatchedEx_64, cublas(context)->handle, b_form, a_form, p->n,
                  p->m, p->k, one, call->buffers[1], type, b_pitch, p->single_b ? 0 : p->k * p->n,
                  call->buffers[0], type, a_pitch, p->single_a ? 0 : p->m * p->k, zero,
                  call->buffers[2], type, p->n, p->m * p->n, p->batch, compute,
                  CUBLAS_GEMM_DEFAULT);
}

static void destroy(ar_program *program)
{
    free(program);
}

ar_status ar_cuda_gemm(ar_context *context, const void *given, ar_program **program,
                       ar_error *error)
{
    const ar_gemm *problem = given;
    AR_TRY(load(context, error));
    if (!cublas(context)->handle) {
        AR_TRY(ar_cuda_enter(context, error));
        ar_status status = make_handle(context, error);
        ar_cuda_leave();
        AR_TRY(status);
    }
    gemm_program *self = malloc(sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    *self = (gemm_program){{.launch = launch, .destroy = destroy}, context, *problem};
    *program = &self->base;
    return AR_OK;
}
