/* The rules of a flat graph: its wiring, and the types, shapes and attributes of each kind of node.
 */
#include "base/util.h"
#include "jit/ir/validate.h"

#include <stdlib.h>

static int input_count(const ar_graph_node *node)
{
    return (node->input[0] >= 0) + (node->input[1] >= 0) + (node->input[2] >= 0);
}

static const ar_graph_node *input_of(const ar_graph *graph, int n, int i)
{
    return &graph->nodes[graph->nodes[n].input[i]];
}

static int64_t input_size(const ar_graph *graph, int n, int i)
{
    return ar_graph_size(graph, graph->nodes[n].input[i]);
}

static bool is_integer(const ar_graph_node *node)
{
    return ar_dtype_is(node->dtype, AR_KINDS_INTEGER);
}

static const char *check_wiring(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n];
    AR_REQUIRE(node->dtype > AR_NO_DTYPE && node->dtype < AR_DTYPE_COUNT, "it has no type");
    AR_REQUIRE(node->rank <= AR_MAX_RANK && node->data >= 0 &&
                   node->data + node->rank <= graph->data_count,
               "its extents lie outside the graph");
    size_t room = (size_t)(graph->data_count - node->data - node->rank) * sizeof *graph->data;
    AR_REQUIRE(ar_graph_attribute_bytes(graph, n) <= room, "its attributes lie outside the graph");
    AR_REQUIRE(ar_graph_size(graph, n) > 0, "it is empty or too large");
    for (int i = 0, count = input_count(node); i < count; i++) {
        AR_REQUIRE(node->input[i] >= 0 && node->input[i] < n, "an input does not come before it");
        ar_op op = input_of(graph, n, i)->op;
        AR_REQUIRE((op == AR_OP_OPAQUE) == (node->op == AR_OP_RESULT),
                   "an OPAQUE node is read other than through a RESULT");
        AR_REQUIRE(op != AR_OP_LIST ||
                       (i == 2 && (node->op == AR_OP_LIST || node->op == AR_OP_OPAQUE ||
                                   node->op == AR_OP_FUNCTION || node->op == AR_OP_VARIATE)),
                   "a LIST is out of place");
    }
    return NULL;
}

static const char *check_broadcast(const ar_graph *graph, int n)
{
    int operands[AR_MAX_OPERANDS], count = ar_list_operands(graph, n, operands);
    for (int i = 0; i < count; i++) {
        int missing = graph->nodes[n].rank - graph->nodes[operands[i]].rank;
        AR_REQUIRE(missing >= 0, "an operand has more axes than it");
        for (int axis = missing; axis < graph->nodes[n].rank; axis++) {
            int64_t extent = ar_graph_dims(graph, operands[i])[axis - missing];
            AR_REQUIRE(extent == 1 || extent == ar_graph_dims(graph, n)[axis],
                       "an operand does not broadcast to its shape");
        }
    }
    return NULL;
}

static const char *check_elementwise(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n];
    int count = input_count(node);
    AR_REQUIRE(count == ar_ops[node->op].arity, "it has the wrong number of operands");
    AR_REQUIRE(count < 2 || node->op == AR_OP_LDEXP ||
                   input_of(graph, n, count - 2)->dtype == input_of(graph, n, count - 1)->dtype,
               "its operands differ in type");
    AR_REQUIRE(node->op != AR_OP_SELECT || (input_of(graph, n, 0)->dtype == AR_BOOL &&
                                            input_of(graph, n, 1)->dtype == node->dtype),
               "it does not choose values of its own type by a bool");
    AR_REQUIRE(!ar_op_is_compare(node->op) || node->dtype == AR_BOOL, "it does not give a bool");
    return check_broadcast(graph, n);
}

static const char *check_reduce(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n];
    const ar_reduce_attributes *reduce = &ar_graph_attributes(graph, n)->reduce;
    bool statistic = ar_op_is_statistic(reduce->combine);
    AR_REQUIRE(input_count(node) == 1 || (statistic && input_count(node) == 2),
               "it has the wrong number of inputs");
    const ar_graph_node *input = input_of(graph, n, 0);
    AR_REQUIRE(statistic || ar_op_combines(reduce->combine), "its op cannot combine");
    AR_REQUIRE(node->dtype == ar_reduce_result(reduce->combine, input->dtype),
               "its type does not follow from its input's");
    int64_t terms = 1;
    for (int axis = 0; axis < input->rank; axis++)
        terms *= reduce->axes & ar_bit(axis) ? ar_graph_dims(graph, node->input[0])[axis] : 1;
    AR_REQUIRE(terms > 1 && reduce->axes < ar_bit(input->rank), "it has no such axes to reduce");
    AR_REQUIRE(ar_graph_size(graph, n) == input_size(graph, n, 0) / terms,
               "its size is not that of the axes that are left");
    return NULL;
}

