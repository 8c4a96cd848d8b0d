/* Hands the tiles of a sliding window to threads. */
#include "backend/cpu/common/cpu.h"
#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/filters.h"
#include "base/program.h"
#include "base/util.h"

typedef struct {
    const ar_plain_program *program;
    const ar_memory *buffers;
} window_job;

static void window_task(void *data, int64_t tile, int thread)
{
    const window_job *job = data;
    job->program->context->primitives->window(job->program->problem, job->buffers, (uint32_t)tile,
                                              ar_cpu_scratch(thread));
}

static ar_status launch_window(ar_program *program, const ar_launch *launch, ar_error *error)
{
    window_job job = {(const ar_plain_program *)program, launch->buffers};
    int64_t tiles = ar_window_tiles((const void *)job.program->problem);
    (void)error;
    ar_parallel_for(tiles, tiles, false, window_task, &job);
    return AR_OK;
}

ar_status ar_cpu_window(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error)
{
    const ar_window_problem *p = problem;
    int64_t words =
        2 * p->tile_rows * p->tile_columns + p->piece[0] * p->held_rows * p->held_columns;
    ar_status status = ar_cpu_reserve_scratch(ar_thread_count(), (size_t)(words * p->bytes), error);
    if (status != AR_OK)
        return status;
    return ar_make_plain_program(context, launch_window, p, sizeof *p, program, error);
}
