/* Conjugate gradients: the launches, kernels and memory of a loop, however it is written. */
#include "support/harness.h"

#include <stdlib.h>

typedef struct {
    ar_array x, r, p, rr;
} iterate;

/* The second difference plus `shift`, which sets how soon it converges. */
static ar_array tridiagonal(int n, double shift)
{
    int32_t *pointers = calloc(4 * (size_t)n + 1, sizeof *pointers);
    double *values = calloc(3 * (size_t)n, sizeof *values);
    if (!pointers || !values)
        abort();
    int32_t *columns = pointers + n + 1, count = 0;
    for (int row = 0; row < n; pointers[++row] = count)
        for (int column = row ? row - 1 : 0; column <= row + 1 && column < n; column++) {
            columns[count] = column;
            values[count++] = column == row ? 2 + shift : -1;
        }
    ar_array a = ar_csr_from_parts(ar_from_host(pointers, AR_I32, AR_SHAPE(n + 1)),
                                   ar_from_host(columns, AR_I32, AR_SHAPE(count)),
                                   ar_from_host(values, AR_F64, AR_SHAPE(count)), AR_SHAPE(n, n));
    free(pointers);
    free(values);
    return a;
}

static ar_array right_side(int n)
{
    ar_rng rng = ar_rng_seed(3);
    ar_array b = ar_uniform(&rng, AR_F64, AR_SHAPE(n));
    assert_ok(ar_eval(b));
    return b;
}

static iterate start(ar_array b)
{
    return (iterate){ar_zeros_like(b), b, b, ar_dot(b, b)};
}

static iterate step(ar_array a, iterate s)
{
    ar_array ap = ar_matmul(a, s.p), alpha = ar_div(s.rr, ar_dot(s.p, ap));
    ar_array r = ar_sub(s.r, ar_mul(alpha, ap)), rr = ar_dot(r, r);
    return (iterate){ar_add(s.x, ar_mul(alpha, s.p)), r, ar_add(r, ar_mul(ar_div(rr, s.rr), s.p)),
                     rr};
}

static ar_array solve(ar_array a, ar_array b, int steps)
{
    ar_scope scope = ar_scope_begin();
    iterate s = start(b);
    for (int i = 0; i < steps; i++) {
        s = step(a, s);
        AR_SWEEP(scope, s.x, s.r, s.p, s.rr);
    }
    return ar_scope_end(scope, s.x);
}

static void assert_solves(ar_array a, ar_array b, ar_array x)
{
    assert_near(read_double(ar_max(ar_abs(ar_sub(ar_matmul(a, x), b)), AR_ALL_AXES)), 0, 1e-8);
}

/* One more launch is for the first residual. */
static void assert_lean(ar_array a, int n, int launches_a_step)
{
    ar_array b = right_side(n), x = solve(a, b, 10);
    ar_reset_peak();
    uint64_t before = ar_get_stats().bytes_in_use;
    assert_in_range(launches_for(x), 10, 10 * launches_a_step + 1);
    assert_in_range(ar_get_stats().peak_bytes - before, 0, (uint64_t)n * 8 * 9 / 2 + 4096);
    assert_solves(a, b, x);
}

static void a_small_step_is_two_kernels(void **state)
{
    (void)state;
    ar_array a = tridiagonal(512, 20);
    assert_lean(a, 512, 2);
    assert_lean(ar_to_dense(a), 512, 2);
}

static void a_large_step_is_three_kernels_on_four_vectors(void **state)
{
    (void)state;
    assert_lean(tridiagonal(1 << 17, 20), 1 << 17, 3);
}

static void a_long_loop_is_cut_into_the_same_few_plans(void **state)
{
    (void)state;
    ar_array a = tridiagonal(512, 0), b = right_side(512);
    ar_stats before = ar_get_stats();
    ar_array x = solve(a, b, 512);
    assert_in_range(ar_get_stats().plans - before.plans, 1, 4);
    assert_solves(a, b, x);
}

static void a_repeated_plan_is_found_again(void **state)
{
    (void)state;
    ar_array a = tridiagonal(512, 20), b = right_side(512);
    ar_stats before = ar_get_stats();
    for (int round = 0; round < 8; round++) {
        ar_array x = solve(a, b, 10);
        assert_ok(ar_eval(x));
        if (round == 7) {
            assert_in_range(ar_get_stats().plan_hits - before.plan_hits, 7, 8);
            assert_int_equal(ar_get_stats().replays - before.replays >= 4, on_backend("cuda"));
            assert_solves(a, b, x);
        }
        ar_release(x);
    }
}

typedef enum { READ_THEN_SWEEP, SWEEP_THEN_READ, RELEASE_ONLY } style;

static iterate step_and_read(ar_array a, iterate s, ar_scope scope, style how)
{
    if (how == RELEASE_ONLY) {
        ar_scope inner = ar_scope_begin();
        iterate next = step(a, s);
        assert_ok(ar_assign(&s.x, next.x) | ar_assign(&s.r, next.r) | ar_assign(&s.p, next.p) |
                  ar_assign(&s.rr, next.rr));
        ar_scope_end(inner, AR_NONE);
    } else {
        s = step(a, s);
    }
    if (how == SWEEP_THEN_READ)
        AR_SWEEP(scope, s.x, s.r, s.p, s.rr);
    assert_true(read_double(s.rr) >= 0);
    if (how == READ_THEN_SWEEP)
        AR_SWEEP(scope, s.x, s.r, s.p, s.rr);
    return s;
}

static void assert_steady(style how, int steps)
{
    ar_array a = tridiagonal(512, 0.01), b = right_side(512);
    ar_stats settled = {0};
    ar_scope scope = ar_scope_begin();
    iterate s = start(b);
    if (how == RELEASE_ONLY)
        s = (iterate){ar_retain(s.x), ar_retain(s.r), ar_retain(s.p), ar_retain(s.rr)};
    ar_reset_peak();
    for (int i = 0; i < steps; i++) {
        s = step_and_read(a, s, scope, how);
        if (i == 8)
            settled = ar_get_stats();
    }
    ar_stats end = ar_get_stats();
    assert_int_equal(end.kernels, settled.kernels);
    assert_int_equal(end.plans, settled.plans);
    assert_int_equal(end.peak_bytes, settled.peak_bytes);
    assert_int_equal(end.live_handles, settled.live_handles);
    assert_in_range(end.launches - settled.launches, 1, 4 * (uint64_t)(steps - 9));
    assert_solves(a, b, s.x);
    if (how == RELEASE_ONLY)
        assert_ok(ar_release(s.x) | ar_release(s.r) | ar_release(s.p) | ar_release(s.rr));
    ar_scope_end(scope, AR_NONE);
}

static void reading_every_residual_settles_at_once(void **state)
{
    (void)state;
    assert_steady(READ_THEN_SWEEP, 400);
    assert_steady(SWEEP_THEN_READ, 400);
    assert_steady(RELEASE_ONLY, 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_small_step_is_two_kernels), TEST(a_large_step_is_three_kernels_on_four_vectors),
        TEST(a_long_loop_is_cut_into_the_same_few_plans), TEST(a_repeated_plan_is_found_again),
        TEST(reading_every_residual_settles_at_once)};
    return RUN_TESTS(tests);
}
