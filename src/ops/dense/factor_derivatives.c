/* The derivatives of factorisations. Each follows from differentiating the product of the factors,
 * seen in their own basis, where their changes are triangular, diagonal or skew. */
#include "base/util.h"
#include "ops/dense/derivatives.h"

#include <float.h>
#include <math.h>

ar_array ar_with_diagonal(ar_array a, ar_array diagonal)
{
    int64_t rows = ar_dim(a, -1);
    return ar_where(
        ar_equal(ar_positions_beside(a, rows, 0, 2), ar_positions_beside(a, rows, 1, 2)), diagonal,
        a);
}

static ar_array as_row(ar_array vectors)
{
    return ar_expand_dims(vectors, AR_AXES(-2));
}

static ar_array as_column(ar_array vectors)
{
    return ar_expand_dims(vectors, AR_AXES(-1));
}

/* The matrix that a lower triangle stands for. */
static ar_array hermitian(ar_array a)
{
    ar_array below = ar_tril(a, -1);
    return ar_with_diagonal(ar_add(below, ar_adjoint_of(below)), ar_real(a));
}

/* b U^-1, for the upper triangle of `u`. */
static ar_array over_upper(ar_array b, ar_array u)
{
    return ar_matrix_transpose(
        ar_solve_triangular(u, ar_matrix_transpose(b), AR_TRANSPOSE, false, false));
}

static ar_array first_rows(ar_array a, int64_t count)
{
    return ar_shifted(a, ar_ndim(a) - 2, 0, count);
}

static ar_array first_columns(ar_array a, int64_t count)
{
    return ar_shifted(a, ar_ndim(a) - 1, 0, count);
}

static void cholesky_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    bool upper = ar_job_option(op, 0);
    ar_array l = upper ? ar_adjoint_of(op->outputs[0]) : op->outputs[0];
    ar_array t = hermitian(upper ? ar_adjoint_of(given[0]) : given[0]);
    ar_array m =
        over_upper(ar_solve_triangular(l, t, AR_NO_TRANSPOSE, true, false), ar_adjoint_of(l));
    ar_array change = ar_matmul(l, ar_with_diagonal(ar_tril(m, -1), ar_mul(m, ar_num(0.5))));
    results[0] = upper ? ar_adjoint_of(change) : change;
}

const ar_rule ar_cholesky_rule = {cholesky_forward, .needs = {AR_NEEDS_Y}};

/* Swaps rows as the pivots say, by solving with factors that are both the identity. */
static ar_array pivoted(ar_array a, ar_array pivots)
{
    int last = ar_ndim(pivots) - 1;
    int64_t rows = ar_dim(a, -2);
    ar_array own = ar_positions_beside(a, rows, 0, 1);
    ar_array all = ar_maximum(ar_shifted(pivots, last, 0, rows), own);
    ar_shape square = ar_shape_of(a);
    square.dims[last + 1] = rows;
    ar_array identity = ar_with_diagonal(ar_zeros_beside(a, &square), ar_int(1));
    return ar_lu_solve((ar_lu_factor_result){identity, all}, a, AR_NO_TRANSPOSE);
}

static void lu_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array lu = op->outputs[0], t = pivoted(given[0], op->outputs[1]);
    int64_t m = ar_dim(lu, -2), n = ar_dim(lu, -1), k = ar_min64(m, n);
    ar_array corner = first_rows(first_columns(lu, k), k);
    ar_array rows = ar_solve_triangular(corner, first_rows(t, k), AR_NO_TRANSPOSE, true, true);
    ar_array f = over_upper(first_columns(rows, k), corner);
    ar_array du = ar_sub(rows, ar_matmul(ar_tril(f, -1), ar_triu(first_rows(lu, k), 0)));
    ar_array dl = ar_sub(over_upper(first_columns(t, k), corner),
                         ar_matmul(ar_tril(first_columns(lu, k), -1), ar_triu(f, 0)));
    results[0] = ar_add(first_columns(ar_tril(dl, -1), n), first_rows(ar_triu(du, 0), m));
}

const ar_rule ar_lu_rule = {lu_forward, .needs = {AR_NEEDS_Y}};

static ar_array refuse_complete(const char *function)
{
    return ar_fail(AR_ERR_UNSUPPORTED,
                   "%s: the vectors that only complete a basis have no derivative; ask for the "
                   "reduced factors",
                   function);
}

static void qr_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array q = op->outputs[0], r = op->outputs[1], t = given[0];
    int64_t k = ar_dim(r, -2);
    if (k > ar_dim(r, -1)) {
        results[0] = refuse_complete("ar_qr");
        return;
    }
    ar_array x = over_upper(first_columns(t, k), first_columns(r, k));
    ar_array m = ar_matmul(ar_adjoint_of(q), x), below = ar_tril(m, -1);
    ar_array skew = ar_with_diagonal(ar_sub(below, ar_adjoint_of(below)), ar_sub(m, ar_real(m)));
    results[0] = ar_add(x, ar_matmul(q, ar_sub(skew, m)));
    results[1] = ar_triu(ar_sub(ar_matmul(ar_adjoint_of(q), t), ar_matmul(skew, r)), 0);
}

const ar_rule ar_qr_rule = {qr_forward, .needs = {AR_NEEDS_Y}};

/* Element (i, j) of `m` over values[j] - values[i], and 0 on the diagonal. At a tie 0 / 0 must stay
 * NaN: on the way back, vectors that are not used look just like those of V log(w) V^H where w is
 * 1, and there 0 would be wrong. */
