#include "jit/lower/domain.h"

#include "base/util.h"

/* Follows an expression down, through reshapes, to a view of the same size. -1 if there is none. */
static int view_below(const ar_planner *planner, int n)
{
    const ar_graph *graph = planner->graph;
    while (n >= 0 && (graph->nodes[n].op != AR_OP_VIEW || ar_is_reshape(graph, n))) {
        const ar_graph_node *node = &graph->nodes[n];
        int next = -1;
        for (int i = 0; i < 3 && node->input[i] >= 0 && node->op != AR_OP_GATHER; i++) {
            const ar_fact *input = &planner->facts[node->input[i]];
            if (!input->anchor && input->size == planner->facts[n].size)
                next = node->input[i];
        }
        n = next;
    }
    return n;
}

/* Splits the domain's axes into those of a view that it reads, if each is a run of them. The view's
 * positions then stay affine. Otherwise a flattened transpose would need divisions, and could not
 * be tiled. */
static void refine(ar_domain *coarse, const ar_graph *graph, int view)
{
    ar_domain fine = {.pointers = -1};
    const int64_t *dims = ar_graph_dims(graph, view);
    int64_t covered = 1;
    for (int d = 0, axis = 0; d < graph->nodes[view].rank; d++) {
        if (dims[d] == 1)
            continue;
        fine.reduced |= (coarse->reduced >> axis & 1) << fine.count;
        fine.extent[fine.count++] = dims[d];
        covered *= dims[d];
        if (covered > coarse->extent[axis])
            return;
        if (covered == coarse->extent[axis]) {
            covered = 1;
            axis++;
        }
    }
    *coarse = fine;
}

ar_domain ar_domain_of(const ar_planner *planner, int n)
{
    const ar_graph *graph = planner->graph;
    const ar_graph_node *node = &graph->nodes[n];
    if (node->op == AR_OP_PARTIALS) {
        const int64_t *terms = ar_graph_dims(graph, node->input[0]);
        return (ar_domain){.count = 2,
                           .extent = {terms[0], terms[1]},
                           .reduced = ar_bit(!ar_graph_attributes(graph, n)->partials.axis),
                           .pointers = -1};
    }
    int shaped = node->op == AR_OP_REDUCE ? node->input[0] : n;
    if (ar_is_in_pieces(&planner->facts[n]))
        shaped = graph->nodes[planner->facts[n].first_piece].input[1];
    uint64_t mask = node->op == AR_OP_REDUCE ? ar_graph_attributes(graph, n)->reduce.axes : 0;
    const int64_t *dims = ar_graph_dims(graph, shaped);
    ar_domain result = {.pointers = -1};
    for (int d = 0; d < graph->nodes[shaped].rank; d++)
        if (dims[d] != 1) {
            result.reduced |= (mask >> d & 1) << result.count;
            result.extent[result.count++] = dims[d];
        }
    if (node->op == AR_OP_SEGMENT) {
        result.pointers = node->input[1];
        result.reduced = ar_bit(result.count);
        result.extent[result.count++] = ar_graph_dims(graph, node->input[0])[0];
    } else if (shaped == n || !planner->facts[shaped].anchor) {
        int view = view_below(planner, shaped);
        if (view >= 0)
            refine(&result, graph, view);
    }
    return result;
}
