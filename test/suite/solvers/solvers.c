/* The iterative solvers, judged by residuals that scalar loops compute on the host. */
#include "support/harness.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define N 48

typedef ar_array (*method)(ar_array, ar_array, const ar_solver_options *, ar_solver_report *);
#define OPTIONS(...) (&(ar_solver_options){.size = sizeof(ar_solver_options), __VA_ARGS__})

typedef struct {
    double complex a[N][N], b[N];
    ar_array matrix, right;
} linear_system;

static bool is_complex(ar_dtype dtype)
{
    return dtype == AR_C64 || dtype == AR_C128;
}

static ar_array upload(const double complex *values, ar_dtype dtype, ar_shape shape)
{
    static double parts[2 * N * N];
    for (int i = 0, at = 0; i < (shape.rank == 2 ? N * N : N); i++) {
        parts[at++] = creal(values[i]);
        if (is_complex(dtype))
            parts[at++] = cimag(values[i]);
    }
    return upload_doubles(parts, dtype, shape);
}

static void send(linear_system *s, ar_dtype dtype)
{
    s->matrix = upload((const double complex *)s->a, dtype, AR_SHAPE(N, N));
    s->right = upload(s->b, dtype, AR_SHAPE(N));
}

/* Tridiagonal, with an uneven diagonal; Hermitian and definite if `drift` is 0. */
static linear_system *banded(ar_dtype dtype, double drift)
{
    static linear_system s;
    memset(&s, 0, sizeof s);
    double complex twist = is_complex(dtype) ? 0.25 * I : 0;
    for (int i = 0; i < N; i++) {
        s.a[i][i] = 2.25 + i % 5 + drift * twist;
        s.b[i] = i % 7 - 2 + twist * (i % 3);
        if (i) {
            s.a[i][i - 1] = -1 - drift + twist;
            s.a[i - 1][i] = -1 + drift - twist;
        }
    }
    send(&s, dtype);
    return &s;
}

static double residual_of(const linear_system *s, ar_array x)
{
    double *parts = read_doubles(x), sum = 0;
    bool paired = is_complex(ar_dtype_of(x));
    for (size_t i = 0; i < N; i++) {
        double complex r = s->b[i];
        for (size_t j = 0; j < N; j++)
            r -= s->a[i][j] * (paired ? parts[2 * j] + I * parts[2 * j + 1] : parts[j]);
        sum = hypot(sum, cabs(r));
    }
    free(parts);
    return sum;
}

static ar_solver_report check_solved(method solve, const linear_system *s, ar_array a,
                                     const ar_solver_options *options)
{
    ar_solver_report report;
    ar_array x = solve(a, s->right, options, &report);
    assert_ok(ar_check(x));
    assert_string_equal(ar_solver_reason_name(report.reason), "converged");
    assert_int_equal(ar_dtype_of(x), ar_dtype_of(s->right));
    double length = 0, residual = residual_of(s, x);
    for (int i = 0; i < N; i++)
        length = hypot(length, cabs(s->b[i]));
    double tolerance = fmax(options->rtol * length, options->atol);
    assert_true(report.residual <= tolerance);
    assert_near(residual / tolerance, report.residual / tolerance, 0.05);
    return report;
}

/* Each type of each method is kernels of its own, so short runs take a sample. */
static void methods_and_types(void **state)
{
    (void)state;
    const method methods[] = {ar_cg, ar_bicgstab, ar_gmres};
    const ar_dtype sampled[] = {AR_F32, AR_C128, AR_C64};
    for (int m = 0; m < COUNT(methods); m++)
        for (ar_dtype dtype = AR_F32; dtype <= AR_C128; dtype++) {
            if (dtype != sampled[m] && !is_long_run())
                continue;
            linear_system *s = banded(dtype, m ? 0.5 : 0);
            double rtol = dtype == AR_F32 || dtype == AR_C64 ? 1e-5 : 1e-11;
            ar_solver_report report = check_solved(
                methods[m], s, s->matrix, OPTIONS(.rtol = rtol, .restart = 7, .check_every = 1));
            assert_in_range(report.iterations, 5, N);
        }
}

