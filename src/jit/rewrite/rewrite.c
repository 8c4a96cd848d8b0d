/* The table of rules, and the pass that tries them. It goes over the graph once, inputs first. The
 * nodes that a rule adds are not matched in their turn, so the pass always ends. */
#include "base/util.h"
#include "jit/rewrite/rules.h"

#include <stdlib.h>

static const struct {
    ar_op op;
    void (*apply)(ar_rewriter *rewriter, int node);
} rules[] = {
    {AR_OP_VIEW, ar_cancel_views},      {AR_OP_OPAQUE, ar_absorb_into_operands},
    {AR_OP_MUL, ar_absorb_scale},       {AR_OP_ADD, ar_absorb_addend},
    {AR_OP_SUB, ar_absorb_addend},      {AR_OP_RESULT, ar_fuse_scatter},
    {AR_OP_REDUCE, ar_find_statistics}, {AR_OP_REDUCE, ar_split_components},
    {AR_OP_REDUCE, ar_write_out_sum},   {AR_OP_REDUCE, ar_reduce_two_ways},
    {AR_OP_REDUCE, ar_total_by_rows},
};

bool ar_rewrite(const ar_graph *graph, const ar_target *target, bool any_scalars,
                ar_rewritten *result)
{
    ar_rewriter rewriter = {
        .given = graph, .target = target, .any_scalars = any_scalars, .graph = *graph};
    *result = (ar_rewritten){.graph = *graph};
    for (int n = 0; n < graph->count && !rewriter.failed; n++) {
        rewriter.matched = n;
        for (int i = 0; i < AR_COUNT(rules) && !rewriter.failed; i++)
            if (rules[i].op == rewriter.graph.nodes[n].op)
                rules[i].apply(&rewriter, n);
    }
    return ar_end_rewriting(&rewriter, result);
}

void ar_free_rewritten(ar_rewritten *result)
{
    free(result->bounds);
    if (!result->origins)
        return;
    free((void *)result->graph.nodes);
    free((void *)result->graph.data);
    free((void *)result->graph.order);
    free(result->origins);
}
