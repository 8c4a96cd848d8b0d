/* The launches and the memory that gradients take. */
#include "support/derivatives.h"

#include <stdlib.h>
#include <string.h>

#define SIDE 128
#define STEPS 40

static ar_array stored(ar_shape shape)
{
    return drawn_array(AR_F32, shape);
}

/* Of the evaluation of a loss with its gradient. */
typedef struct {
    int launches;
    uint64_t peak_bytes;
} cost;

static cost cost_of(ar_array (*loss)(ar_array x, ar_array data), ar_array at, ar_array data)
{
    if (!plans_small_work() || !on_backend("cpu"))
        skip();
    ar_reset_peak();
    ar_stats before = ar_get_stats();
    ar_scope scope = ar_scope_begin();
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array x = ar_watch(tape, at), y = loss(x, data), gradient;
    assert_ok(ar_grad(tape, y, 1, &x, &gradient));
    AR_SCOPE_END(scope, y, gradient);
    assert_ok(AR_EVAL(y, gradient));
    ar_stats after = ar_get_stats();
    return (cost){(int)(after.launches - before.launches), after.peak_bytes - before.bytes_in_use};
}

static ar_array logistic(ar_array w, ar_array data)
{
    return ar_mean(ar_logaddexp(ar_int(0), ar_matmul(data, w)), AR_ALL_AXES);
}

static void logistic_regression_stores_nothing_as_large_as_its_data(void **state)
{
    (void)state;
    cost spent = cost_of(logistic, stored(AR_SHAPE(SIDE)), stored(AR_SHAPE(4096, SIDE)));
    assert_in_range(spent.launches, 1, 3);
    assert_in_range(spent.peak_bytes, 0, 4096 * SIDE * 4 / 8);
}

static ar_array potential(ar_array position, ar_array mass)
{
    ar_array apart = ar_sub(position, ar_expand_dims(position, AR_AXES(1)));
    ar_array square = ar_sum(ar_mul(apart, apart), AR_AXES(2));
    return ar_sum(AR_EXPR("mass * mass[:, None] / sqrt(square + 1)", mass, square), AR_ALL_AXES);
}

static void a_potential_stores_nothing_for_a_pair(void **state)
{
    (void)state;
    cost spent = cost_of(potential, stored(AR_SHAPE(1024, 3)), stored(AR_SHAPE(1024)));
    assert_in_range(spent.peak_bytes, 0, 1024 * 1024 * 2);
}

static void a_potential_shares_a_pass_with_its_gradient(void **state)
{
    (void)state;
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_scope scope = ar_scope_begin();
    ar_array x = ar_watch(tape, stored(AR_SHAPE(2048, 3))), gradient;
    ar_array y = potential(x, stored(AR_SHAPE(2048)));
    assert_ok(ar_grad(tape, y, 1, &x, &gradient));
    char *plan = ar_explain(ar_scope_end(scope, ar_add(y, gradient)), AR_EXPLAIN_TEXT);
    int passes = 0;
    for (const char *at = plan; (at = strstr(at, "= sqrt")); at++)
        passes++;
    free(plan);
    assert_int_equal(passes, 2);
}

static ar_array by_slices(ar_array u, ar_array speeds)
{
    ar_array sum =
        AR_EXPR("u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4 * u[1:-1, 1:-1]", u);
    return ar_mul(speeds, ar_pad(sum, AR_SHAPE(1), AR_SHAPE(1), AR_PAD_CONSTANT));
}

static ar_array by_rolls(ar_array u, ar_array speeds)
{
    ar_array sum = ar_mul(u, ar_int(-4));
    for (int i = 0; i < 4; i++)
        sum = ar_add(sum, ar_roll(u, AR_AXES(i / 2), AR_SHAPE(i % 2 ? 1 : -1)));
    return ar_mul(speeds, sum);
}

static ar_array energy(ar_array u, ar_array weights)
{
    return ar_sum(ar_mul(by_slices(u, weights), weights), AR_ALL_AXES);
}

static void the_adjoint_of_a_stencil_is_one_kernel(void **state)
{
    (void)state;
    ar_array u = stored(AR_SHAPE(SIDE, SIDE));
    assert_in_range(cost_of(energy, u, stored(AR_SHAPE(SIDE, SIDE))).launches, 1, 2);
}

static ar_array wave(ar_array (*pull)(ar_array, ar_array), ar_array speeds, ar_array u)
{
    ar_array old = u;
    ar_scope scope = ar_scope_begin();
    for (int step = 0; step < STEPS; step++) {
        ar_array next = ar_add(ar_sub(ar_add(u, u), old), pull(u, speeds));
        old = u;
        u = next;
        AR_SWEEP(scope, u, old);
    }
    return ar_scope_end(scope, ar_sum(ar_square(u), AR_ALL_AXES));
}

