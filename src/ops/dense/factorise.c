/* Cholesky, LU and the SVD. */
#include "jit/tuning/thresholds.h"
#include "ops/dense/routine.h"

#include "base/util.h"

/* Beyond this, the size of LAPACK's work area does not fit its integers. */
#define MAX_SVD_SIDE 18000

/* A row of them, for the roots of the diagonal. */
static ar_node *scales_of_roots(ar_call *call, ar_node *a)
{
    ar_node *sizes = ar_apply(call, AR_OP_ABS, ar_diagonals_of(call, a, 0), NULL);
    ar_node *scales = ar_scale_for(call, ar_apply(call, AR_OP_SQRT, sizes, NULL));
    return ar_with_new_axes(call, scales, ar_bit(a->rank - 2));
}

/* The routine's lower triangle is our upper one. Not every library stops at a NaN, but one anywhere
 * in the triangle reaches the diagonal. */
static void cholesky(ar_job *job)
{
    ar_call *call = &job->call;
    bool upper = job->options[0];
    ar_node *scales = job->scales ? scales_of_roots(call, job->a) : NULL;
    ar_node *a = ar_scaled_down(call, ar_scaled_down(call, job->a, scales),
                                ar_with_last_axes_swapped(call, scales));
    ar_part parts[AR_DENSE_ROLES] = {
        [AR_DENSE_A] = {upper ? a : ar_with_last_axes_swapped(call, a), .updated = true}};
    if (!ar_run_dense(job, (ar_dense_problem){.kind = AR_DENSE_CHOLESKY}, 0, parts))
        return;
    ar_node *factor =
        ar_triangles_of(call, ar_scaled_up(call, parts[AR_DENSE_A].node, scales), 0, true);
    job->results[0] = upper ? factor : ar_with_last_axes_swapped(call, factor);
    ar_fail_on_info(job, parts, "is not positive definite");
    ar_node *diagonal = ar_diagonals_of(call, parts[AR_DENSE_A].node, 0);
    ar_retry_if_out_of_range(job, ar_apply(call, AR_OP_MUL, diagonal, diagonal));
    ar_node *lost = ar_not_all(call, ar_apply(call, AR_OP_ISFINITE, diagonal, NULL));
    job->flaws[1].where = ar_apply(call, AR_OP_OR, job->flaws[1].where, lost);
}

ar_array ar_cholesky(ar_array a, bool upper)
{
    ar_job job = ar_begin_job(__func__, a, true);
    job.options[0] = upper;
    job.rule = &ar_cholesky_rule;
    return ar_finish_job_with_one(&job, cholesky);
}

static void lu_factor(ar_job *job)
{
    ar_call *call = &job->call;
    int64_t k = ar_min64(ar_rows_of(job->a), ar_columns_of(job->a));
    /* Libraries multiply by a pivot's reciprocal. Scaling the columns changes no choice of pivot.
     */
    ar_node *scales = ar_gentle_scale_of(call, job->a, ar_bit(job->a->rank - 2));
    ar_part parts[AR_DENSE_ROLES] = {
        [AR_DENSE_A] = {ar_with_last_axes_swapped(call, ar_scaled_down(call, job->a, scales)),
                        .updated = true},
        [AR_DENSE_PIVOTS] = {.dtype = AR_I32, 1, {k}}};
    if (!ar_run_dense(job, (ar_dense_problem){.kind = AR_DENSE_LU, .past_zeros = true}, 0, parts))
        return;
    job->results[0] =
        ar_with_upper_scaled(call, ar_with_last_axes_swapped(call, parts[AR_DENSE_A].node), scales);
    job->results[1] = ar_apply(call, AR_OP_SUB, parts[AR_DENSE_PIVOTS].node, ar_weak_int(call, 1));
}

ar_lu_factor_result ar_lu_factor(ar_array a)
{
    ar_array results[2];
    ar_job job = ar_begin_job(__func__, a, false);
    job.rule = &ar_lu_rule;
    ar_finish_job(&job, lu_factor, 2, results);
    return (ar_lu_factor_result){results[0], results[1]};
}

