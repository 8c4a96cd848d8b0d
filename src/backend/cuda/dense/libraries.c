/* Opens cuSOLVER and cuBLAS for a context, makes their handles, and turns their results into
 * errors. */
#include "backend/cuda/dense/libraries.h"

#include "base/util.h"

#include <stdlib.h>

ar_status ar_check_cusolverDn(const ar_solver *solver, cusolverStatus_t result, const char *what,
                              ar_error *error)
{
    static const char *const names[] = {
        "SUCCESS",          "NOT_INITIALIZED", "ALLOC_FAILED",
        "INVALID_VALUE",    "ARCH_MISMATCH",   "MAPPING_ERROR",
        "EXECUTION_FAILED", "INTERNAL_ERROR",  "MATRIX_TYPE_NOT_SUPPORTED",
        "NOT_SUPPORTED"};
    if (result == CUSOLVER_STATUS_SUCCESS)
        return AR_OK;
    ar_error_format(error, result == CUSOLVER_STATUS_ALLOC_FAILED ? AR_ERR_MEMORY : AR_ERR_RUNTIME,
                    "%s failed on %s with status %d (%s)", what, solver->context->toolchain->device,
                    (int)result,
                    (unsigned)result < (unsigned)AR_COUNT(names) ? names[result] : "unknown");
    return ar_cuda_library_failed(solver->context, error);
}

ar_status ar_check_cublas(const ar_solver *solver, cublasStatus_t result, const char *what,
                          ar_error *error)
{
    const ar_cublas_table *table = solver->cublas;
    if (result == CUBLAS_STATUS_SUCCESS)
        return AR_OK;
    ar_error_format(error, result == CUBLAS_STATUS_ALLOC_FAILED ? AR_ERR_MEMORY : AR_ERR_RUNTIME,
                    "%s failed on %s: %s", what, solver->context->toolchain->device,
                    table->cublasGetStatusString(result));
    return ar_cuda_library_failed(solver->context, error);
}

/* cuBLAS is first, so that cuSOLVER, which links it, finds it wherever it came from. */
static ar_status load(ar_solver *solver, ar_error *error)
{
    static const char *const blas_names[] = {AR_CUBLAS_FUNCTIONS(AR_SYMBOL) NULL};
    static const char *const solver_names[] = {AR_CUSOLVER_FUNCTIONS(AR_SYMBOL) NULL};
    static const char *const newer_names[] = {"cusolverDnXgeev_bufferSize", "cusolverDnXgeev",
                                              NULL};
    static const ar_cuda_library cublas = {.title = "cuBLAS",
                                           .purpose = "a factorisation",
                                           .sonames = {"libcublas.so.13", "libcublas.so.12"},
                                           .names = blas_names,
                                           .table_bytes = sizeof(ar_cublas_table)};
    static const ar_cuda_library cusolver = {.title = "cuSOLVER",
                                             .purpose = "a factorisation",
                                             .sonames = {"libcusolver.so.12", "libcusolver.so.11"},
                                             .names = solver_names,
                                             .newer_names = newer_names,
                                             .table_bytes = sizeof(ar_cusolverDn_table)};
    AR_TRY(ar_cuda_require(solver->context, &cublas, &solver->cublas, error));
    return ar_cuda_require(solver->context, &cusolver, &solver->cusolverDn, error);
}

/* What was made before a failure is kept for the next try. */
#define MAKE(member, library, function)                                                            \
    do {                                                                                           \
        __typeof__(member) made = (member);                                                        \
        if (!made)                                                                                 \
            AR_TRY(AR_SOLVER_CALL(solver, library, function, &made));                              \
        (member) = made;                                                                           \
    } while (0)

ar_status ar_open_solver(ar_context *context, ar_error *error)
{
    if (!context->solver)
        context->solver = calloc(1, sizeof *context->solver);
    ar_solver *solver = context->solver;
    if (!solver)
        return AR_FAIL_MEMORY(error);
    solver->context = context;
    AR_TRY(load(solver, error));
    MAKE(solver->handle, cusolverDn, Create);
    MAKE(solver->blas, cublas, Create);
    MAKE(solver->defaults, cusolverDn, CreateParams);
    MAKE(solver->svd_defaults, cusolverDn, CreateGesvdjInfo);
    MAKE(solver->eigh_defaults, cusolverDn, CreateSyevjInfo);
    AR_TRY(AR_SOLVER_CALL(solver, cusolverDn, SetStream, solver->handle, context->stream));
    return AR_SOLVER_CALL(solver, cublas, SetStream, solver->blas, context->stream);
}