static void batches_stop_at_the_exact_step(void **state)
{
    (void)state;
    linear_system *s = banded(AR_F64, 0);
    ar_array a = ar_csr_from_dense(s->matrix);
    for (int digits = 3; digits < 12; digits++) {
        ar_solver_options *options = OPTIONS(.rtol = pow(10, -digits), .jacobi = true);
        ar_solver_report batched = check_solved(ar_cg, s, a, options);
        options->check_every = 1;
        ar_solver_report stepped = check_solved(ar_cg, s, a, options);
        assert_int_equal(batched.iterations, stepped.iterations);
        assert_near(batched.residual / stepped.residual, 1, 1e-3);
        options->max_iterations = stepped.iterations - 1;
        assert_ok(ar_check(ar_cg(a, s->right, options, &stepped)));
        assert_int_equal(stepped.reason, AR_SOLVER_LIMIT);
        assert_int_equal(stepped.iterations, options->max_iterations);
    }
}

static void check_gmres_batches(const linear_system *s, double rtol)
{
    ar_array a = ar_csr_from_dense(s->matrix);
    ar_solver_options *options =
        OPTIONS(.rtol = rtol, .restart = 7, .jacobi = true, .check_every = 1);
    ar_solver_report stepped = check_solved(ar_gmres, s, a, options);
    options->check_every = 7;
    ar_solver_report batched = check_solved(ar_gmres, s, a, options);
    assert_int_equal(batched.iterations, stepped.iterations);
    assert_near(batched.residual, stepped.residual, 1e-3 * stepped.residual);
}

static void gmres_ignores_the_steps_after_the_last(void **state)
{
    (void)state;
    linear_system *s = banded(AR_F64, 0.5);
    for (int digits = 3; digits < 9; digits++)
        check_gmres_batches(s, pow(10, -digits));
    /* One step solves it exactly, and the next divides 0 by 0. */
    memset(s->b, 0, sizeof s->b);
    s->b[0] = 1;
    s->a[0][0] = 2;
    s->a[1][0] = 0;
    send(s, AR_F64);
    check_gmres_batches(s, 1e-9);
}

/* A second difference takes a step for each row when `b` lies at one end. */
static void a_batch_is_one_repeating_plan(void **state)
{
    (void)state;
    enum { BATCHES = 40, ROWS = 12 * BATCHES };
    int32_t pointers[ROWS + 1] = {0}, columns[3 * ROWS], count = 0;
    double values[3 * ROWS], right[ROWS] = {1};
    for (int i = 0; i < ROWS; pointers[++i] = count)
        for (int j = i - (i > 0); j <= i + (i < ROWS - 1); j++) {
            columns[count] = j;
            values[count++] = i == j ? 2 : -1;
        }
    ar_array a =
        ar_csr_from_parts(ar_from_host(pointers, AR_I32, AR_SHAPE(ROWS + 1)),
                          ar_from_host(columns, AR_I32, AR_SHAPE(count)),
                          ar_from_host(values, AR_F64, AR_SHAPE(count)), AR_SHAPE(ROWS, ROWS));
    ar_array b = ar_from_host(right, AR_F64, AR_SHAPE(ROWS));
    const ar_solver_options *options = OPTIONS(.rtol = 1e-9, .jacobi = true);
    assert_ok(ar_check(ar_cg(a, b, options, NULL)));
    ar_solver_report report;
    ar_stats before = ar_get_stats();
    ar_array x = ar_cg(a, b, options, &report);
    ar_stats after = ar_get_stats();
    assert_near(read_element(x, 0), ROWS / (ROWS + 1.0), 1e-9);
    assert_int_equal(report.iterations, ROWS);
    assert_int_equal(after.plans, before.plans);
    assert_in_range(after.plan_hits - before.plan_hits, BATCHES, BATCHES + 10);
    assert_in_range(after.launches - before.launches, ROWS, 2 * ROWS + 2 * BATCHES + 20);
    if (on_backend("cuda"))
        assert_in_range(after.replays - before.replays, BATCHES / 2, BATCHES + 10);
}

typedef struct {
    ar_array a, inverse_diagonal;
    int64_t products, inner_products, looks, stop_at, fail_at;
} user;

static ar_array multiply(void *context, ar_array x)
{
    user *u = context;
    return ++u->products == u->fail_at ? ar_fail(AR_ERR_IO, "no tape") : ar_matmul(u->a, x);
}

