/* Matrix products through CLBlast. It prints its errors, so all that can be is checked first. */
#include "backend/opencl/context.h"
#include "base/dtype.h"

#include <clblast_c.h>
#include <stdlib.h>

typedef struct {
    ar_program base;
    ar_context *context;
    ar_dtype dtype;
    CLBlastTranspose transpose_a, transpose_b;
    size_t m, n, k, a_pitch, b_pitch;
    size_t batch, a_stride, b_stride;
} gemm_program;

/* CLBlast passes on OpenCL's codes, and has its own below them. */
static ar_status check(CLBlastStatusCode result, ar_error *error)
{
    if (result <= CLBlastNotImplemented)
        return AR_FAIL(error, AR_ERR_RUNTIME, "CLBlast's GEMM failed with status %d", (int)result);
    return ar_opencl_check(result, "CLBlast's GEMM", error);
}

/* With a beta of 0, what C held never reaches the result. */
static CLBlastStatusCode multiply(const gemm_program *p, const ar_launch *call)
{
    cl_mem work = p->base.work_bytes ? call->buffers[3] : NULL;
#define GEMM(letter, one, zero)                                                                    \
    (p->batch == 1 ? CLBlast##letter##gemmWithTempBuffer(                                          \
                         CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->m, p->n, p->k,  \
                         one, call->buffers[0], 0, p->a_pitch, call->buffers[1], 0, p->b_pitch,    \
                         zero, call->buffers[2], 0, p->n, &p->context->queue, NULL, work)          \
                   : CLBlast##letter##gemmStridedBatched(                                          \
                         CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->m, p->n, p->k,  \
                         one, call->buffers[0], 0, p->a_pitch, p->a_stride, call->buffers[1], 0,   \
                         p->b_pitch, p->b_stride, zero, call->buffers[2], 0, p->n, p->m * p->n,    \
                         p->batch, &p->context->queue, NULL))
    switch (p->dtype) {
    case AR_F32:
        return GEMM(S, 1, 0);
    case AR_F64:
        return GEMM(D, 1, 0);
    case AR_C64:
        return GEMM(C, (cl_float2){{1}}, (cl_float2){{0}});
    default:
        return GEMM(Z, (cl_double2){{1}}, (cl_double2){{0}});
    }
}

/* CLBlast builds its kernels when it first needs them. */
static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    CLBlastStatusCode result;
    int tries = 0;
    do
        result = multiply((gemm_program *)program, call);
    while (result == CLBlastOpenCLBuildProgramFailure && ++tries < AR_OPENCL_BUILD_TRIES);
    return check(result, error);
}

static void destroy(ar_program *program)
{
    free(program);
}

static ar_status size_work(gemm_program *p, ar_error *error)
{
    __typeof__(CLBlastSGemmTempBufferSize) *query =
        p->dtype == AR_F32   ? CLBlastSGemmTempBufferSize
        : p->dtype == AR_F64 ? CLBlastDGemmTempBufferSize
        : p->dtype == AR_C64 ? CLBlastCGemmTempBufferSize
                             : CLBlastZGemmTempBufferSize;
    return check(query(CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->m, p->n, p->k, 0,
                       p->a_pitch, 0, p->b_pitch, 0, p->n, &p->context->queue, &p->base.work_bytes),
                 error);
}

/* Its kernels index each matrix, and the work buffer, with an int. */
static bool fits(const gemm_program *p)
{
    if (p->base.work_bytes / (size_t)ar_dtypes[p->dtype].size > INT32_MAX)
        return false;
    return p->m * p->k + p->a_stride * (p->batch - 1) <= INT32_MAX &&
           p->k * p->n + p->b_stride * (p->batch - 1) <= INT32_MAX &&
           p->m * p->n * p->batch <= INT32_MAX;
}

ar_status ar_opencl_gemm(ar_context *context, const void *given, ar_program **program,
                         ar_error *error)
{
    const ar_gemm *problem = given;
    gemm_program made = {
        .base = {.launch = launch, .destroy = destroy},
        .context = context,
        .dtype = problem->dtype,
        .transpose_a = problem->transpose_a ? CLBlastTransposeYes : CLBlastTransposeNo,
        .transpose_b = problem->transpose_b ? CLBlastTransposeYes : CLBlastTransposeNo,
        .m = (size_t)problem->m,
        .n = (size_t)problem->n,
        .k = (size_t)problem->k,
        .batch = (size_t)problem->batch,
        .a_stride = (size_t)(problem->single_a ? 0 : problem->m * problem->k),
        .b_stride = (size_t)(problem->single_b ? 0 : problem->k * problem->n),
        .a_pitch = (size_t)(problem->transpose_a ? problem->m : problem->k),
        .b_pitch = (size_t)(problem->transpose_b ? problem->k : problem->n)};
    if (made.batch == 1)
        AR_TRY(ar_opencl_or_fault(context, size_work(&made, error), error));
    if (!fits(&made))
        return AR_FAIL(error, AR_ERR_UNSUPPORTED,
                       "the product of %zu x %zu and %zu x %zu matrices is too large for CLBlast, "
                       "whose operands and padded copies must have fewer than 2^31 elements",
                       made.m, made.k, made.k, made.n);
    gemm_program *self = malloc(sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    *self = made;
    *program = &self->base;
    return AR_OK;
}
