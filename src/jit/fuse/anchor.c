/* Picks anchors from inputs to outputs, by comparing the cost of inlining a node with that of
 * storing it. Costs are in additions, as in ar_op_row. */
#include "jit/fuse/anchor.h"

#include "base/util.h"
#include "jit/fuse/expression.h"
#include "jit/fuse/histories.h"
#include "jit/fuse/live_ranges.h"
#include "jit/fuse/pieces.h"

#include <limits.h>
#include <stdlib.h>

/* For an element: arithmetic that takes about as long as a trip through memory. */
#define MEMORY_TRIP_COST 16
/* For an element: one more load from the cache. */
#define RELOAD_COST 2
/* In all: work that takes about as long as a launch. */
#define LAUNCH_COST 65536
/* Ops and arguments of an expression, up to which it is inlined at every position where it is read.
 */
#define SMALL_EXPRESSION 5
/* For each argument of the budget: instructions, which bound the time to compile, and nested ops,
 * which bound the recursion of lowering. */
#define INSTRS_PER_ARGUMENT 10
#define DEPTH_PER_ARGUMENT 2
/* A large broadcast (AR_LARGE_SHARE) is cut only at this many times the budget. */
#define LARGE_BUDGET_FACTOR 3
/* Steps of a stencil that a value may be stored across. One that is needed much later, as on a
 * gradient's way back, would pile up beside the arrays that it is made from. */
#define NEAR_STEPS 4
/* For an element of a stack: the cost of all pieces, from which storing beats selecting. */
#define COSTLY_STACK (4 * MEMORY_TRIP_COST)

/* A phase counts the boundaries (ar_op_is_boundary) on the longest way to a node. Values of
 * different phases share a kernel only along a short row. A step likewise counts the views of
 * pending work, as a stencil has at each of its steps. */
typedef struct {
    int phase, step;      /* from which its value can be used */
    int earliest, latest; /* the phases at which its users are computed */
    int steps[2]; /* the first two at which it goes into a value that is shifted; else INT_MAX */
    int uses;
    bool viewed;     /* some user reads it at other positions than its own */
    int64_t read;    /* the elements that its users read, up to twice its own */
    int64_t repeats; /* the most times that one user reads each element */
} usage;

static void store_operands(ar_planner *planner, int opaque)
{
    int arrays[AR_MAX_OPERANDS], count = ar_opaque_arrays(planner->graph, opaque, arrays);
    for (int i = 0; i < count; i++)
        planner->facts[arrays[i]].anchor = planner->facts[arrays[i]].stored = true;
}

/* An update that something outside refers to is stored too. Left pending, it might keep the base.
 */
static void overwrite_base(ar_planner *planner, int n)
{
    const ar_graph *graph = planner->graph;
    int base = ar_through_reshapes(graph, graph->nodes[n].input[0]);
    int update = ar_through_reshapes(graph, graph->nodes[n].input[1]);
    planner->facts[n].first_piece = n;
    planner->facts[n].overwrites = base;
    planner->facts[base].anchor = planner->facts[base].stored = true;
    if (graph->nodes[update].flags && graph->nodes[update].input[0] >= 0)
        planner->facts[update].anchor = planner->facts[update].stored = true;
}

/* Whether a node reads its inputs at other positions than its own. */
static bool moves_elements(const ar_graph *graph, int n)
{
    ar_op op = graph->nodes[n].op;
    return op == AR_OP_GATHER || op == AR_OP_UPDATE_SLICE || op == AR_OP_DYNAMIC_SLICE ||
           (op == AR_OP_VIEW && !ar_is_reshape(graph, n));
}

