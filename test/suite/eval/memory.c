/* Loops that never call ar_eval still run in bounded memory. */
#include "support/harness.h"

#define MEBIBYTE ((uint64_t)1 << 20)

static uint64_t in_use_before;

static void start_measuring(void)
{
    ar_reset_peak();
    in_use_before = ar_get_stats().bytes_in_use;
}

static uint64_t peak_growth(void)
{
    return ar_get_stats().peak_bytes - in_use_before;
}

static ar_array stored_ones(ar_shape shape)
{
    ar_array ones = ar_ones(AR_F32, shape);
    assert_ok(ar_eval(ones));
    return ones;
}

static void temporaries_of_different_sizes_share_buffers(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array x = stored_ones(AR_SHAPE(1 << 18));
    start_measuring();
    for (int step = 0; step < 100; step++) {
        ar_array sides = ar_add(ar_slice(x, AR_INDEX(AR_RANGE(0, -2))),
                                ar_slice(x, AR_INDEX(AR_RANGE(2, AR_END))));
        x = ar_sub(ar_mul(sides, ar_num(1.5)),
                   ar_mul(ar_slice(x, AR_INDEX(AR_RANGE(1, -1))), ar_num(2)));
        AR_SWEEP(scope, x);
    }
    assert_near(read_double(ar_sum(x, AR_ALL_AXES)), (1 << 18) - 200, 0);
    assert_in_range(peak_growth(), 0, 3 * MEBIBYTE);
    ar_scope_end(scope, AR_NONE);
}

static void work_runs_in_the_order_recorded(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array x = stored_ones(AR_SHAPE(512, 512)), total = x;
    start_measuring();
    for (int step = 0; step < 30; step++) {
        x = ar_div(x, ar_mean(x, AR_KEEP_AXES(0)));
        x = ar_div(x, ar_mean(ar_transpose(x), AR_KEEP_AXES(0)));
        total = ar_add(total, ar_mul(x, ar_max(x, AR_ALL_AXES)));
        AR_SWEEP(scope, x, total);
    }
    assert_ok(AR_EVAL(x, total));
    assert_in_range(peak_growth(), 0, 6 * MEBIBYTE);
    assert_near(read_double(ar_mean(total, AR_ALL_AXES)), 31, 0);
    ar_scope_end(scope, AR_NONE);
}

static void a_pairwise_sum_takes_linear_memory(void **state)
{
    (void)state;
    const int64_t n = 1 << 16;
    ar_array x = stored_ones(AR_SHAPE(n));
    ar_array sums = ar_sum(ar_mul(ar_reshape(x, AR_SHAPE(n, 1)), x), AR_AXES(0));
    start_measuring();
    assert_near(read_double(ar_min(sums, AR_ALL_AXES)), (double)n, 0);
    assert_in_range(peak_growth(), 0, 20 * MEBIBYTE);
}

typedef enum { TWO_TOTALS, RELEASES, MANY_RESULTS } stream_style;

/* Feeds three times the budget through, in arrays that only pending work goes on to need. */
static void assert_streams(stream_style how)
{
    enum { CHUNKS = 240 };
    ar_device_info info;
    assert_ok(ar_get_device_info(NULL, ar_get_device(), &info));
    uint64_t budget = info.memory_bytes / 64;
    int64_t size = (int64_t)(budget * 3 / CHUNKS / 4096 * 1024);
    ar_array results[CHUNKS];
    start_measuring();
    ar_scope scope = ar_scope_begin();
    ar_array least = ar_ones(AR_F32, AR_SCALAR_SHAPE), most = ar_ones(AR_F32, AR_SCALAR_SHAPE);
    for (int i = 0; i < CHUNKS; i++) {
        ar_array chunk = ar_full(ar_int(i), AR_F32, AR_SHAPE(size));
        ar_scope inner = ar_scope_begin();
        assert_ok(ar_eval(chunk));
        ar_array high = ar_max(chunk, AR_ALL_AXES);
        results[i] = how == MANY_RESULTS ? ar_retain(high) : AR_NONE;
        ar_array old = most;
        most = ar_maximum(most, high);
        least = how == TWO_TOTALS ? ar_minimum(least, ar_min(chunk, AR_ALL_AXES)) : least;
        AR_SCOPE_END(inner, least, most);
        if (how == RELEASES)
            assert_ok(ar_release(chunk) | ar_release(old));
        else
            AR_SWEEP(scope, least, most);
    }
    assert_values(most, CHUNKS - 1);
    for (int i = 0; how == MANY_RESULTS && i < CHUNKS; i++) {
        assert_values(results[i], i);
        ar_release(results[i]);
    }
    ar_scope_end(scope, AR_NONE);
    assert_in_range(peak_growth(), 0, budget + budget / 4);
}

static void streams_hold_a_bounded_backlog(void **state)
{
    (void)state;
    assert_streams(TWO_TOTALS);
    assert_streams(RELEASES);
    assert_streams(MANY_RESULTS);
}

static void a_small_view_inside_a_vast_array_is_found(void **state)
{
    (void)state;
    ar_array x = ar_from_host((float[]){0, 1, 2, 3, 4, 5, 6, 7}, AR_F32, AR_SHAPE(8));
    x = ar_reshape(ar_slice(x, AR_INDEX(AR_RANGE(2, 8))), AR_SHAPE(2, 3));
    ar_array vast = AR_CONCAT(0, ar_zeros(AR_F32, AR_SHAPE((int64_t)1 << 33, 3)), x);
    assert_values(ar_slice(ar_reshape(vast, AR_SHAPE(-1)), AR_INDEX(AR_RANGE(-7, AR_END))), 0, 2, 3,
                  4, 5, 6, 7);
}

static void a_slice_of_a_vast_expression_computes_only_itself(void **state)
{
    (void)state;
    ar_array x = ar_arange(AR_I64, 0, 1e12, 1);
    for (int i = 0; i < 40; i++)
        x = ar_add(x, ar_int(1));
    assert_values(ar_slice(x, AR_INDEX(AR_RANGE(-2, AR_END))), 1e12 + 38, 1e12 + 39);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(temporaries_of_different_sizes_share_buffers),
                                       TEST(work_runs_in_the_order_recorded),
                                       TEST(a_pairwise_sum_takes_linear_memory),
                                       TEST(streams_hold_a_bounded_backlog),
                                       TEST(a_small_view_inside_a_vast_array_is_found),
                                       TEST(a_slice_of_a_vast_expression_computes_only_itself)};
    return RUN_TESTS(tests);
}