static const char *check_partials(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n], *terms = input_of(graph, n, 0);
    const ar_partials_attributes *how = &ar_graph_attributes(graph, n)->partials;
    AR_REQUIRE(node->rank == 2 && terms->rank == 2 && node->dtype == terms->dtype &&
                   ar_graph_dims(graph, n)[1] == ar_graph_dims(graph, node->input[0])[!how->axis],
               "its rows are not results of reducing its terms");
    return ar_op_combines(how->combine) ? NULL : "its op cannot combine";
}

static const char *check_view(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n];
    const ar_view_attributes *view = &ar_graph_attributes(graph, n)->view;
    int64_t least = view->offset, most = view->offset;
    for (int axis = 0; axis < node->rank; axis++) {
        int64_t extent = ar_graph_dims(graph, n)[axis];
        AR_REQUIRE(extent > 1 || !view->strides[axis], "an axis of extent 1 has a stride");
        *(view->strides[axis] < 0 ? &least : &most) += view->strides[axis] * (extent - 1);
    }
    AR_REQUIRE(least >= 0 && most < input_size(graph, n, 0), "it reaches outside its input");
    AR_REQUIRE(node->op == AR_OP_VIEW ||
                   (is_integer(input_of(graph, n, 1)) && input_size(graph, n, 1) == 1),
               "its start is not one integer");
    return NULL;
}

static const char *check_update_slice(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n], *update = input_of(graph, n, 1);
    AR_REQUIRE(update->dtype == node->dtype && update->rank == node->rank,
               "the update differs in type or rank");
    AR_REQUIRE(input_size(graph, n, 0) == ar_graph_size(graph, n), "its base differs in size");
    const int64_t *corner = ar_graph_attributes(graph, n)->update_slice.corner;
    for (int axis = 0; axis < node->rank; axis++)
        AR_REQUIRE(corner[axis] >= 0 && corner[axis] + ar_graph_dims(graph, node->input[1])[axis] <=
                                            ar_graph_dims(graph, n)[axis],
                   "the update reaches outside its base");
    return NULL;
}

static const char *check_dynamic_update(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n];
    AR_REQUIRE(input_count(node) == 3, "it has the wrong number of inputs");
    AR_REQUIRE(input_of(graph, n, 0)->dtype == node->dtype &&
                   input_of(graph, n, 1)->dtype == node->dtype,
               "its type is not its inputs'");
    AR_REQUIRE(input_size(graph, n, 0) == ar_graph_size(graph, n), "its base differs in size");
    AR_REQUIRE(is_integer(input_of(graph, n, 2)) && input_of(graph, n, 2)->op == AR_OP_SCALAR,
               "its start is not an integer argument");
    return NULL;
}

/* A GATHER has a row for each index, and a SEGMENT for each pointer but the last. */
static const char *check_rows(const ar_graph *graph, int n)
{
    AR_REQUIRE(is_integer(input_of(graph, n, 1)), "its indices are not integers");
    int64_t rows = input_size(graph, n, 1) - (graph->nodes[n].op == AR_OP_SEGMENT);
    int64_t size = ar_graph_size(graph, n), row = rows > 0 ? size / rows : 0;
    AR_REQUIRE(row > 0 && row * rows == size && input_size(graph, n, 0) % row == 0,
               "it is not made of whole rows of its input");
    return NULL;
}

/* The ops that rearrange or sum their first input's elements, in its type. */
static const char *check_rearranging(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n];
    AR_REQUIRE(input_count(node) == (node->op == AR_OP_VIEW ? 1 : 2),
               "it has the wrong number of inputs");
    AR_REQUIRE(input_of(graph, n, 0)->dtype == node->dtype, "its type is not its input's");
    if (node->op == AR_OP_VIEW || node->op == AR_OP_DYNAMIC_SLICE)
        return check_view(graph, n);
    return node->op == AR_OP_UPDATE_SLICE ? check_update_slice(graph, n) : check_rows(graph, n);
}

static const char *check_random(const ar_graph *graph, int n)
{
    int count = input_count(&graph->nodes[n]);
    AR_REQUIRE(count >= 2, "it has no seed and stream");
    for (int i = 0; i < count; i++)
        AR_REQUIRE(is_integer(input_of(graph, n, i)) && (i == 2 || input_size(graph, n, i) == 1),
                   "an input is not an integer, or its seed or stream is an array");
    return check_broadcast(graph, n);
}

