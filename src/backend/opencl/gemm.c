/* Matrix products through CLBlast. It prints its errors, so all that can be is checked first. */
#include "backend/opencl/gemm.h"

#include "base/dtype.h"

#include <stdlib.h>

typedef struct {
    ar_program base;
    ar_context *context;
    ar_product each;
    size_t batch, a_stride, b_stride;
    bool singly; /* a call for each matrix */
} gemm_program;

/* Matrix `i`, or the whole stack. With a beta of 0, what C held never reaches the result. */
static CLBlastStatusCode multiply(const gemm_program *self, const ar_launch *call, size_t i)
{
    const ar_product *p = &self->each;
    cl_mem a = call->buffers[0], b = call->buffers[1], c = call->buffers[2];
    cl_mem work = self->base.work_bytes ? call->buffers[3] : NULL;
    cl_command_queue *queue = &self->context->queue;
#define GEMM(letter, one, zero)                                                                    \
    (self->singly ? CLBlast##letter##gemmWithTempBuffer(                                           \
                        CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->m, p->n, p->k,   \
                        one, a, i * self->a_stride, p->a_pitch, b, i * self->b_stride, p->b_pitch, \
                        zero, c, i * p->m * p->n, p->n, queue, NULL, work)                         \
                  : CLBlast##letter##gemmStridedBatched(                                           \
                        CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->m, p->n, p->k,   \
                        one, a, 0, p->a_pitch, self->a_stride, b, 0, p->b_pitch, self->b_stride,   \
                        zero, c, 0, p->n, p->m * p->n, self->batch, queue, NULL))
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
 * tunings. It takes an operand that needs no copy to be a stack, even if all products share it. And
 * it indexes its copies with an int. */
static ar_status choose_calls(gemm_program *self, ar_error *error)
{
    bool stacks_fail;
    size_t bytes;
    AR_TRY(ar_clblast_vet_tuning(self->context, self->each.dtype, &stacks_fail, error));
    AR_TRY(ar_clblast_room(self->context, &self->each, self->batch > 1, &bytes, error));
    size_t elements = bytes / (size_t)ar_dtypes[self->each.dtype].size;
    bool flawed =
        stacks_fail || !self->a_stride || !self->b_stride || elements > INT32_MAX / self->batch;
    self->singly = self->batch == 1 || (bytes && flawed);
    self->base.work_bytes = self->singly ? bytes : 0;
    return AR_OK;
}

/* Its kernels index each operand, and the work buffer, with an int. */
static bool fits(const gemm_program *self)
{
    const ar_product *p = &self->each;
    if (self->base.work_bytes / (size_t)ar_dtypes[p->dtype].size > INT32_MAX)
        return false;
    return p->m * p->k + self->a_stride * (self->batch - 1) <= INT32_MAX &&
           p->k * p->n + self->b_stride * (self->batch - 1) <= INT32_MAX &&
           p->m * p->n * self->batch <= INT32_MAX;
}

ar_status ar_opencl_gemm(ar_context *context, const void *given, ar_program **program,
                         ar_error *error)
{
    const ar_gemm *problem = given;
    gemm_program made = {
        .base = {.launch = launch, .destroy = destroy},
        .context = context,
        .each = {.dtype = problem->dtype,
                 .transpose_a = problem->transpose_a ? CLBlastTransposeYes : CLBlastTransposeNo,
                 .transpose_b = problem->transpose_b ? CLBlastTransposeYes : CLBlastTransposeNo,
                 .m = (size_t)problem->m,
                 .n = (size_t)problem->n,
                 .k = (size_t)problem->k,
                 .a_pitch = (size_t)(problem->transpose_a ? problem->m : problem->k),
                 .b_pitch = (size_t)(problem->transpose_b ? problem->k : problem->n)},
        .batch = (size_t)problem->batch,
        .a_stride = (size_t)(problem->single_a ? 0 : problem->m * problem->k),
        .b_stride = (size_t)(problem->single_b ? 0 : problem->k * problem->n)};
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
