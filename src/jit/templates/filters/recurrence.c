/* Chooses the chunks and the launches of a recursive filter. */
#include "jit/templates/filters/recurrence.h"

#include "base/dtype.h"
#include "base/util.h"
#include "jit/templates/common/source.h"

/* Threads in a group: few, so that few signals still spread over the device. */
#define THREADS 64
/* Threads that keep a compute unit busy. Signals are cut no further than to give this many. */
#define BUSY_THREADS 256
/* Inputs in a chunk: enough to pay for storing and loading its state. */
#define MIN_CHUNK 512
/* Chunks are run twice, so fewer to a signal than this gain too little. */
#define MIN_CHUNKS 4
/* One thread steps over all chunks of a signal, and such a step costs more than an input does. So a
 * chunk has at least this many inputs for each chunk that there is. */
#define CHUNK_STEP_COST 4

static const char recurrence_kernel[] = {
#include "jit/templates/filters/recurrence.kernel.inc"
};

static ar_text begin_source(const ar_target *target, int threads, const ar_recurrence_problem *p)
{
    ar_text source = ar_begin_source(target, threads);
    ar_define_real(&source, (ar_dtype)p->dtype);
    /* Rounding up lets several orders share a kernel. */
    ar_define(&source, "SLOTS", ar_ceil_pow2(ar_max64(p->order, 2)));
    return source;
}

static void cut_into_chunks(ar_recurrence_problem *p, const ar_target *target)
{
    int64_t wanted = BUSY_THREADS * (int64_t)target->compute_units / (p->outer * p->inner);
    int64_t chunk = MIN_CHUNK;
    while (chunk < p->length &&
           (CHUNK_STEP_COST * p->length / chunk > chunk || p->length / chunk > wanted))
        chunk *= 2;
    if (p->length / chunk >= MIN_CHUNKS) {
        p->chunk = chunk;
        p->chunks = ar_ceil_div(p->length, chunk);
    }
}

static void add_kernels(ar_builder *builder, ar_recurrence_problem *p)
{
    const int *in = builder->inputs, *out = builder->outputs;
    int threads = ar_group_size(builder->target, THREADS);
    cut_into_chunks(p, builder->target);
    int64_t signals = p->outer * p->inner;
    int64_t numbers = p->chunks > 1 ? (p->order + signals * p->chunks) * p->order : 0;
    int work = ar_scratch(builder, (size_t)(numbers * ar_dtypes[p->dtype].size));
    const int64_t items[] = {[AR_RECURRENCE_PROBE] = signals * (p->chunks - 1) + p->order,
                             [AR_RECURRENCE_CARRY] = signals,
                             [AR_RECURRENCE_FINISH] = signals * p->chunks};
    for (p->stage = p->chunks > 1 ? AR_RECURRENCE_PROBE : AR_RECURRENCE_FINISH;
         p->stage <= AR_RECURRENCE_FINISH; p->stage++) {
        ar_text source = begin_source(builder->target, threads, p);
        ar_add_kernel(builder, &source, recurrence_kernel,
                      &(ar_pass){{"recurrence"},
                                 AR_BUFFERS(in[0], in[1], in[2], in[3], out[0], out[1], work),
                                 .read_count = 4,
                                 .arguments = p,
                                 .argument_bytes = sizeof *p,
                                 .groups = ar_ceil_div(items[p->stage], threads),
                                 .group_size = threads});
    }
}

static void build(ar_builder *builder, const void *problem)
{
    ar_recurrence_problem p = *(const ar_recurrence_problem *)problem;
    const int *in = builder->inputs, *out = builder->outputs;
    p.chunk = p.length;
    p.chunks = 1;
    if (builder->target->dialect != AR_DIALECT_C)
        add_kernels(builder, &p);
    else
        ar_add_routine(builder, AR_ROUTINE_RECURRENCE, &p, sizeof p,
                       &(ar_pass){{"recurrence"},
                                  AR_BUFFERS(in[0], in[1], in[2], in[3], out[0], out[1]),
                                  .read_count = 4});
}

const ar_template ar_recurrence_template = {build};
