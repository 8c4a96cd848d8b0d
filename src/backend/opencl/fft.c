/* Fourier transforms through VkFFT, which generates and compiles kernels for each plan. */
#include "backend/opencl/context.h"
#include "base/dtype.h"
#include "base/shape.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* VkFFT would print a failed kernel, and switch the whole process's locale under other threads. */
#undef printf
#define printf(...) ((void)0)
#define setlocale(category, name) NULL
#define VKFFT_BACKEND 3
#include <vkFFT.h>

typedef struct {
    ar_program base;
    ar_context *context;
    int direction;
    /* VkFFT keeps pointers to these, and reads through them at each launch. */
    cl_mem input, output;
    uint64_t bytes;
    VkFFTApplication application;
} fft_program;

static ar_status check(VkFFTResult result, const char *what, ar_error *error)
{
    switch (result) {
    case VKFFT_SUCCESS:
        return AR_OK;
    case VKFFT_ERROR_MALLOC_FAILED:
    case VKFFT_ERROR_FAILED_TO_ALLOCATE:
        return AR_FAIL(error, AR_ERR_MEMORY, "VkFFT ran out of memory to %s a transform", what);
    case VKFFT_ERROR_UNSUPPORTED_RADIX:
    case VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH:
        return AR_FAIL(error, AR_ERR_UNSUPPORTED, "VkFFT has no transform of this length");
    case VKFFT_ERROR_FAILED_TO_COMPILE_PROGRAM:
        return AR_FAIL(error, AR_ERR_COMPILE, "the driver did not compile VkFFT's kernel");
    default:
        return AR_FAIL(error, AR_ERR_RUNTIME, "VkFFT failed to %s a transform (error %d)", what,
                       (int)result);
    }
}

static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    fft_program *self = (fft_program *)program;
    self->input = call->buffers[0];
    self->output = call->buffers[1];
    VkFFTLaunchParams parameters = {.commandQueue = &self->context->queue};
    return check(VkFFTAppend(&self->application, self->direction, &parameters), "launch", error);
}

/* OpenCL keeps kernels and buffers for as long as queued work needs them. */
static void destroy(ar_program *program)
{
    deleteVkFFT(&((fft_program *)program)->application);
    free(program);
}

/* VkFFT lists the fastest axis first. Without tables it would use native_sin, whose accuracy is the
 * driver's to choose. Padding for a prime length can make an axis four times as long. */
static VkFFTConfiguration configure(fft_program *self, const ar_fft_problem *problem,
                                    int64_t points)
{
    uint64_t size[AR_FFT_MAX_RANK] = {1, 1, 1};
    for (int axis = 0; axis < problem->rank; axis++)
        size[axis] = (uint64_t)problem->dims[problem->rank - 1 - axis];
    return (VkFFTConfiguration){.FFTdim = (uint64_t)problem->rank,
                                .size = {size[0], size[1], size[2]},
                                .numberBatches = (uint64_t)problem->batch,
                                .doublePrecision = problem->dtype == AR_C128,
                                .useUint64 = points > INT32_MAX / 4,
                                .useLUT = 1,
                                .makeForwardPlanOnly = !problem->inverse,
                                .makeInversePlanOnly = problem->inverse,
                                .platform = &self->context->platform,
                                .device = &self->context->device,
                                .context = &self->context->context,
                                .isInputFormatted = 1,
                                .inputBuffer = &self->input,
                                .inputBufferSize = &self->bytes,
                                .buffer = &self->output,
                                .bufferSize = &self->bytes};
}

/* Its kernels hold printed numbers, which need a decimal point. A failure cleans up after itself.
 */
static ar_status make_plan(fft_program *self, const ar_fft_problem *problem, ar_error *error)
{
    int64_t points = problem->batch * ar_shape_size(problem->rank, problem->dims);
    self->bytes = (uint64_t)points * (uint64_t)ar_dtypes[problem->dtype].size;
    if (self->bytes > self->context->largest_buffer)
        return AR_FAIL(error, AR_ERR_MEMORY,
                       "the transform needs %" PRIu64
                       " bytes, and this OpenCL device's largest buffer is %" PRIu64,
                       self->bytes, self->context->largest_buffer);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return AR_FAIL_MEMORY(error);
    locale_t before = uselocale(plain);
    VkFFTResult result;
    int tries = 0;
    do {
        self->application = (VkFFTApplication){0};
        result = initializeVkFFT(&self->application, configure(self, problem, points));
    } while (result == VKFFT_ERROR_FAILED_TO_COMPILE_PROGRAM && ++tries < AR_OPENCL_BUILD_TRIES);
    uselocale(before);
    freelocale(plain);
    return check(result, "plan", error);
}

ar_status ar_opencl_fft(ar_context *context, const void *given, ar_program **program,
                        ar_error *error)
{
    const ar_fft_problem *problem = given;
    fft_program *self = calloc(1, sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    self->base = (ar_program){.launch = launch, .destroy = destroy};
    self->context = context;
    self->direction = problem->inverse ? 1 : -1;
    ar_status status = make_plan(self, problem, error);
    if (status == AR_OK)
        *program = &self->base;
    else
        free(self);
    return ar_opencl_or_fault(context, status, error);
}
