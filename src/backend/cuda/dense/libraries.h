/* cuSOLVER, and the parts of cuBLAS that factorise and solve. Both are opened at first use. */
#ifndef AR_BACKEND_CUDA_DENSE_LIBRARIES_H
#define AR_BACKEND_CUDA_DENSE_LIBRARIES_H

#include "backend/cuda/common/optional.h"

#include <cusolverDn.h>

/* The four forms of a function. Some have another name for complex types. */
#define AR_FORMS_OF(X, library, real, complex)                                                     \
    X(library##S##real)                                                                            \
    X(library##D##real)                                                                            \
    X(library##C##complex)                                                                         \
    X(library##Z##complex)
#define AR_FORMS(X, library, name) AR_FORMS_OF(X, library, name, name)

#define AR_CUSOLVER_FUNCTIONS(X)                                                                   \
    X(cusolverDnCreate)                                                                            \
    X(cusolverDnSetStream)                                                                         \
    X(cusolverDnCreateParams)                                                                      \
    X(cusolverDnCreateGesvdjInfo)                                                                  \
    X(cusolverDnCreateSyevjInfo)                                                                   \
    X(cusolverDnXpotrf_bufferSize)                                                                 \
    X(cusolverDnXpotrf)                                                                            \
    X(cusolverDnXgeqrf_bufferSize)                                                                 \
    X(cusolverDnXgeqrf)                                                                            \
    X(cusolverDnXgesvd_bufferSize)                                                                 \
    X(cusolverDnXgesvd)                                                                            \
    X(cusolverDnXgesvdp_bufferSize)                                                                \
    X(cusolverDnXgesvdp)                                                                           \
    X(cusolverDnXsyevd_bufferSize)                                                                 \
    X(cusolverDnXsyevd)                                                                            \
    AR_FORMS(X, cusolverDn, getrf_bufferSize)                                                      \
    AR_FORMS(X, cusolverDn, getrf)                                                                 \
    AR_FORMS(X, cusolverDn, getrs)                                                                 \
    AR_FORMS(X, cusolverDn, potrfBatched)                                                          \
    AR_FORMS(X, cusolverDn, gesvdjBatched_bufferSize)                                              \
    AR_FORMS(X, cusolverDn, gesvdjBatched)                                                         \
    AR_FORMS_OF(X, cusolverDn, orgqr_bufferSize, ungqr_bufferSize)                                 \
    AR_FORMS_OF(X, cusolverDn, orgqr, ungqr)                                                       \
    AR_FORMS_OF(X, cusolverDn, syevjBatched_bufferSize, heevjBatched_bufferSize)                   \
    AR_FORMS_OF(X, cusolverDn, syevjBatched, heevjBatched)

#define AR_CUBLAS_FUNCTIONS(X)                                                                     \
    X(cublasCreate)                                                                                \
    X(cublasSetStream)                                                                             \
    X(cublasGetStatusString)                                                                       \
    AR_FORMS(X, cublas, geam)                                                                      \
    AR_FORMS(X, cublas, trsm)                                                                      \
    AR_FORMS(X, cublas, trsmBatched)                                                               \
    AR_FORMS(X, cublas, getrfBatched)                                                              \
    AR_FORMS(X, cublas, getrsBatched)

/* geev came with CUDA 12.6, so older headers do not declare it, and with older libraries it is
 * null. */
#define AR_GEEV_PROBLEM                                                                            \
    cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cusolverEigMode_t, int64_t,         \
        cudaDataType, void *, int64_t, cudaDataType, void *, cudaDataType, void *, int64_t,        \
        cudaDataType, void *, int64_t, cudaDataType

typedef struct {
    AR_CUSOLVER_FUNCTIONS(AR_MEMBER)
    cusolverStatus_t (*measure_geev)(AR_GEEV_PROBLEM, size_t *device, size_t *host);
    cusolverStatus_t (*geev)(AR_GEEV_PROBLEM, void *device, size_t, void *host, size_t, int *info);
} ar_cusolverDn_table;

typedef struct {
    AR_CUBLAS_FUNCTIONS(AR_MEMBER)
} ar_cublas_table;

/* One serves a context, on its stream, and lasts as long as it. */
typedef struct ar_solver {
    ar_context *context;
    void *cusolverDn, *cublas; /* the two tables above */
    cusolverDnHandle_t handle;
    cublasHandle_t blas;
    cusolverDnParams_t defaults;
    gesvdjInfo_t svd_defaults; /* they sort, and stop at the type's epsilon or after 100 sweeps */
    syevjInfo_t eigh_defaults;
    ar_program *lister; /* see ar_list_matrices; null until a batched method needs it */
} ar_solver;

/* Completes the context's solver. The context must be current. */
ar_status ar_open_solver(ar_context *context, ar_error *error);

ar_status ar_check_cusolverDn(const ar_solver *solver, cusolverStatus_t result, const char *what,
                              ar_error *error);
ar_status ar_check_cublas(const ar_solver *solver, cublasStatus_t result, const char *what,
                          ar_error *error);

/* Calls that give an ar_status. `library` is cusolverDn or cublas. All but the first are for a
 * method (method.h), and use its `piece`. */
#define AR_SOLVER_CALL(solver, library, name, ...)                                                 \
    ar_check_##library(                                                                            \
        solver, ((const ar_##library##_table *)(solver)->library)->library##name(__VA_ARGS__),     \
        #library #name, error)
#define AR_VENDOR(library, name, ...) AR_SOLVER_CALL(piece->solver, library, name, __VA_ARGS__)
#define AR_TYPED_OF(dtype, library, real, complex, ...)                                            \
    ((dtype) == AR_F32   ? AR_VENDOR(library, S##real, __VA_ARGS__)                                \
     : (dtype) == AR_F64 ? AR_VENDOR(library, D##real, __VA_ARGS__)                                \
     : (dtype) == AR_C64 ? AR_VENDOR(library, C##complex, __VA_ARGS__)                             \
                         : AR_VENDOR(library, Z##complex, __VA_ARGS__))
#define AR_TYPED(dtype, library, name, ...) AR_TYPED_OF(dtype, library, name, name, __VA_ARGS__)

#endif
