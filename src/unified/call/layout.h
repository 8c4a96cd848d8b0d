/* Leaves whose elements are not simply their buffer, as those over outside memory may be.
 *
 * Kernels need a buffer's start to be aligned, so a wrapped buffer may start before the array does:
 * the array is its tail. An imported leaf may also be strided. No op sees either kind of leaf, nor
 * one that may change: ar_lookup gives a view of it as a stand-in. */
#ifndef AR_UNIFIED_CALL_LAYOUT_H
#define AR_UNIFIED_CALL_LAYOUT_H

#include "unified/call/call.h"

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

/* Another leaf over the buffer of `model`, of its type. */
ar_node *ar_leaf_over(ar_call *call, const ar_node *model, int rank, const int64_t *dims);
/* A leaf over some elements of a wrapped vector, which are named as for ar_view. */
ar_node *ar_leaf_within(ar_call *call, ar_node *run, int rank, const int64_t *dims,
                        const int64_t *strides, int64_t offset);
void ar_strides_of_leaf(const ar_node *leaf, int64_t *strides);
/* A leaf's elements, row-major in a new buffer. Lets go of the lock. */
ar_node *ar_copy_leaf(ar_call *call, ar_node *leaf);

#endif