static ar_array walled_wave(ar_array speeds, ar_array u)
{
    return wave(by_slices, speeds, u);
}

static ar_array periodic_wave(ar_array speeds, ar_array u)
{
    return wave(by_rolls, speeds, u);
}

static void a_wave_keeps_one_array_for_each_step(void **state)
{
    (void)state;
    for (int periodic = 0; periodic < 2; periodic++) {
        ar_array speeds = stored(AR_SHAPE(SIDE, SIDE));
        cost spent =
            cost_of(periodic ? periodic_wave : walled_wave, speeds, stored(AR_SHAPE(SIDE, SIDE)));
        assert_in_range(spent.launches, 1, 3 * STEPS);
        assert_in_range(spent.peak_bytes, 0, (STEPS + 10) * SIDE * SIDE * 4);
    }
}

static ar_array solved(ar_array a, ar_array b)
{
    return ar_sum(ar_solve(a, b), AR_ALL_AXES);
}

static void a_solve_factorises_once(void **state)
{
    (void)state;
    ar_array a = stored(AR_SHAPE(512, 512)), b = stored(AR_SHAPE(512));
    uint64_t before = ar_get_stats().routine_calls;
    cost_of(solved, a, b);
    /* The factorisation, two solves, and the copies of `a` and `b` that they overwrite. */
    assert_in_range(ar_get_stats().routine_calls - before, 3, 5);
}

static ar_array implicit_steps(ar_array u, ar_array a)
{
    ar_scope scope = ar_scope_begin();
    for (int step = 0; step < STEPS; step++) {
        u = ar_solve(a, u);
        AR_SWEEP(scope, u);
    }
    return ar_scope_end(scope, ar_sum(u, AR_ALL_AXES));
}

static void a_loop_of_solves_keeps_few_factors(void **state)
{
    (void)state;
    cost spent = cost_of(implicit_steps, stored(AR_SHAPE(SIDE)), stored(AR_SHAPE(SIDE, SIDE)));
    assert_in_range(spent.peak_bytes, 0, 8 * SIDE * SIDE * 4);
}

static ar_array neighbours(ar_array x, ar_array sum)
{
    for (int i = 10; i < 60; i++)
        sum = ar_add(sum, ar_sin(ar_slice(x, AR_INDEX(AR_AT(i)))));
    return sum;
}

static void reading_an_element_costs_no_pass_on_the_way_back(void **state)
{
    (void)state;
    ar_array x = stored(AR_SHAPE(1 << 20));
    uint64_t before = ar_get_stats().work;
    cost_of(neighbours, x, ar_num(0));
    assert_in_range(ar_get_stats().work - before, 0, 8 << 20);
}

static ar_array gradient_of_recurrence(ar_array at, ar_array h)
{
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_array x = ar_watch(tape, at), gradient;
    ar_scope scope = ar_scope_begin();
    for (int64_t i = 1; i < ar_dim(x, 0); i++) {
        h = ar_set_slice(h, AR_INDEX(AR_AT(i)), AR_EXPR("h[i - 1] + x[i]", h, x, i));
        AR_SWEEP(scope, h);
    }
    h = ar_scope_end(scope, h);
    assert_ok(ar_grad(tape, ar_sum(ar_square(h), AR_ALL_AXES), 1, &x, &gradient));
    return ar_sum(ar_square(gradient), AR_ALL_AXES);
}

static void nor_does_writing_a_row_on_the_second_way_back(void **state)
{
    (void)state;
    uint64_t work[2];
    for (int doubled = 0; doubled < 2; doubled++) {
        ar_shape shape = AR_SHAPE(100 << doubled, 256);
        uint64_t before = ar_get_stats().work;
        cost_of(gradient_of_recurrence, stored(shape), stored(shape));
        work[doubled] = ar_get_stats().work - before;
    }
    assert_in_range(work[1], work[0], work[0] * 5 / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(logistic_regression_stores_nothing_as_large_as_its_data),
        TEST(a_potential_stores_nothing_for_a_pair),
        TEST(a_potential_shares_a_pass_with_its_gradient),
        TEST(the_adjoint_of_a_stencil_is_one_kernel),
        TEST(a_wave_keeps_one_array_for_each_step),
        TEST(a_solve_factorises_once),
        TEST(a_loop_of_solves_keeps_few_factors),
        TEST(reading_an_element_costs_no_pass_on_the_way_back),
        TEST(nor_does_writing_a_row_on_the_second_way_back),
    };
    return RUN_TESTS(tests);
}
