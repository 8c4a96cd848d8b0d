/* Fourier transforms through cuFFT, which is opened at first use. A plan's work area comes from the
 * core's pool, so a launch allocates nothing and can be captured. */
#include "backend/cuda/fft.h"

#include "backend/cuda/common/optional.h"
#include "base/dtype.h"

#include <cufft.h>
#include <stdlib.h>

#define CUFFT_FUNCTIONS(X)                                                                         \
    X(cufftCreate)                                                                                 \
    X(cufftDestroy)                                                                                \
    X(cufftSetAutoAllocation)                                                                      \
    X(cufftMakePlanMany64)                                                                         \
    X(cufftSetStream)                                                                              \
    X(cufftSetWorkArea)                                                                            \
    X(cufftExecC2C)                                                                                \
    X(cufftExecZ2Z)                                                                                \
    X(cufftExecR2C)                                                                                \
    X(cufftExecD2Z)                                                                                \
    X(cufftExecC2R)                                                                                \
    X(cufftExecZ2D)

typedef struct {
    CUFFT_FUNCTIONS(AR_MEMBER)
} cufft_table;

typedef struct {
    ar_program base;
    ar_context *context;
    cufftHandle plan;
    cufftType type;
    int direction;
    int source; /* the buffer to read */
    /* A plan has one batch axis. With strides that is the inner one, and each slice along the outer
     * is a call, this many bytes after the last. */
    int64_t slices, input_step, output_step;
} fft_program;

static const char *words_for(cufftResult result)
{
    switch (result) {
    case CUFFT_ALLOC_FAILED:
        return "out of memory";
    case CUFFT_INVALID_SIZE:
    case CUFFT_NOT_SUPPORTED:
        return "a transform of this size is not supported";
    case CUFFT_INVALID_VALUE:
        return "invalid argument";
    case CUFFT_SETUP_FAILED:
        return "the library could not start";
    case CUFFT_EXEC_FAILED:
        return "the launch failed";
    default:
        return "internal error";
    }
}

static const cufft_table *cufft(const fft_program *self)
{
    return self->context->cufft;
}

static ar_status check(const ar_context *context, cufftResult result, const char *what,
                       ar_error *error)
{
    if (result == CUFFT_SUCCESS)
        return AR_OK;
    ar_error_format(error, result == CUFFT_ALLOC_FAILED ? AR_ERR_MEMORY : AR_ERR_RUNTIME,
                    "%s failed on %s: %s (cuFFT error %d)", what, context->toolchain->device,
                    words_for(result), (int)result);
    return ar_cuda_library_failed(context, error);
}
#define CUFFT(function, ...)                                                                       \
    check(self->context, cufft(self)->function(__VA_ARGS__), #function, error)

static ar_status load(ar_context *context, ar_error *error)
{
    static const char *const names[] = {CUFFT_FUNCTIONS(AR_SYMBOL) NULL};
    static const ar_cuda_library library = {.title = "cuFFT",
                                            .purpose = "an FFT",
                                            .sonames = {"libcufft.so.12", "libcufft.so.11"},
                                            .names = names,
                                            .table_bytes = sizeof(cufft_table)};
    return ar_cuda_require(context, &library, &context->cufft, error);
}

/* Out of place, only the transforms from complex to real overwrite their input. */
static ar_status execute(const fft_program *self, void *input, void *output, ar_error *error)
{
    switch (self->type) {
    case CUFFT_C2C:
        return CUFFT(cufftExecC2C, self->plan, input, output, self->direction);
    case CUFFT_Z2Z:
        return CUFFT(cufftExecZ2Z, self->plan, input, output, self->direction);
    case CUFFT_R2C:
        return CUFFT(cufftExecR2C, self->plan, input, output);
    case CUFFT_D2Z:
        return CUFFT(cufftExecD2Z, self->plan, input, output);
    case CUFFT_C2R:
        return CUFFT(cufftExecC2R, self->plan, input, output);
    default:
        return CUFFT(cufftExecZ2D, self->plan, input, output);
    }
}

static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    const fft_program *self = (fft_program *)program;
    char *input = call->buffers[self->source], *output = call->buffers[1];
    if (program->work_bytes)
        AR_TRY(CUFFT(cufftSetWorkArea, self->plan, call->buffers[call->buffer_count - 1]));
    for (int64_t slice = 0; slice < self->slices; slice++)
        AR_TRY(execute(self, input + slice * self->input_step, output + slice * self->output_step,
                       error));
    return AR_OK;
}

