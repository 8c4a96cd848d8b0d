/* The launches that count a mask and compact an array by it. */
#include "jit/templates/index/compact.h"

#include "base/util.h"
#include "jit/templates/common/source.h"

/* Threads in a group: one for each 32 elements of a tile. */
#define THREADS (AR_MASK_TILE / 32)

static const char count_kernel[] = {
#include "jit/templates/index/count_true.kernel.inc"
};
static const char compact_kernel[] = {
#include "jit/templates/index/compact.kernel.inc"
};

static ar_pass describe(const ar_builder *builder, const char *name, const ar_compaction *problem,
                        const int *slots, int count)
{
    return (ar_pass){.name = ar_label_of("%s", name),
                     .buffers = slots,
                     .buffer_count = count,
                     .read_count = count - 1,
                     .arguments = problem,
                     .argument_bytes = sizeof *problem,
                     .groups = ar_ceil_div(problem->length, AR_MASK_TILE),
                     .group_size = ar_group_size(builder->target, THREADS)};
}

static void build_count(ar_builder *builder, const void *problem)
{
    int slots[] = {builder->inputs[0], builder->outputs[0]};
    ar_pass pass = describe(builder, "count true", problem, slots, AR_COUNT(slots));
    if (builder->target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_COUNT_TRUE, NULL, 0, &pass);
        return;
    }
    ar_text source = ar_begin_source(builder->target, pass.group_size);
    ar_add_kernel(builder, &source, count_kernel, &pass);
}

static void build_compact(ar_builder *builder, const void *given)
{
    const ar_compaction *problem = given;
    int slots[] = {builder->inputs[0], builder->inputs[1], builder->inputs[2], builder->outputs[0]};
    ar_pass pass = describe(builder, "compact", problem, slots, AR_COUNT(slots));
    if (builder->target->dialect == AR_DIALECT_C) {
        ar_add_routine(builder, AR_ROUTINE_COMPACT, NULL, 0, &pass);
        return;
    }
    ar_text source = ar_begin_source(builder->target, pass.group_size);
    ar_define(&source, "BYTES", problem->bytes ? problem->bytes : 8);
    ar_define(&source, "KEEPS_POSITIONS", !problem->bytes);
    ar_add_kernel(builder, &source, compact_kernel, &pass);
}

const ar_template ar_count_true_template = {build_count}, ar_compact_template = {build_compact};
