/* The launches of a scan in which one thread walks one chunk of one column. An axis of several
 * chunks takes their totals, makes a tree of those with a pass for each level, and goes over the
 * chunks again. */
#include "base/util.h"
#include "jit/templates/common/source.h"
#include "jit/templates/scan/scan.h"

/* Threads in a group. They share nothing, and small groups spread few columns over the device. */
#define THREADS 128
/* Rows in a chunk. Short chunks give more threads, and less rounding error. */
#define SHORT_CHUNK 64
/* With this many columns for each compute unit a GPU is busy enough. Chunks are then as long as
 * rounding errors allow, which saves most axes the second reading. */
#define BUSY_COLUMNS 512
#define LONG_CHUNK 1024

static const char chunks_kernel[] = {
#include "jit/templates/scan/chunks.kernel.inc"
};

static void add_pass(ar_builder *builder, ar_scan_kind kind, const ar_chunk_pass *arguments,
                     const int slots[5])
{
    const ar_target *target = builder->target;
    ar_pass pass = {.name =
                        ar_label_of(arguments->stage == AR_CHUNK_RESULTS ? "scan" : "scan totals"),
                    .buffers = slots,
                    .buffer_count = 5,
                    .read_count = 2,
                    .arguments = arguments,
                    .argument_bytes = sizeof *arguments};
    if (target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_SCAN, &kind, sizeof kind, &pass);
        return;
    }
    pass.group_size = ar_group_size(target, THREADS);
    pass.groups = ar_ceil_div(arguments->job.outer * arguments->chunks * arguments->job.inner,
                              pass.group_size);
    ar_text source = ar_begin_scan_source(target, kind, pass.group_size);
    ar_define(&source, "SCANS_LEVEL", arguments->stage == AR_CHUNK_CARRIES);
    ar_add_kernel(builder, &source, chunks_kernel, &pass);
}

/* On the CPU it depends on the shape alone, and so do the results' bits. */
static int64_t chunk_length(const ar_target *target, const ar_scan_job *job)
{
    bool busy = target->dialect != AR_DIALECT_C &&
                job->outer * job->inner >= (int64_t)target->compute_units * BUSY_COLUMNS;
    return busy ? LONG_CHUNK : SHORT_CHUNK;
}

/* Of all levels, the root too. */
static size_t node_count(const ar_chunk_pass *pass)
{
    int64_t nodes = 1;
    for (int64_t count = pass->chunks; count > 1; count = ar_ceil_div(count, AR_CHUNK_RADIX))
        nodes += count;
    return (size_t)(pass->job.outer * nodes * pass->job.inner);
}

static void add_tree(ar_builder *builder, ar_scan_kind kind, ar_chunk_pass pass, const int slots[5])
{
    pass.stage = AR_CHUNK_TOTALS;
    add_pass(builder, kind, &pass, slots);
    pass.stage = AR_CHUNK_CARRIES;
    pass.chunk = AR_CHUNK_RADIX;
    while (pass.chunks > 1) {
        pass.from = pass.to;
        pass.to += pass.job.outer * pass.chunks * pass.job.inner;
        pass.job.length = pass.chunks;
        pass.chunks = ar_ceil_div(pass.chunks, AR_CHUNK_RADIX);
        add_pass(builder, kind, &pass, slots);
    }
}

void ar_scan_in_chunks(ar_builder *builder, const ar_scan_problem *problem, int values, int heads,
                       int results)
{
    const ar_scan_job *job = &problem->job;
    ar_chunk_pass pass = {
        .job = *job, .chunk = chunk_length(builder->target, job), .stage = AR_CHUNK_RESULTS};
    pass.chunks = ar_ceil_div(job->length, pass.chunk);
    int slots[5] = {values, heads, results, results, results};
    if (pass.chunks > 1) {
        size_t count = node_count(&pass);
        slots[2] = ar_scratch(builder, count * (size_t)ar_scan_total_bytes(problem->kind));
        slots[3] = ar_scratch(builder, count);
        add_tree(builder, problem->kind, pass, slots);
    }
    add_pass(builder, problem->kind, &pass, slots);
}