/* A factor with vectors that only complete a basis gets a rule apart, so that the others can be
 * used. */
static void derive_factors(ar_call *call, ar_node *a, ar_node *const factors[3])
{
    ar_node *reduced[3] = {factors[0], factors[1], factors[2]};
    int64_t k = ar_min64(ar_rows_of(a), ar_columns_of(a));
    for (int side = 0; side <= 2; side += 2) {
        int axis = a->rank - 1 - side / 2;
        if (factors[side] && factors[side]->dims[axis] > k) {
            reduced[side] = ar_run_along(call, factors[side], axis, 0, k);
            ar_derive(call, &ar_full_basis_rule, 1, &a, 1, &factors[side], NULL, 0);
        }
    }
    ar_derive(call, &ar_svd_rule, 1, &a, 3, reduced, NULL, 0);
}

/* The routine takes tall matrices. It sees a wide or square one as a^T = U S V^H, from which
 * a = conj(V) S U^T. */
bool ar_decompose(ar_job *job, bool vectors, bool full, ar_node *factors[3])
{
    ar_call *call = &job->call;
    ar_dtype dtype = job->a->dtype;
    int64_t m = ar_rows_of(job->a), n = ar_columns_of(job->a), k = ar_min64(m, n);
    int64_t longer = ar_max64(m, n), columns = !vectors ? 0 : full ? longer : k;
    if (vectors && k > MAX_SVD_SIDE && job->a->size)
        return ar_raise(call, AR_ERR_UNSUPPORTED,
                        "finds singular vectors only if one side is at most %d, not for shape %s",
                        MAX_SVD_SIDE, AR_SHAPE_OF(job->a));
    if (vectors && ar_widens_svd(&job->a->device->target, k))
        dtype = ar_promote(dtype, AR_F64);
    ar_node *a = ar_cast(call, ar_checked_finite(job), dtype), *scale = ar_normalise(call, &a);
    ar_part parts[AR_DENSE_ROLES] = {
        [AR_DENSE_A] = {m > n ? ar_with_last_axes_swapped(call, a) : a, .updated = true},
        [AR_DENSE_VALUES] = {.dtype = ar_dtypes[dtype].part, 1, {k}},
        [AR_DENSE_U] = {.dtype = vectors ? dtype : AR_NO_DTYPE, 2, {columns, longer}},
        [AR_DENSE_V] = {.dtype = vectors ? dtype : AR_NO_DTYPE, 2, {k, k}}};
    if (!ar_run_dense(job, (ar_dense_problem){.kind = AR_DENSE_SVD}, columns, parts))
        return false;
    ar_fail_on_info(job, parts, "has singular values that did not converge");
    dtype = job->a->dtype;
    ar_node *u = ar_cast(call, parts[AR_DENSE_U].node, dtype);
    ar_node *v = ar_apply(call, AR_OP_CONJ, ar_cast(call, parts[AR_DENSE_V].node, dtype), NULL);
    factors[0] = ar_with_last_axes_swapped(call, m > n ? u : v);
    factors[1] = ar_cast(call, ar_scaled_up(call, parts[AR_DENSE_VALUES].node, scale),
                         ar_dtypes[dtype].part);
    factors[2] = m > n ? v : u;
    if (call->journal && !call->error)
        derive_factors(call, job->a, factors);
    return !call->error;
}

static void svd(ar_job *job)
{
    ar_decompose(job, true, job->options[0], job->results);
}

ar_svd_result ar_svd(ar_array a, bool full_matrices)
{
    ar_array results[3];
    ar_job job = ar_begin_job(__func__, a, false);
    job.options[0] = full_matrices;
    ar_finish_job(&job, svd, 3, results);
    return (ar_svd_result){results[0], results[1], results[2]};
}

static void svdvals(ar_job *job)
{
    ar_node *factors[3];
    if (ar_decompose(job, false, false, factors))
        job->results[0] = factors[1];
}

ar_array ar_svdvals(ar_array a)
{
    ar_job job = ar_begin_job(__func__, a, false);
    return ar_finish_job_with_one(&job, svdvals);
}
