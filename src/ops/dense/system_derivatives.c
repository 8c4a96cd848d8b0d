/* The derivatives of solves, inverses and determinants. */
#include "base/util.h"
#include "ops/dense/derivatives.h"

#include <float.h>

/* A job's solution, or its cotangent, with a vector as a column. */
static ar_array as_columns(const ar_operation *op, ar_array x)
{
    int rank = (int)ar_max64(ar_ndim(op->inputs[0]), ar_ndim(op->inputs[1]));
    return ar_ndim(x) < rank ? ar_expand_dims(x, AR_AXES(-1)) : x;
}

static ar_array minus_outer(ar_array a, ar_array b)
{
    return ar_negative(ar_matmul(a, ar_adjoint_of(b)));
}

/* The job may have left the factors of a^T, as the routine gave them. They have no derivative, so
 * they are of no use while another tape follows. */
static ar_array solve_with_adjoint(const ar_operation *op, ar_array g)
{
    if (!op->outputs[1].bits || ar_tapes_recording())
        return ar_solve(ar_adjoint_of(op->inputs[0]), g);
    ar_lu_factor_result factors = {ar_matrix_transpose(op->outputs[1]),
                                   ar_sub(op->outputs[2], ar_int(1))};
    return ar_conj(ar_lu_solve(factors, ar_conj(g), AR_NO_TRANSPOSE));
}

static void solve_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[1] = solve_with_adjoint(op, as_columns(op, given[0]));
    if (op->watched[0])
        results[0] = minus_outer(results[1], as_columns(op, op->outputs[0]));
}

const ar_rule ar_solve_rule = {.backward = solve_backward,
                               .needs = {AR_NEEDS_A | AR_NEEDS_Y, AR_NEEDS_A | AR_NEEDS_Y}};

typedef ar_array solver(const ar_operation *op, ar_array b, ar_transposition trans);

/* Solves with the adjoint of the matrix as the job took it. */
static ar_array solve_back(const ar_operation *op, solver *solve, ar_array g)
{
    int64_t trans = ar_job_option(op, 0);
    if (trans == AR_TRANSPOSE)
        return ar_conj(solve(op, ar_conj(g), AR_NO_TRANSPOSE));
    return solve(op, g, trans == AR_NO_TRANSPOSE ? AR_CONJ_TRANSPOSE : AR_NO_TRANSPOSE);
}

/* From the cotangent of the matrix as the job took it to that of the matrix itself. */
static ar_array untransposed(const ar_operation *op, ar_array a)
{
    int64_t trans = ar_job_option(op, 0);
    return trans == AR_NO_TRANSPOSE ? a
           : trans == AR_TRANSPOSE  ? ar_matrix_transpose(a)
                                    : ar_adjoint_of(a);
}

static ar_array by_triangle(const ar_operation *op, ar_array b, ar_transposition trans)
{
    return ar_solve_triangular(op->inputs[0], b, trans, ar_job_option(op, 1), ar_job_option(op, 2));
}

static void triangular_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[1] = solve_back(op, by_triangle, as_columns(op, given[0]));
    if (!op->watched[0])
        return;
    ar_array whole = untransposed(op, minus_outer(results[1], as_columns(op, op->outputs[0])));
    int64_t unit = ar_job_option(op, 2);
    results[0] = ar_job_option(op, 1) ? ar_tril(whole, -unit) : ar_triu(whole, unit);
}

const ar_rule ar_triangular_rule = {.backward = triangular_backward,
                                    .needs = {AR_NEEDS_A | AR_NEEDS_Y, AR_NEEDS_A}};

static ar_array by_factors(const ar_operation *op, ar_array b, ar_transposition trans)
{
    return ar_lu_solve((ar_lu_factor_result){op->inputs[0], op->inputs[2]}, b, trans);
}

/* A change of the factors multiplies the matrix by 1 + k, for k = U^-1 (L^-1 dL U + dU). That needs
 * no permutation. */
static void lu_solve_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array lu = op->inputs[0], g = as_columns(op, given[0]);
    results[1] = solve_back(op, by_factors, g);
    if (!op->watched[0])
        return;
    ar_array k = ar_job_option(op, 0) == AR_NO_TRANSPOSE
                     ? minus_outer(g, as_columns(op, op->outputs[0]))
                     : untransposed(op, minus_outer(results[1], op->inputs[1]));
    ar_array upper = ar_solve_triangular(lu, k, AR_CONJ_TRANSPOSE, false, false);
    ar_array lower = ar_solve_triangular(lu, ar_matmul(upper, ar_adjoint_of(ar_triu(lu, 0))),
                                         AR_CONJ_TRANSPOSE, true, true);
    results[0] = ar_add(ar_tril(lower, -1), ar_triu(upper, 0));
}

