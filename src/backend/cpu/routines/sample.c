/* Interpolation. */
#include "backend/cpu/common/threads.h"
#include "backend/cpu/routines/filters.h"
#include "base/program.h"
#include "base/util.h"

#define TASK_ITEMS 2048

typedef ar_sample_problem argument_list;
typedef double place;

typedef union {
    uint32_t narrow_bits;
    uint64_t wide_bits;
    float narrow;
    double wide;
} bit_pattern;

#define AR_PORTABLE(...) __VA_ARGS__
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL
#define EACH(i, n) _Pragma("GCC unroll 4") for (uint32_t i = 0; (i) < (n); (i)++)
#include "jit/templates/filters/fold.def"

#define real float
#define REAL_OF(bits) (bit_pattern){.narrow_bits = (uint32_t)(bits)}.narrow
#define NAMED(name) name##_f32
#include "jit/templates/filters/sample.def"
#undef real
#undef REAL_OF
#undef NAMED

#define real double
#define REAL_OF(bits) (bit_pattern){.wide_bits = (uint64_t)(bits)}.wide
#define NAMED(name) name##_f64
#include "jit/templates/filters/sample.def"

typedef struct {
    const argument_list *problem;
    const ar_memory *buffers;
    int64_t items;
} sample_job;

static void sample_task(void *data, int64_t task, int thread)
{
    const sample_job *job = data;
    const argument_list p = *job->problem;
    const void *in = job->buffers[0], *coordinates = job->buffers[1];
    int64_t end = ar_min64((task + 1) * TASK_ITEMS, job->items);
    (void)thread;
    for (int64_t item = task * TASK_ITEMS; item < end; item++)
        if (p.bytes == 4)
            ((float *)job->buffers[2])[item] = sample_f32(&p, in, coordinates, item);
        else
            ((double *)job->buffers[2])[item] = sample_f64(&p, in, coordinates, item);
}

static ar_status launch_sample(ar_program *program, const ar_launch *launch, ar_error *error)
{
    const argument_list *p = (const void *)((ar_plain_program *)program)->problem;
    sample_job job = {p, launch->buffers, p->batch * p->points * p->inner};
    int64_t tasks = ar_ceil_div(job.items, TASK_ITEMS);
    (void)error;
    ar_parallel_for(tasks, tasks, false, sample_task, &job);
    return AR_OK;
}

ar_status ar_cpu_sample(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error)
{
    return ar_make_plain_program(context, launch_sample, problem, sizeof(argument_list), program,
                                 error);
}
