/* Taking outside memory on loan, and making an array's own fit to be shared. */
#include "unified/interop/external.h"

#include "unified/device/loans.h"
#include "unified/eval/budget.h"
#include "unified/graph/handle.h"

#include <stdlib.h>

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
        return ar_leaf_over(call, leaf, leaf->rank, leaf->dims);
    ar_node *copy = ar_copy_leaf(call, leaf);
    return copy ? ar_leaf_over(call, copy, leaf->rank, leaf->dims) : NULL;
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
