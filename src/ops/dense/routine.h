/* Recording the dense routine (base/dense.h), and what is needed around it.
 *
 * The routine's matrices are column-major, so it sees each of ours transposed. Where a function can
 * work from the transpose, it does, and no element is moved. */
#ifndef AR_OPS_DENSE_ROUTINE_H
#define AR_OPS_DENSE_ROUTINE_H

#include "base/dense.h"
#include "ops/dense/job.h"
#include "ops/elementwise/scaling.h"

/* One of the routine's buffers: a given stack that it reads or updates, or a new one. */
typedef struct {
    ar_node *node; /* afterwards, also of those that it writes */
    bool updated;
    ar_dtype dtype; /* of a new one, whose last axes these are */
    int rank;
    int64_t dims[2];
} ar_part;

/* `problem` has the kind and its options. The stack, the type, m and n are those of part A, and
 * INFO is added. If A or B is empty nothing runs, and new matrices are identities. False on
 * failure. */
bool ar_run_dense(ar_job *job, ar_dense_problem problem, int64_t columns,
                  ar_part parts[AR_DENSE_ROLES]);
/* Makes the job wait, and fail for a matrix whose INFO is not 0. */
void ar_fail_on_info(ar_job *job, const ar_part *parts, const char *text);
/* Makes a job that waits start again, with scaling, if a diagonal is nearly out of range. */
void ar_retry_if_out_of_range(ar_job *job, ar_node *diagonal);
/* Whether each matrix has an element that is not finite. */
ar_node *ar_not_finite(ar_call *call, ar_node *stack);
/* With 0 for such elements, on which LAPACK may print or never return. */
ar_node *ar_made_finite(ar_call *call, ar_node *stack);
/* The job's `a` made finite, and the job made to fail if it was not. */
ar_node *ar_checked_finite(ar_job *job);

/* stacks.c */
ar_node *ar_adjoint(ar_call *call, ar_node *stack);
/* Combines over the last axis. */
ar_node *ar_reduce_last(ar_call *call, ar_op combine, ar_node *node);
/* Whether any along the last axis is false. */
ar_node *ar_not_all(ar_call *call, ar_node *truths);
/* LU factors in one matrix, with the columns of U scaled up. */
ar_node *ar_with_upper_scaled(ar_call *call, ar_node *factors, ar_node *scales);
/* Scales each matrix of a stack down, as not every library guards its sums of squares. Gives the
 * scales, with an axis of 1 for the matrix's two. */
ar_node *ar_normalise(ar_call *call, ar_node **stack);

/* factorise.c. The job's `a` as u, s and vh; without `vectors` the two are null. */
bool ar_decompose(ar_job *job, bool vectors, bool full, ar_node *factors[3]);

/* The matrix that is solved with is the true one with its rows and columns divided by these. Both
 * are columns, or null. */
typedef struct {
    ar_node *rows, *columns;
} ar_scaling;

/* right_sides.c */
/* Broadcasts `b` with the stack of `a`, and gives how many vectors each matrix is to solve for. */
int64_t ar_broadcast_right_side(ar_job *job);
/* Runs one of the two solves on the job's `b`, and makes the solution the job's result. */
void ar_solve_scaled(ar_job *job, ar_dense_problem problem, int64_t columns, ar_part *parts,
                     ar_scaling by);

/* systems.c. Of the job's `a`. */
ar_node *ar_inverse(ar_job *job);

#endif
