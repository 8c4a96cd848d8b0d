/* Anchors for the values that a loop keeps from each of its steps, as a tape does.
 *
 * A value that stays pending keeps the temporaries that it reads, so those are stored for its sake.
 * If it alone needs them and is no larger, a later flush would only compute it from them. So it is
 * stored at once, in their place. */
#ifndef AR_JIT_FUSE_HISTORIES_H
#define AR_JIT_FUSE_HISTORIES_H

#include "jit/fuse/expression.h"

/* Given each node's expression, once the anchors that those depend on are picked. False if memory
 * ran out. */
bool ar_store_histories(ar_planner *planner, const ar_expression *expressions);

#endif
