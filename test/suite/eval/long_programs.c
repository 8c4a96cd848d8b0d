/* Programs that never call ar_eval, or that read a value on every round. */
#include "support/harness.h"

#include <pthread.h>

static void six_hundred_arrays_add_up_as_a_chain_and_as_a_tree(void **state)
{
    (void)state;
    enum { ARRAYS = 600 };
    static ar_array terms[2 * ARRAYS];
    ar_array chain = ar_int(0);
    for (int k = 1; k <= ARRAYS; k++) {
        terms[k - 1] = ar_from_host((float[]){(float)k, (float)k}, AR_F32, AR_SHAPE(2));
        chain = ar_add(chain, terms[k - 1]);
    }
    for (size_t i = 0; i < ARRAYS - 1; i++)
        terms[ARRAYS + i] = ar_add(terms[2 * i], terms[2 * i + 1]);
    assert_values(chain, 180300, 180300);
    assert_values(terms[2 * ARRAYS - 2], 180300, 180300);
}

static void reductions_feed_two_running_totals(void **state)
{
    (void)state;
    ar_array m = ar_ones(AR_F32, AR_SHAPE(4, 3)), u = ar_zeros(AR_F32, AR_SHAPE(4)), v = u;
    for (int step = 0; step < 500; step++) {
        u = ar_add(u, ar_sum(m, AR_AXES(1)));
        v = ar_add(v, u);
    }
    assert_values(v, 375750, 375750, 375750, 375750);
    assert_values(u, 1500, 1500, 1500, 1500);
}

/* Reads the count into `*result` if that is not null. */
static void *count_to_a_million(void *result)
{
    ar_scope scope = ar_scope_begin();
    ar_array x = ar_zeros(AR_F32, AR_SCALAR_SHAPE);
    for (int step = 0; step < 1000000; step++)
        x = ar_add(x, ar_num(1));
    if (result)
        ar_to_double(x, result);
    ar_scope_end(scope, AR_NONE);
    return NULL;
}

static void a_million_ops_run_on_a_small_stack(void **state)
{
    (void)state;
    pthread_attr_t small;
    pthread_attr_init(&small);
    assert_int_equal(pthread_attr_setstacksize(&small, (size_t)256 << 10), 0);
    ar_stats before = ar_get_stats();
    double count = 0, *results[] = {&count, NULL};
    for (int i = 0; i < COUNT(results); i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, &small, count_to_a_million, results[i]), 0);
        assert_int_equal(pthread_join(thread, NULL), 0);
    }
    pthread_attr_destroy(&small);
    assert_near(count, 1000000, 0);
    assert_in_range(ar_get_stats().plans - before.plans, plans_small_work(), 10);
    assert_in_range(ar_get_stats().launches - before.launches, plans_small_work(), 2000000 / 32);
}

static void doubling_sixty_times_is_not_exponential(void **state)
{
    (void)state;
    ar_array x = ar_ones(AR_F64, AR_SHAPE(1));
    for (int step = 0; step < 60; step++)
        x = ar_add(x, x);
    assert_int_equal(launches_for(x), 1);
    assert_values(x, 0x1p60);
}

static void assert_few_kernels(ar_stats before)
{
    assert_in_range(ar_get_stats().kernels - before.kernels, 0, 10);
    assert_in_range(ar_get_stats().compilations - before.compilations, 0, 10);
}

/* With the old value left to a scope, swept, or released. */
static void reading_a_running_total_compiles_few_kernels(void **state)
{
    (void)state;
    for (int style = 0; style < 3; style++) {
        ar_stats before = ar_get_stats();
        ar_scope scope = ar_scope_begin();
        ar_array b = ar_zeros(AR_F32, AR_SHAPE(1));
        for (int step = 1; step <= 1000; step++) {
            ar_array old = b;
            b = ar_add(b, ar_num(0.25));
            if (style == 1)
                AR_SWEEP(scope, b);
            if (style == 2)
                ar_release(old);
            assert_near(read_double(ar_add(b, ar_num(1))), 1 + 0.25 * step, 0);
        }
        ar_scope_end(scope, AR_NONE);
        assert_few_kernels(before);
        assert_in_range(ar_get_stats().plans - before.plans, 0, 10);
    }
}

static void a_thousand_sizes_share_a_few_kernels(void **state)
{
    (void)state;
    ar_stats before = ar_get_stats();
    for (int k = 0; k < 1000; k++)
        assert_near(
            read_double(ar_sum(ar_mul(ar_ones(AR_F32, AR_SHAPE(k + 2)), ar_int(k)), AR_ALL_AXES)),
            k * (k + 2), 0);
    assert_few_kernels(before);
}

static int turns_taken;

static void count_turn(void)
{
    turns_taken++;
}

static void the_work_hook_runs_for_work_and_not_for_recording(void **state)
{
    (void)state;
    ar_array x = ar_ones(AR_F32, AR_SHAPE(2));
    assert_true(ar_set_work_hook(count_turn) == NULL);
    x = ar_add(x, x);
    assert_int_equal(turns_taken, 0);
    assert_values(x, 2, 2);
    int taken = turns_taken;
    assert_true(taken > 0 && ar_set_work_hook(NULL) == count_turn);
    assert_values(x, 2, 2);
    assert_int_equal(turns_taken, taken);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(six_hundred_arrays_add_up_as_a_chain_and_as_a_tree),
                                       TEST(reductions_feed_two_running_totals),
                                       TEST(a_million_ops_run_on_a_small_stack),
                                       TEST(doubling_sixty_times_is_not_exponential),
                                       TEST(reading_a_running_total_compiles_few_kernels),
                                       TEST(a_thousand_sizes_share_a_few_kernels),
                                       TEST(the_work_hook_runs_for_work_and_not_for_recording)};
    return RUN_TESTS(tests);
}
