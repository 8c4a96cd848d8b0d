/* Matrix products through CLBlast. It prints its errors, so all that can be is checked first. */
#include "backend/opencl/gemm.h"

#include "base/gemm.h"

#include <stdlib.h>

typedef struct {
    ar_program base;
    ar_context *context;
    ar_product each;
    ar_gemm problem;
    size_t batch;
    bool singly; /* a call for each matrix */
} gemm_program;

/* Matrix `i`, or the whole stack. With a beta of 0, what C held never reaches the result. */
static CLBlastStatusCode multiply(const gemm_program *self, const ar_launch *call, size_t i)
{
    const ar_product *p = &self->each;
    cl_mem a = call->buffers[0], b = call->buffers[1], c = call->buffers[2];
    cl_mem work = self->base.work_bytes ? call->buffers[3] : NULL;
    cl_command_queue *queue = &self->context->queue;
    const ar_gemm *gemm = &self->problem;
    size_t a_first = (size_t)ar_gemm_position(&gemm->a, (int64_t)i, 0, 0),
           b_first = (size_t)ar_gemm_position(&gemm->b, (int64_t)i, 0, 0);
#define GEMM(letter, alpha, zero)                                                                  \
    (self->singly                                                                                  \
         ? CLBlast##letter##gemmWithTempBuffer(CLBlastLayoutRowMajor, p->transpose_a,              \
                                               p->transpose_b, p->m, p->n, p->k, alpha, a,         \
                                               a_first, p->a_pitch, b, b_first, p->b_pitch, zero,  \
                                               c, i * p->m * p->n, p->n, queue, NULL, work)        \
         : CLBlast##letter##gemmStridedBatched(                                                    \
               CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->m, p->n, p->k, alpha, a,  \
               a_first, p->a_pitch, (size_t)gemm->a.stride, b, b_first, p->b_pitch,                \
               (size_t)gemm->b.stride, zero, c, 0, p->n, p->m * p->n, self->batch, queue, NULL))
    switch (p->dtype) {
    case AR_F32:
        return GEMM(S, (float)ar_gemm_alpha(gemm, call), 0);
    case AR_F64:
        return GEMM(D, ar_gemm_alpha(gemm, call), 0);
    case AR_C64:
        return GEMM(C, (cl_float2){{1}}, (cl_float2){{0}});
    default:
        return GEMM(Z, (cl_double2){{1}}, (cl_double2){{0}});
    }
}

/* CLBlast builds its kernels when it first needs them. */
static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    const gemm_program *self = (gemm_program *)program;
    for (size_t i = 0; i < (self->singly ? self->batch : 1); i++) {
        CLBlastStatusCode result;
        int tries = 0;
        do
            result = multiply(self, call, i);
        while (result == CLBlastOpenCLBuildProgramFailure && ++tries < AR_OPENCL_BUILD_TRIES);
        AR_TRY(ar_clblast_check(result, error));
    }
    return AR_OK;
}

static void destroy(ar_program *program)
{
    free(program);
}

/* CLBlast's kernel for stacks of large products has three flaws. It pads wrongly under some
 * tunings. It takes an operand that needs no copy to be a dense stack, whatever its stride. And
 * it indexes its copies with an int. */
static ar_status choose_calls(gemm_program *self, ar_error *error)
{
    bool stacks_fail;
    size_t bytes;
    const ar_gemm *p = &self->problem;
    AR_TRY(ar_clblast_vet_tuning(self->context, self->each.dtype, &stacks_fail, error));
    AR_TRY(ar_clblast_room(self->context, &self->each, p->batch > 1 || p->a.offset || p->b.offset,
                           &bytes, error));
    size_t elements = bytes / (size_t)ar_dtypes[self->each.dtype].size;
    bool flawed = stacks_fail || p->a.stride != p->m * p->k || p->b.stride != p->k * p->n ||
                  elements > INT32_MAX / self->batch;
    self->singly = self->batch == 1 || (bytes && flawed);
    self->base.work_bytes = self->singly ? bytes : 0;
    return AR_OK;
}

/* Its kernels index each operand, and the work buffer, with an int. */
static bool fits(const gemm_program *self)
{
    const ar_gemm *p = &self->problem;
    if (self->base.work_bytes / (size_t)ar_dtypes[p->dtype].size > INT32_MAX)
        return false;
    return ar_gemm_position(&p->a, p->batch - 1, p->m - 1, p->k - 1) < INT32_MAX &&
           ar_gemm_position(&p->b, p->batch - 1, p->k - 1, p->n - 1) < INT32_MAX &&
           p->m * p->n * p->batch <= INT32_MAX;
}

ar_status ar_opencl_gemm(ar_context *context, const void *given, ar_program **program,
                         ar_error *error)
{
    const ar_gemm *problem = given;
    gemm_program made = {
        .base = {.launch = launch, .destroy = destroy},
        .context = context,
        .each = {.dtype = problem->dtype,
                 .transpose_a = problem->a.transposed ? CLBlastTransposeYes : CLBlastTransposeNo,
                 .transpose_b = problem->b.transposed ? CLBlastTransposeYes : CLBlastTransposeNo,
                 .m = (size_t)problem->m,
                 .n = (size_t)problem->n,
                 .k = (size_t)problem->k,
                 .a_pitch = (size_t)problem->a.pitch,
                 .b_pitch = (size_t)problem->b.pitch},
        .problem = *problem,
        .batch = (size_t)problem->batch};
    AR_TRY(ar_opencl_or_fault(context, choose_calls(&made, error), error));
    if (!fits(&made))
        return AR_FAIL(error, AR_ERR_UNSUPPORTED,
                       "the product of %zu x %zu and %zu x %zu matrices is too large for CLBlast, "
                       "whose operands and padded copies must have fewer than 2^31 elements",
                       made.each.m, made.each.k, made.each.k, made.each.n);
    gemm_program *self = malloc(sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    *self = made;
    *program = &self->base;
    return AR_OK;
}
