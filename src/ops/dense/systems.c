/* Square systems and inverses. */
#include "ops/dense/routine.h"

#include "base/util.h"

#define SINGULAR "is singular"

static ar_scaling equilibrate(ar_call *call, ar_node **a)
{
    if (!*a)
        return (ar_scaling){NULL, NULL};
    int rank = (*a)->rank;
    ar_node *rows = ar_gentle_scale_of(call, *a, ar_bit(rank - 1));
    *a = ar_scaled_down(call, *a, rows);
    ar_node *columns = ar_gentle_scale_of(call, *a, ar_bit(rank - 2));
    *a = ar_scaled_down(call, *a, columns);
    return (ar_scaling){rows, ar_with_last_axes_swapped(call, columns)};
}

/* Leaves the factors of a^T as parts that the solve reads. */
static bool factor_transpose(ar_job *job, ar_part *parts, ar_scaling *by)
{
    ar_node *a = ar_checked_finite(job);
    *by = job->scales ? equilibrate(&job->call, &a) : (ar_scaling){NULL, NULL};
    parts[AR_DENSE_A] = (ar_part){a, .updated = true};
    parts[AR_DENSE_PIVOTS] = (ar_part){.dtype = AR_I32, 1, {ar_rows_of(job->a)}};
    if (!ar_run_dense(job, (ar_dense_problem){.kind = AR_DENSE_LU}, 0, parts))
        return false;
    ar_fail_on_info(job, parts, SINGULAR);
    ar_retry_if_out_of_range(job, ar_diagonals_of(&job->call, parts[AR_DENSE_A].node, 0));
    parts[AR_DENSE_A].updated = false;
    parts[AR_DENSE_PIVOTS].dtype = AR_NO_DTYPE;
    return !job->call.error;
}

/* The factors are further results, which only a tape keeps. */
static void solve(ar_job *job)
{
    ar_part parts[AR_DENSE_ROLES] = {0};
    ar_scaling by;
    if (!factor_transpose(job, parts, &by))
        return;
    bool keeps = !job->scales && ar_may_keep_shortcut(&job->call);
    job->results[1] = keeps ? parts[AR_DENSE_A].node : NULL;
    job->results[2] = keeps ? parts[AR_DENSE_PIVOTS].node : NULL;
    ar_solve_scaled(job, (ar_dense_problem){.kind = AR_DENSE_LU_SOLVE, .operation = 'T'},
                    ar_broadcast_right_side(job), parts, by);
}

ar_array ar_solve(ar_array a, ar_array b)
{
    ar_job job = ar_begin_job(__func__, a, true);
    ar_add_right_side(&job, b);
    job.rule = &ar_solve_rule;
    return ar_finish_job_with_one(&job, solve);
}

/* The inverse of a^T, column-major, is that of `a`. */
ar_node *ar_inverse(ar_job *job)
{
    ar_node *a = job->a;
    ar_part parts[AR_DENSE_ROLES] = {0};
    ar_scaling by;
    if (!factor_transpose(job, parts, &by))
        return NULL;
    parts[AR_DENSE_B] = (ar_part){ar_identities(&job->call, a->device, a->dtype, a->rank, a->dims),
                                  .updated = true};
    ar_run_dense(job, (ar_dense_problem){.kind = AR_DENSE_LU_SOLVE, .operation = 'N'},
                 ar_rows_of(a), parts);
    ar_call *call = &job->call;
    ar_node *inverse =
        ar_scaled_by_both(call, parts[AR_DENSE_B].node, ar_inverse_scale(call, by.columns),
                          ar_inverse_scale(call, ar_with_last_axes_swapped(call, by.rows)));
    return ar_derived(call, &ar_inverse_rule, a, inverse, NULL, 0);
}

static void inv(ar_job *job)
{
    job->results[0] = ar_inverse(job);
}

ar_array ar_inv(ar_array a)
{
    ar_job job = ar_begin_job(__func__, a, true);
    return ar_finish_job_with_one(&job, inv);
}

static void add_transposition(ar_job *job, ar_transposition trans)
{
    if ((unsigned)trans > AR_CONJ_TRANSPOSE)
        ar_raise(&job->call, AR_ERR_ARGUMENT, "%d is not an ar_transposition", (int)trans);
    job->options[0] = trans;
}

static int operation_of(const ar_job *job)
{
    return (ar_dtype_is(job->a->dtype, AR_KIND_COMPLEX) ? "NTC" : "NTT")[job->options[0]];
}

static void heed_diagonal(ar_job *job, ar_node *stack)
{
    ar_node *diagonal = ar_diagonals_of(&job->call, stack, 0);
    ar_node *nonzero = ar_cast(&job->call, diagonal, AR_BOOL);
    job->flaws[1] = (ar_flaw){ar_not_all(&job->call, nonzero), AR_ERR_LINALG, SINGULAR};
    ar_retry_if_out_of_range(job, diagonal);
}

/* A row of scales that make the diagonal of the job's `a` moderate, or null if it does not scale.
 */
