/* Sparse matrices in CSR form. They are handles like any other, and are taken by ar_matmul,
 * ar_diagonal, ar_astype, ar_to_device, ar_eval and the functions of array.h. A function that makes
 * one evaluates its operands, and waits for the device. */
#ifndef ARRAYRT_SPARSE_H
#define ARRAYRT_SPARSE_H

#include <arrayrt/types.h>

/* The entries of a matrix that are not 0. Evaluates `dense`. A sparse matrix is returned as it is.
 * One that a tape watches must have no zeros, since their derivatives would be lost. */
AR_API ar_array ar_csr_from_dense(ar_array dense);

/* Row i has the columns columns[pointers[i]] up to columns[pointers[i + 1] - 1], in any order.
 * Repeated entries add up, but stay stored apart: ar_nnz counts each, and ar_astype converts each.
 * Indices may have any integer type. The three vectors are evaluated now, and the indices are
 * checked on the host, which on a GPU counts as a host fallback. */
AR_API ar_array ar_csr_from_parts(ar_array pointers, ar_array columns, ar_array values,
                                  ar_shape shape);

typedef struct {
    ar_array pointers, columns, values;
} ar_csr_parts;

/* Indices are i32 where they fit, else i64. On failure all three are errors. */
AR_API ar_csr_parts ar_csr_parts_of(ar_array a);

/* From triplets in any order: values[i] goes to (rows[i], columns[i]). Repeated entries are added
 * up into one, bools by `or`, and each row's columns ascend. Indices may have any integer type, and
 * one that is negative or too large is AR_ERR_INDEX. There may be 2^31 - 1 triplets. */
AR_API ar_array ar_csr_from_coo(ar_array rows, ar_array columns, ar_array values, ar_shape shape);

typedef struct {
    ar_array rows, columns, values;
} ar_coo_parts;

/* The stored entries in their order, with indices and errors as in ar_csr_parts. */
AR_API ar_coo_parts ar_coo_parts_of(ar_array a);

/* Not conjugated. Each row's columns ascend, and repeated entries stay apart. */
AR_API ar_array ar_csr_transpose(ar_array a);
/* Each stored entry times the element of `factor` at its place. That is a weak scalar or a dense
 * array that broadcasts to the matrix: shape (rows, 1) scales rows, and (columns,) columns. */
AR_API ar_array ar_csr_multiply(ar_array a, ar_array factor);
/* Of two sparse matrices of one shape, stored as by ar_csr_from_coo. Entries that cancel stay.
 * Here, in ar_csr_multiply and in ar_matmul, bools add by `or` and multiply by `and`. */
AR_API ar_array ar_csr_add(ar_array a, ar_array b);
/* A dense result, as from ar_sum. One axis at least must be named. */
AR_API ar_array ar_csr_sum(ar_array a, ar_axes axes);

/* A dense array is returned as it is. A sparse one is evaluated. */
AR_API ar_array ar_to_dense(ar_array a);

/* False for anything but a sparse matrix, errors too. */
AR_API bool ar_is_sparse(ar_array a);
/* How many entries a sparse matrix stores; AR_NO_SIZE for anything else. */
AR_API int64_t ar_nnz(ar_array a);

#endif