/* Finds sizes, phases, and the anchors that there is no choice about. */
static void find_phases(ar_planner *planner, usage *usages)
{
    const ar_graph *graph = planner->graph;
    for (int n = 0; n < graph->count; n++) {
        const ar_graph_node *node = &graph->nodes[n];
        int phase = 0, step = 0;
        for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
            phase = (int)ar_max64(phase, usages[node->input[i]].phase);
            step = (int)ar_max64(step, usages[node->input[i]].step);
        }
        step += node->op == AR_OP_VIEW && moves_elements(graph, n) &&
                ar_op_is_elementwise(graph->nodes[node->input[0]].op);
        if (node->op == AR_OP_OPAQUE)
            store_operands(planner, n);
        bool stored = ar_op_is_stored(node->op) || node->flags & AR_NODE_OUTPUT;
        usages[n] = (usage){.phase = phase + ar_op_is_boundary(node->op),
                            .step = step,
                            .earliest = INT_MAX,
                            .steps = {INT_MAX, INT_MAX}};
        planner->facts[n] = (ar_fact){.size = ar_graph_size(graph, n),
                                      .anchor = stored || node->once || ar_op_is_boundary(node->op),
                                      .stored = stored,
                                      .draft = -1,
                                      .after = -1,
                                      .next_result = -1,
                                      .next_early_read = -1,
                                      .last_reader = -1,
                                      .first_piece = -1,
                                      .next_piece = -1,
                                      .overwrites = -1};
        if (node->op == AR_OP_DYNAMIC_UPDATE)
            overwrite_base(planner, n);
        if (node->op == AR_OP_RESULT) {
            planner->facts[n].next_result = planner->facts[node->input[0]].next_result;
            planner->facts[node->input[0]].next_result = n;
        }
    }
}

static void note_step(usage *use, int step)
{
    if (step == use->steps[0])
        return;
    use->steps[1] = (int)ar_min64(use->steps[1], ar_max64(use->steps[0], step));
    use->steps[0] = (int)ar_min64(use->steps[0], step);
}

static void find_uses(const ar_planner *planner, usage *usages)
{
    const ar_graph *graph = planner->graph;
    for (int n = graph->count - 1; n >= 0; n--) {
        const ar_graph_node *node = &graph->nodes[n];
        int earliest = usages[n].earliest, latest = usages[n].latest;
        if (planner->facts[n].anchor)
            earliest = latest = usages[n].phase - ar_op_is_boundary(node->op);
        bool moves = moves_elements(graph, n), is_shifted = usages[n].uses > 1 && usages[n].viewed;
        for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
            usage *input = &usages[node->input[i]];
            input->uses++;
            input->viewed |= moves;
            input->earliest = (int)ar_min64(input->earliest, earliest);
            input->latest = (int)ar_max64(input->latest, latest);
            for (int k = 0; k < 2; k++)
                note_step(input, is_shifted ? usages[n].step : usages[n].steps[k]);
            input->read = ar_min64(input->read + planner->facts[n].size,
                                   2 * planner->facts[node->input[i]].size);
            if (node->op != AR_OP_UPDATE_SLICE && node->op != AR_OP_DYNAMIC_UPDATE)
                input->repeats = ar_max64(input->repeats, planner->facts[n].size /
                                                              planner->facts[node->input[i]].size);
        }
    }
}

/* An array that is made from much smaller ones, and may not fit in memory. */
static bool is_large_broadcast(const ar_planner *planner, const ar_expression *inlined, int n)
{
    return ar_node_bytes(planner, n) > planner->target->memory_bytes / AR_LARGE_SHARE &&
           inlined->source_count == 0;
}

/* A broadcast reads each element many times. After a reduction, storing it is likely to cost no
 * launch, as it joins that kernel. */
static bool is_broadcast_often(const usage *use, const ar_expression *inlined, int64_t size)
{
    if (use->repeats <= 1 || size == 1 || inlined->cost == 0)
        return false;
    int each = inlined->cost + RELOAD_COST * inlined->source_count;
    return use->phase > 0 || (each > AR_ACCESS_COST && size * use->repeats > LAUNCH_COST / each);
}

/* Inlining such a node would make the steps of a stencil grow exponentially. But a roll of a roll
 * only moves each element once more. */
static bool is_read_at_several_positions(const usage *use, const ar_expression *inlined,
                                         int64_t size)
{
    return use->uses > 1 && use->viewed && inlined->cost > 0 &&
           (inlined->computes || use->read > size) &&
           inlined->cost + inlined->arguments > SMALL_EXPRESSION;
}

static bool is_in_several_kernels(const usage *use)
{
    bool in_near_steps = use->steps[1] < INT_MAX && use->steps[1] - use->steps[0] <= NEAR_STEPS;
    return use->uses > 1 && (use->earliest < use->latest || in_near_steps);
}

