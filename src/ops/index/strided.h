/* Layouts: see ar_as_strided. */
#ifndef AR_OPS_INDEX_STRIDED_H
#define AR_OPS_INDEX_STRIDED_H

#include "ops/core/build.h"

/* Fails unless every element that the layout names is one of the node's. */
bool ar_check_layout(ar_call *call, const ar_node *node, const ar_layout *layout);

#endif
