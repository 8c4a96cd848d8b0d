/* Chooses the method of a scan, and the arithmetic of its kernels. */
#include "jit/templates/scan/scan.h"

#include "jit/templates/common/source.h"

ar_text ar_begin_scan_source(const ar_target *target, ar_scan_kind kind, int threads)
{
    ar_text source = ar_begin_source(target, threads);
    ar_define(&source,
              kind.combine == AR_OP_ADD   ? "OP_SUM"
              : kind.combine == AR_OP_MUL ? "OP_PRODUCT"
                                          : "OP_LEAST",
              1);
    if (ar_dtype_is(kind.type, AR_KIND_UNSIGNED))
        ar_define(&source, "INTEGER_BITS", kind.type == AR_U32 ? 32 : 64);
    else
        ar_define_real(&source, kind.type);
    return source;
}

static void build(ar_builder *builder, const void *given)
{
    const ar_scan_problem *problem = given;
    bool tiled = builder->target->dialect != AR_DIALECT_C && problem->job.inner == 1;
    (tiled ? ar_scan_in_tiles : ar_scan_in_chunks)(builder, problem, builder->inputs[0],
                                                   builder->inputs[problem->job.keyed],
                                                   builder->outputs[0]);
}

const ar_template ar_scan_template = {build};
