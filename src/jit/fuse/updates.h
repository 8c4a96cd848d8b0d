/* Anchors around updates of small parts of arrays, which should not cost a pass or a copy each.
 *
 * A patch is an UPDATE_SLICE of a thin box (ar_is_thin). Setting the faces of a grid from the grid
 * itself, as boundary conditions do, makes a run of patches in which each also reads a thin part of
 * the one before. Such a run is inlined, so that it takes one pass and not one for each face. */
#ifndef AR_JIT_FUSE_UPDATES_H
#define AR_JIT_FUSE_UPDATES_H

#include "jit/fuse/planner.h"

typedef struct {
    int thin_uses; /* users that read only a thin part of the node */
    int other_uses;
    int updater;        /* the OPAQUE node that could overwrite it, or -1 */
    bool under_patch;   /* it is the base of a patch */
    int reread_patches; /* in the inlined run below it */
} ar_update_use;

/* Fills in a zeroed entry for each node, and anchors the thin reads of what an OPAQUE node could
 * overwrite. */
void ar_find_updates(ar_planner *planner, ar_update_use *uses);
/* Whether the node is a patch, not an anchor so far, whose users are the next patch and some thin
 * reads. Computing it again for those is cheaper than a pass to store it. */
bool ar_is_reread_patch(const ar_planner *planner, const ar_update_use *uses, int node);
/* Whether the node must be an anchor, as the last of a run of such patches or to cut a long run.
 * Ask for each node in turn, once its base is decided on. */
bool ar_ends_patches(const ar_planner *planner, ar_update_use *uses, int node, int budget);

#endif
