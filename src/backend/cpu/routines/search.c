/* Binary search. A batch of queries goes down together, so that their cache misses overlap. */
#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/sort.h"
#include "base/program.h"
#include "base/util.h"

/* Queries in a batch: more than the misses that a core can have in flight. */
#define BATCH 32
/* Queries in a task: enough to pay for handing it to a thread. */
#define TASK_QUERIES 2048

typedef struct {
    const ar_search_problem *problem;
    const void *keys, *queries;
    int64_t *places;
} search_job;

AR_SIZED void search_batch(int bytes, const search_job *job, int64_t first, int64_t count)
{
    ar_order order = job->problem->order;
    bool right = job->problem->right;
    uint64_t wanted[BATCH];
    int64_t low[BATCH] = {0};
    for (int64_t i = 0; i < count; i++)
        wanted[i] = grade_of(order, ar_load_key(bytes, job->queries, first + i));
    for (int64_t left = job->problem->length; left > 0; left /= 2)
        for (int64_t i = 0; i < count; i++) {
            uint64_t seen = grade_of(order, ar_load_key(bytes, job->keys, low[i] + left / 2));
            int64_t before = right ? seen <= wanted[i] : seen < wanted[i];
            low[i] += -before & (left + 1) / 2;
        }
    for (int64_t i = 0; i < count; i++)
        job->places[first + i] = low[i];
}

static void search_task(void *data, int64_t task, int thread)
{
    const search_job *job = data;
    int64_t end = ar_min64((task + 1) * TASK_QUERIES, job->problem->count);
    (void)thread;
    for (int64_t first = task * TASK_QUERIES; first < end; first += BATCH)
        AR_BY_KEY_SIZE(job->problem->key_bytes, search_batch, job, first,
                       ar_min64(BATCH, end - first));
}

static ar_status launch_search(ar_program *program, const ar_launch *launch, ar_error *error)
{
    search_job job = {(const void *)((ar_plain_program *)program)->problem, launch->buffers[0],
                      launch->buffers[1], launch->buffers[2]};
    int64_t tasks = ar_ceil_div(job.problem->count, TASK_QUERIES);
    (void)error;
    ar_parallel_for(tasks, tasks, false, search_task, &job);
    return AR_OK;
}

ar_status ar_cpu_search(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error)
{
    return ar_make_plain_program(context, launch_search, problem, sizeof(ar_search_problem),
                                 program, error);
}