static ar_array over_gaps(ar_array m, ar_array values)
{
    ar_array gaps = ar_with_diagonal(ar_sub(as_row(values), as_column(values)), ar_int(1));
    return ar_with_diagonal(ar_div(m, gaps), ar_int(0));
}

ar_array ar_change_of_singular_values(ar_array a, ar_array t)
{
    ar_svd_result f = ar_svd(a, false);
    return ar_vecdot(f.u, ar_matmul(t, ar_adjoint_of(f.vh)), -2);
}

/* The change of `u`, from m = u^H t v and from t v, which has a part outside a tall `u`. */
static ar_array change_of_basis(ar_array u, ar_array s, ar_array m, ar_array tv)
{
    ar_array scaled = ar_mul(m, as_row(s));
    ar_array inside = ar_matmul(u, over_gaps(ar_add(scaled, ar_adjoint_of(scaled)), ar_square(s)));
    if (ar_dim(u, -2) == ar_dim(u, -1))
        return inside;
    return ar_add(inside, ar_div(ar_sub(tv, ar_matmul(u, m)), as_row(s)));
}

/* The phase that a complex pair of vectors shares is left to `u`. */
static void svd_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array u = op->outputs[0], s = op->outputs[1], t = given[0];
    if (!u.bits) {
        results[1] = ar_change_of_singular_values(op->inputs[0], t);
        return;
    }
    ar_array v = ar_adjoint_of(op->outputs[2]);
    ar_array tv = ar_matmul(t, v), m = ar_matmul(ar_adjoint_of(u), tv);
    results[1] = ar_linalg_diagonal(m, 0);
    results[0] = change_of_basis(u, s, m, tv);
    if (ar_dtype_is(ar_dtype_of(u), AR_KIND_COMPLEX))
        results[0] = ar_add(results[0],
                            ar_mul(u, as_row(ar_div(ar_sub(results[1], ar_real(results[1])), s))));
    results[2] =
        ar_adjoint_of(change_of_basis(v, s, ar_adjoint_of(m), ar_matmul(ar_adjoint_of(t), u)));
}

const ar_rule ar_svd_rule = {svd_forward, .needs = {AR_NEEDS_A | AR_NEEDS_Y}};

/* A forward tape runs a rule whether or not its result is used, so it must not fail. */
static void full_basis_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    (void)op, (void)given;
    results[0] = ar_num(NAN);
}

static void full_basis_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    (void)op, (void)given;
    results[0] = refuse_complete("ar_svd");
}

const ar_rule ar_full_basis_rule = {.forward = full_basis_forward, .backward = full_basis_backward};

static void eigh_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array v = op->outputs[1].bits ? op->outputs[1] : ar_eigh(op->inputs[0]).eigenvectors;
    ar_array tv = ar_matmul(hermitian(given[0]), v);
    results[0] = ar_vecdot(v, tv, -2);
    if (op->outputs[1].bits)
        results[1] = ar_matmul(v, over_gaps(ar_matmul(ar_adjoint_of(v), tv), op->outputs[0]));
}

const ar_rule ar_eigh_rule = {eigh_forward, .needs = {AR_NEEDS_A | AR_NEEDS_Y}};

/* Along a slanted line, so that conjugates do not tie. */
static ar_array order_in_plane(ar_array z)
{
    return ar_argsort(ar_real(ar_mul(z, ar_complex(1, 0.618))), -1, false);
}

/* With or without the vectors, the values may come in another order. Sorting pairs them one to one,
 * as equal values need. Where rounding has spoilt that, a value takes the change of the nearest. */
static ar_array in_order_of(ar_array values, ar_array others, ar_array changes)
{
    ar_array ranks = ar_argsort(order_in_plane(values), -1, false);
    ar_array paired = ar_take_along_axis(order_in_plane(others), ranks, -1);
    ar_array miss = ar_abs(ar_sub(values, ar_take_along_axis(others, paired, -1)));
    double rounding = 1024 * (ar_dtype_of(values) == AR_C64 ? FLT_EPSILON : DBL_EPSILON);
    ar_array slack = ar_mul(ar_max(ar_abs(values), AR_KEEP_AXES(-1)), ar_num(rounding));
    ar_array nearest = ar_argmin(ar_abs(ar_sub(as_column(values), as_row(others))), AR_AXES(-1));
    return ar_take_along_axis(changes, ar_where(ar_less_equal(miss, slack), paired, nearest), -1);
}

/* A vector keeps its length. */
static void eig_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    bool has_vectors = op->outputs[1].bits;
    ar_eig_result f =
        has_vectors ? (ar_eig_result){op->outputs[0], op->outputs[1]} : ar_eig(op->inputs[0]);
    ar_array v = f.eigenvectors, m = ar_solve(v, ar_matmul(given[0], v));
    results[0] = ar_linalg_diagonal(m, 0);
    if (!has_vectors) {
        results[0] = in_order_of(op->outputs[0], f.eigenvalues, results[0]);
        return;
    }
    ar_array dv = ar_matmul(v, over_gaps(m, f.eigenvalues));
    results[1] = ar_sub(dv, ar_mul(v, as_row(ar_real(ar_vecdot(v, dv, -2)))));
}

const ar_rule ar_eig_rule = {eig_forward, .needs = {AR_NEEDS_A | AR_NEEDS_Y}};
