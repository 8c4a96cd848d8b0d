/* Products with an addend or a bias, through cuBLASLt, which alone can store the sum apart from the
 * addend. It is column-major, so it is asked for D' = B' A' + C'. If it has no kernel for a
 * problem, the core plans the addition by itself. */
#include "backend/cuda/cublas.h"
#include "backend/cuda/gemm.h"
#include "base/util.h"

#include <stdlib.h>

/* A batch goes along an axis of the grid that is no longer than this. */
#define MOST_MATRICES 65535

/* In the order in which cuBLASLt takes them. */
enum { B, A, C, D, MATRICES };

typedef struct {
    ar_program base;
    const ar_context *context;
    ar_gemm problem;
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t layouts[MATRICES];
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t chosen;
} addend_program;

/* Sets an attribute to a value of the type that it is documented to have. */
#define SET(kind, object, attribute, type, value)                                                  \
    AR_CUBLAS(cublasLt##kind##SetAttribute, object, attribute, &(type){value}, sizeof(type))

static bool has_bias(const ar_gemm *problem)
{
    return !problem->c.pitch;
}

/* A handle of cuBLAS is one of cuBLASLt too. */
static cublasLtHandle_t handle_of(const ar_context *context)
{
    return (cublasLtHandle_t)ar_cublas(context)->handle;
}

/* With a bias, beta is 0, and D stands in for the C that is not read. */
static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    const addend_program *self = (addend_program *)program;
    const ar_context *context = self->context;
    const ar_gemm *p = &self->problem;
    ar_cublas_factor alpha = ar_cublas_factor_of(p, ar_gemm_alpha(p, call)),
                     beta = ar_cublas_factor_of(p, has_bias(p) ? 0 : ar_gemm_beta(p, call));
    const void *c = ar_cublas_first(p, &p->c, call, 2);
    void *d = ar_gemm_result(p, call);
    if (has_bias(p))
        AR_TRY(
            SET(MatmulDesc, self->operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, const void *, c));
    return AR_CUBLAS(cublasLtMatmul, handle_of(context), self->operation, &alpha,
                     ar_cublas_first(p, &p->b, call, 1), self->layouts[B],
                     ar_cublas_first(p, &p->a, call, 0), self->layouts[A], &beta,
                     has_bias(p) ? d : c, self->layouts[has_bias(p) ? D : C], d, self->layouts[D],
                     &self->chosen.algo, ar_cublas(context)->workspace, AR_CUBLAS_WORKSPACE_BYTES,
                     context->stream);
}

static void destroy(ar_program *program)
{
    addend_program *self = (addend_program *)program;
    const ar_cublas_table *cublas = ar_cublas(self->context);
    for (int i = 0; i < MATRICES; i++)
        if (self->layouts[i])
            cublas->cublasLtMatrixLayoutDestroy(self->layouts[i]);
    if (self->operation)
        cublas->cublasLtMatmulDescDestroy(self->operation);
    if (self->preference)
        cublas->cublasLtMatmulPreferenceDestroy(self->preference);
    free(self);
}

/* A stored row of ours is a column to cuBLASLt. */
static ar_status describe_matrix(addend_program *self, int which, const ar_gemm_operand *operand,
                                 int64_t rows, int64_t columns, ar_error *error)
{
    const ar_context *context = self->context;
    const ar_gemm *p = &self->problem;
    AR_TRY(AR_CUBLAS(cublasLtMatrixLayoutCreate, &self->layouts[which], ar_cuda_type(p->dtype),
                     (uint64_t)(operand->transposed ? rows : columns),
                     (uint64_t)(operand->transposed ? columns : rows), operand->pitch));
    if (p->batch == 1)
        return AR_OK;
    AR_TRY(SET(MatrixLayout, self->layouts[which], CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, int32_t,
               (int32_t)p->batch));
    return SET(MatrixLayout, self->layouts[which], CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
               int64_t, operand->stride);
}

