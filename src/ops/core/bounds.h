/* Checking arrays of indices when an op is recorded. A builder that knows the range of its result
 * spares a later check the wait with ar_vouch_range. */
#ifndef AR_OPS_CORE_BOUNDS_H
#define AR_OPS_CORE_BOUNDS_H

#include "ops/core/build.h"
#include "unified/graph/range.h"

/* In place of an axis: all the elements, in row-major order. */
#define AR_FLATTENED (-1)

/* bounds.c */
/* A dense array on the node's device, where a weak scalar becomes one. */
ar_node *ar_lookup_indices_as(ar_call *call, const ar_node *node, ar_array array, ar_role role);
#define ar_lookup_indices(call, node, array)                                                       \
    ar_lookup_indices_as(call, node, array, AR_ROLE(#array))
/* Fails the call for an index that is out of range. Always null. */
ar_node *ar_refuse_index(ar_call *call, int64_t index, bool is_unsigned, const ar_node *node,
                         int axis);
/* Fails the call unless `indices` are integers that lie within an axis of the node,
 * and says whether some may be negative. It may evaluate, and so let go of the lock: bundle any
 * other looked-up node that is used afterwards. */
bool ar_check_indices(ar_call *call, ar_node *indices, ar_node *node, int axis, bool *negative);

/* infer.c */
/* Bounds on the elements of an integer array that need no device. A `most` of INT64_MAX is no
 * bound. With `unknown`, they are those that would hold if one stored array that nothing is known
 * of, and that is not much larger, were all zeros; it names that array, or is null. */
ar_range ar_infer_range(ar_node *node, ar_node **unknown);
/* Whether the node's elements can never change. */
bool ar_is_constant(const ar_node *node);

#endif
