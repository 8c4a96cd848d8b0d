/* CSR matrices. A SPARSE node has the matrix's type, shape and device, and three evaluated inputs:
 * a bundle of row pointers, the columns, and the values. Its structure has been checked.
 *
 * The bundle's first member is the CSR pointers. If some rows are far longer than the rest it has
 * two more: pointers to pieces of bounded length, and pointers from each row to its pieces. */
#ifndef AR_OPS_SPARSE_SPARSE_H
#define AR_OPS_SPARSE_SPARSE_H

#include "unified/call/call.h"

/* The typical lengths that its kernels are scheduled for. */
typedef struct {
    int64_t run;    /* entries in a row, or in a piece */
    int64_t pieces; /* in a row */
} ar_sparse_attributes;

static inline ar_sparse_attributes *ar_typical_lengths(const ar_node *sparse)
{
    return (ar_sparse_attributes *)ar_attributes(sparse);
}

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

/* Most of these evaluate, and so let go of the lock: bundle any looked-up node first. */

/* sparse_build.c. A structure is taken on trust, and the matrix lies on the device of the values.
 * `pointers` has dims[0] + 1 entries. */
ar_node *ar_sparse_from_host(ar_call *call, const int64_t dims[2], const int64_t *pointers,
                             const int64_t *columns, ar_node *values);
/* The indices may have any integer type. */
ar_node *ar_sparse_from_nodes(ar_call *call, const int64_t dims[2], ar_node *pointers,
                              ar_node *columns, ar_node *values);
ar_node *ar_sparse_with_values(ar_call *call, ar_node *sparse, ar_node *values);
ar_node *ar_sparse_cast(ar_call *call, ar_node *sparse, ar_dtype dtype);
ar_node *ar_sparse_to_device(ar_call *call, ar_node *sparse, ar_device *device);

/* sparse_parts.c. A vector of any integer type as i64, to be released with free(). */
int64_t *ar_download_indices(ar_call *call, ar_node *node);
/* These fail the call, and give null or false, for what is not as their names say. */
ar_node *ar_lookup_sparse_as(ar_call *call, ar_array a, ar_role role);
#define ar_lookup_sparse(call, a) ar_lookup_sparse_as(call, a, AR_ROLE(#a))
bool ar_check_sparse_part(ar_call *call, const char *name, const ar_node *part, int kinds);
bool ar_check_sparse_shape(ar_call *call, const ar_shape *shape);

/* sparse_keys.c. An entry's key is its row-major position in the matrix. */
/* For each of `count` positions, the run that it lies in. `pointers` ascends from 0. */
ar_node *ar_runs_of(ar_call *call, ar_node *pointers, int64_t count);
/* The row of each entry, in the type of the indices. */
ar_node *ar_sparse_rows(ar_call *call, ar_node *sparse);
ar_node *ar_make_keys(ar_call *call, const int64_t dims[2], ar_node *rows, ar_node *columns);
ar_node *ar_sparse_keys(ar_call *call, ar_node *sparse);
/* Where each of 0 to `count` times `step` would go in ascending integers. */
ar_node *ar_pointers_into(ar_call *call, ar_node *sorted, int64_t count, int64_t step);
/* From keys that ascend and do not repeat. */
ar_node *ar_sparse_from_sorted(ar_call *call, const int64_t dims[2], ar_node *keys,
                               ar_node *values);
/* Leaves keys that ascend and do not repeat, and the sum of the values for each. */
void ar_add_up_by_key(ar_call *call, ar_node **keys, ar_node **values);
/* From any keys. Values with one key are added up, and then converted to `dtype`. */
ar_node *ar_sparse_from_keys(ar_call *call, const int64_t dims[2], ar_node *keys, ar_node *values,
                             ar_dtype dtype);

/* sparse_algebra.c */
ar_node *ar_sparse_transposed(ar_call *call, ar_node *sparse);
/* Of two sparse matrices whose shapes fit. `dtype` is their common type. */
ar_node *ar_sparse_times_sparse(ar_call *call, ar_node *a, ar_node *b, ar_dtype dtype);

/* sparse_product.c. One or both are sparse, the shapes fit, and `dtype` is the common type. */
ar_node *ar_sparse_product(ar_call *call, ar_node *a, ar_node *b, ar_dtype dtype);
/* Adds up a vector or matrix that has a row for each stored entry, over each row of `sparse`. */
ar_node *ar_sparse_sum_rows(ar_call *call, ar_node *sparse, ar_node *entries);
ar_node *ar_sparse_diagonal(ar_call *call, ar_node *sparse);

#endif
