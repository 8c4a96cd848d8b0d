/* Interpolation with B-splines of order 0, 1 or 3, a thread for each result. */
#ifndef AR_JIT_TEMPLATES_FILTERS_SAMPLE_H
#define AR_JIT_TEMPLATES_FILTERS_SAMPLE_H

#include "jit/templates/common/portable.h"

/* Its buffers are the coefficients, the coordinates and the result. */
#define AR_ROUTINE_SAMPLE "sample"

/* The coefficients are (batch, length..., inner) and the result (batch, points, inner), in floats
 * of `bytes`. The first 3 - rank lengths are 1; the others include a `margin` at both ends. The
 * constant is the bits `fill` in the first of each `parts` floats, and 0 in the others. With
 * `ends`, AR_PAD_CONSTANT and AR_PAD_WRAP take hold at the end points themselves.
 *
 * Coordinates are (rank, points), in floats of `coordinate_bytes`. If that is 0, the rank is 1 and
 * the points are spread from end to end: of the elements' cells with `cells`, else of the points.
 */
#define AR_SAMPLE_FIELDS                                                                           \
    int64_t bytes, batch, length[3], inner, points, rank, margin, order;                           \
    int64_t mode, ends, fill, parts, coordinate_bytes, cells;

typedef struct {
    AR_SAMPLE_FIELDS
} ar_sample_problem;

extern const ar_template ar_sample_template;

#endif
