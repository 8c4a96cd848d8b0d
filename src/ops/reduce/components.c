/* A sum of weighted vectors, such as the forces between all pairs of bodies. Each weight serves
 * every component, so it would be stored, and there is one for each pair. With a reduction for each
 * component, a kernel runs them all in one loop, and a weight lives only in a register. */
#include "base/util.h"
#include "ops/core/views.h"
#include "ops/reduce/reduce.h"

#include <string.h>

#define MOST_COMPONENTS 4
/* Fewer weights than this are stored in less time than the launch that joins the components. */
#define LEAST_WEIGHTS (1 << 20)
#define LEAST_TERMS 32
#define MOST_VISITS 32

typedef struct {
    int64_t size; /* of the operand */
    int visits;
    bool has_weights;
} survey;

static int64_t last_extent(const ar_node *node)
{
    return node->rank ? node->dims[node->rank - 1] : 1;
}

static bool is_elementwise(const ar_node *node)
{
    return node->op < AR_SCALAR_OP_COUNT || node->op == AR_OP_SELECT || node->op == AR_OP_CAST;
}

/* Whether the components can be taken apart, with nothing large to store for their sake. */
static bool comes_apart(survey *seen, ar_node *node)
{
    if (last_extent(node) == 1) {
        const ar_node *weights = ar_under_reshapes(node);
        seen->has_weights |= node->size * MOST_COMPONENTS >= seen->size &&
                             (is_elementwise(weights) || weights->op == AR_OP_REDUCE);
        return true;
    }
    if (!ar_node_pending(node) || node->op == AR_OP_SCALAR || node->size < seen->size)
        return true;
    bool apart = is_elementwise(node) && ++seen->visits <= MOST_VISITS;
    for (int i = 0; apart && i < 3 && node->input[i]; i++)
        apart = comes_apart(seen, node->input[i]);
    return apart;
}

bool ar_reduces_by_component(ar_node *node, uint64_t mask)
{
    int64_t components = last_extent(node);
    survey seen = {.size = node->size};
    return components > 1 && components <= MOST_COMPONENTS &&
           node->size / components >= LEAST_WEIGHTS && !(mask & ar_bit(node->rank - 1)) &&
           ar_reduced_count(node, mask) >= LEAST_TERMS && ar_may_look_through(node) &&
           comes_apart(&seen, node) && seen.has_weights;
}

static ar_node *component(ar_call *call, ar_node *node, int64_t size, int which)
{
    if (last_extent(node) == 1)
        return node;
    if (!is_elementwise(node) || node->size < size)
        return ar_run_along(call, node, node->rank - 1, which, 1);
    ar_node *inputs[3] = {NULL};
    for (int i = 0; i < 3 && node->input[i]; i++)
        inputs[i] = component(call, node->input[i], size, which);
    int64_t dims[AR_MAX_RANK];
    memcpy(dims, node->dims, node->rank * sizeof *dims);
    dims[node->rank - 1] = 1;
    size_t attributes = (size_t)node->attribute_bytes;
    ar_node *part = ar_make_node(call, node->op, node->dtype, node->rank, dims, attributes,
                                 node->device, inputs);
    if (part)
        memcpy(ar_attributes(part), ar_attributes(node), attributes);
    return part;
}

ar_node *ar_reduce_by_component(ar_call *call, ar_op combine, ar_node *node, uint64_t mask)
{
    ar_node *results[MOST_COMPONENTS];
    int count = (int)last_extent(node);
    for (int i = 0; i < count; i++)
        results[i] = ar_reduce(call, combine, component(call, node, node->size, i), mask, true);
    return ar_join(call, count, results, node->rank - 1);
}
