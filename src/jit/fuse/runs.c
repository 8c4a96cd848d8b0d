/* Finds the runs of updates whose pieces can be the stores of one kernel. */
#include "jit/fuse/anchor.h"
#include "jit/fuse/pieces.h"
#include "jit/ir/overlap.h"

#include <string.h>

/* A piece costs a store and perhaps an offset, which is less than an array of the budget does. */
#define PIECES_PER_ARGUMENT 2
#define MOST_PIECES (PIECES_PER_ARGUMENT * AR_INLINE_BUDGET)
/* It bounds the recursion of lowering, where a link is read. A stack has two for each piece. */
#define MOST_LINKS (2 * MOST_PIECES)
/* What the users of a stack may add to its kernel. */
#define MOST_CARRIED_INSTRS (AR_MAX_INSTRS / 4)
/* With smaller pieces it matters more that the array can share a kernel with its users. */
#define LEAST_PIECE 64
/* So few pieces cost little to select among. They may also be faces of a grid, which are best set
 * in the pass that makes its interior. */
#define FEW_PIECES 4

typedef struct {
    const ar_graph *graph;
    const ar_planner *planner;
    const ar_update_use *uses;
    int last, most_pieces;
    int64_t strides[AR_MAX_RANK];
    int shaped; /* the first piece's update, whose shape all have; or -1 */
    int pieces[MOST_PIECES], piece_count;
    int64_t offsets[MOST_PIECES];
    int nodes[MOST_LINKS], node_count; /* the last node, and then the links */
} run;

static ar_lattice box_at(const run *found, int64_t offset)
{
    return (ar_lattice){offset, found->graph->nodes[found->last].rank,
                        ar_graph_dims(found->graph, found->shaped), found->strides};
}

/* Whether the pieces take each axis whole, or one place on it. */
static bool are_planes(const run *found)
{
    const int64_t *dims = ar_graph_dims(found->graph, found->shaped);
    for (int d = 0; d < found->graph->nodes[found->last].rank; d++)
        if (dims[d] != 1 && dims[d] != ar_graph_dims(found->graph, found->last)[d])
            return false;
    return true;
}

/* False if the box does not suit the run. A plane that a later one replaces is passed over. An
 * interior is not, since a stencil that reads across its edge would select among all its steps. */
static bool add_piece(run *found, int node, int64_t offset)
{
    int update = found->graph->nodes[node].input[1];
    if (found->shaped < 0)
        found->shaped = update;
    if (found->planner->facts[update].size < LEAST_PIECE ||
        memcmp(ar_graph_dims(found->graph, update), ar_graph_dims(found->graph, found->shaped),
               found->graph->nodes[node].rank * sizeof(int64_t)) != 0)
        return false;
    for (int i = 0; i < found->piece_count; i++)
        if (ar_may_meet(box_at(found, offset), box_at(found, found->offsets[i])))
            return offset == found->offsets[i] && are_planes(found);
    if (found->piece_count == found->most_pieces)
        return false;
    found->offsets[found->piece_count] = offset;
    found->pieces[found->piece_count++] = node;
    return true;
}

static int64_t piece_size(const run *found)
{
    return found->shaped < 0 ? 0 : found->planner->facts[found->shaped].size;
}

/* A link has one user in the run, and any others are views no larger than a piece. */
static bool can_be_link(const run *found, int node, int64_t largest_view)
{
    const ar_update_use *use = &found->uses[node];
    return found->graph->nodes[node].op == AR_OP_UPDATE_SLICE &&
           !found->planner->facts[node].anchor && use->largest_view <= largest_view &&
           use->thin_uses + use->other_uses == use->views + 1;
}

/* Whether an update is itself joined from parts, along the axes where it is a part of the whole. */
static bool is_subdivided(const run *found, int update)
{
    const ar_graph *graph = found->graph;
    if (!can_be_link(found, update, 0))
        return false;
    const int64_t *dims = ar_graph_dims(graph, update);
    const int64_t *part = ar_graph_dims(graph, graph->nodes[update].input[1]);
    for (int d = 0; d < graph->nodes[update].rank; d++)
        if (part[d] != dims[d] && dims[d] == ar_graph_dims(graph, found->last)[d])
            return false;
    return true;
}

static int gather(run *found, int node, int64_t offset);

/* Adds the pieces of one node's update: all of them, or none. */
static bool gather_update(run *found, int node, int64_t offset)
{
    int update = found->graph->nodes[node].input[1];
    int pieces = found->piece_count, nodes = found->node_count;
    if (nodes == MOST_LINKS)
        return false;
    found->nodes[found->node_count++] = node;
    offset += ar_corner_offset(found->graph, node, found->strides);
    if (is_subdivided(found, update) ? gather(found, update, offset) < 0
                                     : add_piece(found, node, offset))
        return true;
    found->piece_count = pieces;
    found->node_count = nodes;
    return false;
}

/* Goes down the bases from a node that lies at `offset` in the run's array. Gives the node that has
 * the remaining elements, or -1 if there are none. */
static int gather(run *found, int node, int64_t offset)
{
    int before = found->piece_count;
    int64_t size = found->planner->facts[node].size;
    while (gather_update(found, node, offset)) {
        if ((found->piece_count - before) * piece_size(found) == size)
            return -1;
        node = found->graph->nodes[node].input[0];
        if (!can_be_link(found, node, piece_size(found)))
            break;
    }
    return node;
}

