/* The rules, which rewrite.c lists. Each is given a node of its op, and redefines it or leaves it
 * alone. The node's inputs have been rewritten already. */
#ifndef AR_JIT_REWRITE_RULES_H
#define AR_JIT_REWRITE_RULES_H

#include "jit/rewrite/rewriter.h"

/* views.c */
/* Views that undo each other become a reshape, which an OPAQUE node reads without a copy. */
void ar_cancel_views(ar_rewriter *rewriter, int view);

/* gemm.c */
/* A GEMM reads a sliced, transposed or scaled operand from the array that it is made of. */
void ar_absorb_into_operands(ar_rewriter *rewriter, int opaque);
/* It scales its product, and adds an array to that, as it stores it. */
void ar_absorb_scale(ar_rewriter *rewriter, int multiple);
void ar_absorb_addend(ar_rewriter *rewriter, int sum);

/* scatters.c */
/* The result of a scatter with no indices becomes a DYNAMIC_UPDATE. */
void ar_fuse_scatter(ar_rewriter *rewriter, int result);

/* statistics.c */
/* A sum that waits for a maximum or a mean of the same array shares a pass with it. */
void ar_find_statistics(ar_rewriter *rewriter, int reduce);

/* components.c */
/* A reduction of weighted short vectors becomes one for each component. */
void ar_split_components(ar_rewriter *rewriter, int reduce);
/* A short sum for each pair of vectors becomes additions, if it would otherwise be stored. */
void ar_write_out_sum(ar_rewriter *rewriter, int reduce);

/* pairs.c */
/* A total over all pairs becomes a reduction of each row, and a total of those. */
void ar_total_by_rows(ar_rewriter *rewriter, int reduce);

/* two_way.c */
/* A reduction of a matrix that is also reduced along its other axis shares that read. */
void ar_reduce_two_ways(ar_rewriter *rewriter, int reduce);

#endif
