/* A task of an interpolation, for floats of REAL_BITS. */
#include "backend/cpu/typed/typed.h"
#include "base/util.h"
#include "jit/templates/common/portable.h"

typedef double place;
#define EACH(i, n) _Pragma("GCC unroll 4") for (uint32_t i = 0; (i) < (n); (i)++)

#include "jit/templates/filters/sample_spline.h"

void TASK(void *data, int64_t task, int thread)
{
    const ar_sample_job *job = data;
    const ar_sample_problem p = *job->problem;
    const void *in = job->buffers[0], *coordinates = job->buffers[1];
    int64_t end = ar_min64((task + 1) * AR_TASK_SAMPLES, job->items);
    (void)thread;
    for (int64_t item = task * AR_TASK_SAMPLES; item < end; item++)
        ((real *)job->buffers[2])[item] = sample(&p, in, coordinates, item);
}
