/* QR, by the backend's routine or, for a stack of small matrices on a GPU, by array operations.
 *
 * The latter takes Householder's steps in all matrices at once, with LAPACK's signs and packing.
 * Each step is started as it is recorded. Its number is an argument and masks do the rest, so all
 * steps run the same plan, in the memory of one. */
#include "ops/dense/routine.h"

#include "base/util.h"
#include "jit/tuning/thresholds.h"
#include "ops/index/gather.h"

/* What lasts from step to step. The last three are transposed, so that a column lies along a row.
 */
enum {
    GIVEN,
    SCALES,  /* of the given columns */
    PACKED,  /* R, and below it the vectors of the reflections but for their leading 1 */
    FACTORS, /* of the reflections, each beside its column */
    Q,
    PARTS
};

/* The matrix I - factor vector vector^H. */
typedef struct {
    ar_node *vector, *factor;
} reflection;

/* Step j works on column j, from row j down. These are masks over the rows or the columns. */
typedef struct {
    ar_node *number; /* j, as an index */
    ar_node *above, *diagonal, *below, *this_column, *later_columns;
    int row_axis;
} step;

static step step_at(ar_call *call, const ar_node *packed, int64_t j)
{
    ar_device *device = packed->device;
    const int64_t *dims = packed->dims + packed->rank - 2;
    ar_node *number = ar_fill_int(call, device, j, AR_I32, 1, (int64_t[]){1});
    ar_node *row = ar_positions(call, device, AR_I32, 0, 1, dims + 1);
    ar_node *column = ar_positions(call, device, AR_I32, 0, 2, (int64_t[]){dims[0], 1});
    return (step){number,
                  ar_apply(call, AR_OP_LT, row, number),
                  ar_apply(call, AR_OP_EQ, row, number),
                  ar_apply(call, AR_OP_LT, number, row),
                  ar_apply(call, AR_OP_EQ, column, number),
                  ar_apply(call, AR_OP_LT, number, column),
                  packed->rank - 1};
}

static ar_node *column_at(ar_call *call, const step *at, ar_node *transposed)
{
    return ar_gather(call, transposed, at->number, at->row_axis - 1);
}

static ar_node *conjugate(ar_call *call, ar_node *node)
{
    return ar_apply(call, AR_OP_CONJ, node, NULL);
}

/* Of each column of `a` with that of `b`. The axis is kept. */
static ar_node *inner_products(ar_call *call, const step *at, ar_node *a, ar_node *b)
{
    ar_node *products = ar_apply(call, AR_OP_MUL, conjugate(call, a), b);
    return ar_reduce(call, AR_OP_ADD, products, ar_bit(at->row_axis), true);
}

static ar_node *vector_from(ar_call *call, const step *at, ar_node *tail)
{
    return tail ? ar_select(call, at->below, tail, ar_cast(call, at->diagonal, tail->dtype)) : NULL;
}

static ar_node *reflected(ar_call *call, const step *at, reflection by, ar_node *transposed)
{
    ar_node *weights =
        ar_apply(call, AR_OP_MUL, by.factor, inner_products(call, at, by.vector, transposed));
    return ar_apply(call, AR_OP_SUB, transposed, ar_apply(call, AR_OP_MUL, weights, by.vector));
}

/* The reflection whose adjoint clears the column below the diagonal, and leaves the real number
 * `diagonal` on it. What is left of a column may be tiny, so that is scaled before it is squared.
 */
static reflection clearing(ar_call *call, const step *at, ar_node *column, ar_node **diagonal)
{
    ar_node *zero = ar_weak_int(call, 0), *rest = ar_select(call, at->above, zero, column);
    ar_node *scale = ar_scale_of(call, rest, ar_bit(at->row_axis));
    ar_node *tail = ar_select(call, at->below, ar_scaled_down(call, column, scale), zero);
    ar_node *head = ar_scaled_down(call, ar_gather(call, column, at->number, at->row_axis), scale);
    ar_node *real = ar_apply(call, AR_OP_REAL, head, NULL);

    ar_node *tail_square = ar_apply(call, AR_OP_REAL, inner_products(call, at, tail, tail), NULL);
    ar_node *head_square = ar_apply(call, AR_OP_REAL, inner_products(call, at, head, head), NULL);
    ar_node *length =
        ar_apply(call, AR_OP_SQRT, ar_apply(call, AR_OP_ADD, tail_square, head_square), NULL);
    /* The opposite sign avoids cancellation in `gap`. */
    ar_node *image = ar_apply(call, AR_OP_NEG, ar_apply(call, AR_OP_COPYSIGN, length, real), NULL);
    ar_node *gap = ar_apply(call, AR_OP_SUB, head, image);

    ar_node *clear = ar_apply(call, AR_OP_AND, ar_apply(call, AR_OP_EQ, tail_square, zero),
                              ar_apply(call, AR_OP_EQ, head, real));
    ar_node *factor = ar_apply(call, AR_OP_DIV, ar_apply(call, AR_OP_NEG, gap, NULL), image);
    ar_node *inverse = ar_apply(call, AR_OP_DIV, ar_weak_int(call, 1), gap);
    tail = ar_apply(call, AR_OP_MUL, tail, ar_select(call, clear, zero, inverse));
    *diagonal = ar_scaled_up(call, ar_select(call, clear, real, image), scale);
    return (reflection){vector_from(call, at, tail), ar_select(call, clear, zero, factor)};
}

