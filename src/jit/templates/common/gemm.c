/* The template of a matrix product, which is one call of the backend's GEMM. */
#include "jit/ir/template.h"

#include <inttypes.h>
#include <string.h>

static void build(ar_builder *builder, const void *problem)
{
    ar_gemm gemm;
    memcpy(&gemm, problem, sizeof gemm); /* with its padding, which must stay zero */
    /* Against one matrix, a stack's rows taken together are a matrix too. */
    if (gemm.single_b && !gemm.transpose_a) {
        gemm.m *= gemm.batch;
        gemm.batch = 1;
    }
    ar_label name = ar_label_of("gemm %s, %" PRId64 " of %" PRId64 " x %" PRId64 " x %" PRId64,
                                ar_dtypes[gemm.dtype].name, gemm.batch, gemm.m, gemm.k, gemm.n);
    ar_add_routine(
        builder, AR_ROUTINE_GEMM, &gemm, sizeof gemm,
        &(ar_pass){name, AR_BUFFERS(builder->inputs[0], builder->inputs[1], builder->outputs[0]),
                   .read_count = 2});
}

const ar_template ar_gemm_template = {build};
