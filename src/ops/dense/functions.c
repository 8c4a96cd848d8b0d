/* Norms and powers of matrices. */
#include "ops/dense/routine.h"

#include "base/util.h"
#include "ops/linalg/linalg.h"
#include "ops/reduce/reduce.h"

/* The sizes, along the last axis, of which a norm is the sum, the largest or the smallest. */
static ar_node *candidates(ar_job *job, ar_norm_order order)
{
    ar_call *call = &job->call;
    ar_node *factors[3];
    if (order == AR_NORM_NUCLEAR || order == AR_NORM_2 || order == AR_NORM_MINUS_2)
        return ar_decompose(job, false, false, factors) ? factors[1] : NULL;
    bool by_columns = order == AR_NORM_1 || order == AR_NORM_MINUS_1;
    return ar_reduce(call, AR_OP_ADD, ar_apply(call, AR_OP_ABS, job->a, NULL),
                     ar_bit(job->a->rank - 1 - by_columns), false);
}

static ar_node *frobenius(ar_call *call, ar_node *a)
{
    return ar_length(call, &(ar_reduction){a, 3 * ar_bit(a->rank - 2), false});
}

static ar_node *norm_of(ar_job *job, ar_norm_order order)
{
    ar_call *call = &job->call;
    if (order == AR_NORM_FROBENIUS)
        return frobenius(call, job->a);
    ar_node *sizes = candidates(job, order);
    if (order == AR_NORM_MINUS_1 || order == AR_NORM_MINUS_2 || order == AR_NORM_MINUS_INF)
        return ar_reduce_last(call, AR_OP_MIN, sizes);
    bool sum = order == AR_NORM_NUCLEAR || !job->a->size;
    return ar_reduce_last(call, sum ? AR_OP_ADD : AR_OP_MAX, sizes);
}

static void matrix_norm(ar_job *job)
{
    uint64_t kept = job->options[1] ? 3 * ar_bit(job->a->rank - 2) : 0;
    job->results[0] =
        ar_with_new_axes(&job->call, norm_of(job, (ar_norm_order)job->options[0]), kept);
}

ar_array ar_matrix_norm(ar_array a, ar_norm_order order, bool keepdims)
{
    ar_job job = ar_begin_job(__func__, a, false);
    if ((unsigned)order > AR_NORM_MINUS_INF)
        ar_raise(&job.call, AR_ERR_ARGUMENT, "%d is not an ar_norm_order", (int)order);
    job.options[0] = order;
    job.options[1] = keepdims;
    return ar_finish_job_with_one(&job, matrix_norm);
}

static void matrix_power(ar_job *job)
{
    ar_call *call = &job->call;
    int64_t n = job->options[0];
    ar_node *a = job->a, *square = n < 0 ? ar_inverse(job) : a, *product = NULL;
    for (uint64_t bits = n < 0 ? 0 - (uint64_t)n : (uint64_t)n; bits && square; bits /= 2) {
        if (bits % 2)
            product = product ? ar_matrix_product(call, product, square) : square;
        if (bits > 1)
            square = ar_matrix_product(call, square, square);
    }
    job->results[0] = n ? product : ar_identities(call, a->device, a->dtype, a->rank, a->dims);
}

ar_array ar_matrix_power(ar_array a, int64_t n)
{
    ar_job job = ar_begin_job(__func__, a, true);
    job.options[0] = n;
    job.keeps_integers = n >= 0;
    return ar_finish_job_with_one(&job, matrix_power);
}
