/* The planner's own state, and its passes in order:
 *
 *   anchor.c    picks the nodes that are computed exactly once; all others are inlined
 *   updates.c   helps it where small parts of arrays are updated
 *   lingering.c adds those without which temporaries would pile up
 *   group.c     gathers anchors into drafts of kernels, lowering each (lower.c) as it joins
 *   schedule/   turns a draft into a nest of loops, and maps that to the device
 *   plan.c      makes the steps, with template.c for calls; slots.c gives stored values buffers */
#ifndef AR_JIT_FUSE_PLANNER_H
#define AR_JIT_FUSE_PLANNER_H

#include "jit/ir/plan.h"
#include "jit/tuning/thresholds.h"

typedef struct ar_draft ar_draft;

typedef struct {
    int64_t size;
    bool anchor;
    bool stored;         /* an anchor that must reach memory */
    int draft;           /* that computes an anchor; -1 before it has one, and for a leaf */
    int after;           /* the last draft that it depends on, or -1 */
    int next_result;     /* leads from an OPAQUE through its results, to -1 */
    int next_early_read; /* leads from an OPAQUE through the views that are to be read before it, to
                            -1 */
    bool base_is_read;   /* an UPDATE_SLICE of a small box, on a base of which small parts are read
                            too */
} ar_fact;

typedef struct {
    const ar_graph *graph;
    const ar_target *target;
    bool checked;
    int join_instrs; /* the most instructions that a kernel may reach by taking in more anchors */
    ar_fact *facts;
    ar_draft **drafts; /* in the order of running */
    int draft_count, draft_capacity;
} ar_planner;

/* The size of the expression that may be inlined into one anchor, at first. */
#define AR_INLINE_BUDGET 32

/* False if memory ran out. A smaller budget makes smaller kernels. */
bool ar_pick_anchors(ar_planner *planner, int budget);

/* lingering.c. Once the other anchors are picked. False if memory ran out. */
bool ar_shorten_live_ranges(ar_planner *planner);

/* The memory that a plan may spend on keeping values for longer than running op by op would. */
static inline size_t ar_spare_bytes(const ar_target *target)
{
    size_t most = (size_t)8 << 20;
    return target->memory_bytes / 64 < most ? target->memory_bytes / 64 : most;
}

/* A patch is an UPDATE_SLICE of a small box. Faces of a grid that are set from the grid itself make
 * a run of patches, each of which reads a little of the one before. */
typedef struct {
    int thin_uses; /* users that read only a small part */
    int other_uses;
    int updater;      /* the OPAQUE that could overwrite it, or -1 */
    bool under_patch; /* it is the base of a patch */
    int rereadings;   /* patches below it, inlined, that are read in small parts too */
} ar_update_use;

/* updates.c. Fills in a zeroed entry for each node, and anchors the small reads of what a call
 * could overwrite. */
void ar_find_updates(ar_planner *planner, ar_update_use *uses);
/* Whether the node is a patch, not an anchor so far, whose users are the next patch and some small
 * reads. Computing it again for those is cheaper than a pass to store it. */
bool ar_is_reread_patch(const ar_planner *planner, const ar_update_use *uses, int node);
/* Whether the node, once its base is decided on, ends a run of such patches, or must cut it. */
bool ar_ends_patches(const ar_planner *planner, ar_update_use *uses, int node, int budget);

/* AR_ERR_UNSUPPORTED if an anchor alone passes the device's limits. */
ar_status ar_group_anchors(ar_planner *planner, ar_error *error);

static inline size_t ar_node_bytes(const ar_planner *planner, int node)
{
    return (size_t)planner->facts[node].size *
           (size_t)ar_dtypes[planner->graph->nodes[node].dtype].size;
}

#endif
