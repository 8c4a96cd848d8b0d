/* Shares the results of an interpolation among threads. */
#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/filters.h"
#include "backend/cpu/typed/typed.h"
#include "base/program.h"
#include "base/util.h"

static ar_status launch_sample(ar_program *program, const ar_launch *launch, ar_error *error)
{
    const ar_sample_problem *p = (const void *)((ar_plain_program *)program)->problem;
    ar_sample_job job = {p, launch->buffers, p->batch * p->points * p->inner};
    int64_t tasks = ar_ceil_div(job.items, AR_TASK_SAMPLES);
    (void)error;
    ar_parallel_for(tasks, tasks, false, p->bytes == 4 ? ar_sample_f32 : ar_sample_f64, &job);
    return AR_OK;
}

ar_status ar_cpu_sample(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error)
{
    return ar_make_plain_program(context, launch_sample, problem, sizeof(ar_sample_problem),
                                 program, error);
}
