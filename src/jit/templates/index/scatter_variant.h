/* Which variant of scatter.kernel a launch takes. */
#ifndef AR_JIT_TEMPLATES_INDEX_SCATTER_VARIANT_H
#define AR_JIT_TEMPLATES_INDEX_SCATTER_VARIANT_H

#include "jit/ir/scatter.h"
#include "jit/ir/template.h"

/* To keep the last of repeated indices, each place that is named gets a winner: the position of the
 * last index that names it. */
typedef enum {
    AR_SCATTER_DIRECT,  /* stores, or adds atomically */
    AR_SCATTER_BINNED,  /* adds in shared memory, and then each group's sums to the target */
    AR_SCATTER_CLAIM,   /* makes any one index of each place its winner */
    AR_SCATTER_CONTEST, /* lets a later index take over */
    AR_SCATTER_SETTLE,  /* stores the values of the winners */
} ar_scatter_role;

typedef struct {
    ar_scatter_role role;
    int rank;
    int serial_rank; /* the first axes, which each thread goes over in order */
    int group_size;
    int batch; /* points that a thread loads before it stores any */
    int bins;  /* words of shared memory */
    bool wide; /* positions take 64 bits */
} ar_scatter_variant;

static inline ar_dtype ar_winner_dtype(const ar_scatter_problem *problem)
{
    return problem->index_count > UINT32_MAX ? AR_U64 : AR_U32;
}

static inline bool ar_scatter_picks_winners(ar_scatter_role role)
{
    return role == AR_SCATTER_CLAIM || role == AR_SCATTER_CONTEST;
}

/* The pass's buffers are the indices and the values, where the kernel reads any, and then the
 * winners and the target, where it uses them. */
void ar_add_scatter_kernel(ar_builder *builder, const ar_scatter_problem *problem,
                           const ar_scatter_variant *variant, const ar_pass *pass);

#endif
