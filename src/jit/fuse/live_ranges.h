/* Anchors that keep temporaries from piling up.
 *
 * An inlined expression needs the temporaries that it reads until its last user runs, which may be
 * long after running op by op would have freed them. A total that a loop adds its state to would so
 * hold dozens of old states at once. Such an expression is made an anchor, and so computed early.
 */
#ifndef AR_JIT_FUSE_LIVE_RANGES_H
#define AR_JIT_FUSE_LIVE_RANGES_H

#include "jit/fuse/planner.h"

/* Once all other anchors are picked. False if memory ran out. */
bool ar_shorten_live_ranges(ar_planner *planner);

#endif
