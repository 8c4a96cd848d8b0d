/* A flush must keep every value that work outside it still reads, and cannot update one in place.
 * If no handle names that value, it is an orphan, which running op by op would have freed long ago.
 * So the flush computes the orphan's readers too, where they are smaller: a loop's log, say, or a
 * running total. */
#ifndef AR_UNIFIED_EVAL_READERS_H
#define AR_UNIFIED_EVAL_READERS_H

#include "unified/graph/node.h"

/* Adds such readers of the flat graph to its extras. True if there were any, and then it must be
 * flattened again. Needs the graph's lock. */
bool ar_add_readers(ar_flat *flat);

#endif
