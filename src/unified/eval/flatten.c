/* Walks the live graph from some roots, and writes the flat graph that is the plan cache's key. */
#include "unified/eval/flatten.h"

#include "base/gemm.h"
#include "base/util.h"
#include "unified/eval/repeats.h"

#include <math.h>
#include <stdlib.h>

/* The key is a list of int64_t, and lengths within it are counted in those. */
#define NODE_LENGTH ((int)(sizeof(ar_graph_node) / sizeof(int64_t)))

/* Of a node's extents and attributes. A leaf's layout and a scalar's value stay out of the key. */
static int data_length(const ar_node *node)
{
    bool bare = node->op == AR_OP_LEAF || node->op == AR_OP_SCALAR;
    return node->rank + (bare ? 0 : node->attribute_bytes / (int)sizeof(int64_t));
}

/* Lists the nodes, inputs first. A node's mark is its number, counted from 1. */
static bool walk(ar_flat *flat, ar_node *root, int64_t *key_length)
{
    if (!AR_RESERVE(flat->stack, flat->stack_capacity, 1))
        return false;
    int depth = 0;
    ar_node *node = root;
    for (;;) {
        ar_node *next = NULL;
        for (int i = 0; i < 3 && node->input[i] && !next; i++)
            if (!node->input[i]->mark)
                next = node->input[i];
        if (next) {
            if (!AR_RESERVE(flat->stack, flat->stack_capacity, depth + 1))
                return false;
            flat->stack[depth++] = node;
            node = next;
            continue;
        }
        if (!AR_RESERVE(flat->sources, flat->source_capacity, flat->graph.count + 1))
            return false;
        flat->sources[flat->graph.count] = node;
        node->mark = ++flat->graph.count;
        *key_length += NODE_LENGTH + data_length(node);
        if (depth == 0)
            return true;
        node = flat->stack[--depth];
    }
}

/* Adds the other pending results of each OPAQUE node, so that it runs once, whichever is read
 * first. */
static bool add_siblings(ar_flat *flat, int64_t *key_length)
{
    for (int n = 0; n < flat->graph.count; n++) {
        ar_node *opaque = flat->sources[n];
        for (int i = 0;
             opaque->op == AR_OP_OPAQUE && i < ar_attributes(opaque)->opaque.output_count; i++) {
            ar_node *result = ar_results_of(opaque)[i];
            if (!result || result->mark)
                continue;
            if (!AR_RESERVE(flat->siblings, flat->sibling_capacity, flat->sibling_count + 1) ||
                !walk(flat, result, key_length))
                return false;
            result->refs++;
            flat->siblings[flat->sibling_count++] = result;
        }
    }
    return true;
}

void ar_unflatten(ar_flat *flat)
{
    while (flat->sibling_count)
        ar_node_release(flat->siblings[--flat->sibling_count]);
}

/* Whether the node may be needed again, other than by way of the graph's other nodes. */
static bool is_shared(ar_node *node, int uses)
{
    if (node->op != AR_OP_OPAQUE)
        return node->op != AR_OP_LIST &&
               (node->refs > uses ||
                (node->buffer && (node->buffer->refs > 1 || node->buffer->external)));
    for (int i = 0; i < ar_attributes(node)->opaque.output_count; i++)
        uses -= ar_results_of(node)[i] != NULL;
    return uses < 0;
}

static void encode(ar_flat *flat)
{
    int count = flat->graph.count, used = 0;
    ar_graph_node *nodes = (ar_graph_node *)flat->key;
    int64_t *data = flat->key + (ptrdiff_t)NODE_LENGTH * count;
    for (int n = 0; n < count; n++) {
        const ar_node *node = flat->sources[n];
        nodes[n] = (ar_graph_node){node->op, node->dtype, node->rank, 0, {-1, -1, -1}, used, 0};
        flat->uses[n] = 0;
        for (int i = 0; i < 3 && node->input[i]; i++) {
            nodes[n].input[i] = node->input[i]->mark - 1;
            flat->uses[nodes[n].input[i]]++;
        }
        for (int i = 0, length = data_length(node); i < length; i++)
            data[used++] = node->dims[i];
    }
    flat->graph.nodes = nodes;
    flat->graph.data = data;
    flat->graph.data_count = used;
    flat->key_bytes = (size_t)(data + used - flat->key) * sizeof *data;
}

