/* Store or compute again? An anchor is computed once, in one kernel; every other node is inlined
 * wherever it is used. An anchor reaches memory only if another kernel reads it, so a needless one
 * costs nothing as long as its users share its kernel. */
#include "base/util.h"
#include "jit/fuse/planner.h"

#include <limits.h>
#include <stdlib.h>

#define MAX_SOURCES 3
/* Arithmetic that takes about as long as a trip through memory. */
#define COSTLY 16
/* Work that takes about as long as a launch. */
#define LAUNCH_WORK 65536

/* Levels count the reductions and calls upstream of a node: no kernel can be fused across one,
 * except along a short row. */
typedef struct {
    int phase;            /* from which its value can be used */
    int earliest, latest; /* at which its users are computed */
    int uses;
    bool viewed;     /* some user reads it at other positions than its own */
    int64_t repeats; /* the most times that one user reads each element */
} usage;

/* What inlining a node costs. A part that is reached twice counts twice. */
typedef struct {
    int cost, instrs, arguments, depth;
    int sources[MAX_SOURCES]; /* stored arrays of about its own size that it reads */
    int source_count;
} expression;

static void store_operands(ar_planner *planner, int opaque)
{
    int arrays[AR_MAX_OPERANDS], count = ar_opaque_arrays(planner->graph, opaque, arrays);
    for (int i = 0; i < count; i++)
        planner->facts[arrays[i]].anchor = planner->facts[arrays[i]].stored = true;
}

/* Sizes, levels, and the anchors that there is no choice about. */
static void find_phases(ar_planner *planner, usage *usages)
{
    const ar_graph *graph = planner->graph;
    for (int n = 0; n < graph->count; n++) {
        const ar_graph_node *node = &graph->nodes[n];
        int phase = 0;
        for (int i = 0; i < 3 && node->input[i] >= 0; i++)
            phase = (int)ar_max64(phase, usages[node->input[i]].phase);
        if (node->op == AR_OP_OPAQUE)
            store_operands(planner, n);
        bool stored =
            node->op == AR_OP_LEAF || node->flags & AR_NODE_OUTPUT || node->op == AR_OP_RESULT;
        usages[n] = (usage){.phase = phase + ar_op_is_boundary(node->op), .earliest = INT_MAX};
        planner->facts[n] = (ar_fact){.size = ar_graph_size(graph, n),
                                      .anchor = stored || node->once || ar_op_is_boundary(node->op),
                                      .stored = stored,
                                      .draft = -1,
                                      .after = -1,
                                      .next_result = -1,
                                      .next_early_read = -1};
        if (node->op == AR_OP_RESULT) {
            planner->facts[n].next_result = planner->facts[node->input[0]].next_result;
            planner->facts[node->input[0]].next_result = n;
        }
    }
}

static void find_uses(const ar_planner *planner, usage *usages)
{
    const ar_graph *graph = planner->graph;
    for (int n = graph->count - 1; n >= 0; n--) {
        const ar_graph_node *node = &graph->nodes[n];
        int earliest = usages[n].earliest, latest = usages[n].latest;
        if (planner->facts[n].anchor)
            earliest = latest = usages[n].phase - ar_op_is_boundary(node->op);
        bool moves = node->op == AR_OP_GATHER || node->op == AR_OP_UPDATE_SLICE ||
                     node->op == AR_OP_DYNAMIC_SLICE ||
                     (node->op == AR_OP_VIEW && !ar_is_reshape(graph, n));
        for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
            usage *input = &usages[node->input[i]];
            input->uses++;
            input->viewed |= moves;
            input->earliest = (int)ar_min64(input->earliest, earliest);
            input->latest = (int)ar_max64(input->latest, latest);
            if (node->op != AR_OP_UPDATE_SLICE)
                input->repeats = ar_max64(input->repeats, planner->facts[n].size /
                                                              planner->facts[node->input[i]].size);
        }
    }
}

static void add_source(expression *to, int source)
{
    for (int i = 0; i < to->source_count; i++)
        if (to->sources[i] == source)
            return;
    if (to->source_count < MAX_SOURCES)
        to->sources[to->source_count++] = source;
}

