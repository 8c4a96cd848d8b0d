/* Fusion: gathers the anchors into drafts of kernels. */
#ifndef AR_JIT_LOWER_GROUP_H
#define AR_JIT_LOWER_GROUP_H

#include "jit/fuse/planner.h"

/* Fills in the planner's drafts. AR_ERR_UNSUPPORTED if one anchor alone passes the device's limits.
 */
ar_status ar_group_anchors(ar_planner *planner, ar_error *error);

#endif
