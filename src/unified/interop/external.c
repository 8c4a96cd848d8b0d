#include "unified/interop/external.h"

#include "unified/device/loans.h"
#include "unified/eval/budget.h"
#include "unified/graph/handle.h"

#include <stdlib.h>

ar_memory ar_place_of(const ar_node *leaf, int64_t position, size_t *offset)
{
    size_t bytes = ar_skew_of(leaf) + (size_t)position * (size_t)ar_dtypes[leaf->dtype].size;
    bool is_address = bytes && leaf->device->backend->embedding->alignment;
    *offset = is_address ? 0 : bytes;
    return is_address ? (char *)leaf->buffer->memory + bytes : leaf->buffer->memory;
}

static ar_node *leaf_over(ar_call *call, const ar_node *model, int rank, const int64_t *dims)
{
    ar_node *leaf = ar_make_node(call, AR_OP_LEAF, model->dtype, rank, dims, 0, model->device,
                                 (ar_node *[3]){NULL});
    if (leaf)
        ar_node_attach(leaf, model->buffer);
    return leaf;
}

/* A node with the attributes of a view. */
static ar_node *make_strided(ar_call *call, int op, const ar_node *model, ar_node *input,
                             const int64_t *strides, int64_t offset)
{
    ar_node *node = ar_make_node(call, op, model->dtype, model->rank, model->dims,
                                 ar_view_bytes(model->rank), model->device, (ar_node *[3]){input});
    if (node)
        ar_set_view(&ar_attributes(node)->view, node->rank, node->dims, strides, offset);
    return node;
}

static int64_t elements_skipped(const ar_node *leaf)
{
    return (int64_t)ar_skew_of(leaf) / ar_dtypes[leaf->dtype].size;
}

ar_node *ar_leaf_within(ar_call *call, ar_node *run, int rank, const int64_t *dims,
                        const int64_t *strides, int64_t offset)
{
    ar_node *plain = run ? leaf_over(call, run, rank, dims) : NULL;
    if (!plain || ar_strides_cover(rank, dims, strides, run->size))
        return plain;
    ar_node *leaf =
        make_strided(call, AR_OP_LEAF, plain, NULL, strides, elements_skipped(run) + offset);
    if (leaf) {
        leaf->strided = true;
        ar_node_attach(leaf, run->buffer);
    }
    return leaf;
}

void ar_strides_of_leaf(const ar_node *leaf, int64_t *strides)
{
    ar_shape_strides(leaf->rank, leaf->dims, strides);
    for (int axis = 0; leaf->strided && axis < leaf->rank; axis++)
        strides[axis] = ar_attributes(leaf)->view.strides[axis];
}

/* The same elements, as pending work: evaluating it makes a copy. */
static ar_node *view_of(ar_call *call, ar_node *leaf)
{
    if (leaf->buffer->ordered)
        call->ordered = leaf->device;
    int64_t skipped = elements_skipped(leaf), strides[AR_MAX_RANK];
    int64_t length = (int64_t)leaf->buffer->bytes / ar_dtypes[leaf->dtype].size;
    ar_node *whole = skipped || leaf->strided ? leaf_over(call, leaf, 1, &length) : leaf;
    ar_strides_of_leaf(leaf, strides);
    return make_strided(call, AR_OP_VIEW, leaf, whole, strides, skipped);
}

ar_node *ar_read_external(ar_call *call, ar_node *leaf)
{
    call->reads_changing |= leaf->buffer->may_change;
    bool plain = !leaf->buffer->may_change && !leaf->strided && !ar_skew_of(leaf);
    return plain ? leaf : view_of(call, leaf);
}

ar_node *ar_copy_leaf(ar_call *call, ar_node *leaf)
{
    if (!leaf || !leaf->size)
        return leaf;
    ar_node *copy = view_of(call, leaf);
    return ar_realize(call, &copy, 1) ? copy : NULL;
}

ar_node *ar_lookup_shareable_as(ar_call *call, ar_array array, ar_role role)
{
    ar_node *node = ar_lookup_in_place_as(call, array, role);
    if (node && node->op >= AR_OP_COUNT)
        return ar_raise(call, AR_ERR_TYPE, "needs a dense array, not a %s",
                        node->op == AR_NODE_WEAK ? "weak scalar" : "sparse matrix");
    return node;
}

bool ar_check_export_mode(ar_call *call, ar_export_mode mode)
{
    return (unsigned)mode <= AR_READ_WRITE ||
           ar_raise(call, AR_ERR_ARGUMENT, "%d is not an ar_export_mode", (int)mode);
}