static void clear_column(ar_call *call, ar_node **parts, int64_t j)
{
    step at = step_at(call, parts[PACKED], j);
    ar_node *diagonal, *column = column_at(call, &at, parts[PACKED]);
    reflection by = clearing(call, &at, column, &diagonal);
    reflection adjoint = {by.vector, conjugate(call, by.factor)};
    column = ar_select(call, at.above, column, ar_select(call, at.below, by.vector, diagonal));
    parts[PACKED] = ar_select(call, at.later_columns, reflected(call, &at, adjoint, parts[PACKED]),
                              ar_select(call, at.this_column, column, parts[PACKED]));
    parts[FACTORS] = ar_select(call, at.this_column, by.factor, parts[FACTORS]);
}

static void reflect_q(ar_call *call, ar_node **parts, int64_t j)
{
    step at = step_at(call, parts[PACKED], j);
    reflection by = {vector_from(call, &at, column_at(call, &at, parts[PACKED])),
                     column_at(call, &at, parts[FACTORS])};
    parts[Q] = reflected(call, &at, by, parts[Q]);
}

/* Lets go of everything else that the call has made, and does not wait. */
static bool start_parts(ar_call *call, ar_node **parts)
{
    if (!call->error)
        ar_keep_only(call, parts, PARTS);
    return ar_realize(call, parts + PACKED, PARTS - PACKED);
}

static bool factor_by_steps(ar_call *call, ar_node **parts, int64_t columns)
{
    const ar_node *a = parts[GIVEN];
    int64_t steps = ar_min64(ar_rows_of(a), ar_columns_of(a));
    ar_shape shape = ar_node_shape(a);
    int64_t *last_two = shape.dims + shape.rank - 2;
    last_two[0] = ar_columns_of(a);
    last_two[1] = 1;
    parts[FACTORS] = ar_fill_int(call, a->device, 0, a->dtype, shape.rank, shape.dims);
    last_two[0] = columns;
    last_two[1] = ar_rows_of(a);
    parts[Q] = ar_identities(call, a->device, a->dtype, shape.rank, shape.dims);
    for (int64_t j = 0; j < steps && start_parts(call, parts); j++)
        clear_column(call, parts, j);
    for (int64_t j = steps - 1; j >= 0 && start_parts(call, parts); j--)
        reflect_q(call, parts, j);
    return start_parts(call, parts);
}

static bool factor_by_routine(ar_job *job, ar_node **parts, int64_t columns)
{
    ar_part buffers[AR_DENSE_ROLES] = {
        [AR_DENSE_A] = {parts[PACKED], .updated = true},
        [AR_DENSE_U] = {.dtype = job->a->dtype, 2, {columns, ar_rows_of(job->a)}}};
    if (!ar_run_dense(job, (ar_dense_problem){.kind = AR_DENSE_QR}, columns, buffers))
        return false;
    parts[PACKED] = buffers[AR_DENSE_A].node;
    parts[Q] = buffers[AR_DENSE_U].node;
    return true;
}

static bool takes_steps(const ar_node *a, int64_t columns)
{
    const ar_thresholds *thresholds = ar_thresholds_of(&a->device->target);
    int64_t m = ar_rows_of(a), n = ar_columns_of(a);
    return a->size && a->size / (m * n) >= thresholds->stepped_qr_matrices &&
           ar_max64(n, columns) <= thresholds->stepped_qr_elements / m;
}

static void qr(ar_job *job)
{
    ar_call *call = &job->call;
    ar_node *a = job->a, *parts[PARTS] = {[GIVEN] = a};
    int64_t m = ar_rows_of(a), columns = job->options[0] ? m : ar_min64(m, ar_columns_of(a));
    parts[SCALES] = ar_scale_of(call, a, ar_bit(a->rank - 2));
    parts[PACKED] = ar_with_last_axes_swapped(call, ar_scaled_down(call, a, parts[SCALES]));
    if (!(takes_steps(a, columns) ? factor_by_steps(call, parts, columns)
                                  : factor_by_routine(job, parts, columns)))
        return;
    job->results[0] = ar_with_last_axes_swapped(call, parts[Q]);
    ar_node *r =
        ar_run_along(call, ar_with_last_axes_swapped(call, parts[PACKED]), a->rank - 2, 0, columns);
    job->results[1] = ar_triangles_of(call, ar_scaled_up(call, r, parts[SCALES]), 0, true);
}

ar_qr_result ar_qr(ar_array a, bool complete)
{
    ar_array results[2];
    ar_job job = ar_begin_job(__func__, a, false);
    job.options[0] = complete;
    ar_finish_job(&job, qr, 2, results);
    return (ar_qr_result){results[0], results[1]};
}
