/* Matrix products through cuBLAS. It is column-major, so it is asked for D' = B' A'. */
#include "backend/cuda/gemm.h"

#include "backend/cuda/cublas.h"

#include <stdlib.h>

typedef struct {
    ar_program base;
    const ar_context *context;
    ar_gemm problem;
} gemm_program;

static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    const gemm_program *self = (gemm_program *)program;
    const ar_context *context = self->context;
    const ar_gemm *p = &self->problem;
    ar_cublas_factor alpha = ar_cublas_factor_of(p, ar_gemm_alpha(p, call)),
                     zero = ar_cublas_factor_of(p, 0);
    cudaDataType type = ar_cuda_type(p->dtype);
    cublasOperation_t a_form = ar_cublas_form(&p->a), b_form = ar_cublas_form(&p->b);
    const void *a = ar_cublas_first(p, &p->a, call, 0), *b = ar_cublas_first(p, &p->b, call, 1);
    if (p->batch == 1)
        return AR_CUBLAS(cublasGemmEx_64, ar_cublas(context)->handle, b_form, a_form, p->n, p->m,
                         p->k, &alpha, b, type, p->b.pitch, a, type, p->a.pitch, &zero,
                         call->buffers[2], type, p->n, ar_cublas_compute(p), CUBLAS_GEMM_DEFAULT);
    return AR_CUBLAS(cublasGemmStridedBatchedEx_64, ar_cublas(context)->handle, b_form, a_form,
                     p->n, p->m, p->k, &alpha, b, type, p->b.pitch, p->b.stride, a, type,
                     p->a.pitch, p->a.stride, &zero, call->buffers[2], type, p->n, p->m * p->n,
                     p->batch, ar_cublas_compute(p), CUBLAS_GEMM_DEFAULT);
}

static void destroy(ar_program *program)
{
    free(program);
}

ar_status ar_cuda_gemm(ar_context *context, const void *given, ar_program **program,
                       ar_error *error)
{
    const ar_gemm *problem = given;
    AR_TRY(ar_open_cublas(context, error));
    if (problem->beta)
        return ar_cuda_gemm_with_addend(context, problem, program, error);
    gemm_program *self = malloc(sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    *self = (gemm_program){{.launch = launch, .destroy = destroy}, context, *problem};
    *program = &self->base;
    return AR_OK;
}
