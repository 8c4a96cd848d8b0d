/* PARTIALS nodes, which make a kernel two-way (jit/ir/kernel.h). Such a node is placed as if it
 * reduced the axis that it keeps, so that it shares the loops of a reduction that does. */
#include "base/util.h"
#include "jit/lower/draft.h"
#include "jit/tuning/two_way.h"

void ar_lower_partials(ar_draft *draft, int node, int terms)
{
    const ar_graph *graph = draft->planner->graph;
    const int64_t *dims = ar_graph_dims(graph, node);
    ar_draft_mark *now = &draft->now;
    now->parts = dims[0];
    now->partial_bytes += dims[1] * ar_dtypes[graph->nodes[node].dtype].size;
    if (now->level_count != 2 || now->partial_bytes > ar_two_way_bytes(draft->planner->target))
        ar_draft_unfit(draft);
    ar_position row = ar_dense_position(draft, now->level_axes[1]);
    ar_build_store(draft, node, ar_position_number(draft, &row), (ar_value){terms, AR_NO_VALUE});
    if (now->state != AR_DRAFT_OK)
        return;
    ar_draft_instr *store = &draft->instrs[now->instr_count - 1];
    const ar_instr *term = &draft->instrs[terms].instr;
    store->axes = store->over = now->level_axes[0] | now->level_axes[1];
    store->instr.accumulates = true;
    store->instr.combine = (uint8_t)ar_graph_attributes(graph, node)->partials.combine;
    if (store->instr.combine == AR_OP_ADD && term->op == AR_OP_MUL &&
        ar_dtype_is(term->type, AR_KIND_FLOAT))
        for (int i = 0; i < 2; i++)
            store->instr.arg[i] = term->arg[i];
}

bool ar_keeps_two_levels(const ar_draft *draft, int node)
{
    const ar_graph *graph = draft->planner->graph;
    int end = (int)ar_min64(node + 2 * AR_PARTNER_REACH, graph->count);
    for (int n = (int)ar_max64(node - 2 * AR_PARTNER_REACH, 0); n < end; n++) {
        if (graph->nodes[n].op != AR_OP_PARTIALS || draft->planner->facts[n].draft >= 0)
            continue;
        const int64_t *dims = ar_graph_dims(graph, graph->nodes[n].input[0]);
        if (draft->axis_count == 2 && draft->extent[0] == dims[0] && draft->extent[1] == dims[1] &&
            draft->now.level_axes[0] == ar_bit(ar_graph_attributes(graph, n)->partials.axis))
            return true;
    }
    return draft->now.parts;
}
