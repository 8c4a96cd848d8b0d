/* Calls whose result is a single element that the host can tell (direct/elements.h). A loop over
 * elements then records no work for them, and does not wait for a device to read them. */
#ifndef AR_UNIFIED_CALL_FOLD_H
#define AR_UNIFIED_CALL_FOLD_H

#include "unified/call/call.h"

static inline bool ar_may_fold(const ar_node *node)
{
    return node->size == 1 && node->op < AR_OP_COUNT && node->device->runs_directly;
}

/* These are for a node that may fold. A SCALAR to give in place of a call's result, or else the
 * result itself. It may let go of the lock. */
ar_node *ar_fold(ar_call *call, ar_node *result);
/* Gives the element's bytes as a download would, or else false. */
bool ar_read_known(ar_node *node, void *data);

#endif
