/* CSR matrices. Their handles travel in Array objects, which csr_array keeps to itself. */
#include "binding.h"

FAMILY(sparse);

BIND(from_dense, ar_csr_from_dense, ARRAY)
BIND(from_parts, ar_csr_from_parts, ARRAY, ARRAY, ARRAY, SHAPE)
BIND(from_coo, ar_csr_from_coo, ARRAY, ARRAY, ARRAY, SHAPE)
BIND_READ_ONLY(parts, ar_csr_parts_of, ARRAY)
BIND(triplets, ar_coo_parts_of, ARRAY)
BIND(to_dense, ar_to_dense, ARRAY)
BIND(transpose, ar_csr_transpose, ARRAY)
BIND(diagonal, ar_diagonal, ARRAY)
BIND(multiply, ar_csr_multiply, ARRAY, ARRAY)
BIND(add, ar_csr_add, ARRAY, ARRAY)
BIND(sum, ar_csr_sum, ARRAY, AXES)

FUNCTION(is_sparse, ARRAY)
{
    return PyBool_FromLong(ar_is_sparse(in[0].array));
}

FUNCTION(nnz, ARRAY)
{
    return PyLong_FromLongLong(ar_nnz(in[0].array));
}