static void destroy(ar_program *program)
{
    fft_program *self = (fft_program *)program;
    if (ar_cuda_enter_idle(self->context)) {
        cufft(self)->cufftDestroy(self->plan);
        ar_cuda_leave();
    }
    free(self);
}

/* Fills in the extents of the input or the output, and gives the bytes of one slice. */
static int64_t measure_side(const ar_fft_problem *problem, bool real, long long *extents)
{
    int64_t bytes = problem->inner * ar_dtypes[problem->dtype].size / (real ? 2 : 1);
    for (int axis = 0; axis < problem->rank; axis++) {
        bool halved = problem->kind != AR_FFT_COMPLEX && !real && axis == problem->rank - 1;
        extents[axis] = halved ? problem->dims[axis] / 2 + 1 : problem->dims[axis];
        bytes *= extents[axis];
    }
    return bytes;
}

/* With no layout given, cuFFT takes input and output to be dense. With one, point x of transform b
 * is element b * distance + x * stride, where x counts through the extents in row-major order. */
static ar_status lay_out(fft_program *self, const ar_fft_problem *problem, ar_error *error)
{
    long long dims[AR_FFT_MAX_RANK], input[AR_FFT_MAX_RANK], output[AR_FFT_MAX_RANK];
    for (int axis = 0; axis < problem->rank; axis++)
        dims[axis] = problem->dims[axis];
    self->slices = problem->inner == 1 ? 1 : problem->batch;
    if (problem->inner == 1)
        return CUFFT(cufftMakePlanMany64, self->plan, problem->rank, dims, NULL, 1, 0, NULL, 1, 0,
                     self->type, problem->batch, &self->base.work_bytes);
    self->input_step = measure_side(problem, problem->kind == AR_FFT_REAL_HALF, input);
    self->output_step = measure_side(problem, problem->kind == AR_FFT_HALF_REAL, output);
    return CUFFT(cufftMakePlanMany64, self->plan, problem->rank, dims, input, problem->inner, 1,
                 output, problem->inner, 1, self->type, problem->inner, &self->base.work_bytes);
}

static ar_status configure(fft_program *self, const ar_fft_problem *problem, ar_error *error)
{
    AR_TRY(CUFFT(cufftSetAutoAllocation, self->plan, 0));
    AR_TRY(lay_out(self, problem, error));
    AR_TRY(CUFFT(cufftSetStream, self->plan, self->context->stream));
    /* Planning may fill its tables on the default stream, which ours does not wait for. */
    return AR_CU(cuStreamSynchronize, NULL);
}

static ar_status make_plan(fft_program *self, const ar_fft_problem *problem, ar_error *error)
{
    AR_TRY(ar_cuda_enter(self->context, error));
    ar_status status = CUFFT(cufftCreate, &self->plan);
    if (status == AR_OK) {
        status = configure(self, problem, error);
        if (status != AR_OK)
            cufft(self)->cufftDestroy(self->plan);
    }
    ar_cuda_leave();
    return status;
}

static cufftType type_of(const ar_fft_problem *problem)
{
    if (problem->kind == AR_FFT_COMPLEX)
        return problem->dtype == AR_C64 ? CUFFT_C2C : CUFFT_Z2Z;
    if (problem->kind == AR_FFT_HALF_REAL)
        return problem->dtype == AR_C64 ? CUFFT_C2R : CUFFT_Z2D;
    return problem->dtype == AR_C64 ? CUFFT_R2C : CUFFT_D2Z;
}

ar_status ar_cuda_fft(ar_context *context, const void *given, ar_program **program, ar_error *error)
{
    const ar_fft_problem *problem = given;
    AR_TRY(load(context, error));
    fft_program *self = malloc(sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    *self = (fft_program){.base = {.launch = launch, .destroy = destroy},
                          .context = context,
                          .type = type_of(problem),
                          .direction = problem->inverse ? CUFFT_INVERSE : CUFFT_FORWARD,
                          .source = problem->kind == AR_FFT_HALF_REAL ? 2 : 0};
    ar_status status = make_plan(self, problem, error);
    if (status == AR_OK)
        *program = &self->base;
    else
        free(self);
    return status;
}
