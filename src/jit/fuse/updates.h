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
    int views, updates;   /* users that are VIEWs, and that have it as their base */
    int64_t largest_view; /* in elements */
    bool under_patch;     /* it is the base of a patch */
    int reread_patches;   /* in the inlined run below it */
    int run_base;         /* for a link (pieces.h), what lies below its run; else -1 */
    int carried_instrs;   /* for each piece, that the users of a stack have added to it */
} ar_update_use;

/* Whether a node reads only a thin part of its first input. */
bool ar_is_thin_read(const ar_planner *planner, int node);
/* Fills in a zeroed entry for each node. */
void ar_find_updates(ar_planner *planner, ar_update_use *uses);
/* Whether the node is a patch, not an anchor so far, whose users are the next patch and some thin
 * reads. Computing it again for those is cheaper than a pass to store it. */
bool ar_is_reread_patch(const ar_planner *planner, const ar_update_use *uses, int node);
/* Whether the node must be an anchor, as the last of a run of such patches or to cut a long run.
 * Ask for each node in turn, once its base is decided on. */
bool ar_ends_patches(const ar_planner *planner, ar_update_use *uses, int node, int budget);

#endif