const ar_rule ar_lu_solve_rule = {.backward = lu_solve_backward,
                                  .needs = {AR_NEEDS_ALL, AR_NEEDS_A | AR_NEEDS_C}};

static void inverse_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = ar_negative(ar_matmul(ar_matmul(op->outputs[0], given[0]), op->outputs[0]));
}

const ar_rule ar_inverse_rule = {inverse_forward, .needs = {AR_NEEDS_Y}};

static void det_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    results[0] = ar_mul(ar_for_each_matrix(given[0]),
                        ar_adjoint_of(ar_adjugate(op->inputs[0], op->outputs[0])));
}

const ar_rule ar_det_rule = {.backward = det_backward, .needs = {AR_NEEDS_A | AR_NEEDS_Y}};

/* A complex sign turns with the imaginary part of the logarithm. */
static void slogdet_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array g = given[1], sign = op->outputs[0];
    if (given[0].bits && ar_dtype_is(ar_dtype_of(sign), AR_KIND_COMPLEX))
        g = ar_complex_from_parts(ar_or_zeros(g, op->outputs[1]),
                                  ar_imag(ar_mul(ar_conj(sign), given[0])));
    if (g.bits)
        results[0] = ar_mul(ar_for_each_matrix(g), ar_adjoint_of(ar_inv(op->inputs[0])));
}

const ar_rule ar_slogdet_rule = {.backward = slogdet_backward, .needs = {AR_NEEDS_A | AR_NEEDS_Y}};

/* The change of p b, where p is the pseudo-inverse of `a` and the rank stays as it is, given that
 * of b - a x with x held: Golub and Pereyra's formula. `turned` is t^H (b - a x). */
static ar_array change_of_solution(ar_array a, ar_array p, ar_array t, ar_array x, ar_array miss,
                                   ar_array turned)
{
    ar_array across = ar_matmul(ar_adjoint_of(t), ar_matmul(ar_adjoint_of(p), x));
    ar_array inner =
        ar_add(ar_sub(miss, ar_matmul(a, across)), ar_matmul(ar_adjoint_of(p), turned));
    return ar_add(ar_matmul(p, inner), across);
}

/* A tall matrix goes through its adjoint, so that no square of the longer side is made. */
static ar_array change_of_pinv(ar_array a, ar_array p, ar_array t)
{
    if (ar_dim(a, -2) > ar_dim(a, -1))
        return ar_adjoint_of(change_of_pinv(ar_adjoint_of(a), ar_adjoint_of(p), ar_adjoint_of(t)));
    ar_array turned = ar_sub(ar_adjoint_of(t), ar_matmul(ar_adjoint_of(t), ar_matmul(a, p)));
    return change_of_solution(a, p, t, p, ar_negative(ar_matmul(t, p)), turned);
}

static void pinv_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    if (given[0].bits)
        results[0] = change_of_pinv(op->inputs[0], op->outputs[0], given[0]);
}

const ar_rule ar_pinv_rule = {pinv_forward, .needs = {AR_NEEDS_A | AR_NEEDS_Y}};

static void lstsq_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array a = op->inputs[0], b = op->inputs[1], rtol = op->inputs[2],
             x = as_columns(op, op->outputs[0]);
    ar_array t = ar_or_zeros(given[0], a), r = ar_sub(b, ar_matmul(a, x));
    ar_array p = ar_pinv(
        a, rtol.bits ? rtol : ar_num((double)ar_max64(ar_dim(a, -2), ar_dim(a, -1)) * DBL_EPSILON));
    ar_array miss = ar_sub(ar_or_zeros(given[1], b), ar_matmul(t, x));
    ar_array dx = given[0].bits
                      ? change_of_solution(a, p, t, x, miss, ar_matmul(ar_adjoint_of(t), r))
                      : ar_matmul(p, miss);
    results[0] = ar_reshape(dx, ar_shape_of(op->outputs[0]));
    results[1] = ar_reshape(ar_mul(ar_vecdot(r, miss, -2), ar_int(2)), ar_shape_of(op->outputs[1]));
    if (given[0].bits)
        results[3] = ar_change_of_singular_values(a, t);
}

const ar_rule ar_lstsq_rule = {lstsq_forward, .needs = AR_NEEDS_EVERYTHING};
