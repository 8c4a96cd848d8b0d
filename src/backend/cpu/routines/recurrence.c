/* Shares the signals of a recursive filter among threads. */
#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/filters.h"
#include "backend/cpu/typed/typed.h"
#include "base/dtype.h"
#include "base/program.h"
#include "base/util.h"

/* Elements that are worth waking a thread for. */
#define THREAD_ELEMENTS 8192

static ar_status launch_recurrence(ar_program *program, const ar_launch *launch, ar_error *error)
{
    static const ar_loop_body tasks[AR_DTYPE_COUNT] = {[AR_F32] = ar_recurrence_f32,
                                                       [AR_F64] = ar_recurrence_f64,
                                                       [AR_C64] = ar_recurrence_c64,
                                                       [AR_C128] = ar_recurrence_c128};
    const ar_recurrence_problem *p = (const void *)((ar_plain_program *)program)->problem;
    int64_t signals = p->outer * p->inner;
    ar_recurrence_job job = {p, launch->buffers, ar_min64(p->inner, AR_TASK_SIGNALS)};
    (void)error;
    ar_parallel_for(ar_ceil_div(signals, job.share), 1 + signals * p->length / THREAD_ELEMENTS,
                    false, tasks[p->dtype], &job);
    return AR_OK;
}

ar_status ar_cpu_recurrence(ar_context *context, const void *problem, ar_program **program,
                            ar_error *error)
{
    return ar_make_plain_program(context, launch_recurrence, problem, sizeof(ar_recurrence_problem),
                                 program, error);
}