static ar_node *scales_of_diagonal(ar_job *job)
{
    ar_call *call = &job->call;
    if (!job->scales)
        return NULL;
    ar_node *diagonal =
        ar_with_new_axes(call, ar_diagonals_of(call, job->a, 0), ar_bit(job->a->rank - 2));
    return ar_gentle_scale_of(call, diagonal, 0);
}

/* The scales of the matrix's columns are those of its transpose's rows. */
static ar_scaling as_solved(ar_job *job, ar_node *scales)
{
    scales = ar_with_last_axes_swapped(&job->call, scales);
    return job->options[0] == AR_NO_TRANSPOSE ? (ar_scaling){NULL, scales}
                                              : (ar_scaling){scales, NULL};
}

/* Counted from 1. The routine would follow any pivot, so it is never given a bad one. */
static ar_node *checked_pivots(ar_job *job)
{
    ar_call *call = &job->call;
    int64_t n = ar_rows_of(job->a);
    ar_node *row = ar_positions(call, job->a->device, AR_I64, 0, 1, &n);
    ar_node *pivots = ar_cast(call, job->extra, AR_I64);
    ar_node *inside = ar_apply(call, AR_OP_LT, pivots, ar_weak_int(call, n));
    inside = ar_apply(call, AR_OP_AND, inside, ar_apply(call, AR_OP_LE, row, pivots));
    job->flaws[0] = (ar_flaw){ar_not_all(call, inside), AR_ERR_INDEX, "has a pivot out of range"};
    ar_node *safe = ar_cast(call, ar_select(call, inside, pivots, row), AR_I32);
    return ar_apply(call, AR_OP_ADD, safe, ar_weak_int(call, 1));
}

static void lu_solve(ar_job *job)
{
    ar_call *call = &job->call;
    ar_node *scales = scales_of_diagonal(job);
    ar_node *factors = ar_with_last_axes_swapped(
        call, scales ? ar_with_upper_scaled(call, job->a, ar_inverse_scale(call, scales)) : job->a);
    ar_part parts[AR_DENSE_ROLES] = {
        [AR_DENSE_A] = {.node = factors}, [AR_DENSE_PIVOTS] = {.node = checked_pivots(job)}};
    heed_diagonal(job, factors);
    ar_solve_scaled(job,
                    (ar_dense_problem){.kind = AR_DENSE_LU_SOLVE, .operation = operation_of(job)},
                    ar_broadcast_right_side(job), parts, as_solved(job, scales));
}

static void add_pivots(ar_job *job, ar_array pivots)
{
    const ar_node *node = ar_add_extra(job, pivots);
    if (!ar_check_kind(&job->call, node, AR_KINDS_INTEGER))
        return;
    bool fits = node->rank == job->a->rank - 1;
    for (int axis = 0; fits && axis < node->rank; axis++)
        fits = node->dims[axis] == job->a->dims[axis];
    if (!fits)
        ar_raise(&job->call, AR_ERR_SHAPE, "pivots of shape %s do not fit factors of shape %s",
                 AR_SHAPE_OF(node), AR_SHAPE_OF(job->a));
}

ar_array ar_lu_solve(ar_lu_factor_result factors, ar_array b, ar_transposition trans)
{
    ar_job job = ar_begin_job(__func__, factors.lu, true);
    add_pivots(&job, factors.pivots);
    ar_add_right_side(&job, b);
    add_transposition(&job, trans);
    job.rule = &ar_lu_solve_rule;
    return ar_finish_job_with_one(&job, lu_solve);
}

/* With both seen transposed, op(a) x = b is x op(a) = b. One vector is quicker solved for from the
 * left, with the opposite op, which a^H lacks. */
static void solve_triangular(ar_job *job)
{
    int64_t columns = ar_broadcast_right_side(job);
    ar_dense_problem problem = {.kind = AR_DENSE_TRIANGULAR,
                                .operation = operation_of(job),
                                .upper = (int)job->options[1],
                                .unit_diagonal = (int)job->options[2]};
    problem.left = columns == 1 && problem.operation != 'C';
    if (problem.left)
        problem.operation = problem.operation == 'N' ? 'T' : 'N';
    if (!problem.unit_diagonal)
        heed_diagonal(job, job->a);
    ar_node *scales = scales_of_diagonal(job);
    ar_part parts[AR_DENSE_ROLES] = {
        [AR_DENSE_A] = {.node = ar_scaled_down(&job->call, job->a, scales)}};
    ar_solve_scaled(job, problem, columns, parts, as_solved(job, scales));
}

ar_array ar_solve_triangular(ar_array a, ar_array b, ar_transposition trans, bool lower,
                             bool unit_diagonal)
{
    ar_job job = ar_begin_job(__func__, a, true);
    ar_add_right_side(&job, b);
    add_transposition(&job, trans);
    job.options[1] = lower;
    job.options[2] = unit_diagonal;
    job.rule = &ar_triangular_rule;
    return ar_finish_job_with_one(&job, solve_triangular);
}
