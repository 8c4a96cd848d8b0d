/* The rules of jobs. Their inputs are a job's `a`, `b` and `extra`, as its body finds them, and
 * their data is its options. */
#ifndef AR_OPS_DENSE_DERIVATIVES_H
#define AR_OPS_DENSE_DERIVATIVES_H

#include "ops/core/rules.h"

static inline int64_t ar_job_option(const ar_operation *op, int i)
{
    return ((const int64_t *)op->data)[i];
}

/* A number for each matrix of a batch, in a shape that broadcasts over them. */
static inline ar_array ar_for_each_matrix(ar_array scalars)
{
    return ar_expand_dims(scalars, AR_AXES(-2, -1));
}

/* adjugate.c. det(a) times the inverse, which a singular matrix has too. */
ar_array ar_adjugate(ar_array a, ar_array det);

/* system_derivatives.c. The inverse has only `a`, and no data. */
extern const ar_rule ar_solve_rule, ar_triangular_rule, ar_lu_solve_rule, ar_inverse_rule,
    ar_det_rule, ar_slogdet_rule, ar_pinv_rule, ar_lstsq_rule;

/* factor_derivatives.c. The SVD has only `a`, and no data; its outputs are the reduced u, s and vh,
 * or s alone. A square factor of a matrix that is not square has the rule of a full basis. */
extern const ar_rule ar_cholesky_rule, ar_lu_rule, ar_qr_rule, ar_svd_rule, ar_full_basis_rule,
    ar_eigh_rule, ar_eig_rule;
/* The change of the singular values of `a` along `t`. */
ar_array ar_change_of_singular_values(ar_array a, ar_array t);
/* Square matrices, with other values on their diagonals. */
ar_array ar_with_diagonal(ar_array a, ar_array diagonal);

#endif
