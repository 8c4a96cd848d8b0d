/* Questions about a flat graph that several stages ask. */
#include "jit/ir/graph.h"

#include <string.h>

size_t ar_graph_attribute_bytes(const ar_graph *graph, int node)
{
    const ar_op_attributes *attributes = ar_graph_attributes(graph, node);
    switch (graph->nodes[node].op) {
    case AR_OP_INDEX:
        return sizeof attributes->index;
    case AR_OP_POWER:
        return sizeof attributes->power;
    case AR_OP_RANDOM:
        return sizeof attributes->random;
    case AR_OP_VARIATE:
        return sizeof attributes->variate;
    case AR_OP_REDUCE:
        return sizeof attributes->reduce;
    case AR_OP_VIEW:
    case AR_OP_DYNAMIC_SLICE:
        return ar_view_bytes(graph->nodes[node].rank);
    case AR_OP_UPDATE_SLICE:
        return ar_update_slice_bytes(graph->nodes[node].rank);
    case AR_OP_DYNAMIC_UPDATE:
        return ar_dynamic_update_bytes(graph->nodes[graph->nodes[node].input[1]].rank);
    case AR_OP_SEGMENT:
        return sizeof attributes->segment;
    case AR_OP_PARTIALS:
        return sizeof attributes->partials;
    case AR_OP_FUNCTION:
        return sizeof attributes->function + strlen(attributes->function.text) + 1;
    case AR_OP_OPAQUE:
        return ar_opaque_bytes(attributes->opaque.output_count,
                               (size_t)attributes->opaque.problem_bytes);
    case AR_OP_RESULT:
        return sizeof attributes->result;
    default:
        return 0;
    }
}

int ar_list_operands(const ar_graph *graph, int node, int *operands)
{
    int count = 0;
    for (int i = 0; i < 3 && graph->nodes[node].input[i] >= 0; i++) {
        int input = graph->nodes[node].input[i];
        if (graph->nodes[input].op == AR_OP_LIST) {
            node = input;
            i = -1;
        } else {
            operands[count++] = input;
        }
    }
    return count;
}

bool ar_is_reshape(const ar_graph *graph, int node)
{
    const ar_graph_node *view = &graph->nodes[node];
    return view->op == AR_OP_VIEW &&
           ar_strides_cover(view->rank, ar_graph_dims(graph, node),
                            ar_graph_attributes(graph, node)->view.strides,
                            ar_graph_size(graph, view->input[0]));
}

int ar_through_reshapes(const ar_graph *graph, int node)
{
    while (ar_is_reshape(graph, node))
        node = graph->nodes[node].input[0];
    return node;
}

int ar_opaque_arrays(const ar_graph *graph, int opaque, int arrays[AR_MAX_OPERANDS])
{
    int count = ar_list_operands(graph, opaque, arrays) -
                ar_graph_attributes(graph, opaque)->opaque.scalar_count;
    for (int i = 0; i < count; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): count is at most the number listed
        arrays[i] = ar_through_reshapes(graph, arrays[i]);
    return count;
}
