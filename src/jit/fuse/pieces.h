/* Anchors that are stored in pieces.
 *
 * An inlined update costs a pass over the whole array, in which each element computes both the
 * update and the base and selects one. An anchor in pieces instead goes over the shape of an
 * update, and has a store for each piece, at that piece's position. So pieces share their work, and
 * the elements outside them cost nothing, since the anchor takes over the buffer that has those.
 *
 * A run is a chain or tree of UPDATE_SLICEs whose boxes have one shape and do not overlap, as a
 * stack makes, or assignments to one plane after another. Its last node has them all as pieces. The
 * others are its links, which are never anchors. */
#ifndef AR_JIT_FUSE_PIECES_H
#define AR_JIT_FUSE_PIECES_H

#include "jit/fuse/updates.h"

/* runs.c. Before the other anchors are picked. A smaller budget makes shorter runs. One that covers
 * its array is left to be an anchor or not, like any node. */
void ar_find_runs(ar_planner *planner, ar_update_use *uses, int budget);

/* runs.c. For each node in turn, once it is decided on. An elementwise node of about `instrs`
 * instructions may take the pieces of an input that it alone reads, and be the anchor in its place.
 */
void ar_carry_pieces(ar_planner *planner, ar_update_use *uses, int node, int instrs);

/* in_place.c. Once they are picked. It makes a piece of each update that can overwrite its base,
 * and has the thin reads of an array computed before that is overwritten. False if memory ran out.
 */
bool ar_update_in_place(ar_planner *planner, const ar_update_use *uses);

/* Where an UPDATE_SLICE puts the first element of its update, in an array of these strides. */
static inline int64_t ar_corner_offset(const ar_graph *graph, int node, const int64_t *strides)
{
    int64_t offset = 0;
    for (int d = 0; d < graph->nodes[node].rank; d++)
        offset += ar_graph_attributes(graph, node)->update_slice.corner[d] * strides[d];
    return offset;
}

#endif
