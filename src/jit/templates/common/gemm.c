/* The template of a matrix product, which is one call of the backend's GEMM. */
#include "base/gemm.h"

#include "jit/ir/template.h"

#include <inttypes.h>
#include <string.h>

static void build(ar_builder *builder, const void *problem)
{
    ar_gemm gemm;
    memcpy(&gemm, problem, sizeof gemm); /* with its padding, which must stay zero */
    ar_fold_stack(&gemm);
    ar_label name = ar_label_of("gemm %s, %" PRId64 " of %" PRId64 " x %" PRId64 " x %" PRId64,
                                ar_dtypes[gemm.dtype].name, gemm.batch, gemm.m, gemm.k, gemm.n);
    int reads = gemm.beta ? 3 : 2, buffers[4];
    memcpy(buffers, builder->inputs, (size_t)reads * sizeof *buffers);
    buffers[reads] = builder->outputs[0];
    ar_add_routine(builder, AR_ROUTINE_GEMM, &gemm, sizeof gemm,
                   &(ar_pass){name, .buffers = buffers, .buffer_count = reads + 1,
                              .read_count = reads, .with_scalars = true});
}

const ar_template ar_gemm_template = {build};
