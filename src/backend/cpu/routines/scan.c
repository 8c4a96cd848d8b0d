/* Shares one pass of a scan among threads. */
#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/scans.h"
#include "backend/cpu/typed/typed.h"
#include "base/program.h"
#include "base/util.h"

/* Elements in a task: enough to pay for handing it to a thread. */
#define TASK_ELEMENTS 32768

static const ar_loop_body tasks[AR_DTYPE_COUNT][3] = {
    [AR_U32] = {ar_scan_sum_u32, ar_scan_product_u32, ar_scan_least_u32},
    [AR_U64] = {ar_scan_sum_u64, ar_scan_product_u64, ar_scan_least_u64},
    [AR_F32] = {ar_scan_sum_f32, ar_scan_product_f32, ar_scan_least_f32},
    [AR_F64] = {ar_scan_sum_f64, ar_scan_product_f64, ar_scan_least_f64},
    [AR_C64] = {ar_scan_sum_c64, ar_scan_product_c64},
    [AR_C128] = {ar_scan_sum_c128, ar_scan_product_c128},
};

static ar_status run_pass(ar_program *program, const ar_launch *launch, ar_error *error)
{
    (void)error;
    const ar_scan_kind *kind = (const void *)((const ar_plain_program *)program)->problem;
    ar_scan_pieces all = {.pass = *(const ar_chunk_pass *)launch->arguments,
                          .buffers = launch->buffers};
    const ar_scan_job *job = &all.pass.job;
    all.strips = ar_ceil_div(job->inner, AR_SCAN_STRIP);
    all.pieces = job->outer * all.pass.chunks * all.strips;
    all.pieces_per_task = ar_ceil_div(TASK_ELEMENTS, ar_min64(job->length, all.pass.chunk) *
                                                         ar_min64(job->inner, AR_SCAN_STRIP));
    while ((all.pass.chunks - 1) >> AR_CHUNK_RADIX_BITS * all.levels)
        all.levels++;
    int64_t count = ar_ceil_div(all.pieces, all.pieces_per_task);
    int column = kind->combine == AR_OP_ADD ? 0 : kind->combine == AR_OP_MUL ? 1 : 2;
    /* The results start on what the totals left in the cache. */
    ar_parallel_for(count, count, all.pass.stage == AR_CHUNK_RESULTS, tasks[kind->type][column],
                    &all);
    return AR_OK;
}

ar_status ar_cpu_scan(ar_context *context, const void *problem, ar_program **program,
                      ar_error *error)
{
    return ar_make_plain_program(context, run_pass, problem, sizeof(ar_scan_kind), program, error);
}
