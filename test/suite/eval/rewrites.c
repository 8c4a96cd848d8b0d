/* What the rewrite rules must not change: values, and the inputs of values that stay pending. Nor
 * may a plan depend on what other threads do while its ops are recorded. */
#include "support/harness.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { BODIES = 1100, SIDE = 48, RECORDINGS = 24 };

static ar_rng rng;

static ar_array input(ar_shape shape)
{
    ar_array a = ar_uniform(&rng, AR_F32, shape);
    assert_ok(ar_eval(a));
    return a;
}

static void assert_same_bits(ar_array a, ar_array b)
{
    double *first = read_doubles(a), *second = read_doubles(b);
    assert_int_equal(ar_size(a), ar_size(b));
    assert_memory_equal(first, second, (size_t)ar_size(a) * sizeof(double));
    free(first);
    free(second);
}

/* Small whole numbers, whose sums are exact in any order. */
static ar_array digits(ar_shape shape)
{
    ar_array a = ar_floor(ar_mul(ar_uniform(&rng, AR_F32, shape), ar_num(4)));
    assert_ok(ar_eval(a));
    return a;
}

/* The components lie along `axis`, and the other bodies along `others`. */
static void check_components(ar_shape here, ar_shape there, int axis, int others)
{
    ar_scope scope = ar_scope_begin();
    ar_array first = digits(here), apart = ar_sub(digits(there), first);
    ar_array weights = ar_sum(ar_mul(apart, apart), AR_KEEP_AXES(axis));
    ar_array split = ar_sum(ar_mul(apart, weights), AR_AXES(others));
    ar_reset_peak();
    assert_ok(ar_eval(split));
    assert_in_range(ar_get_stats().peak_bytes, 0, BODIES * BODIES);
    assert_ok(ar_eval(weights));
    assert_same_bits(split, ar_sum(ar_mul(apart, weights), AR_AXES(others)));
    ar_scope_end(scope, AR_NONE);
}

static void components_may_lie_along_any_short_axis(void **state)
{
    (void)state;
    check_components(AR_SHAPE(BODIES, 1, 5), AR_SHAPE(1, BODIES, 5), 2, 1);
    check_components(AR_SHAPE(3, BODIES, 1), AR_SHAPE(3, 1, BODIES), 0, 2);
}

/* In f64 the sums of these terms are exact. */
static void check_total(ar_shape here, ar_shape there)
{
    ar_scope scope = ar_scope_begin();
    ar_array apart = ar_astype(ar_sub(digits(there), digits(here)), AR_F64), totals[2][3];
    for (int stored = 0; stored < 2; stored++) {
        totals[stored][0] = ar_sum(ar_mul(apart, apart), AR_ALL_AXES);
        totals[stored][1] = ar_min(apart, AR_ALL_AXES);
        totals[stored][2] = ar_sum(ar_less(apart, ar_int(1)), AR_ALL_AXES);
        assert_ok(ar_eval_many(3, totals[stored]));
        assert_ok(ar_eval(apart));
    }
    for (int i = 0; i < 3; i++)
        assert_same_bits(totals[0][i], totals[1][i]);
    ar_scope_end(scope, AR_NONE);
}

static void a_total_over_pairs_has_every_term_once(void **state)
{
    (void)state;
    check_total(AR_SHAPE(2051, 1), AR_SHAPE(2049));
    check_total(AR_SHAPE(1, 3, 700, 1, 1), AR_SHAPE(3, 1, 501, 4));
}

static void a_view_that_a_product_looks_through_keeps_its_value(void **state)
{
    (void)state;
    ar_array stored = digits(AR_SHAPE(SIDE, SIDE)), b = digits(AR_SHAPE(SIDE, SIDE));
    ar_array source = ar_negative(stored);
    assert_ok(ar_eval(source));
    ar_array turned = ar_transpose(source);
    ar_array result = ar_matmul(ar_matmul(turned, b), b);
    assert_ok(ar_release(source));
    assert_ok(ar_eval(result));
    assert_same_bits(turned, ar_negative(ar_transpose(stored)));
    assert_same_bits(result, ar_matmul(ar_matmul(turned, b), b));
}

static ar_array bodies, matrix, line;

static ar_array forces(void)
{
    ar_array apart = ar_sub(bodies, ar_expand_dims(bodies, AR_AXES(1)));
    ar_array square = ar_add(ar_sum(ar_mul(apart, apart), AR_KEEP_AXES(2)), ar_num(0.25));
    return ar_sum(ar_div(apart, square), AR_AXES(1));
}

static ar_array transposed_product(void)
{
    return ar_matmul(ar_transpose(matrix), matrix);
}

static ar_array element_past_an_update(void)
{
    return ar_slice(ar_set_slice(line, AR_INDEX(AR_AT(500)), ar_num(1)), AR_INDEX(AR_AT(700)));
}

static atomic_int rounds;
static atomic_bool stop;

/* Spends nearly all of its time within a flush. */
static void *keep_evaluating(void *argument)
{
    ar_scope scope = ar_scope_begin();
    for (; !stop; rounds++) {
        ar_eval(ar_sum(ar_sin(*(ar_array *)argument), AR_ALL_AXES));
        ar_scope_sweep(scope, 0, NULL);
    }
    ar_scope_end(scope, AR_NONE);
    return NULL;
}

static void record_beside_another_thread(ar_array (*record)(void), ar_array results[RECORDINGS])
{
    pthread_t thread;
    rounds = 0;
    stop = false;
    assert_int_equal(pthread_create(&thread, NULL, keep_evaluating, &line), 0);
    for (int i = 0; i < RECORDINGS; i++) {
        while (rounds <= i)
            sched_yield();
        results[i] = record();
    }
    stop = true;
    assert_int_equal(pthread_join(thread, NULL), 0);
}

static void another_thread_changes_no_plan_and_no_bit(void **state)
{
    (void)state;
    ar_array (*const programs[])(void) = {forces, transposed_product, element_past_an_update};
    bodies = input(AR_SHAPE(BODIES, 3));
    matrix = input(AR_SHAPE(SIDE, SIDE));
    line = input(AR_SHAPE(1 << 18));
    for (int p = 0; p < COUNT(programs); p++) {
        ar_array alone = programs[p](), beside[RECORDINGS];
        record_beside_another_thread(programs[p], beside);
        char *expected = ar_explain(alone, AR_EXPLAIN_TEXT);
        for (int i = 0; i < RECORDINGS; i++) {
            char *found = ar_explain(beside[i], AR_EXPLAIN_TEXT);
            /* The direct tier reads an element at once, if the device is free. */
            if (plans_small_work() || programs[p] != element_past_an_update)
                assert_string_equal(found, expected);
            free(found);
        }
        free(expected);
        assert_same_bits(beside[RECORDINGS - 1], alone);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(components_may_lie_along_any_short_axis),
        TEST(a_total_over_pairs_has_every_term_once),
        TEST(a_view_that_a_product_looks_through_keeps_its_value),
        TEST(another_thread_changes_no_plan_and_no_bit),
    };
    return RUN_TESTS(tests);
}
