/* Arrays whose memory is shared with outside code. These follow the rules of unified/call/call.h.
 *
 * Kernels need a buffer's start to be aligned, so a wrapped buffer may start before the array does:
 * the array is its tail. An imported leaf may also be strided. No op sees either kind of leaf, nor
 * one that may change: ar_lookup gives a view.
 */
#ifndef AR_UNIFIED_INTEROP_EXTERNAL_H
#define AR_UNIFIED_INTEROP_EXTERNAL_H

#include "unified/call/call.h"

#include <arrayrt/embed.h>

/* Bytes from the start of a leaf's buffer to its first element. */
static inline size_t ar_skew_of(const ar_node *leaf)
{
    if (leaf->strided)
        return (size_t)ar_attributes(leaf)->view.offset * (size_t)ar_dtypes[leaf->dtype].size;
    return leaf->buffer->wrapped ? leaf->buffer->bytes - ar_bytes_of(leaf) : 0;
}

/* The place of the element so far after a leaf's first. Only an opaque handle needs an offset. */
ar_memory ar_place_of(const ar_node *leaf, int64_t position, size_t *offset);

/* What an op is given for a leaf with an external buffer. */
ar_node *ar_read_external(ar_call *call, ar_node *leaf);

/* A leaf over some elements of a wrapped vector, which are named as for ar_view. */
ar_node *ar_leaf_within(ar_call *call, ar_node *run, int rank, const int64_t *dims,
                        const int64_t *strides, int64_t offset);
void ar_strides_of_leaf(const ar_node *leaf, int64_t *strides);
/* A leaf's elements, row-major in a new buffer. Lets go of the lock. */
ar_node *ar_copy_leaf(ar_call *call, ar_node *leaf);

/* The node of a dense array, never a stand-in. */
ar_node *ar_lookup_shareable_as(ar_call *call, ar_array array, ar_role role);
#define ar_lookup_shareable(call, array) ar_lookup_shareable_as(call, array, AR_ROLE(#array))
bool ar_check_export_mode(ar_call *call, ar_export_mode mode);

/* Gives the memory to a leaf that is not empty, as a loan with no deleter. Lets go of the lock. */
struct ar_loan *ar_borrow(ar_call *call, ar_node *leaf, void *memory,
                          const ar_wrap_options *options);
/* Ends the call, with a handle to a leaf over the memory. */
ar_array ar_finish_wrapping(ar_call *call, ar_node *leaf, void *memory,
                            const ar_wrap_options *options);
/* The evaluated node that the handle of a dense array names from now on. Lets go of the lock. */
ar_node *ar_share(ar_call *call, ar_array array, bool writable);

/* landing.c. `destination` is a changing leaf of the node's size. Lets go of the lock. */
bool ar_write_into(ar_call *call, ar_node *node, ar_node *destination);

/* streams.c. Fails if the backend has no hooks for embedding. */
ar_status ar_check_embedding(const ar_device *device, ar_error *error);
typedef struct {
    void *stream;
    bool ours_first;
} ar_ordering;
/* Work whose job is an ar_ordering. */
ar_status ar_order_streams(ar_device *device, void *job, ar_error *error);
typedef struct {
    ar_device_work work;
    void *job;
} ar_ordered_work;
/* Does that work after what the default stream holds, and before what it is given later. */
ar_status ar_work_in_order(ar_device *device, void *job, ar_error *error);
/* Needs the device's lock. */
ar_status ar_place_event(ar_device *device, ar_event *event, ar_error *error);

#endif
