/* Conjugate gradients with Jacobi preconditioning, run until the residual is small. */
#include "solve_file.h"

#include "common.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define TOLERANCE 1e-8
/* With a definite matrix the residual grows by at most the root of the condition number. */
#define DIVERGED 1e8
#define STEPS_PER_ROW 10

static double norm(ar_array v)
{
    return sqrt(number(ar_real(ar_dot(v, v))));
}

/* Gives the reason why it failed, or null. */
static const char *solve(ar_array a, ar_array b, ar_array inverse_diagonal)
{
    ar_scope scope = ar_scope_begin();
    ar_array x = ar_zeros_like(b), r = b, p = ar_mul(inverse_diagonal, b), rz = ar_dot(r, p);
    double scale = norm(b), residual = 1;
    int64_t steps = 0, most_steps = STEPS_PER_ROW * ar_size(b);
    for (; residual > TOLERANCE && residual < DIVERGED && steps < most_steps; steps++) {
        ar_array ap = ar_matmul(a, p);
        ar_array alpha = ar_div(rz, ar_dot(p, ap));
        x = ar_add(x, ar_mul(alpha, p));
        r = ar_sub(r, ar_mul(alpha, ap));
        residual = norm(r) / scale;
        if (residual <= TOLERANCE) { /* r drifts, so trust only the true residual */
            r = ar_sub(b, ar_matmul(a, x));
            residual = norm(r) / scale;
        }
        ar_array z = ar_mul(inverse_diagonal, r), next = ar_dot(r, z);
        p = ar_add(z, ar_mul(ar_div(next, rz), p));
        rz = next;
        AR_SWEEP(scope, x, r, p, rz);
    }
    residual = norm(ar_sub(b, ar_matmul(a, x))) / scale;
    ar_scope_end(scope, AR_NONE);
    printf("iterations %" PRId64 "\nresidual %.3e\n", steps, residual);
    if (residual <= TOLERANCE)
        return NULL;
    if (!isfinite(residual))
        return "it broke down on a division by zero or an overflow";
    return steps < most_steps ? "the residual grows" : "it reached the limit of ten steps a row";
}

void solve_file(const char *path)
{
    ar_scope scope = ar_scope_begin();
    ar_array a = ar_load(path);
    ar_dtype dtype = ar_dtype_of(a) == AR_C128 ? AR_C128 : AR_F64;
    a = ar_astype(a, dtype);
    require(ar_check(a));
    int64_t n = ar_dim(a, 0);
    if (n != ar_dim(a, 1) || n == 0)
        quit(1, "%s is %" PRId64 " x %" PRId64 ", but the matrix must be square and not empty",
             path, n, ar_dim(a, 1));
    printf("matrix %" PRId64 " x %" PRId64 ", %" PRId64 " entries\n", n, n,
           ar_is_sparse(a) ? ar_nnz(a) : ar_size(a));

    ar_array diagonal = ar_diagonal(a), zero = ar_equal(diagonal, ar_int(0));
    if (number(ar_any(zero, AR_ALL_AXES)) != 0)
        quit(1,
             "%s has a zero on the diagonal in row %.0f, which Jacobi preconditioning divides by",
             path, 1 + number(ar_argmax(zero, AR_ALL_AXES)));
    ar_array b = ar_matmul(a, ar_ones(dtype, AR_SHAPE(n)));
    double largest = number(ar_max(ar_abs(b), AR_ALL_AXES));
    if (largest == 0)
        quit(1, "every row of %s sums to 0: the right-hand side is zero and the matrix singular",
             path);
    if (!isfinite(largest))
        quit(1, "%s has a value or a row sum that is not finite", path);

    /* Scaling b leaves the relative residual alone, and keeps its squares in range. */
    b = ar_div(b, ar_num(largest));
    ar_array inverse_diagonal = ar_div(ar_int(1), diagonal);
    require(AR_EVAL(b, inverse_diagonal));
    const char *reason = solve(a, b, inverse_diagonal);
    ar_scope_end(scope, AR_NONE);
    if (reason)
        quit(1, "CG does not converge on %s: %s. Is the matrix symmetric and positive definite?",
             path, reason);
}
