/* Counting values, or adding their weights, by bin. The result has shape (copies, bins), and its
 * rows are still to be added up: work that goes to different copies does not collide. */
#ifndef AR_JIT_TEMPLATES_STATISTICS_HISTOGRAM_H
#define AR_JIT_TEMPLATES_STATISTICS_HISTOGRAM_H

#include "jit/ir/template.h"
#include "jit/templates/common/integers.h"
#include "jit/templates/statistics/histogram_job.h"

/* The CPU's routine. Its problem is an ar_histogram_kind, and its arguments are the scalars and an
 * ar_histogram_job. */
#define AR_ROUTINE_HISTOGRAM "histogram"

/* So that, with edges, a bin's number fits an int. */
#define AR_MAX_BINS (1 << 30)

/* All that a kernel depends on. */
typedef struct {
    ar_dtype values; /* f32, f64, or i64 for any integers, or u64 if those may pass 2^63 */
    /* What values are compared as: f32, f64, i64 or u64. With none, each is its bin's number. */
    ar_dtype edges;
    ar_dtype weights; /* none, u64, f32 or f64 */
    ar_dtype sums;    /* u64, f32 or f64 */
} ar_histogram_kind;

typedef struct {
    ar_histogram_kind kind;
    ar_histogram_job job;
} ar_histogram_problem;

/* Its inputs are the values, the edges and the weights, with the values in place of what is absent.
 *
 * Its scalars, of the edges' type if that is a float, are a scale and a margin. A value x lies at
 * (x - edges[0]) * scale, and each edge lies within the margin of its own number. Rounding keeps
 * order, so a value that lies further from a whole number needs no search, and if the margin is
 * below 1/2 any other is in one of three bins. */
extern const ar_template ar_histogram_template;

/* The rows of the result. On the CPU they depend on the sizes alone, and so do the bits of sums. */
int64_t ar_histogram_copies(const ar_target *target, const ar_histogram_problem *problem);

#endif
