/* Loops that would need an eval, were it not for the flushes that nobody asks for. Unless they say
 * otherwise they release each handle as Python would, and use no scope. */
#include "support/draw.h"
#include "support/harness.h"

#include <math.h>

#define MEBIBYTE ((uint64_t)1 << 20)
#define UNSCOPED(function) cmocka_unit_test_teardown(function, lift_limit)

static int lift_limit(void **state)
{
    (void)state;
    return ar_set_memory_limit(NULL, ar_get_device(), 0) != AR_OK;
}

static ar_stats begin_counting(void)
{
    ar_reset_peak();
    return ar_get_stats();
}

static uint64_t peak_since(ar_stats before)
{
    return ar_get_stats().peak_bytes - before.bytes_in_use;
}

/* Ends the scope, and puts the value in a variable that none owns. */
static void assign(ar_scope scope, ar_array *variable, ar_array value)
{
    assert_ok(ar_assign(variable, value));
    ar_scope_end(scope, AR_NONE);
}

#define ASSIGN(variable, value)                                                                    \
    do {                                                                                           \
        ar_scope statement = ar_scope_begin();                                                     \
        assign(statement, &(variable), value);                                                     \
    } while (0)

static double read_once(ar_array a)
{
    double value = read_double(a);
    assert_ok(ar_release(a));
    return value;
}

static ar_array smoothed(ar_array u)
{
    ar_array down = ar_roll(u, AR_AXES(0), AR_SHAPE(1)),
             right = ar_roll(u, AR_AXES(1), AR_SHAPE(1));
    return ar_mul(ar_num(0.5), ar_add(down, right));
}

/* A single 1 spreads as the binomial distribution. */
static ar_array spike(int64_t rows, int64_t columns)
{
    ar_array places = ar_arange(AR_F64, 0, (double)(rows * columns), 1);
    return ar_reshape(ar_astype(ar_equal(places, ar_int(0)), AR_F64), AR_SHAPE(rows, columns));
}

static double binomial_peak(int steps)
{
    int half = steps / 2;
    return exp(lgamma(steps + 1) - lgamma(half + 1) - lgamma(steps - half + 1) - steps * log(2));
}

static void a_log_of_maxima_holds_no_old_state(void **state)
{
    (void)state;
    enum { STEPS = 400, GRID_BYTES = 512 * 256 * 8 };
    for (int capped = 0; capped < 2; capped++) {
        assert_ok(ar_set_memory_limit(NULL, ar_get_device(), (uint64_t)GRID_BYTES * 8 * capped));
        ar_stats before = begin_counting();
        ar_array u = AR_NONE, maxima[STEPS];
        ASSIGN(u, spike(512, 256));
        for (int step = 0; step < STEPS; step++) {
            ASSIGN(u, smoothed(u));
            maxima[step] = ar_max(u, AR_ALL_AXES);
        }
        for (int step = STEPS - 1; step >= 0; step--)
            assert_near(read_once(maxima[step]), binomial_peak(step + 1), 1e-10);
        assert_ok(ar_release(u));
        assert_in_range(peak_since(before), 0, 4 * GRID_BYTES);
        assert_in_range(ar_get_stats().launches - before.launches, 0, 3 * STEPS);
    }
}

static void a_history_is_stored_in_place_of_the_states(void **state)
{
    (void)state;
    if (!plans_small_work())
        skip();
    ar_array u = AR_NONE, changes[8];
    ASSIGN(u, ar_eye(AR_F32, 256, 256, 0));
    assert_ok(ar_eval(u));
    ar_stats before = begin_counting();
    for (int step = 0; step < COUNT(changes); step++) {
        changes[step] = AR_NONE;
        ASSIGN(changes[step], ar_sub(smoothed(u), u));
        ASSIGN(u, ar_add(u, changes[step]));
    }
    assert_ok(ar_eval(u));
    assert_in_range(peak_since(before), 0, (COUNT(changes) + 2) * 256 * 256 * 4);
    for (int step = 0; step < COUNT(changes); step++) {
        assert_int_equal(launches_for(changes[step]), 0);
        assert_ok(ar_release(changes[step]));
    }
    assert_ok(ar_release(u));
}

static void a_total_of_states_holds_few_of_them(void **state)
{
    (void)state;
    enum { STEPS = 48, GRID_BYTES = 1024 * 512 * 8 };
    ar_stats before = begin_counting();
    ar_array u = AR_NONE, total = AR_NONE;
    ASSIGN(u, spike(1024, 512));
    ASSIGN(total, u);
    for (int step = 1; step < STEPS; step++) {
        ASSIGN(u, smoothed(u));
        ASSIGN(total, ar_add(total, u));
    }
    assert_near(read_once(ar_sum(u, AR_ALL_AXES)), 1, 1e-12);
    assert_near(read_once(ar_sum(total, AR_ALL_AXES)), STEPS, 1e-12);
    assert_ok(ar_release(u) | ar_release(total));
    assert_in_range(peak_since(before), 0, 6L * GRID_BYTES + MEBIBYTE);
}