/* The job is an ar_buffer: the memory as it was given, and the bytes up to the array's end. */
static ar_status check_memory(ar_device *device, void *job, ar_error *error)
{
    const ar_buffer *given = job;
    AR_TRY(ar_check_embedding(device, error));
    return device->backend->embedding->check_memory(device->context, device->id, given->memory,
                                                    given->bytes, error);
}

ar_loan *ar_borrow(ar_call *call, ar_node *leaf, void *memory, const ar_wrap_options *options)
{
    size_t bytes = ar_bytes_of(leaf), skew = options->offset;
    ar_buffer buffer = {.memory = memory, .bytes = skew + bytes};
    if (!memory)
        ar_raise(call, AR_ERR_ARGUMENT, "the memory is null");
    else if (skew > (size_t)INT64_MAX / 2)
        ar_raise(call, AR_ERR_ARGUMENT, "the offset of %zu bytes is out of range", skew);
    if (!ar_work_on(call, leaf->device, check_memory, &buffer))
        return NULL;
    size_t alignment = leaf->device->backend->embedding->alignment;
    uintptr_t start = (alignment ? (uintptr_t)memory : 0) + skew;
    if (alignment) {
        skew = start % alignment;
        buffer.memory = (char *)memory + options->offset - skew;
    }
    ar_loan *loan = NULL;
    if (start % (size_t)ar_dtypes[leaf->dtype].size)
        ar_raise(call, AR_ERR_ARGUMENT, "the first element is not aligned to the %d bytes of %s",
                 ar_dtypes[leaf->dtype].size, AR_TYPE_OF(leaf));
    else if (!(loan = calloc(1, sizeof *loan)))
        ar_raise(call, AR_ERR_MEMORY, "out of host memory");
    else
        loan->buffer = (ar_buffer){.memory = buffer.memory,
                                   .bytes = skew + bytes,
                                   .external = true,
                                   .may_change = !options->constant,
                                   .read_only = options->constant,
                                   .wrapped = true};
    if (loan)
        ar_node_attach(leaf, &loan->buffer);
    return loan;
}

/* The deleter is taken on only once nothing can fail. An empty array has no use for the memory. */
ar_array ar_finish_wrapping(ar_call *call, ar_node *leaf, void *memory,
                            const ar_wrap_options *options)
{
    ar_loan *loan = leaf && leaf->size ? ar_borrow(call, leaf, memory, options) : NULL;
    ar_array array = ar_publish(call, leaf);
    bool wrapped = !call->error && array.bits != AR_NO_MEMORY_HANDLE.bits;
    if (wrapped && loan)
        ar_owe(leaf->device, loan, options->deleter, options->deleter_data);
    ar_end(call);
    if (wrapped && !loan && options->deleter)
        options->deleter(options->deleter_data);
    return array;
}

/* Its handle and the call's bundle hold it, and nothing else holds its buffer. */
static bool is_alone(const ar_node *leaf)
{
    return leaf->refs == 2 && leaf->buffer->refs == 1;
}

/* A new node, so that nothing that is known of the old one's values carries over. */
static ar_node *private_leaf(ar_call *call, ar_node *leaf)
{
    if (!is_alone(leaf))
        ar_flush_readers(leaf);
    if (is_alone(leaf) && !leaf->strided)
        return leaf_over(call, leaf, leaf->rank, leaf->dims);
    ar_node *copy = ar_copy_leaf(call, leaf);
    return copy ? leaf_over(call, copy, leaf->rank, leaf->dims) : NULL;
}

ar_node *ar_share(ar_call *call, ar_array array, bool writable)
{
    ar_node *node = ar_lookup_in_place_as(call, array, AR_ROLE("a"));
    if (!ar_make_bundle(call, node, NULL, NULL) || !ar_realize(call, &node, 1))
        return NULL;
    if (node->size && !writable)
        node->buffer->external = true;
    if (!node->size || !writable)
        return node;
    if (node->buffer->read_only)
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "the array was wrapped as constant, or imported as read-only");
    if (node->buffer->may_change)
        return node;
    ar_node *own = private_leaf(call, node);
    /* Meanwhile another thread may have released the handle, or exported it. */
    ar_node *now = ar_lookup_in_place_as(call, array, AR_ROLE("a"));
    if (!own || now != node)
        return now;
    own->buffer->external = own->buffer->may_change = true;
    ar_handle_rebind(ar_handle_find(array), own);
    return own;
}
