/* Builders that read and update an array at indices. They check nothing: `axis` is in range, the
 * shapes fit, and the indices, of any integer type, lie in [0, extent). ops/core/bounds.h has the
 * check. Values are weak scalars or arrays; they are converted to the array's type, and broadcast.
 */
#ifndef AR_OPS_INDEX_GATHER_H
#define AR_OPS_INDEX_GATHER_H

#include "ops/core/build.h"

typedef enum {
    AR_SCATTER_SET_DISTINCT, /* the caller vouches that no index repeats */
    AR_SCATTER_ADD,          /* for any type but bool */
} ar_scatter_mode;

/* Like ar_take and ar_take_along_axis. They fuse. */
ar_node *ar_gather(ar_call *call, ar_node *node, ar_node *indices, int axis);
ar_node *ar_gather_along(ar_call *call, ar_node *node, ar_node *indices, int axis);

/* The node as rows of equal length, one for each of `rows` in row-major order, in the shape `dims`.
 */
ar_node *ar_gather_rows(ar_call *call, ar_node *node, ar_node *rows, int rank, const int64_t *dims);

/* The node, updated where ar_gather would read it. */
ar_node *ar_scatter(ar_call *call, ar_node *node, ar_node *indices, ar_node *values, int axis,
                    ar_scatter_mode mode);

#endif