static ar_array divide(void *context, ar_array x)
{
    return ar_mul(((user *)context)->inverse_diagonal, x);
}

static ar_array inner(void *context, ar_array x, ar_array y)
{
    ((user *)context)->inner_products++;
    return ar_vecdot(x, y, -1);
}

static bool watch(void *context, int64_t iterations, double residual)
{
    user *u = context;
    assert_int_equal(iterations, ++u->looks);
    assert_true(residual > 0);
    return iterations != u->stop_at;
}

static void check_callbacks(method solve, double drift)
{
    linear_system *s = banded(AR_F64, drift);
    double complex inverses[N];
    for (int i = 0; i < N; i++)
        inverses[i] = 1 / s->a[i][i];
    const user fresh = {.a = ar_csr_from_dense(s->matrix),
                        .inverse_diagonal = upload(inverses, AR_F64, AR_SHAPE(N))};
    user u = fresh;
    const ar_solver_options *options =
        OPTIONS(.atol = 1e-8, .restart = 7, .context = &u, .matvec = multiply,
                .preconditioner = divide, .inner_product = inner, .progress = watch);
    ar_solver_report report = check_solved(solve, s, AR_NONE, options);
    assert_int_equal(u.looks, report.iterations);
    assert_true(u.inner_products > report.iterations);
    const ar_solver_options *built_in =
        OPTIONS(.atol = 1e-8, .restart = 7, .jacobi = true, .check_every = 1);
    assert_int_equal(check_solved(solve, s, u.a, built_in).iterations, report.iterations);

    u = fresh;
    u.stop_at = 3;
    ar_array x = solve(AR_NONE, s->right, options, &report);
    assert_int_equal(report.reason, AR_SOLVER_STOPPED);
    assert_int_equal(report.iterations, 3);
    assert_near(report.residual, residual_of(s, x), 1e-12);

    u = fresh;
    u.fail_at = 4;
    assert_int_equal(ar_check(solve(AR_NONE, s->right, options, &report)), AR_ERR_IO);
    assert_string_equal(ar_last_error(), "no tape");
    assert_int_equal(report.reason, AR_SOLVER_FAILED);
    assert_int_equal(u.products, 4);
}

static void callbacks(void **state)
{
    (void)state;
    check_callbacks(ar_cg, 0);
    check_callbacks(ar_bicgstab, 0.5);
    check_callbacks(ar_gmres, 0.5);
}

typedef struct {
    const linear_system *system;
    int64_t shown, stop_at;
    double residual; /* of the last iterate */
} observer;

static bool observe(void *context, ar_array x)
{
    observer *o = context;
    o->residual = residual_of(o->system, x);
    return ++o->shown != o->stop_at;
}

/* `steps` are those between two iterates. */
static void check_observer(method solve, double drift, int64_t steps)
{
    linear_system *s = banded(AR_F64, drift);
    observer o = {.system = s, .stop_at = 2};
    ar_solver_options *options = OPTIONS(.atol = 1e-8, .restart = 7, .jacobi = true, .context = &o,
                                         .start = s->right, .observe = observe);
    ar_solver_report report;
    assert_ok(ar_check(solve(s->matrix, s->right, options, &report)));
    assert_int_equal(report.reason, AR_SOLVER_STOPPED);
    assert_int_equal(report.iterations, 2 * steps);
    assert_near(o.residual, report.residual, 1e-12);

    o = (observer){.system = s};
    report = check_solved(solve, s, s->matrix, options);
    assert_int_equal(o.shown, (report.iterations + steps - 1) / steps);
    assert_near(o.residual, report.residual, 1e-12);
}

static void iterates_are_shown(void **state)
{
    (void)state;
    check_observer(ar_cg, 0, 1);
    check_observer(ar_bicgstab, 0.5, 1);
    check_observer(ar_gmres, 0.5, 7);

    linear_system *s = banded(AR_F64, 0);
    observer o = {.system = s};
    ar_solver_options *options =
        OPTIONS(.atol = 1e-8, .jacobi = true, .check_every = -1, .context = &o, .observe = observe);
    ar_solver_report report = check_solved(ar_cg, s, s->matrix, options);
    assert_in_range(o.shown, 1, report.iterations / 4);

    o.shown = 0;
    options->size = offsetof(ar_solver_options, observe); /* as from an older program */
    check_solved(ar_cg, s, s->matrix, options);
    assert_int_equal(o.shown, 0);
}

