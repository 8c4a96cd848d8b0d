/* A scatter with no indices sets a slice, whose start is an argument so that a loop can move it.
 * As a DYNAMIC_UPDATE it is stored by the kernel that computes its values. */
#include "jit/ir/scatter.h"
#include "jit/ir/template.h"
#include "jit/rewrite/rules.h"

/* Where the scatter's point of a given number goes, counted from its start. */
static int64_t target_of(const ar_scatter_problem *problem, int64_t point)
{
    int64_t position = 0;
    for (int d = problem->rank - 1; d >= 0; point /= problem->axes[d--].extent)
        position += point % problem->axes[d].extent * problem->axes[d].target;
    return position;
}

/* The values, with one element for each point. If they have that already they keep their shape,
 * which is that of the work that they may share a kernel with. */
static int spread_values(ar_rewriter *rewriter, const ar_scatter_problem *problem, int values)
{
    ar_shape shape = {.rank = problem->rank};
    int64_t strides[AR_MAX_RANK];
    for (int d = 0; d < shape.rank; d++) {
        shape.dims[d] = problem->axes[d].extent;
        strides[d] = problem->axes[d].value;
    }
    if (ar_strides_cover(shape.rank, shape.dims, strides, ar_graph_size(&rewriter->graph, values)))
        return values;
    return ar_add_view(rewriter, values, &shape, strides, 0);
}

void ar_fuse_scatter(ar_rewriter *rewriter, int result)
{
    const ar_graph *graph = &rewriter->graph, *given = rewriter->given;
    int scatter = given->nodes[result].input[0];
    const ar_opaque_attributes *opaque = &ar_graph_attributes(given, scatter)->opaque;
    const ar_scatter_problem *problem = ar_opaque_problem(opaque);
    if (opaque->how != &ar_scatter_template || problem->index_dtype)
        return;
    const int32_t *operands = given->nodes[scatter].input;
    int start = operands[problem->has_values ? 2 : 1];
    int values = spread_values(rewriter, problem, operands[problem->has_values ? 1 : 2]);
    /* Values that are the target itself could not be read ahead of the store. */
    if (rewriter->failed || ar_graph_size(graph, values) == problem->target_size)
        return;
    ar_shape shape = ar_graph_shape(graph, result), part = ar_graph_shape(graph, values);
    ar_dynamic_update_attributes update = {.overlap = problem->overlap};
    ar_shape_strides(part.rank, part.dims, update.strides);
    for (int d = 0; d < part.rank; d++)
        update.strides[d] = part.dims[d] == 1 ? 0 : target_of(problem, update.strides[d]);
    ar_redefine(rewriter, ar_add_node(rewriter, AR_OP_DYNAMIC_UPDATE, graph->nodes[result].dtype,
                                      &shape, (int[]){operands[0], values, start}, &update,
                                      ar_dynamic_update_bytes(part.rank)));
}