/* Whether some piece is more than a view of an array or a number. */
static bool computes(const run *found)
{
    const ar_graph_node *nodes = found->graph->nodes;
    for (int i = 0; i < found->piece_count; i++) {
        int source = nodes[found->pieces[i]].input[1];
        while (nodes[source].op == AR_OP_VIEW)
            source = nodes[source].input[0];
        if (nodes[source].input[0] >= 0 && !ar_op_is_stored(nodes[source].op))
            return true;
    }
    return false;
}

static bool pays(const run *found, int rest)
{
    const ar_fact *facts = found->planner->facts;
    if (found->node_count < 2)
        return false;
    if (found->piece_count > FEW_PIECES || found->node_count == MOST_LINKS)
        return true;
    if (rest < 0)
        return computes(found);
    return facts[found->last].anchor && facts[rest].stored && !found->graph->nodes[rest].flags;
}

static void adopt(ar_planner *planner, ar_update_use *uses, const run *found, int rest)
{
    ar_fact *last = &planner->facts[found->last];
    for (int i = 0; i < found->piece_count; i++) {
        planner->facts[found->pieces[i]].next_piece = last->first_piece;
        planner->facts[found->pieces[i]].piece_offset = found->offsets[i];
        last->first_piece = found->pieces[i];
    }
    int below = found->last;
    for (int i = 0; i < found->node_count; i++)
        below = found->nodes[i] == below ? found->graph->nodes[below].input[0] : below;
    for (int i = 1; i < found->node_count; i++)
        uses[found->nodes[i]].run_base = below;
    last->overwrites = rest;
    if (rest >= 0)
        last->anchor = planner->facts[rest].anchor = true;
}

/* An update that a view of a link reads is an anchor, so that the view costs no more than a load.
 */
static void anchor_what_is_read(ar_planner *planner, const ar_update_use *uses, int view)
{
    const ar_graph *graph = planner->graph;
    const ar_view_attributes *where = &ar_graph_attributes(graph, view)->view;
    ar_lattice read = {where->offset, graph->nodes[view].rank, ar_graph_dims(graph, view),
                       where->strides};
    int link = graph->nodes[view].input[0], rank = graph->nodes[link].rank;
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(rank, ar_graph_dims(graph, link), strides);
    for (; uses[link].run_base >= 0; link = graph->nodes[link].input[0]) {
        int update = graph->nodes[link].input[1], source = ar_through_reshapes(graph, update);
        ar_lattice box = {ar_corner_offset(graph, link, strides), rank,
                          ar_graph_dims(graph, update), strides};
        if (graph->nodes[source].input[0] >= 0 && uses[source].run_base < 0 &&
            ar_may_meet(read, box))
            planner->facts[source].anchor = true;
    }
}

void ar_find_runs(ar_planner *planner, ar_update_use *uses, int budget)
{
    const ar_graph *graph = planner->graph;
    for (int n = graph->count - 1; n >= 0; n--) {
        if (graph->nodes[n].op != AR_OP_UPDATE_SLICE || uses[n].run_base >= 0)
            continue;
        run found = {
            graph,       planner, uses, .last = n, .most_pieces = PIECES_PER_ARGUMENT * budget,
            .shaped = -1};
        ar_shape_strides(graph->nodes[n].rank, ar_graph_dims(graph, n), found.strides);
        int rest = gather(&found, n, 0);
        if (pays(&found, rest))
            adopt(planner, uses, &found, rest);
    }
    for (int n = 0; n < graph->count; n++)
        if (graph->nodes[n].op == AR_OP_VIEW && uses[graph->nodes[n].input[0]].run_base >= 0)
            anchor_what_is_read(planner, uses, n);
}

/* Whether an input is a stack that would be stored only for this node, of its own shape, to read.
 */
static bool can_hand_over(const ar_planner *planner, const ar_update_use *uses, int input, int node)
{
    const ar_graph *graph = planner->graph;
    const ar_fact *fact = &planner->facts[input];
    int rank = graph->nodes[node].rank;
    return ar_is_in_pieces(fact) && fact->overwrites < 0 && !fact->stored &&
           !graph->nodes[input].flags && !graph->nodes[input].once &&
           uses[input].thin_uses + uses[input].other_uses == 1 &&
           graph->nodes[input].rank == rank &&
           memcmp(ar_graph_dims(graph, input), ar_graph_dims(graph, node),
                  (size_t)rank * sizeof(int64_t)) == 0;
}

void ar_carry_pieces(ar_planner *planner, ar_update_use *uses, int node, int instrs)
{
    const ar_graph_node *own = &planner->graph->nodes[node];
    ar_fact *facts = planner->facts;
    for (int i = 0; ar_op_is_elementwise(own->op) && i < 3 && own->input[i] >= 0; i++) {
        int input = own->input[i], total = 0;
        if (!can_hand_over(planner, uses, input, node))
            continue;
        uses[node].carried_instrs = uses[input].carried_instrs + instrs;
        for (int piece = facts[input].first_piece; piece >= 0; piece = facts[piece].next_piece)
            total += uses[node].carried_instrs;
        if (total > MOST_CARRIED_INSTRS)
            continue;
        facts[input].anchor = false;
        facts[node].anchor = true;
        facts[node].first_piece = facts[input].first_piece;
        return;
    }
}
