/* The right-hand sides of a solve: their layout and their scale. */
#include "ops/dense/routine.h"

#include "base/util.h"

/* The axes of a right-hand side, reordered so that all that one matrix of `a` is to solve for lies
 * together: as vectors one after another, or else side by side. */
static void order_axes(const ar_node *a, int rank, bool side_by_side, int *order)
{
    int next = 0, skipped = rank - a->rank;
    for (int axis = skipped; axis < rank - 2; axis++)
        if (a->dims[axis - skipped] != 1)
            order[next++] = axis;
    if (side_by_side)
        order[next++] = rank - 2;
    for (int axis = 0; axis < rank - 2; axis++)
        if (axis < skipped || a->dims[axis - skipped] == 1)
            order[next++] = axis;
    order[next++] = rank - 1;
    if (!side_by_side)
        order[next] = rank - 2;
}

int64_t ar_broadcast_right_side(ar_job *job)
{
    ar_node *a = job->a, *b = job->b;
    ar_shape shape = ar_make_shape(b->rank - 2, b->dims);
    ar_shape_broadcast(&shape, a->rank - 2, a->dims);
    shape.dims[shape.rank++] = ar_rows_of(b);
    shape.dims[shape.rank++] = ar_columns_of(b);
    job->b = b = ar_broadcast(&job->call, b, shape.rank, shape.dims);
    return b && b->size ? b->size / (a->size / ar_rows_of(a)) : 0;
}

static void solve_for(ar_job *job, ar_dense_problem problem, int64_t columns, ar_part *parts)
{
    ar_call *call = &job->call;
    if (call->error)
        return;
    int rank = job->b->rank, order[AR_MAX_RANK] = {0}, back[AR_MAX_RANK];
    order_axes(job->a, rank, problem.kind == AR_DENSE_TRIANGULAR, order);
    for (int axis = 0; axis < rank; axis++)
        back[order[axis]] = axis;
    parts[AR_DENSE_B] = (ar_part){ar_with_axes_in_order(call, job->b, order), .updated = true};
    if (!ar_run_dense(job, problem, columns, parts))
        return;
    ar_node *x = ar_with_axes_in_order(call, parts[AR_DENSE_B].node, back);
    job->results[0] = x && job->b_is_vector ? ar_reshaped(call, x, rank - 1, x->dims) : x;
}

void ar_solve_scaled(ar_job *job, ar_dense_problem problem, int64_t columns, ar_part *parts,
                     ar_scaling by)
{
    ar_call *call = &job->call;
    if (call->error || !job->scales) {
        solve_for(job, problem, columns, parts);
        return;
    }
    int rank = job->b->rank;
    ar_node *b = ar_scaled_down(call, job->b, by.rows);
    ar_node *b_scale = ar_gentle_scale_of(call, b, ar_bit(rank - 2));
    job->b = ar_scaled_down(call, b, b_scale);
    solve_for(job, problem, columns, parts);
    if (call->error || !job->results[0])
        return;
    ar_node *solved = job->results[0], *x = ar_reshaped(call, solved, rank, job->b->dims);
    x = ar_scaled_by_both(call, x, b_scale, ar_inverse_scale(call, by.columns));
    job->results[0] = ar_reshaped(call, x, solved->rank, solved->dims);
}
