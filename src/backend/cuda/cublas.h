/* cuBLAS, which is opened at first use, and what the two kinds of product share. */
#ifndef AR_BACKEND_CUDA_CUBLAS_H
#define AR_BACKEND_CUDA_CUBLAS_H

#include "backend/cuda/common/optional.h"
#include "base/gemm.h"

#include <cublasLt.h>
#include <cublas_v2.h>

/* Those of cuBLASLt are found through cuBLAS, which loads it. */
#define AR_CUBLAS_FUNCTIONS(X)                                                                     \
    X(cublasCreate)                                                                                \
    X(cublasDestroy)                                                                               \
    X(cublasSetStream)                                                                             \
    X(cublasSetWorkspace)                                                                          \
    X(cublasGetStatusString)                                                                       \
    X(cublasSetMathMode)                                                                           \
    X(cublasGemmEx_64)                                                                             \
    X(cublasGemmStridedBatchedEx_64)                                                               \
    X(cublasLtMatmulDescCreate)                                                                    \
    X(cublasLtMatmulDescDestroy)                                                                   \
    X(cublasLtMatmulDescSetAttribute)                                                              \
    X(cublasLtMatrixLayoutCreate)                                                                  \
    X(cublasLtMatrixLayoutDestroy)                                                                 \
    X(cublasLtMatrixLayoutSetAttribute)                                                            \
    X(cublasLtMatmulPreferenceCreate)                                                              \
    X(cublasLtMatmulPreferenceDestroy)                                                             \
    X(cublasLtMatmulPreferenceSetAttribute)                                                        \
    X(cublasLtMatmulAlgoGetHeuristic)                                                              \
    X(cublasLtMatmul)

/* What cuBLAS asks for on recent GPUs. Without a workspace it would allocate under a capture. */
#define AR_CUBLAS_WORKSPACE_BYTES ((size_t)32 << 20)

typedef struct {
    AR_CUBLAS_FUNCTIONS(AR_MEMBER)
    /* These serve all of a context's products, and last as long as it. */
    cublasHandle_t handle;
    void *workspace;
} ar_cublas_table;

static inline ar_cublas_table *ar_cublas(const ar_context *context)
{
    return context->cublas;
}

/* Makes the context's table, unless it has one. */
ar_status ar_open_cublas(ar_context *context, ar_error *error);
ar_status ar_cublas_check(const ar_context *context, cublasStatus_t result, const char *what,
                          ar_error *error);
/* Calls a function, where `context` and `error` are in scope. */
#define AR_CUBLAS(function, ...)                                                                   \
    ar_cublas_check(context, ar_cublas(context)->function(__VA_ARGS__), #function, error)

static inline bool ar_is_wide_gemm(const ar_gemm *gemm)
{
    return ar_dtypes[gemm->dtype].part == AR_F64;
}

/* CUBLAS_COMPUTE_32F rules out TF32. */
static inline cublasComputeType_t ar_cublas_compute(const ar_gemm *gemm)
{
    return ar_is_wide_gemm(gemm) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
}

static inline cublasOperation_t ar_cublas_form(const ar_gemm_operand *operand)
{
    return operand->transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

/* The first element of the operand that is in a launch's buffer `number`. */
static inline const void *ar_cublas_first(const ar_gemm *gemm, const ar_gemm_operand *operand,
                                          const ar_launch *launch, int number)
{
    return (const char *)launch->buffers[number] + operand->offset * ar_dtypes[gemm->dtype].size;
}

/* A real factor in the type that is computed in, which may be complex. */
typedef union {
    _Alignas(16) double wide[2];
    float narrow[2];
} ar_cublas_factor;

static inline ar_cublas_factor ar_cublas_factor_of(const ar_gemm *gemm, double value)
{
    return ar_is_wide_gemm(gemm) ? (ar_cublas_factor){.wide = {value}}
                                 : (ar_cublas_factor){.narrow = {(float)value}};
}

#endif
