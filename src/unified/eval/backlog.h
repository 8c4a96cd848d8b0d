/* Keeps each flush that a loop leads to short, so that its caller can be interrupted. */
#ifndef AR_UNIFIED_EVAL_BACKLOG_H
#define AR_UNIFIED_EVAL_BACKLOG_H

#include "unified/graph/node.h"

/* The values at which to cut the pending work of the flat graph, each with a reference taken; none
 * if there is little. `newest` are the results of the call in progress, which more work may yet
 * fuse with. Release the list with free(). Needs the graph's lock. */
ar_node **ar_pick_backlog(const ar_flat *flat, ar_node *const *newest, int newest_count,
                          int *count);

/* Once another quantum has been submitted, waits for the one before it. Takes the device's lock. */
void ar_throttle(ar_device *device);

#endif
