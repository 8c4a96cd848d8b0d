/* Running pending work, with what joins it. */
#ifndef AR_UNIFIED_FLUSH_H
#define AR_UNIFIED_FLUSH_H

#include "unified/node.h"

/* Evaluates nodes of one device, which the caller keeps alive. Called without the graph's lock. */
ar_status ar_flush(ar_device *device, ar_node *const *roots, int count, ar_error *error);

#endif
