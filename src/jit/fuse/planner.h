/* What the planner's passes share. They run in this order (assemble/plan.c):
 *
 *   rewrite/    replaces parts of the graph with cheaper ones
 *   stencil/    on a GPU, replaces several steps of a stencil with one OPAQUE node
 *   fuse/       picks the anchors: the nodes that are computed exactly once. Every other node is
 *               inlined wherever it is used
 *   lower/      gathers anchors into drafts of kernels, and turns each into instructions
 *   schedule/   makes a draft into loops, and lays those on the device
 *   assemble/   makes the steps, and gives each stored value a buffer */
#ifndef AR_JIT_FUSE_PLANNER_H
#define AR_JIT_FUSE_PLANNER_H

#include "jit/ir/plan.h"
#include "jit/tuning/thresholds.h"

typedef struct ar_draft ar_draft;

/* What has been decided for one node. */
typedef struct {
    int64_t size;
    bool anchor;
    bool stored;       /* an anchor that must reach memory */
    bool base_is_read; /* a patch (updates.h) on a base of which small parts are read too */
    int draft;         /* that computes an anchor; -1 before it has one, and for a leaf */
    int after;         /* the last draft that it depends on, or -1 */
    int last_reader;   /* the last draft so far that loads it, or -1 */
    int next_result;   /* a list that begins at an OPAQUE node and ends in -1: its results */
    /* Likewise from a node that overwrites an array: small views of that, to be computed first. */
    int next_early_read;

    /* An anchor may be stored in pieces (pieces.h). The list has update nodes, and ends in -1. */
    int first_piece, next_piece;
    int64_t piece_offset; /* of a piece's first element in that anchor */
    int overwrites;       /* the array that has the anchor's other elements, or -1 */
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

static inline bool ar_is_in_pieces(const ar_fact *fact)
{
    return fact->anchor && fact->first_piece >= 0;
}

static inline size_t ar_node_bytes(const ar_planner *planner, int node)
{
    return (size_t)planner->facts[node].size *
           (size_t)ar_dtypes[planner->graph->nodes[node].dtype].size;
}

/* The memory that a plan may spend on keeping values for longer than running op by op would: a
 * fixed allowance, but no more than a small share of a small device. */
#define AR_SPARE_BYTES ((size_t)8 << 20)
#define AR_SPARE_SHARE 64

static inline size_t ar_spare_bytes(const ar_target *target)
{
    size_t share = target->memory_bytes / AR_SPARE_SHARE;
    return share < AR_SPARE_BYTES ? share : AR_SPARE_BYTES;
}

#endif