static expression inline_inputs(const ar_planner *planner, const expression *expressions, int n)
{
    const ar_graph_node *node = &planner->graph->nodes[n];
    int cost = ar_ops[node->op].cost;
    bool complex = ar_dtype_is(node->dtype, AR_KIND_COMPLEX);
    ar_dtype operands = planner->graph->nodes[node->input[0] < 0 ? n : node->input[0]].dtype;
    expression sum = {.cost = cost * (complex ? 3 : 1),
                      .instrs = ar_op_size(node->op, operands, node->dtype),
                      .arguments = node->op == AR_OP_SCALAR || node->op == AR_OP_INDEX ||
                                   node->op == AR_OP_UPDATE_SLICE};
    for (int i = 0; i < 3 && node->input[i] >= 0; i++) {
        if (i > 0 && node->input[i] == node->input[i - 1] && node->op != AR_OP_UPDATE_SLICE)
            continue;
        const expression *input = &expressions[node->input[i]];
        /* A lone value is computed once, outside the loops. */
        if (planner->facts[node->input[i]].size > 1 || planner->facts[n].size == 1)
            sum.cost += input->cost;
        sum.instrs += input->instrs;
        sum.arguments += input->arguments;
        sum.depth = (int)ar_max64(sum.depth, input->depth + 1);
        for (int s = 0; s < input->source_count; s++)
            if (2 * planner->facts[input->sources[s]].size > planner->facts[n].size)
                add_source(&sum, input->sources[s]);
    }
    return sum;
}

/* A vast array made from small ones, which may not fit in memory. */
static bool is_inflated(const ar_planner *planner, const expression *inlined, int n)
{
    return ar_node_bytes(planner, n) > planner->target->memory_bytes / 16 &&
           inlined->source_count == 0;
}

static bool worth_storing(const ar_planner *planner, const usage *use, const expression *inlined,
                          int n)
{
    size_t bytes = ar_node_bytes(planner, n), read = 0, temporary = 0;
    int64_t size = planner->facts[n].size;
    for (int s = 0; s < inlined->source_count; s++) {
        int source = inlined->sources[s];
        read += ar_node_bytes(planner, source);
        if (planner->graph->nodes[source].op != AR_OP_LEAF)
            temporary += ar_node_bytes(planner, source);
    }
    /* A scalar is not worth a launch. */
    if (is_inflated(planner, inlined, n) || (size == 1 && use->phase == 0))
        return false;
    /* Read many times over. After a reduction it is likely to be a free epilogue. */
    if (use->repeats > 1 && size > 1 && inlined->cost > 0) {
        int each = inlined->cost + 2 * inlined->source_count;
        if (use->phase > 0 || (each > 4 && size * use->repeats > LAUNCH_WORK / each))
            return true;
    }
    /* Read at several positions: without this, repeated stencils grow exponentially. */
    if (use->uses > 1 && use->viewed && inlined->cost > 0 && inlined->cost + inlined->arguments > 5)
        return true;
    /* Needed by several kernels. */
    if (use->uses > 1 && use->earliest < use->latest &&
        (inlined->cost >= COSTLY || read >= 2 * bytes))
        return true;
    /* Needed much later, and until then it would keep larger temporaries alive. */
    return use->latest - use->phase >= 2 && temporary >= 2 * bytes;
}

bool ar_pick_anchors(ar_planner *planner, int budget)
{
    size_t count = (size_t)planner->graph->count;
    usage *usages = calloc(count, sizeof *usages);
    expression *expressions = calloc(count, sizeof *expressions);
    ar_update_use *updates = calloc(count, sizeof *updates);
    bool allocated = usages && expressions && updates;
    if (allocated) {
        find_phases(planner, usages);
        ar_find_updates(planner, updates);
        find_uses(planner, usages);
    }
    for (int n = 0; allocated && n < planner->graph->count; n++) {
        ar_fact *fact = &planner->facts[n];
        expression inlined = inline_inputs(planner, expressions, n);
        const expression loaded = {.instrs = 1, .arguments = 1, .sources = {n}, .source_count = 1};
        const ar_graph_node *node = &planner->graph->nodes[n];
        /* Such reads share most of their work, and ar_ends_patches bounds the rest. */
        if (node->op == AR_OP_VIEW && ar_is_reread_patch(planner, updates, node->input[0]))
            inlined = loaded;
        int room = is_inflated(planner, &inlined, n) ? 3 * budget : budget;
        if (!fact->anchor && node->input[0] >= 0 && node->op != AR_OP_LIST)
            fact->anchor = inlined.instrs > 10 * room || inlined.arguments > room ||
                           inlined.depth > 2 * room ||
                           ar_ends_patches(planner, updates, n, budget) ||
                           (!ar_is_reread_patch(planner, updates, n) &&
                            worth_storing(planner, &usages[n], &inlined, n));
        expressions[n] = fact->anchor ? loaded : inlined;
    }
    free(updates);
    free(usages);
    free(expressions);
    return allocated && ar_shorten_live_ranges(planner);
}
