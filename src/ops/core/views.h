/* Builders that rearrange, beyond those of build.h. Axes are positions, and the caller vouches for
 * them and for every range. */
#ifndef AR_OPS_CORE_VIEWS_H
#define AR_OPS_CORE_VIEWS_H

#include "ops/core/build.h"

#include <string.h>

/* views.c */
/* Axis i of the result is axis order[i] of the node. */
ar_node *ar_with_axes_in_order(ar_call *call, ar_node *node, const int *order);
ar_node *ar_with_last_axes_swapped(ar_call *call, ar_node *node);
/* With a new axis of length 1 at each position in `mask`. */
ar_node *ar_with_new_axes(ar_call *call, ar_node *node, uint64_t mask);
/* `count` neighbouring elements along an axis. */
ar_node *ar_run_along(ar_call *call, ar_node *node, int axis, int64_t first, int64_t count);
/* The axes as bits. After a failure it is 0. */
uint64_t ar_axes_mask(ar_call *call, const ar_node *node, const ar_axes *axes);
/* Fails unless an array may have this many axes. */
bool ar_check_room_for_axes(ar_call *call, int rank);
/* Fails unless the node has at least two. */
bool ar_check_matrices(ar_call *call, const ar_node *node);

/* create.c. A weak scalar, or an array on `device`, cast and broadcast as by ar_full. */
ar_node *ar_filled(ar_call *call, ar_node *value, ar_device *device, ar_dtype dtype, int rank,
                   const int64_t *dims);

/* spread.c. Each slice along an axis `count` times running. */
ar_node *ar_repeated(ar_call *call, ar_node *node, int axis, int64_t count);

/* pad.c. With these widths, none negative, around each axis. `value` is a weak scalar or an array
 * for AR_PAD_CONSTANT. */
ar_node *ar_padded(ar_call *call, ar_node *node, const int64_t *before, const int64_t *after,
                   ar_pad_mode mode, ar_node *value);

/* triangles.c. These take a dense matrix or a stack of them. */
/* Diagonal `offset` of each; it is empty if there is none. */
ar_node *ar_diagonals_of(ar_call *call, ar_node *stack, int64_t offset);
/* As by ar_triu, or else ar_tril. */
ar_node *ar_triangles_of(ar_call *call, ar_node *stack, int64_t k, bool upper);
ar_node *ar_identities(ar_call *call, ar_device *device, ar_dtype dtype, int rank,
                       const int64_t *dims);

/* join.c. Checks shapes and promotes like ar_concat. */
ar_node *ar_join(ar_call *call, int count, ar_node *const *nodes, int axis);
/* As by ar_roll, along one axis. */
ar_node *ar_rolled(ar_call *call, ar_node *node, int axis, int64_t shift);

/* lists.c. Lists of nodes are released with free(), and are null on failure. */
ar_node **ar_new_list(ar_call *call, int count);
ar_node **ar_dense_list_as(ar_call *call, int count, const ar_array *arrays, ar_role role);
#define ar_dense_list(call, count, arrays) ar_dense_list_as(call, count, arrays, AR_ROLE(#arrays))
/* A call holds every node that it made, and what is held is neither freed nor overwritten. This
 * lets go of all but these, some of which may be null. The call must not have failed; if it has
 * afterwards, these are gone too. */
void ar_keep_only(ar_call *call, ar_node *const *nodes, int count);
/* Ends the call with a handle to each node, or with errors throughout, and releases the list. */
ar_status ar_finish_list(ar_call *call, int count, ar_node **nodes, ar_array *results);

static inline ar_shape ar_node_shape(const ar_node *node)
{
    return ar_make_shape(node->rank, node->dims);
}

static inline bool ar_have_one_shape(const ar_node *a, const ar_node *b)
{
    return a->rank == b->rank && memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) == 0;
}

#endif
