#include "ops/core/bounds.h"

#include "base/util.h"

#include <inttypes.h>

ar_node *ar_lookup_indices_as(ar_call *call, const ar_node *node, ar_array array, ar_role role)
{
    ar_node *indices = ar_operand_as(call, array, role);
    if (indices && indices->op == AR_NODE_WEAK)
        return ar_fill(call, node->device, indices, indices->dtype, 0, NULL);
    return indices && ar_check_together(call, "the arrays", node->device, indices->device) ? indices
                                                                                           : NULL;
}

ar_node *ar_refuse_index(ar_call *call, int64_t index, bool is_unsigned, const ar_node *node,
                         int axis)
{
    ar_label value =
        is_unsigned ? ar_label_of("%" PRIu64, (uint64_t)index) : ar_label_of("%" PRId64, index);
    ar_label where = axis == AR_FLATTENED ? ar_label_of("the %" PRId64 " elements", node->size)
                                          : ar_label_of("axis %d", axis);
    return ar_raise(call, AR_ERR_INDEX, "index %s is out of range for %s of shape %s", value.text,
                    where.text, AR_SHAPE_OF(node));
}

/* What is measured is stored, so that it is computed once; and downstream of a float sum a second
 * computation might give other indices. Views only need what lies below them, if that is smaller.
 */
static ar_node *part_to_store(ar_node *indices)
{
    ar_node *smallest = indices;
    for (ar_node *node = indices;
         (node->op == AR_OP_VIEW || node->op == AR_OP_DYNAMIC_SLICE) && !ar_node_in_flight(node);) {
        node = node->input[0];
        if (node->size <= smallest->size || !ar_node_pending(node))
            smallest = node;
    }
    return smallest;
}

/* The same values without a broadcast's copies of them, which may be too many to go over. No view
 * reads an element twice but by a stride of 0. */
static ar_node *without_copies(ar_call *call, ar_node *node)
{
    while (node->op == AR_OP_VIEW && !ar_node_in_flight(node)) {
        const ar_view_attributes *view = &ar_attributes(node)->view;
        int64_t dims[AR_MAX_RANK];
        for (int axis = 0; axis < node->rank; axis++)
            dims[axis] = view->strides[axis] ? node->dims[axis] : 1;
        int64_t size = ar_shape_size(node->rank, dims);
        if (size == node->size && size != node->input[0]->size)
            break;
        if (size != node->input[0]->size)
            return ar_view(call, node->input[0], node->rank, dims, view->strides, view->offset);
        node = node->input[0];
    }
    return node;
}

/* The extremes, as the bits of the array's own type. */
static bool measure(ar_call *call, ar_node *indices, ar_range *range)
{
    int64_t ends[2], count = 2;
    ar_node *values = without_copies(call, indices);
    if (!values)
        return false;
    uint64_t all = ar_bit(values->rank) - 1;
    ar_node *second = ar_positions(call, indices->device, AR_I32, 0, 1, &count);
    ar_node *pair = ar_select(call, second, ar_reduce(call, AR_OP_MAX, values, all, false),
                              ar_reduce(call, AR_OP_MIN, values, all, false));
    /* Asking to store more than the device holds refuses at once what is too long to go over. */
    bool too_large = ar_bytes_of(values) > indices->device->target.memory_bytes;
    ar_node *wanted[2] = {too_large ? values : part_to_store(indices), ar_cast(call, pair, AR_I64)};
    if (!ar_make_bundle(call, indices, NULL, NULL) || !ar_realize(call, wanted, 2) ||
        !ar_download(call, wanted[1], ends))
        return false;
    *range = (ar_range){ends[0], ends[1]};
    if (ar_is_constant(indices) && (indices->dtype != AR_U64 || ends[1] >= 0))
        ar_vouch_range(indices, ends[0], ends[1]);
    return true;
}

static bool lies_within(ar_range range, int64_t extent)
{
    return range.least >= -extent && range.most < extent;
}

/* A loop that derives its indices from one stored array then waits only once. */
static bool is_known_within(ar_call *call, ar_node *indices, int64_t extent, ar_range *range)
{
    *range = ar_infer_range(indices, NULL);
    if (lies_within(*range, extent))
        return true;
    ar_node *unknown;
    if (!lies_within(ar_infer_range(indices, &unknown), extent) || !unknown || unknown == indices ||
        !measure(call, unknown, range))
        return false;
    *range = ar_infer_range(indices, NULL);
    return lies_within(*range, extent);
}

bool ar_check_indices(ar_call *call, ar_node *indices, ar_node *node, int axis, bool *negative)
{
    *negative = false;
    if (call->error)
        return false;
    if (!ar_dtype_is(indices->dtype, AR_KINDS_INTEGER))
        return ar_raise(call, AR_ERR_TYPE, "indices must be integers, not %s (shape %s)",
                        AR_TYPE_OF(indices), AR_SHAPE_OF(indices));
    if (!indices->size || !ar_make_bundle(call, indices, node, NULL))
        return !call->error;
    int64_t extent = axis == AR_FLATTENED ? node->size : node->dims[axis];
    bool is_unsigned = ar_dtype_is(indices->dtype, AR_KIND_UNSIGNED);
    ar_range range;
    if (!is_known_within(call, indices, extent, &range) && !measure(call, indices, &range))
        return false;
    if (range.most >= extent || (is_unsigned && range.most < 0))
        return ar_refuse_index(call, range.most, is_unsigned, node, axis);
    if (range.least < -extent)
        return ar_refuse_index(call, range.least, false, node, axis);
    /* The expression that it was inferred from is gone once the indices are evaluated. */
    if (ar_is_constant(indices))
        ar_vouch_range(indices, range.least, range.most);
    *negative = range.least < 0;
    return true;
}
