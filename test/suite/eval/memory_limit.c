/* Under a cap on the pool, room is made where it can be, and a failure loses nothing. */
#include "support/harness.h"

#include <stdlib.h>

#define MEBIBYTE ((uint64_t)1 << 20)
#define FLOATS(mebibytes) ((int64_t)(mebibytes) << 18)

static float *host_ones;

static void set_limit(uint64_t mebibytes)
{
    uint64_t bytes;
    assert_ok(ar_set_memory_limit(NULL, ar_get_device(), mebibytes * MEBIBYTE));
    assert_ok(ar_get_memory_limit(NULL, ar_get_device(), &bytes));
    assert_int_equal(bytes, mebibytes * MEBIBYTE);
}

static void assert_pool_within(uint64_t mebibytes)
{
    ar_stats stats = ar_get_stats();
    assert_in_range(stats.bytes_in_use + stats.bytes_cached, 0, mebibytes * MEBIBYTE);
}

static ar_array uploaded(int mebibytes)
{
    return ar_from_host(host_ones, AR_F32, AR_SHAPE(FLOATS(mebibytes)));
}

static ar_array taken(int mebibytes)
{
    ar_array ones = ar_ones(AR_F32, AR_SHAPE(FLOATS(mebibytes)));
    assert_ok(ar_eval(ones));
    return ones;
}

static double largest(ar_array a)
{
    return read_double(ar_max(a, AR_ALL_AXES));
}

static void a_stream_of_uploads_fits(void **state)
{
    (void)state;
    set_limit(512);
    ar_array total = ar_zeros(AR_F32, AR_SHAPE(FLOATS(64)));
    for (int round = 0; round < 100; round++) {
        ar_array chunk = uploaded(64), old = total;
        total = ar_add(total, chunk);
        assert_ok(ar_release(chunk) | ar_release(old));
        assert_pool_within(512);
    }
    assert_near(largest(total), 100, 0);
}

static void only_what_cannot_fit_fails(void **state)
{
    (void)state;
    set_limit(120);
    assert_pool_within(120);
    assert_ok(ar_release(taken(100)));
    ar_array first = taken(50), second = taken(60);
    ar_array third = ar_full(ar_int(3), AR_F32, AR_SHAPE(FLOATS(60)));
    assert_pool_within(120);
    assert_fails(ar_eval(third), AR_ERR_MEMORY, "ar_eval", "limit of 125829120 bytes",
                 "AR_MEMORY_LIMIT", "62914560 bytes asked for", "115343360 in use", "0 cached");
    assert_error(uploaded(60), AR_ERR_MEMORY, "ar_from_host", "62914560 bytes asked for");
    assert_true(largest(first) == 1 && largest(second) == 1);
    assert_ok(ar_release(second));
    assert_ok(ar_eval(third));
    assert_near(largest(third), 3, 0);
}

/* What is pinned here is below the budget, so only the shortage can free it. */
static void pending_work_makes_room(void **state)
{
    (void)state;
    for (int by_upload = 0; by_upload < 2; by_upload++) {
        ar_scope scope = ar_scope_begin();
        set_limit(129);
        taken(64);
        ar_array pinned = uploaded(1), peak = ar_max(pinned, AR_ALL_AXES);
        assert_ok(ar_release(pinned));
        ar_array spare = ar_from_host(host_ones, AR_F32, AR_SHAPE(1));
        uint64_t launches = ar_get_stats().launches;
        assert_ok(by_upload ? ar_check(uploaded(64)) : ar_check(taken(64)));
        assert_true(ar_get_stats().launches > launches + !by_upload);
        assert_int_equal(launches_for(peak), 0);
        assert_values(peak, 1);
        assert_values(spare, 1);
        ar_scope_end(scope, AR_NONE);
    }
}

static ar_status run_loop(ar_scope scope, bool sweeps)
{
    ar_array x = uploaded(1);
    ar_status status = AR_OK;
    for (int round = 0; round < 50 && status == AR_OK; round++) {
        x = ar_add(x, uploaded(1));
        status = ar_eval(x);
        if (sweeps)
            AR_SWEEP(scope, x);
    }
    return status;
}

static void a_loop_that_forgets_to_sweep_is_told(void **state)
{
    (void)state;
    set_limit(16);
    ar_scope scope = ar_scope_begin();
    assert_fails(run_loop(scope, false), AR_ERR_MEMORY, "open scopes hold 16777216 bytes",
                 "AR_SWEEP");
    AR_SWEEP(scope);
    assert_ok(run_loop(scope, true));
    AR_SWEEP(scope);
    ar_array hoard = ar_retain(uploaded(16));
    AR_SWEEP(scope);
    assert_error(uploaded(1), AR_ERR_MEMORY, "outside any scope hold 16777216", "ar_release");
    assert_ok(ar_release(hoard));
    ar_scope_end(scope, AR_NONE);
}

static void the_budget_and_the_plans_follow_the_limit(void **state)
{
    (void)state;
    set_limit(64);
    ar_reset_peak();
    ar_scope scope = ar_scope_begin();
    ar_array total = uploaded(1);
    for (int round = 0; round < 30; round++) {
        total = ar_add(total, uploaded(1));
        AR_SWEEP(scope, total);
    }
    assert_near(largest(total), 31, 0);
    assert_in_range(ar_get_stats().peak_bytes, 0, 5 * MEBIBYTE);
    uint64_t plans = ar_get_stats().plans;
    largest(total);
    largest(total);
    set_limit(0);
    uint64_t again = ar_get_stats().plans;
    largest(total);
    assert_true(again <= plans + 1 && ar_get_stats().plans == again + 1);
    ar_scope_end(scope, AR_NONE);
}

static void a_limit_below_what_is_in_use_only_refuses_more(void **state)
{
    (void)state;
    set_limit(0);
    ar_array held = uploaded(4), dropped = uploaded(1);
    set_limit(2);
    assert_ok(ar_release(dropped));
    assert_error(uploaded(1), AR_ERR_MEMORY, "limit of 2097152");
    assert_near(read_element(held, 7), 1, 0);
    assert_fails(ar_set_memory_limit(NULL, 99, 1), AR_ERR_DEVICE, "ar_set_memory_limit", "99");
    assert_fails(ar_get_memory_limit(NULL, 0, NULL), AR_ERR_ARGUMENT, "null");
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_stream_of_uploads_fits),
                                       TEST(only_what_cannot_fit_fails),
                                       TEST(pending_work_makes_room),
                                       TEST(a_loop_that_forgets_to_sweep_is_told),
                                       TEST(the_budget_and_the_plans_follow_the_limit),
                                       TEST(a_limit_below_what_is_in_use_only_refuses_more)};
    host_ones = malloc(64 * MEBIBYTE);
    for (int64_t i = 0; host_ones && i < FLOATS(64); i++)
        host_ones[i] = 1;
    int status = RUN_TESTS(tests);
    free(host_ones);
    return status;
}
