/* Fourier transforms, as passes of FFTW's 1-D transforms. Most take a pass for each axis.
 *
 * A whole real 2-D spectrum: paired columns, then half of the rows.
 * Long 1-D, seen as a matrix so that threads can share it: twiddled columns, then columns. */
#include "backend/cpu/fft/pass.h"
#include "base/util.h"

#include <math.h>
#include <stdlib.h>

/* Plans are measured once estimates have run for this long, in all. */
#define HOT_SECONDS 0.02
#define LONG_LENGTH (1 << 17)
#define SHORTEST_FACTOR 16

enum { INPUT, OUTPUT, SPENT_INPUT };

typedef struct {
    ar_program base;
    const ar_host *host;
    ar_fft_pass passes[AR_FFT_MAX_RANK];
    int pass_count;
    double seconds;
} fft_program;

static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    fft_program *self = (fft_program *)program;
    for (int i = 0; self->seconds > HOT_SECONDS && i < self->pass_count; i++)
        ar_line_measure(self->host, &self->passes[i].line, ar_cpu_scratch(0));
    for (int i = 0; i < self->pass_count; i++)
        AR_TRY(ar_line_try_room(&self->passes[i].line, self->passes[i].threads, error));
    double start = ar_now();
    for (int i = 0; i < self->pass_count; i++)
        ar_fft_pass_run(&self->passes[i], call->buffers);
    self->seconds += ar_now() - start;
    return AR_OK;
}

static void destroy(ar_program *program)
{
    fft_program *self = (fft_program *)program;
    for (int i = 0; i < self->pass_count; i++)
        ar_fft_pass_destroy(&self->passes[i]);
    free(self);
}

/* The first pass goes from the input to the output, and the others work there in place. */
static void add_pass(fft_program *self, ar_fft_walk walk, ar_fft_kind kind, int64_t length,
                     int64_t lines, int64_t matrices)
{
    self->passes[self->pass_count] = (ar_fft_pass){.walk = walk,
                                                   .kind = kind,
                                                   .length = length,
                                                   .lines = lines,
                                                   .matrices = matrices,
                                                   .from = self->pass_count ? OUTPUT : INPUT,
                                                   .to = OUTPUT};
    self->pass_count++;
}

static void add_axis(fft_program *self, const ar_fft_problem *problem, int axis, ar_fft_kind kind)
{
    int64_t before = problem->batch, after = problem->inner;
    for (int other = 0; other < axis; other++)
        before *= problem->dims[other];
    for (int other = axis + 1; other < problem->rank; other++) {
        bool halved = problem->kind != AR_FFT_COMPLEX && other == problem->rank - 1;
        after *= halved ? problem->dims[other] / 2 + 1 : problem->dims[other];
    }
    if (after == 1)
        add_pass(self, AR_WALK_ROWS, kind, problem->dims[axis], before, 1);
    else
        add_pass(self, AR_WALK_COLUMNS, kind, problem->dims[axis], after, before);
}

/* The real axis comes first on the way to a spectrum, and last on the way back. */
static void add_axes(fft_program *self, const ar_fft_problem *problem)
{
    int last = problem->rank - 1;
    if (problem->kind == AR_FFT_REAL_HALF)
        add_axis(self, problem, last, problem->kind);
    for (int axis = 0; axis < last; axis++)
        add_axis(self, problem, axis, AR_FFT_COMPLEX);
    if (problem->kind != AR_FFT_REAL_HALF)
        add_axis(self, problem, last, problem->kind);
    for (int i = 0; problem->kind == AR_FFT_HALF_REAL && i <= last; i++) {
        self->passes[i].from = SPENT_INPUT;
        self->passes[i].to = i < last ? SPENT_INPUT : OUTPUT;
    }
}

/* The largest factor that is not above the square root. */
static int64_t middle_factor(int64_t length)
{
    int64_t factor = (int64_t)sqrt((double)length);
    while (length % factor)
        factor--;
    return factor;
}

static void add_passes(fft_program *self, const ar_fft_problem *problem)
{
    int64_t length = problem->dims[0], batch = problem->batch;
    bool whole = problem->kind == AR_FFT_COMPLEX || problem->kind == AR_FFT_REAL_FULL;
    bool is_long = whole && problem->rank == 1 && problem->inner == 1 && length >= LONG_LENGTH;
    int64_t rows = is_long ? middle_factor(length) : 1;
    if (rows >= SHORTEST_FACTOR) {
        add_pass(self, AR_WALK_TWIDDLED_COLUMNS, problem->kind, rows, length / rows, batch);
        add_pass(self, AR_WALK_COLUMNS, AR_FFT_COMPLEX, length / rows, rows, batch);
    } else if (problem->kind == AR_FFT_REAL_FULL && problem->rank == 2) {
        add_pass(self, AR_WALK_PAIRED_COLUMNS, problem->kind, length, problem->dims[1], batch);
        add_pass(self, AR_WALK_HALF_ROWS, AR_FFT_COMPLEX, problem->dims[1], length, batch);
    } else {
        add_axes(self, problem);
    }
}

ar_status ar_cpu_fft(ar_context *context, const void *given, ar_program **program, ar_error *error)
{
    const ar_fft_problem *problem = given;
    fft_program *self = malloc(sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    *self = (fft_program){.base = {.launch = launch, .destroy = destroy}, .host = context->host};
    add_passes(self, problem);
    ar_status status = AR_OK;
    for (int i = 0; status == AR_OK && i < self->pass_count; i++)
        status =
            ar_fft_pass_plan(self->host, &self->passes[i], problem->dtype, problem->inverse, error);
    if (status == AR_OK)
        *program = &self->base;
    else
        destroy(&self->base);
    return status;
}