static void rows_whose_loss_is_logged_are_updated_in_place(void **state)
{
    (void)state;
    enum { STEPS = 600, ROWS = 50000, WIDTH = 32, PICKED = 64 };
    static double expected[ROWS], losses[STEPS];
    ar_stats before = begin_counting();
    ar_array table = ar_ones(AR_F64, AR_SHAPE(ROWS, WIDTH)), logged[STEPS];
    assert_ok(ar_eval(table));
    for (int row = 0; row < ROWS; row++)
        expected[row] = 1;
    for (int step = 0; step < STEPS; step++) {
        int64_t rows[PICKED];
        for (int i = 0; i < PICKED; i++) {
            rows[i] = i * (ROWS / PICKED) + draw() % (ROWS / PICKED);
            losses[step] += WIDTH * expected[rows[i]] * expected[rows[i]];
            expected[rows[i]] *= 0.9;
        }
        ar_scope scope = ar_scope_begin();
        ar_index picked = AR_INDEX(AR_ARRAY(ar_from_host(rows, AR_I64, AR_SHAPE(PICKED))));
        ar_array e = ar_slice(table, picked);
        logged[step] = ar_retain(ar_sum(ar_mul(e, e), AR_ALL_AXES));
        assign(scope, &table, ar_set_slice(table, picked, ar_mul(e, ar_num(0.9))));
    }
    for (int step = STEPS - 1; step >= 0; step--)
        assert_near(read_once(logged[step]), losses[step], 1e-12);
    assert_ok(ar_release(table));
    assert_in_range(peak_since(before), 0, 8L * ROWS * WIDTH + 2L * MEBIBYTE);
}

static void a_long_run_of_updates_is_cut_without_a_copy(void **state)
{
    (void)state;
    ar_stats before = begin_counting();
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(1 << 20)), one = ar_num(1);
    assert_ok(ar_eval(a));
    for (int step = 1; step <= 2000; step++)
        ASSIGN(a, ar_set_slice(a, AR_INDEX(AR_AT(step)), one));
    assert_near(read_once(ar_sum(a, AR_ALL_AXES)), 2000, 0);
    assert_ok(ar_release(a) | ar_release(one));
    assert_in_range(peak_since(before), 0, 5 * MEBIBYTE);
}

enum { SIDE = 600, MATRIX_BYTES = SIDE * SIDE * 8 };

static ar_array differences(int64_t side)
{
    ar_array x = ar_arange(AR_F64, 0, (double)side, 1);
    return ar_sub(ar_expand_dims(x, AR_AXES(1)), x);
}

static ar_array kernel_matrix(int64_t side)
{
    return ar_exp(ar_negative(ar_square(ar_sin(differences(side)))));
}

/* The work of a power iteration, whose last eigenvalue is given too. */
static uint64_t iterate(bool stored, bool reads, double *eigenvalue)
{
    ar_stats before = begin_counting();
    ar_array k = AR_NONE, v = ar_ones(AR_F64, AR_SHAPE(SIDE)), most = AR_NONE;
    ASSIGN(k, kernel_matrix(SIDE));
    assert_ok(stored ? ar_eval(k) : AR_OK);
    for (int step = 0; step < 60; step++) {
        ASSIGN(v, ar_matmul(k, v));
        ASSIGN(most, ar_max(v, AR_ALL_AXES));
        ASSIGN(v, ar_div(v, reads ? ar_num(read_double(most)) : most));
    }
    *eigenvalue = read_once(most);
    assert_ok(ar_release(k) | ar_release(v));
    assert_in_range(peak_since(before), 0, MATRIX_BYTES + MEBIBYTE);
    return ar_get_stats().work - before.work;
}

static void a_costly_matrix_that_is_used_often_is_stored(void **state)
{
    (void)state;
    double expected, found;
    uint64_t least = iterate(true, true, &expected);
    for (int variant = 0; variant < 4; variant++) {
        assert_ok(
            ar_set_memory_limit(NULL, ar_get_device(), (uint64_t)MATRIX_BYTES * 5 * (variant / 2)));
        assert_in_range(iterate(false, variant % 2, &found), least / 2, least * 3 / 2);
        assert_near(found, expected, 1e-12);
    }
}

static void assert_stays_lazy(ar_array matrix, ar_index part)
{
    ar_stats before = begin_counting();
    for (int round = 0; round < 12; round++)
        assert_true(read_double(ar_max(ar_slice(matrix, part), AR_ALL_AXES)) > 0);
    assert_in_range(peak_since(before), 0, MATRIX_BYTES / 8);
}

static void what_is_cheap_or_read_in_part_or_vast_is_not_stored(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    assert_stays_lazy(differences(SIDE), AR_INDEX(AR_ALL));
    assert_stays_lazy(kernel_matrix(SIDE), AR_INDEX(AR_AT(5)));
    assert_ok(ar_set_memory_limit(NULL, ar_get_device(), 2 * (uint64_t)MATRIX_BYTES));
    assert_stays_lazy(kernel_matrix(SIDE), AR_INDEX(AR_ALL));
    ar_scope_end(scope, AR_NONE);
}

