/* Sparse matrices in CSR form. They are handles like any other, and are taken by ar_matmul,
 * ar_diagonal, ar_astype, ar_to_device, ar_eval and the functions of array.h. */
#ifndef ARRAYRT_SPARSE_H
#define ARRAYRT_SPARSE_H

#include <arrayrt/types.h>

/* The entries of a matrix that are not 0. Evaluates `dense`. A sparse matrix is returned as it is.
 */
AR_API ar_array ar_csr_from_dense(ar_array dense);

/* Row i has the columns columns[pointers[i]] up to columns[pointers[i + 1] - 1], in any order.
 * Repeated entries add up, but stay stored apart: ar_nnz counts each, and ar_astype converts each.
 * Indices may have any integer type. The three vectors are evaluated and checked now. */
AR_API ar_array ar_csr_from_parts(ar_array pointers, ar_array columns, ar_array values,
                                  ar_shape shape);

typedef struct {
    ar_array pointers, columns, values;
} ar_csr_parts;

/* Indices are i32 where they fit, else i64. On failure all three are errors. */
AR_API ar_csr_parts ar_csr_parts_of(ar_array a);

/* A dense array is returned as it is. A sparse one is evaluated. */
AR_API ar_array ar_to_dense(ar_array a);

AR_API bool ar_is_sparse(ar_array a);
/* How many entries a sparse matrix stores; -1 for anything else. */
AR_API int64_t ar_nnz(ar_array a);

#endif