static bool worth_storing(const ar_planner *planner, const usage *use, const ar_expression *inlined,
                          int n)
{
    int64_t size = planner->facts[n].size;
    /* One element is not worth a launch of its own. */
    if (is_large_broadcast(planner, inlined, n) || (size == 1 && use->phase == 0))
        return false;
    if (is_broadcast_often(use, inlined, size) || is_read_at_several_positions(use, inlined, size))
        return true;
    if (planner->facts[n].first_piece >= 0 && inlined->cost >= COSTLY_STACK && use->read >= size)
        return true;
    size_t write_and_read = 2 * ar_node_bytes(planner, n), read = 0, temporary = 0;
    for (int s = 0; s < inlined->source_count; s++) {
        int source = inlined->sources[s];
        read += ar_node_bytes(planner, source);
        if (planner->graph->nodes[source].op != AR_OP_LEAF)
            temporary += ar_node_bytes(planner, source);
    }
    if (is_in_several_kernels(use) && (inlined->cost >= MEMORY_TRIP_COST || read >= write_and_read))
        return true;
    /* It is needed past another whole phase, and until then would keep larger temporaries alive. */
    return use->latest - use->phase >= 2 && temporary >= write_and_read;
}

static bool exceeds_budget(const ar_planner *planner, const ar_expression *inlined, int n,
                           int budget)
{
    int room = is_large_broadcast(planner, inlined, n) ? LARGE_BUDGET_FACTOR * budget : budget;
    return inlined->arguments > room || inlined->instrs > INSTRS_PER_ARGUMENT * room ||
           inlined->depth > DEPTH_PER_ARGUMENT * room;
}

static void decide_each(ar_planner *planner, const usage *usages, ar_update_use *updates,
                        ar_expression *expressions, int budget)
{
    for (int n = 0; n < planner->graph->count; n++) {
        const ar_graph_node *node = &planner->graph->nodes[n];
        ar_fact *fact = &planner->facts[n];
        const ar_expression loaded = {
            .instrs = 1, .arguments = 1, .sources = {n}, .source_count = 1};
        ar_expression inlined = ar_inline_inputs(planner, expressions, n);
        /* A later count stops at a view, so what lies below one is counted sooner. */
        if (node->op == AR_OP_VIEW
                ? exceeds_budget(planner, &inlined, n, budget / 2)
                : ar_op_is_elementwise(node->op) && exceeds_budget(planner, &inlined, n, budget))
            ar_count_once(planner, expressions, n, &inlined);
        /* A thin read of an inlined patch counts as a load, since ar_ends_patches bounds its size.
         */
        if (node->op == AR_OP_VIEW && ar_is_reread_patch(planner, updates, node->input[0]))
            inlined = loaded;
        /* A view of a link reads a piece that is an anchor, or what lies below the run. */
        if (node->op == AR_OP_VIEW && updates[node->input[0]].run_base >= 0)
            inlined = expressions[updates[node->input[0]].run_base];
        if (!fact->anchor && node->input[0] >= 0 && node->op != AR_OP_LIST &&
            updates[n].run_base < 0)
            fact->anchor = exceeds_budget(planner, &inlined, n, budget) ||
                           ar_ends_patches(planner, updates, n, budget) ||
                           (!ar_is_reread_patch(planner, updates, n) &&
                            worth_storing(planner, &usages[n], &inlined, n));
        ar_carry_pieces(planner, updates, n, inlined.instrs);
        expressions[n] = fact->anchor ? loaded : inlined;
    }
}

bool ar_pick_anchors(ar_planner *planner, int budget)
{
    size_t count = (size_t)planner->graph->count;
    usage *usages = calloc(count, sizeof *usages);
    ar_expression *expressions = calloc(count, sizeof *expressions);
    ar_update_use *updates = calloc(count, sizeof *updates);
    bool allocated = usages && expressions && updates;
    if (allocated) {
        find_phases(planner, usages);
        ar_find_updates(planner, updates);
        ar_find_runs(planner, updates, budget);
        find_uses(planner, usages);
        decide_each(planner, usages, updates, expressions, budget);
        allocated = ar_store_histories(planner, expressions);
    }
    free(usages);
    free(expressions);
    allocated =
        allocated && ar_shorten_live_ranges(planner) && ar_update_in_place(planner, updates);
    free(updates);
    return allocated;
}