/* A product takes some milliseconds, or on a GPU some hundreds of microseconds. */
static int64_t costly_side(void)
{
    ar_device_info info;
    assert_ok(ar_get_device_info(NULL, ar_get_device(), &info));
    return (int64_t)cbrt(info.compute_units *
                         (on_backend("cuda") || info.is_gpu ? 0x1p30 : 0x1p27));
}

static void costly_steps_run_a_few_at_a_time(void **state)
{
    (void)state;
    enum { STEPS = 40 };
    int64_t side = costly_side();
    ar_array u = ar_full(ar_num(1.0 / (double)side), AR_F32, AR_SHAPE(side, side)), v = AR_NONE;
    for (int accumulates = 0; accumulates < 2; accumulates++) {
        ASSIGN(v, ar_ones_like(u));
        assert_ok(AR_EVAL(u, v));
        uint64_t start = ar_get_stats().routine_calls;
        double expected = 1;
        for (uint64_t step = 1; step <= STEPS; step++) {
            ASSIGN(v, accumulates ? ar_add(v, ar_matmul(u, u)) : ar_tanh(ar_matmul(v, u)));
            expected = accumulates ? expected + 1.0 / (double)side : tanh(expected);
            assert_in_range(step - (ar_get_stats().routine_calls - start), 0, 10);
        }
        assert_near(read_once(ar_max(v, AR_ALL_AXES)), expected, 1e-3);
    }
    assert_ok(ar_release(u) | ar_release(v));
}

static void sums_over_all_pairs_wait_for_each_other(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array apart = differences(1 << 22), weights = ar_exp(apart);
    uint64_t launches = ar_get_stats().launches;
    for (int axis = 1; axis <= 3; axis++)
        assert_ok(ar_check(ar_sum(ar_mul(weights, ar_add(apart, ar_int(axis))), AR_AXES(1))));
    assert_int_equal(ar_get_stats().launches, launches);
    ar_scope_end(scope, AR_NONE);
}

/* Two fields that feed each other, with a source that changes and a log that nothing reads. */
static ar_array coupled_fields(int steps, bool evaluates, ar_stats *counts)
{
    ar_array u = AR_NONE, v = AR_NONE, peak = AR_NONE;
    ASSIGN(u, spike(130, 130));
    ASSIGN(v, ar_add(u, u));
    assert_ok(AR_EVAL(u, v));
    ar_stats before = ar_get_stats();
    for (int step = 0; step < steps; step++) {
        ASSIGN(u, ar_add(smoothed(u), ar_mul(ar_mean(v, AR_KEEP_AXES(0)), ar_num(1e-3))));
        ASSIGN(v, ar_sub(smoothed(v), ar_mul(ar_mean(u, AR_KEEP_AXES(1)), ar_num(step * 1e-6))));
        ASSIGN(peak, ar_max(u, AR_ALL_AXES));
        if (evaluates)
            assert_ok(AR_EVAL(u, v));
    }
    assert_ok(AR_EVAL(u, v));
    ar_stats after = ar_get_stats();
    *counts = (ar_stats){.plans = after.plans - before.plans,
                         .plan_hits = after.plan_hits - before.plan_hits,
                         .launches = after.launches - before.launches,
                         .replays = after.replays - before.replays};
    ar_release(peak);
    ar_release(v);
    return u;
}

static void a_loop_is_cut_at_whole_periods(void **state)
{
    (void)state;
    ar_stats lazy, stepwise;
    ar_array u = coupled_fields(400, false, &lazy), expected = coupled_fields(400, true, &stepwise);
    assert_in_range(lazy.plans, 2, 4);
    assert_in_range(lazy.plan_hits, 8, 40);
    assert_in_range(lazy.launches, 1, stepwise.launches + stepwise.launches / 20);
    assert_true(lazy.replays || !on_backend("cuda"));
    ar_scope scope = ar_scope_begin();
    assert_near(read_double(ar_max(ar_abs(ar_sub(u, expected)), AR_ALL_AXES)), 0, 1e-14);
    ar_scope_end(scope, AR_NONE);
    ar_release(u);
    ar_release(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNSCOPED(a_log_of_maxima_holds_no_old_state),
        UNSCOPED(a_history_is_stored_in_place_of_the_states),
        UNSCOPED(a_total_of_states_holds_few_of_them),
        UNSCOPED(rows_whose_loss_is_logged_are_updated_in_place),
        UNSCOPED(a_long_run_of_updates_is_cut_without_a_copy),
        UNSCOPED(a_costly_matrix_that_is_used_often_is_stored),
        UNSCOPED(what_is_cheap_or_read_in_part_or_vast_is_not_stored),
        UNSCOPED(a_loop_is_cut_at_whole_periods),
        UNSCOPED(costly_steps_run_a_few_at_a_time),
        UNSCOPED(sums_over_all_pairs_wait_for_each_other)};
    return RUN_TESTS(tests);
}
