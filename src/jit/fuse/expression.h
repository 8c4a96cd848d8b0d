/* The size and the cost of a node with all that is inlined into it. */
#ifndef AR_JIT_FUSE_EXPRESSION_H
#define AR_JIT_FUSE_EXPRESSION_H

#include "jit/fuse/planner.h"

/* The large arrays that are tracked for an expression. Two already decide for storing it. */
#define AR_MAX_SOURCES 3

/* What inlining a node costs. A part that is reached twice counts twice, but see ar_count_once. */
typedef struct {
    int cost, instrs, arguments, depth;
    bool computes;               /* it does more than move elements */
    int sources[AR_MAX_SOURCES]; /* stored arrays of over half its own size that it reads */
    int source_count;
    int counted_for; /* the last node whose walk has reached it, or 0 */
} ar_expression;

/* Of node `n`, given those of all earlier nodes. */
ar_expression ar_inline_inputs(const ar_planner *planner, const ar_expression *expressions, int n);
/* Counts the instructions and arguments of an elementwise node again, more slowly.
 *
 * A term that elementwise ops share is read at one position, and so is lowered once. Counted at
 * each use, it would make most terms of a long formula anchors, too many for one kernel. */
void ar_count_once(const ar_planner *planner, ar_expression *expressions, int n,
                   ar_expression *inlined);

#endif