/* As if each of four processes had this same system. */
static ar_array sum_of_four(void *calls, ar_array products)
{
    ++*(int64_t *)calls;
    return ar_mul(products, ar_int(4));
}

static void check_parts(method solve, double drift, int sums_a_step)
{
    linear_system *s = banded(AR_F64, drift);
    ar_solver_report whole, part;
    int64_t calls[2] = {0};
    for (int i = 0; i < 2; i++)
        assert_ok(ar_check(solve(s->matrix, s->right,
                                 OPTIONS(.max_iterations = 2 + i, .jacobi = true,
                                         .context = &calls[i], .sum_parts = sum_of_four),
                                 &part)));
    assert_int_equal(calls[1] - calls[0], sums_a_step);
    assert_ok(
        ar_check(solve(s->matrix, s->right, OPTIONS(.max_iterations = 3, .jacobi = true), &whole)));
    assert_near(part.residual / whole.residual, 2, 1e-6);
}

/* On OpenCL, where each kernel is dear, the tests of MPI cover it. */
static void sums_over_parts(void **state)
{
    (void)state;
    if (on_backend("opencl"))
        skip();
    check_parts(ar_cg, 0, 2);
    check_parts(ar_bicgstab, 0.5, 3);
    check_parts(ar_gmres, 0.5, 3);
}

static ar_solver_reason reason_for(method solve, linear_system *s, ar_array start, int64_t most)
{
    send(s, AR_F64);
    ar_solver_report report;
    ar_array x =
        solve(ar_csr_from_dense(s->matrix), s->right,
              OPTIONS(.start = start, .jacobi = true, .check_every = 1, .restart = 7), &report);
    assert_ok(ar_check(x));
    assert_in_range(report.iterations, 0, most);
    assert_true(report.reason == AR_SOLVER_NOT_FINITE || isfinite(residual_of(s, x)));
    return report.reason;
}

static void check_edges(method solve)
{
    linear_system *s = banded(AR_F64, 0);
    ar_array start = s->right;
    double complex first[N];
    memcpy(first, s->b, sizeof first);
    memset(s->b, 0, sizeof s->b);
    assert_int_equal(reason_for(solve, s, start, 0), AR_SOLVER_CONVERGED);
    for (int i = 0; i < N * N; i++)
        s->b[i / N] += s->a[i / N][i % N] * first[i % N];
    assert_int_equal(reason_for(solve, s, start, 0), AR_SOLVER_CONVERGED);
    for (int sign = -1; sign <= 1; sign += 2) {
        for (int i = 0; i < N; i++)
            s->b[i] = first[i] * pow(1e250, sign);
        send(s, AR_F64);
        check_solved(solve, s, ar_csr_from_dense(s->matrix),
                     OPTIONS(.rtol = 1e-9, .jacobi = true, .check_every = 1, .restart = 7));
    }
    s->a[4][5] = NAN;
    assert_int_equal(reason_for(solve, s, AR_NONE, 1), AR_SOLVER_NOT_FINITE);

    /* Singular, with ones in its null space: a `b` in its range, and one across it. */
    s = banded(AR_F64, 0);
    for (int i = 0; i < N; i++) {
        s->a[i][i] = 2;
        s->b[i] = i % 2 ? 1 : -1;
    }
    s->a[0][N - 1] = s->a[N - 1][0] = -1;
    assert_int_equal(reason_for(solve, s, AR_NONE, 1), AR_SOLVER_CONVERGED);
    for (int i = 0; i < N; i++)
        s->b[i] = 1;
    assert_int_equal(reason_for(solve, s, AR_NONE, 0), AR_SOLVER_BREAKDOWN);
    assert_error(solve(ar_csr_from_dense(s->matrix), s->right,
                       OPTIONS(.jacobi = true, .check_every = 1), NULL),
                 AR_ERR_LINALG, "did not converge", "breakdown");
    assert_shape(solve(ar_zeros(AR_F64, AR_SHAPE(0, 0)), ar_zeros(AR_I32, AR_SHAPE(0)), NULL, NULL),
                 0);
}