static const char *check_opaque(const ar_graph *graph, int n)
{
    const ar_opaque_attributes *opaque = &ar_graph_attributes(graph, n)->opaque;
    int operands[AR_MAX_OPERANDS], count = ar_list_operands(graph, n, operands);
    int arrays = ar_operand_of_input(opaque, opaque->input_count);
    AR_REQUIRE(opaque->how && count == arrays + opaque->scalar_count,
               "its attributes do not describe its operands");
    for (int i = arrays; i < count; i++)
        AR_REQUIRE(graph->nodes[operands[i]].op == AR_OP_SCALAR, "a scalar of its is an array");
    for (int i = 0; i < opaque->output_count; i++) {
        int input = (int)opaque->outputs[i].updates - 1;
        if (input < 0 || !opaque->outputs[i].bytes)
            continue;
        AR_REQUIRE(input < opaque->input_count && !ar_input_is_empty(opaque, input),
                   "an output updates an input that is not there");
        int updated = operands[ar_operand_of_input(opaque, input)];
        AR_REQUIRE(ar_graph_size(graph, updated) * ar_dtypes[graph->nodes[updated].dtype].size ==
                       opaque->outputs[i].bytes,
                   "an output updates an input of another size");
    }
    return NULL;
}

static const char *check_result(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n];
    AR_REQUIRE(input_count(node) == 1, "it has the wrong number of inputs");
    const ar_opaque_attributes *opaque = &ar_graph_attributes(graph, node->input[0])->opaque;
    int64_t output = ar_graph_attributes(graph, n)->result.output;
    AR_REQUIRE(output >= 0 && output < opaque->output_count &&
                   opaque->outputs[output].bytes ==
                       ar_graph_size(graph, n) * ar_dtypes[node->dtype].size,
               "its OPAQUE node has no such output");
    return NULL;
}

static const char *check_kind(const ar_graph *graph, int n)
{
    const ar_graph_node *node = &graph->nodes[n];
    switch (node->op) {
    case AR_OP_LEAF:
    case AR_OP_SCALAR:
    case AR_OP_INDEX:
        return input_count(node) ? "it has inputs" : NULL;
    case AR_OP_LIST:
        return input_count(node) ? NULL : "it has no members";
    case AR_OP_FUNCTION:
    case AR_OP_VARIATE:
        return check_broadcast(graph, n);
    case AR_OP_RANDOM:
        return check_random(graph, n);
    case AR_OP_REDUCE:
        return check_reduce(graph, n);
    case AR_OP_PARTIALS:
        return check_partials(graph, n);
    case AR_OP_VIEW:
    case AR_OP_DYNAMIC_SLICE:
    case AR_OP_UPDATE_SLICE:
    case AR_OP_GATHER:
    case AR_OP_SEGMENT:
        return check_rearranging(graph, n);
    case AR_OP_DYNAMIC_UPDATE:
        return check_dynamic_update(graph, n);
    case AR_OP_OPAQUE:
        return check_opaque(graph, n);
    case AR_OP_RESULT:
        return check_result(graph, n);
    default:
        return ar_op_is_elementwise(node->op) ? check_elementwise(graph, n)
                                              : "its op is not one of a graph";
    }
}

/* Whether `order` names each node once, after its inputs. */
static bool is_in_order(const ar_graph *graph, bool *seen)
{
    for (int i = 0; i < graph->count; i++) {
        int n = graph->order[i];
        if (n < 0 || n >= graph->count || seen[n])
            return false;
        for (int k = 0; k < input_count(&graph->nodes[n]); k++)
            if (!seen[graph->nodes[n].input[k]])
                return false;
        seen[n] = true;
    }
    return true;
}

ar_status ar_validate_graph(const ar_graph *graph, const char *subject, ar_error *error)
{
    for (int n = 0; n < graph->count; n++) {
        const char *fault = check_wiring(graph, n);
        fault = fault ? fault : check_kind(graph, n);
        ar_op op = graph->nodes[n].op;
        if (fault)
            return AR_FAIL(error, AR_ERR_COMPILE, "internal error in %s, at node %d (%s): %s",
                           subject, n, op < AR_OP_COUNT ? ar_ops[op].name : "unknown", fault);
    }
    bool *seen = calloc((size_t)graph->count + 1, sizeof *seen);
    if (!seen)
        return AR_FAIL_MEMORY(error);
    bool ordered = is_in_order(graph, seen);
    free(seen);
    return ordered ? AR_OK
                   : AR_FAIL(error, AR_ERR_COMPILE,
                             "internal error in %s: its order does not name each node once, after "
                             "its inputs",
                             subject);
}
