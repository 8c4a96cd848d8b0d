/* Products, norms, factorisations and linear systems. */
#include "array/ufunc.h"

FAMILY(linalg);

static ar_array solve_factored(ar_array lu, ar_array pivots, ar_array b, ar_transposition trans)
{
    return ar_lu_solve((ar_lu_factor_result){lu, pivots}, b, trans);
}

BINARY(matmul, ar_matmul)
BIND(vecdot, ar_vecdot, ARRAY, ARRAY, INT)
BIND(tensordot, ar_tensordot, ARRAY, ARRAY, AXES, AXES)
BIND(outer, ar_outer, ARRAY, ARRAY)
BIND(kron, ar_kron, ARRAY, ARRAY)
BIND(cross, ar_cross, ARRAY, ARRAY, INT)
BIND(trace, ar_trace, ARRAY, INT64, DTYPE)
BIND(vector_norm, ar_vector_norm, ARRAY, REDUCED, DOUBLE)
BIND(matrix_norm, ar_matrix_norm, ARRAY, INT, FLAG)
BIND(matrix_power, ar_matrix_power, ARRAY, INT64)

BIND(cholesky, ar_cholesky, ARRAY, FLAG)
BIND(lu_factor, ar_lu_factor, ARRAY)
BIND(qr, ar_qr, ARRAY, FLAG)
BIND(svd, ar_svd, ARRAY, FLAG)
BIND(svdvals, ar_svdvals, ARRAY)
BIND(eigh, ar_eigh, ARRAY)
BIND(eigvalsh, ar_eigvalsh, ARRAY)
BIND(eig, ar_eig, ARRAY)
BIND(eigvals, ar_eigvals, ARRAY)

BIND(solve, ar_solve, ARRAY, ARRAY)
BIND(lu_solve, solve_factored, ARRAY, ARRAY, ARRAY, INT)
BIND(solve_triangular, ar_solve_triangular, ARRAY, ARRAY, INT, FLAG, FLAG)
BIND(inv, ar_inv, ARRAY)
BIND(det, ar_det, ARRAY)
BIND(slogdet, ar_slogdet, ARRAY)
BIND(matrix_rank, ar_matrix_rank, ARRAY, OPTIONAL_ARRAY)
BIND(pinv, ar_pinv, ARRAY, OPTIONAL_ARRAY)
BIND(lstsq, ar_lstsq, ARRAY, ARRAY, OPTIONAL_ARRAY)