static void zero_exact_extreme_and_singular(void **state)
{
    (void)state;
    check_edges(ar_cg);
    check_edges(ar_bicgstab);
    check_edges(ar_gmres);
}

static ar_array misshapen(void *context, ar_array x)
{
    (void)context;
    return ar_sum(x, AR_ALL_AXES);
}

static ar_array imaginary(void *context, ar_array x)
{
    (void)context;
    return ar_mul(x, ar_complex(0, 1));
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    linear_system *s = banded(AR_F64, 0);
    s->a[7][7] = 0;
    send(s, AR_F64);
    ar_array a = ar_csr_from_dense(s->matrix), b = s->right, three = ar_ones(AR_F64, AR_SHAPE(3));
    assert_error(ar_cg(a, b, OPTIONS(.jacobi = true), NULL), AR_ERR_LINALG, "ar_cg", "row 7");
    assert_error(ar_cg(a, three, NULL, NULL), AR_ERR_SHAPE, "(48, 48)", "3 rows");
    assert_error(ar_cg(b, b, NULL, NULL), AR_ERR_SHAPE, "matrix");
    assert_error(ar_cg(a, s->matrix, NULL, NULL), AR_ERR_SHAPE, "vector");
    assert_error(ar_cg(a, b, OPTIONS(.start = three), NULL), AR_ERR_SHAPE, "start");
    assert_error(ar_cg(AR_NONE, b, NULL, NULL), AR_ERR_ARGUMENT, "neither");
    assert_error(ar_cg(a, AR_NONE, NULL, NULL), AR_ERR_ARGUMENT, "AR_NONE");
    assert_error(ar_cg(a, b, OPTIONS(.matvec = misshapen), NULL), AR_ERR_ARGUMENT, "both");
    assert_error(ar_cg(a, b, OPTIONS(.preconditioner = misshapen), NULL), AR_ERR_SHAPE,
                 "preconditioner", "rank 0");
    assert_error(ar_cg(AR_NONE, b, OPTIONS(.matvec = imaginary), NULL), AR_ERR_TYPE,
                 "ar_cg: `matvec` returned c128");
    assert_error(ar_cg(a, b, OPTIONS(.rtol = NAN), NULL), AR_ERR_ARGUMENT, "rtol");
    assert_error(ar_gmres(a, b, OPTIONS(.restart = 5000), NULL), AR_ERR_ARGUMENT, "restart");
    assert_error(ar_cg(a, b, OPTIONS(.reserved = {true}), NULL), AR_ERR_UNSUPPORTED, "newer");
    assert_error(ar_cg(a, b, &(ar_solver_options){0}, NULL), AR_ERR_ARGUMENT, "size");
    assert_error(ar_cg(ar_astype(s->matrix, AR_F16), ar_astype(b, AR_F16), NULL, NULL), AR_ERR_TYPE,
                 "f16");
    assert_error(ar_bicgstab(ar_fail(AR_ERR_IO, "lost"), b, NULL, NULL), AR_ERR_IO, "lost");
}

/* In f32 the tolerance rounds up to the residual, which does not meet it. */
static void a_breakdown_at_the_tolerance_ends(void **state)
{
    (void)state;
    ar_array a = upload_doubles((double[4]){0}, AR_F32, AR_SHAPE(2, 2));
    ar_array b = upload_doubles((double[]){1, 0}, AR_F32, AR_SHAPE(2));
    assert_error(ar_cg(a, b, OPTIONS(.atol = 1 - 1e-12, .check_every = 1), NULL), AR_ERR_LINALG,
                 "breakdown");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(methods_and_types),
        TEST(batches_stop_at_the_exact_step),
        TEST(gmres_ignores_the_steps_after_the_last),
        TEST(a_batch_is_one_repeating_plan),
        TEST(callbacks),
        TEST(iterates_are_shown),
        TEST(sums_over_parts),
        TEST(zero_exact_extreme_and_singular),
        TEST(a_breakdown_at_the_tolerance_ends),
        TEST(bad_arguments_are_refused),
    };
    return RUN_TESTS(tests);
}
