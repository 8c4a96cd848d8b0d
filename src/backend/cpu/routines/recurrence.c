/* Recursive filters. Threads share the signals. */
#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/filters.h"
#include "base/program.h"
#include "base/util.h"

#define TASK_SIGNALS 16
#define RUN 64
/* Elements that are worth waking a thread for. */
#define THREAD_ELEMENTS 8192

typedef ar_recurrence_problem argument_list;

typedef struct {
    const argument_list *problem;
    const ar_memory *buffers;
    int64_t share; /* signals in a task */
} recurrence_job;

#define AR_PORTABLE(...) __VA_ARGS__
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL
#define EACH(i, n) for (uint32_t i = 0; (i) < (n); (i)++)
#define SLOTS AR_HIGHEST_RECURRENCE
#define ZERO 0
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))

#define number float
#define NAMED(name) name##_f32
#include "backend/cpu/routines/recurrence_typed.def"
#define number double
#define NAMED(name) name##_f64
#include "backend/cpu/routines/recurrence_typed.def"
#define number float _Complex
#define NAMED(name) name##_c64
#include "backend/cpu/routines/recurrence_typed.def"
#define number double _Complex
#define NAMED(name) name##_c128
#include "backend/cpu/routines/recurrence_typed.def"

static ar_status launch_recurrence(ar_program *program, const ar_launch *launch, ar_error *error)
{
    static const ar_loop_body tasks[AR_DTYPE_COUNT] = {
        [AR_F32] = task_f32, [AR_F64] = task_f64, [AR_C64] = task_c64, [AR_C128] = task_c128};
    const argument_list *p = (const void *)((ar_plain_program *)program)->problem;
    int64_t signals = p->outer * p->inner;
    recurrence_job job = {p, launch->buffers, ar_min64(p->inner, TASK_SIGNALS)};
    (void)error;
    ar_parallel_for(ar_ceil_div(signals, job.share), 1 + signals * p->length / THREAD_ELEMENTS,
                    false, tasks[p->dtype], &job);
    return AR_OK;
}

ar_status ar_cpu_recurrence(ar_context *context, const void *problem, ar_program **program,
                            ar_error *error)
{
    return ar_make_plain_program(context, launch_recurrence, problem, sizeof(argument_list),
                                 program, error);
}
