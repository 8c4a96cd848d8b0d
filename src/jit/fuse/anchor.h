/* Store or compute again? An anchor is computed once, in one kernel; every other node is inlined
 * wherever it is used. An anchor reaches memory only if another kernel reads it, so a needless one
 * costs nothing as long as its users share its kernel. */
#ifndef AR_JIT_FUSE_ANCHOR_H
#define AR_JIT_FUSE_ANCHOR_H

#include "jit/fuse/planner.h"

/* The arrays and scalars that one anchor's expression may read, unless the device needs it to be
 * fewer. Each is an argument, and several anchors should fit into one kernel. */
#define AR_INLINE_BUDGET 32

/* Fills in the planner's facts. A smaller budget makes smaller kernels. False if memory ran out. */
bool ar_pick_anchors(ar_planner *planner, int budget);

#endif