static void mark_outputs(ar_flat *flat, ar_node *const *roots, int count, bool with_extras)
{
    ar_graph_node *nodes = (ar_graph_node *)flat->key;
    for (int i = 0; i < count; i++) {
        const ar_node *stored = with_extras ? ar_under_reshapes(roots[i]) : roots[i];
        if (ar_node_pending(roots[i]))
            nodes[(stored->op == AR_OP_RESULT ? stored : roots[i])->mark - 1].flags |=
                AR_NODE_OUTPUT;
    }
}

static void set_flags(ar_flat *flat, ar_node *const *roots, int count, bool with_extras)
{
    ar_graph_node *nodes = (ar_graph_node *)flat->key;
    for (int n = 0; n < flat->graph.count; n++)
        if (is_shared(flat->sources[n], flat->uses[n]))
            nodes[n].flags = AR_NODE_SHARED;
    mark_outputs(flat, roots, count, with_extras);
    mark_outputs(flat, flat->extras, flat->extra_count, with_extras);
    if (with_extras)
        ar_store_repeated(flat);
    flat->leaves_lazy = false;
    for (int n = 0; n < flat->graph.count; n++)
        flat->leaves_lazy |= nodes[n].flags == AR_NODE_SHARED && nodes[n].input[0] >= 0;
}

static bool walk_all(ar_flat *flat, ar_node *const *roots, int count, int64_t *key_length)
{
    for (int i = 0; i < count; i++)
        if (ar_node_pending(roots[i]) && !roots[i]->mark && !walk(flat, roots[i], key_length))
            return false;
    return true;
}

bool ar_flatten(ar_flat *flat, ar_node *const *roots, int count, bool with_extras)
{
    int64_t key_length = 0;
    flat->graph.count = 0;
    flat->has_extras = flat->extra_count;
    bool fits = walk_all(flat, roots, count, &key_length) &&
                walk_all(flat, flat->extras, flat->extra_count, &key_length) &&
                (!with_extras || add_siblings(flat, &key_length)) &&
                AR_RESERVE(flat->key, flat->key_capacity, key_length + 1) &&
                AR_RESERVE(flat->uses, flat->use_capacity, flat->graph.count) &&
                AR_RESERVE(flat->shares, flat->share_capacity, flat->graph.count);
    if (fits) {
        encode(flat);
        set_flags(flat, roots, count, with_extras);
    }
    for (int n = 0; n < flat->graph.count; n++)
        flat->sources[n]->mark = 0;
    return fits;
}

void ar_add_extra_root(ar_flat *flat, ar_node *node)
{
    if (!AR_RESERVE(flat->extras, flat->extra_capacity, flat->extra_count + 1))
        return;
    node->refs++;
    flat->extras[flat->extra_count++] = node;
}

void ar_drop_extra_roots(ar_flat *flat)
{
    while (flat->extra_count)
        ar_node_release(flat->extras[--flat->extra_count]);
}

static int earlier_first(const void *a, const void *b, void *sources)
{
    ar_node *const *nodes = sources;
    return nodes[*(const int32_t *)a]->serial < nodes[*(const int32_t *)b]->serial ? -1 : 1;
}

bool ar_suits_scalars(const ar_flat *flat, const ar_plan *plan)
{
    for (int i = 0; i < plan->bound_count; i++) {
        const ar_scalar_bound *bound = &plan->bounds[i];
        const ar_node *node = flat->sources[bound->node];
        double size = fabs(ar_scale_at(node->dtype, ar_attributes(node)->scalar.bits));
        if (!(size >= bound->least && size <= bound->most))
            return false;
    }
    return true;
}

ar_status ar_plan_flat(ar_flat *flat, const ar_target *target, ar_policy policy, ar_plan *plan,
                       ar_error *error)
{
    int32_t *order = flat->uses;
    for (int n = 0; n < flat->graph.count; n++)
        order[n] = n;
    qsort_r(order, (size_t)flat->graph.count, sizeof *order, earlier_first, flat->sources);
    flat->graph.order = order;
    AR_TRY(ar_make_plan(&flat->graph, target, policy, plan, error));
    if (ar_suits_scalars(flat, plan))
        return AR_OK;
    ar_free_plan(plan);
    policy.any_scalars = true;
    return ar_make_plan(&flat->graph, target, policy, plan, error);
}
