/* Matrix products through OpenBLAS. Its own threads stay idle: our pool runs single-threaded calls,
 * each on a block of the result. */
#include "backend/cpu/blas/openblas.h"
#include "backend/cpu/common/cpu.h"
#include "backend/cpu/common/threads.h"
#include "base/dense.h"
#include "base/dtype.h"
#include "base/util.h"

#include <cblas.h>
#include <inttypes.h>
#include <stdlib.h>

/* The multiply-adds that are worth a thread. */
#define THREAD_WORK 262144.0
/* Blocks are whole multiples of this, so that only the last has a ragged edge. */
#define BLOCK_STEP 8

typedef struct {
    ar_program base;
    ar_gemm problem;
    ar_blas_function multiply;
    int64_t block_rows, block_columns, blocks_across, blocks; /* of each matrix */
    int64_t threads;
    int inner_threads;        /* OpenBLAS's own, in each call */
    const ar_memory *buffers; /* of the launch in progress */
} gemm_program;

static void multiply_block(void *data, int64_t index, int thread)
{
    (void)thread;
    const gemm_program *self = data;
    const ar_gemm *p = &self->problem;
    int64_t matrix = index / self->blocks;
    index %= self->blocks;
    int64_t size = ar_dtypes[p->dtype].size, row = index / self->blocks_across * self->block_rows,
            column = index % self->blocks_across * self->block_columns;
    void *a = (char *)self->buffers[0] +
              size * ((p->single_a ? 0 : matrix * p->m * p->k) + row * (p->transpose_a ? 1 : p->k));
    void *b = (char *)self->buffers[1] + size * ((p->single_b ? 0 : matrix * p->k * p->n) +
                                                 column * (p->transpose_b ? p->k : 1));
    void *c = (char *)self->buffers[2] + size * ((matrix * p->m + row) * p->n + column);
    blasint m = (blasint)ar_min64(self->block_rows, p->m - row),
            n = (blasint)ar_min64(self->block_columns, p->n - column),
            a_pitch = (blasint)(p->transpose_a ? p->m : p->k),
            b_pitch = (blasint)(p->transpose_b ? p->k : p->n);
    CBLAS_TRANSPOSE a_form = p->transpose_a ? CblasTrans : CblasNoTrans,
                    b_form = p->transpose_b ? CblasTrans : CblasNoTrans;
#define GEMM(function, one, zero)                                                                  \
    ((__typeof__(function) *)self->multiply)(CblasRowMajor, a_form, b_form, m, n, (blasint)p->k,   \
                                             one, a, a_pitch, b, b_pitch, zero, c, (blasint)p->n)
    if (p->dtype == AR_F32)
        GEMM(cblas_sgemm, 1, 0);
    else if (p->dtype == AR_F64)
        GEMM(cblas_dgemm, 1, 0);
    else if (p->dtype == AR_C64)
        GEMM(cblas_cgemm, (float[2]){1}, (float[2]){0});
    else
        GEMM(cblas_zgemm, (double[2]){1}, (double[2]){0});
}

static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    (void)error;
    gemm_program *self = (gemm_program *)program;
    self->buffers = call->buffers;
    ar_run_in_openblas((ar_blas_work){self->blocks * self->problem.batch, self->threads,
                                      multiply_block, self, self->inner_threads, false});
    return AR_OK;
}

static void destroy(ar_program *program)
{
    free(program);
}

static int64_t block_extent(int64_t extent, int64_t parts)
{
    return ar_min64(extent, ar_ceil_div(ar_ceil_div(extent, parts), BLOCK_STEP) * BLOCK_STEP);
}

/* Matrices are cut only if there are fewer of them than threads. For each step of k, a block costs
 * its area in arithmetic, and its sides in packing the operands, which is some 16 times dearer by
 * the element. */
static void choose_blocks(gemm_program *self)
{
    const ar_gemm *p = &self->problem;
    int parts = ar_dtype_parts(p->dtype);
    double worth =
        (double)p->batch * (double)p->m * (double)p->n * (double)p->k * parts * parts / THREAD_WORK;
    int max_callers = ar_openblas_callers();
    self->threads = worth < max_callers ? ar_max64((int64_t)worth, 1) : max_callers;
    int64_t threads = ar_ceil_div(self->threads, p->batch), least = INT64_MAX;
    self->block_rows = p->m;
    self->block_columns = p->n;
    for (int64_t down = threads; down >= 1; down--) {
        int64_t rows = block_extent(p->m, down), columns = block_extent(p->n, threads / down);
        int64_t cost = rows * columns + 16 * (rows + columns);
        if (cost < least) {
            least = cost;
            self->block_rows = rows;
            self->block_columns = columns;
        }
    }
    self->blocks_across = ar_ceil_div(p->n, self->block_columns);
    self->blocks = self->blocks_across * ar_ceil_div(p->m, self->block_rows);
}

ar_status ar_cpu_gemm(ar_context *context, const void *given, ar_program **program, ar_error *error)
{
    const ar_gemm *problem = given;
    (void)context;
    if (ar_max64(problem->m, ar_max64(problem->n, problem->k)) > INT32_MAX)
        return AR_FAIL(error, AR_ERR_UNSUPPORTED,
                       "the product of %" PRId64 " x %" PRId64 " and %" PRId64 " x %" PRId64
                       " matrices is too large for OpenBLAS, which takes extents below 2^31",
                       problem->m, problem->k, problem->k, problem->n);
    static const char *const names[] = {"cblas_sgemm", "cblas_dgemm", "cblas_cgemm", "cblas_zgemm"};
    ar_blas_function multiply;
    AR_TRY(ar_find_in_openblas(names[ar_lapack_type(problem->dtype)], &multiply, error));
    gemm_program *self = malloc(sizeof *self);
    if (!self)
        return AR_FAIL_MEMORY(error);
    *self = (gemm_program){.base = {.launch = launch, .destroy = destroy},
                           .problem = *problem,
                           .multiply = multiply,
                           .inner_threads = ar_openblas_callers() == 1 ? ar_thread_count() : 1};
    choose_blocks(self);
    *program = &self->base;
    return AR_OK;
}
