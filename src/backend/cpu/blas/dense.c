/* The dense routine. Many matrices are spread over our pool, each on one thread. A few large ones
 * take turns, each on all of OpenBLAS's own threads. */
#include "backend/cpu/blas/lapack.h"
#include "backend/cpu/common/threads.h"
#include "base/util.h"

#include <stdlib.h>

/* In multiply-adds: what a call costs at the least, what is worth one of our threads, and what is
 * worth all of OpenBLAS's. */
#define CALL_WORK 2048.0
#define THREAD_WORK 131072.0
#define LARGE_WORK 2097152.0

typedef struct {
    ar_program base;
    ar_lapack_plan plan;
    int threads, inner_threads; /* ours, and OpenBLAS's in each call */
    const ar_launch *launch;    /* the one in progress */
} dense_program;

static void run_matrix(void *data, int64_t index, int thread)
{
    const dense_program *self = data;
    void *parts[AR_DENSE_ROLES];
    char *work = NULL;
    if (self->base.work_bytes)
        work = (char *)self->launch->buffers[self->launch->buffer_count - 1] +
               (size_t)thread * self->plan.offsets[AR_LAPACK_AREAS];
    ar_locate_matrix(&self->plan.problem, self->launch->buffers, index, parts);
    ar_run_lapack(&self->plan, parts, work);
}

static ar_status launch(ar_program *program, const ar_launch *call, ar_error *error)
{
    (void)error;
    dense_program *self = (dense_program *)program;
    self->launch = call;
    const ar_dense_problem *p = &self->plan.problem;
    ar_run_in_openblas((ar_blas_work){p->batch, self->threads, run_matrix, self,
                                      self->inner_threads, p->kind == AR_DENSE_LU});
    return AR_OK;
}

static void destroy(ar_program *program)
{
    free(program);
}

static void choose_threads(dense_program *self)
{
    const ar_dense_problem *p = &self->plan.problem;
    bool solves = p->kind == AR_DENSE_LU_SOLVE || p->kind == AR_DENSE_TRIANGULAR;
    double each = (double)p->m * p->n * (double)(solves ? p->columns : ar_min64(p->m, p->n));
    double worth = (each + CALL_WORK) * (double)p->batch / THREAD_WORK;
    int64_t most = ar_min64(p->batch, ar_openblas_callers());
    bool in_turns = each >= LARGE_WORK && 2 * most <= ar_thread_count();
    self->inner_threads = in_turns ? ar_thread_count() : 1;
    self->threads = in_turns || worth < 1 ? 1 : worth < (double)most ? (int)worth : (int)most;
}

ar_status ar_cpu_dense(ar_context *context, const void *problem, ar_program **program,
                       ar_error *error)
{
    (void)context;
    dense_program made = {.base = {.launch = launch, .destroy = destroy},
                          .plan.problem = *(const ar_dense_problem *)problem};
    AR_TRY(ar_plan_lapack(&made.plan, error));
    choose_threads(&made);
    made.base.work_bytes = (size_t)made.threads * made.plan.offsets[AR_LAPACK_AREAS];
    *program = ar_copy_of(&made, sizeof made);
    return *program ? AR_OK : AR_FAIL_MEMORY(error);
}
