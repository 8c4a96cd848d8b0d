/* CSR matrices. A SPARSE node has the matrix's type, shape and device, and three evaluated inputs:
 * a bundle of row pointers, the columns, and the values. Its structure has been checked.
 *
 * The bundle's first member is the CSR pointers. If some rows are far longer than the rest it has
 * two more: pointers to pieces of bounded length, and pointers from each row to its pieces. */
#ifndef AR_OPS_SPARSE_H
#define AR_OPS_SPARSE_H

#include "unified/call.h"

/* The typical length of a row or piece, and the typical number of pieces in a row. */
enum { AR_SPARSE_RUN, AR_SPARSE_PIECES, AR_SPARSE_ATTRIBUTES };

static inline ar_node *ar_sparse_pointers(const ar_node *sparse)
{
    return sparse->input[0]->input[0];
}

static inline ar_node *ar_sparse_columns(const ar_node *sparse)
{
    return sparse->input[1];
}

static inline ar_node *ar_sparse_values(const ar_node *sparse)
{
    return sparse->input[2];
}

/* sparse_build.c. From a structure on the host that is known to be sound, and a vector of values,
 * whose device the matrix takes. `pointers` has dims[0] + 1 entries. Lets go of the lock. */
ar_node *ar_sparse_from_host(ar_call *call, const int64_t dims[2], const int64_t *pointers,
                             const int64_t *columns, ar_node *values);
ar_node *ar_sparse_cast(ar_call *call, ar_node *sparse, ar_dtype dtype);
ar_node *ar_sparse_to_device(ar_call *call, ar_node *sparse, ar_device *device);

/* sparse_parts.c. A vector of any integer type as i64, to be released with free(). */
int64_t *ar_download_indices(ar_call *call, ar_node *node);

/* sparse_product.c. The shapes fit, and `dtype` is the common type. */
ar_node *ar_sparse_product(ar_call *call, ar_node *sparse, ar_node *dense, ar_dtype dtype);
ar_node *ar_sparse_diagonal(ar_call *call, ar_node *sparse);

#endif
