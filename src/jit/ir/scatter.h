/* A scatter, as its template and the CPU's routine are told of it.
 *
 * It visits the points of a box in row-major order. Each has a position in the target, in the
 * indices and in the values, as a sum of steps. To the first it adds an offset, and `scale` times
 * its index. The buffers are the indices and the values, where there are any, and the target. The
 * call's scalars are the offset, an i64, and then the value if there is no array of them. */
#ifndef AR_JIT_IR_SCATTER_H
#define AR_JIT_IR_SCATTER_H

#include "base/dtype.h"
#include "jit/ir/overlap.h"

#define AR_ROUTINE_SCATTER "scatter"

/* Two points can meet in the target only if they differ on axes alone whose `target` is 0. */
typedef struct {
    int64_t extent, target, index, value;
} ar_scatter_axis;

typedef struct {
    int64_t target_size, index_count;
    int64_t scale, wrap;  /* `wrap` is added to a negative index */
    ar_dtype word;        /* of a part of an element: an unsigned type, or a float to be added */
    ar_dtype index_dtype; /* AR_I32, AR_I64, or AR_NO_DTYPE if there are no indices */
    int parts;
    bool add;           /* only for words of 32 or 64 bits */
    bool has_values;    /* as an array */
    bool repeats;       /* whether points may meet */
    ar_overlap overlap; /* with no indices: of what the values read of the target */
    int rank;           /* at least 1 */
    ar_scatter_axis axes[AR_MAX_RANK];
} ar_scatter_problem;

static inline size_t ar_scatter_bytes(const ar_scatter_problem *problem)
{
    return offsetof(ar_scatter_problem, axes) + (size_t)problem->rank * sizeof(ar_scatter_axis);
}

#endif