static ar_status describe_operation(addend_program *self, ar_error *error)
{
    const ar_context *context = self->context;
    const ar_gemm *p = &self->problem;
    AR_TRY(AR_CUBLAS(cublasLtMatmulDescCreate, &self->operation, ar_cublas_compute(p),
                     ar_is_wide_gemm(p) ? CUDA_R_64F : CUDA_R_32F));
    AR_TRY(SET(MatmulDesc, self->operation, CUBLASLT_MATMUL_DESC_TRANSA, int32_t,
               ar_cublas_form(&p->b)));
    AR_TRY(SET(MatmulDesc, self->operation, CUBLASLT_MATMUL_DESC_TRANSB, int32_t,
               ar_cublas_form(&p->a)));
    if (!has_bias(p))
        return AR_OK;
    AR_TRY(SET(MatmulDesc, self->operation, CUBLASLT_MATMUL_DESC_EPILOGUE, uint32_t,
               CUBLASLT_EPILOGUE_BIAS));
    /* The choice of a kernel may look at the bias's address, so it gets one as well aligned. */
    return SET(MatmulDesc, self->operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, const void *,
               (const char *)ar_cublas(context)->workspace + ar_gemm_alignment(&p->c, p->dtype));
}

/* Sums that are split must stay in the type that is computed in. */
static ar_status describe_preference(addend_program *self, const ar_gemm_operand *d,
                                     ar_error *error)
{
    const ar_context *context = self->context;
    const ar_gemm *p = &self->problem;
    uint32_t stored =
        (uint32_t)ar_min64(ar_gemm_alignment(&p->c, p->dtype), ar_gemm_alignment(d, p->dtype));
    const struct {
        cublasLtMatmulPreferenceAttributes_t attribute;
        uint32_t value;
    } wishes[] = {
        {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, ar_gemm_alignment(&p->b, p->dtype)},
        {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, ar_gemm_alignment(&p->a, p->dtype)},
        {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, stored},
        {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, stored},
        {CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE}};
    AR_TRY(AR_CUBLAS(cublasLtMatmulPreferenceCreate, &self->preference));
    for (int i = 0; i < AR_COUNT(wishes); i++)
        AR_TRY(SET(MatmulPreference, self->preference, wishes[i].attribute, uint32_t,
                   wishes[i].value));
    return SET(MatmulPreference, self->preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
               uint64_t, AR_CUBLAS_WORKSPACE_BYTES);
}

static ar_status choose_kernel(addend_program *self, ar_error *error)
{
    const ar_context *context = self->context;
    const ar_gemm *p = &self->problem;
    const ar_gemm_operand d = {.pitch = p->n, .stride = p->batch > 1 ? p->m * p->n : 0};
    AR_TRY(describe_operation(self, error));
    AR_TRY(describe_matrix(self, A, &p->a, p->m, p->k, error));
    AR_TRY(describe_matrix(self, B, &p->b, p->k, p->n, error));
    AR_TRY(describe_matrix(self, C, has_bias(p) ? &d : &p->c, p->m, p->n, error));
    AR_TRY(describe_matrix(self, D, &d, p->m, p->n, error));
    AR_TRY(describe_preference(self, &d, error));
    int found = 0;
    if (p->batch <= MOST_MATRICES &&
        ar_cublas(context)->cublasLtMatmulAlgoGetHeuristic(
            handle_of(context), self->operation, self->layouts[B], self->layouts[A],
            self->layouts[C], self->layouts[D], self->preference, 1, &self->chosen,
            &found) == CUBLAS_STATUS_SUCCESS &&
        found)
        return AR_OK;
    return AR_FAIL(error, AR_ERR_LIMIT, "cuBLASLt has no kernel for this product with its addend");
}

ar_status ar_cuda_gemm_with_addend(ar_context *context, const ar_gemm *problem,
                                   ar_program **program, ar_error *error)
{
    addend_program *self = malloc(sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    *self = (addend_program){
        .base = {.launch = launch, .destroy = destroy}, .context = context, .problem = *problem};
    ar_status status = ar_cuda_enter(context, error);
    if (status == AR_OK) {
        status = choose_kernel(self, error);
        ar_cuda_leave();
    }
    if (status == AR_OK)
        *program = &self->base;
    else
        destroy(&self->base);
    return status;
}
