/* Lazy values that are computed again and again. Both functions need the graph's lock. */
#ifndef AR_UNIFIED_EVAL_REPEATS_H
#define AR_UNIFIED_EVAL_REPEATS_H

#include "unified/graph/node.h"

/* Has the plan store the nodes for which that is by now cheaper. */
void ar_store_repeated(ar_flat *flat);
/* Notes that the graph has run, in the nodes that stay lazy. */
void ar_count_repeats(ar_flat *flat);

#endif
