/* A task of a recursive filter, for the type that REAL_BITS and IS_COMPLEX choose. */
#include "backend/cpu/typed/typed.h"
#include "base/util.h"
#include "jit/templates/common/portable.h"
#include "jit/templates/common/real.h"

#if IS_COMPLEX && REAL_BITS == 32
typedef float _Complex number;
#elif IS_COMPLEX
typedef double _Complex number;
#else
typedef real number;
#endif

#define EACH(i, n) for (uint32_t i = 0; (i) < (n); (i)++)
#define ZERO 0
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))

#include "jit/templates/filters/recurrence_steps.h"

#define SLOTS AR_HIGHEST_RECURRENCE
/* Inputs that a signal takes before the next has its turn. Their lines stay in the first cache. */
#define RUN 64

/* Neighbouring signals take turns at short runs, so that they share what the cache has fetched. */
INLINE void run_signals(const ar_recurrence_job *job, int64_t first, int64_t count, uint32_t slots)
{
    const ar_recurrence_problem *p = job->problem;
    const number *in = job->buffers[0], *initial = job->buffers[3];
    number *out = job->buffers[4], *last = job->buffers[5];
    number forward[SLOTS + 1], feedback[SLOTS + 1], state[SLOTS], states[AR_TASK_SIGNALS][SLOTS];
    int64_t starts[AR_TASK_SIGNALS], step = p->inner;
    read_coefficients(forward, job->buffers[1], p->forward_count, slots);
    read_coefficients(feedback, job->buffers[2], p->feedback_count, slots);
    for (int64_t s = 0; s < count; s++) {
        int64_t at = p->has_initial ? start_of(p, first + s, p->order) : 0;
        read_state(states[s], initial + at, step, p->has_initial ? p->order : 0, slots);
        starts[s] = start_of(p, first + s, p->length);
    }
    for (int64_t from = 0; from < p->length; from += RUN)
        for (int64_t s = 0; s < count; s++) {
            EACH(i, slots)
                state[i] = states[s][i];
            int64_t end = starts[s] + ar_min64(from + RUN, p->length) * step;
            for (int64_t at = starts[s] + from * step; at < end; at += step)
                out[at] = advance(state, forward, feedback, in[at], slots);
            EACH(i, slots)
                states[s][i] = state[i];
        }
    for (int64_t s = 0; s < count; s++)
        write_state(last + start_of(p, first + s, p->order), states[s], step, p->order, slots);
}

void TASK(void *data, int64_t task, int thread)
{
    const ar_recurrence_job *job = data;
    const ar_recurrence_problem *p = job->problem;
    int64_t first = task * job->share, count = ar_min64(job->share, p->outer * p->inner - first);
    (void)thread;
    /* The usual orders get loops of their own, with the state in registers. */
    if (p->order <= 2)
        run_signals(job, first, count, 2);
    else if (p->order <= 4)
        run_signals(job, first, count, 4);
    else
        run_signals(job, first, count, (uint32_t)p->order);
}
