/* What each pattern costs in launches, kernels and memory, so that a lost fusion fails. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

static ar_rng rng;

static ar_array input(ar_shape shape)
{
    ar_array a = ar_uniform(&rng, AR_F32, shape);
    assert_ok(ar_eval(a));
    return a;
}

/* Launches that a reduction shared between work-groups takes: the portable way needs two. */
static int split_launches(void)
{
    return on_backend("opencl") && getenv("AR_OPENCL_PORTABLE") ? 2 : 1;
}

/* Evaluates, and asserts the launches and that little but the result took memory. */
static void assert_fused(ar_array a, int launches)
{
    ar_reset_peak();
    uint64_t before = ar_get_stats().bytes_in_use,
             result = (uint64_t)ar_size(a) * ar_dtype_size(ar_dtype_of(a));
    assert_int_equal(launches_for(a), launches);
    assert_in_range(ar_get_stats().peak_bytes - before, result, result + result / 16 + before / 20);
}

static void a_chain_of_elementwise_ops_is_one_launch(void **state)
{
    (void)state;
    ar_shape shape = AR_SHAPE(1 << 16);
    assert_fused(ar_add(ar_mul(input(shape), input(shape)), input(shape)), 1);
}

static void transpose_plus_itself_plus_identity_is_one_launch(void **state)
{
    (void)state;
    const int64_t n = 200;
    ar_array a = input(AR_SHAPE(n, n));
    ar_array sum = ar_add(ar_add(ar_transpose(a), a), ar_mul(ar_int(n), ar_identity(AR_F32, n)));
    assert_fused(sum, 1);
    double *x = read_doubles(a), *y = read_doubles(sum);
    for (int64_t i = 0; i < n * n; i++)
        assert_near(y[i],
                    (float)x[i % n * n + i / n] + (float)x[i] + (float)(i % n == i / n ? n : 0), 0);
    free(x);
    free(y);
}

static void a_squared_distance_stores_no_temporary(void **state)
{
    (void)state;
    ar_array d = ar_sub(input(AR_SHAPE(1 << 20)), input(AR_SHAPE(1 << 20)));
    ar_array total = ar_sum(ar_mul(d, d), AR_ALL_AXES);
    assert_fused(total, split_launches());
    assert_near(read_double(total) / (1 << 20), 1.0 / 6, 1e-3);
}

static void results_that_share_work_share_a_kernel(void **state)
{
    (void)state;
    ar_array x = input(AR_SHAPE(1 << 16)), shared = ar_erf(ar_log(ar_add(x, ar_num(1))));
    ar_array first = ar_mul(shared, x), second = ar_sub(first, shared);
    uint64_t before = ar_get_stats().launches;
    assert_ok(AR_EVAL(first, second));
    assert_int_equal(ar_get_stats().launches - before, 1);
}

static void softmax_is_one_launch(void **state)
{
    (void)state;
    ar_array a = input(AR_SHAPE(300, 1000)), e = ar_exp(ar_sub(a, ar_max(a, AR_KEEP_AXES(1))));
    ar_array softmax = ar_div(e, ar_sum(e, AR_KEEP_AXES(1)));
    assert_fused(softmax, 1);
    assert_near(read_double(ar_sum(softmax, AR_ALL_AXES)), 300, 1e-5);
}

static ar_array standardize(ar_array a, int axis)
{
    ar_array d = ar_sub(a, ar_mean(a, AR_KEEP_AXES(axis)));
    return ar_div(d, ar_sqrt(ar_mean(ar_mul(d, d), AR_KEEP_AXES(axis))));
}

static void standardizing_rows_is_one_launch_and_columns_two(void **state)
{
    (void)state;
    ar_array a = input(AR_SHAPE(8192, 256));
    for (int axis = 0; axis < 2; axis++) {
        ar_array z = standardize(a, axis);
        assert_fused(z, axis ? 1 : 1 + split_launches());
        assert_near(read_double(ar_mean(ar_square(z), AR_ALL_AXES)), 1, 1e-5);
    }
}

static void the_nearest_centre_never_stores_the_distances(void **state)
{
    (void)state;
    ar_array points = input(AR_SHAPE(4096, 16)),
             centres = ar_slice(points, AR_INDEX(AR_RANGE(0, 64)));
    ar_array d = ar_sub(ar_slice(points, AR_INDEX(AR_ALL, AR_NEWAXIS)), centres);
    ar_array nearest = ar_argmin(ar_sum(ar_mul(d, d), AR_AXES(2)), AR_AXES(1));
    assert_fused(nearest, 1);
    assert_values(ar_slice(nearest, AR_INDEX(AR_STEP(0, 64, 21))), 0, 21, 42, 63);
}

static ar_array smooth(ar_array u)
{
    ar_array up = ar_slice(u, AR_INDEX(AR_RANGE(0, -2), AR_RANGE(1, -1))),
             down = ar_slice(u, AR_INDEX(AR_RANGE(2, AR_END), AR_RANGE(1, -1)));
    ar_array left = ar_slice(u, AR_INDEX(AR_RANGE(1, -1), AR_RANGE(0, -2))),
             right = ar_slice(u, AR_INDEX(AR_RANGE(1, -1), AR_RANGE(2, AR_END)));
    return ar_mul(ar_num(0.25), ar_add(ar_add(ar_add(up, down), left), right));
}

/* For each of `here`, the sum over `there` of the offset over its softened square. */
static ar_array pulls(ar_array here, ar_array there)
{
    ar_array apart = ar_sub(there, ar_expand_dims(here, AR_AXES(1)));
    ar_array square = ar_add(ar_sum(ar_mul(apart, apart), AR_KEEP_AXES(2)), ar_num(0.25));
    return ar_sum(ar_div(ar_mul(ar_num(0.001), apart), square), AR_AXES(1));
}

static void forces_between_all_pairs_store_nothing_for_a_pair(void **state)
{
    (void)state;
    enum { HERE = 1100, THERE = 1001 };
    ar_array here = input(AR_SHAPE(HERE, 3)), there = input(AR_SHAPE(THERE, 3));
    ar_array total = pulls(here, there);
    ar_reset_peak();
    assert_in_range(launches_for(total), 1, 1 + split_launches());
    assert_in_range(ar_get_stats().peak_bytes, 0, sizeof(float) * HERE * THERE / 4);
    assert_shape(total, HERE, 3);
    double *x = read_doubles(here), *y = read_doubles(there), *found = read_doubles(total);
    for (int i = 0; i < 3 * HERE; i++) {
        double wanted = 0;
        for (int j = 0; j < 3 * THERE; j += 3) {
            double square = 0.25;
            for (int k = 0; k < 3; k++)
                square += (y[j + k] - x[i - i % 3 + k]) * (y[j + k] - x[i - i % 3 + k]);
            wanted += 0.001 * (y[j + i % 3] - x[i]) / square;
        }
        assert_near(found[i], wanted, 1e-5);
    }
    free(x);
    free(y);
    free(found);
}

static void weighted_components_reduce_as_stored_ones_do(void **state)
{
    (void)state;
    ar_array weights = ar_add(input(AR_SHAPE(1024, 1, 1)), input(AR_SHAPE(1030, 1)));
    ar_array terms =
        ar_astype(ar_mul(weights, ar_mul(input(AR_SHAPE(1030, 2)), ar_num(99))), AR_I32);
    ar_array lazy[] = {ar_argmax(terms, AR_KEEP_AXES(0)), ar_sum(terms, AR_AXES(0, 1))};
    assert_ok(AR_EVAL(lazy[0], lazy[1]));
    assert_ok(ar_eval(terms));
    ar_array stored[] = {ar_argmax(terms, AR_KEEP_AXES(0)), ar_sum(terms, AR_AXES(0, 1))};
    assert_shape(lazy[0], 1, 1030, 2);
    assert_shape(lazy[1], 2);
    assert_values(ar_all(ar_logical_and(ar_equal(lazy[0], stored[0]), ar_equal(lazy[1], stored[1])),
                         AR_ALL_AXES),
                  1);
}

/* The grid is too small for steps to share a kernel on any device. */
static void a_stencil_is_one_launch_a_step(void **state)
{
    (void)state;
    ar_array u = input(AR_SHAPE(127, 127));
    assert_fused(smooth(u), 1);
    uint64_t kernels = ar_get_stats().kernels;
    for (int step = 0; step < 25; step++)
        u = smooth(u);
    assert_int_equal(launches_for(u), 25);
    assert_in_range(ar_get_stats().kernels - kernels, 0, 2);
}

static void a_dead_input_is_overwritten(void **state)
{
    (void)state;
    ar_array x = input(AR_SHAPE(1 << 16)), y = ar_add(ar_mul(x, ar_num(0)), ar_num(3));
    ar_scope scope = ar_scope_begin();
    ar_array old = ar_from_host((float[1 << 16]){5}, AR_F32, AR_SHAPE(1 << 16));
    ar_array next = ar_scope_end(scope, ar_add(old, y));
    ar_reset_peak();
    uint64_t before = ar_get_stats().bytes_in_use;
    assert_ok(ar_eval(next));
    assert_int_equal(ar_get_stats().peak_bytes, before);
    assert_values(ar_slice(next, AR_INDEX(AR_RANGE(0, 2))), 8, 3);
}

/* Reads the result of one launch, which on a GPU must load vectors of four. */
static double *read_in_vectors(ar_array a)
{
    char *source = ar_explain(a, AR_EXPLAIN_SOURCE);
    assert_true(source && (on_backend("cpu") || strstr(source, "= *(GLOBAL float4 *)(b")));
    free(source);
    assert_int_equal(launches_for(a), 1);
    return read_doubles(a);
}

static void rolled_rows_keep_their_vectors_in_tiles_and_sums(void **state)
{
    (void)state;
    enum { N = 36 };
    ar_array x = ar_reshape(ar_arange(AR_F32, 0, N * N, 1), AR_SHAPE(N, N));
    assert_ok(ar_eval(x));
    double *tiled = read_in_vectors(ar_add(ar_roll(x, AR_AXES(0), AR_SHAPE(5)), ar_transpose(x)));
    double *sums = read_in_vectors(ar_sum(ar_roll(x, AR_AXES(0), AR_SHAPE(5)), AR_AXES(1)));
    for (int row = 0; row < N; row++) {
        int first = (row + N - 5) % N * N;
        for (int column = 0; column < N; column++)
            assert_near(tiled[row * N + column], first + column + column * N + row, 0);
        assert_near(sums[row], N * (first + (N - 1) / 2.0), 0);
    }
    free(tiled);
    free(sums);
}

static void the_plan_is_explained_before_it_runs(void **state)
{
    (void)state;
    ar_array z = standardize(input(AR_SHAPE(8, 256)), 1);
    uint64_t before = ar_get_stats().launches;
    char *text = ar_explain(z, AR_EXPLAIN_TEXT);
    assert_true(text && strstr(text, "1 launch\n") == text &&
                strstr(text, "kernel over 8, reducing 256"));
    free(text);
    assert_int_equal(ar_get_stats().launches, before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_chain_of_elementwise_ops_is_one_launch),
                                       TEST(transpose_plus_itself_plus_identity_is_one_launch),
                                       TEST(a_squared_distance_stores_no_temporary),
                                       TEST(results_that_share_work_share_a_kernel),
                                       TEST(softmax_is_one_launch),
                                       TEST(standardizing_rows_is_one_launch_and_columns_two),
                                       TEST(the_nearest_centre_never_stores_the_distances),
                                       TEST(forces_between_all_pairs_store_nothing_for_a_pair),
                                       TEST(weighted_components_reduce_as_stored_ones_do),
                                       TEST(a_stencil_is_one_launch_a_step),
                                       TEST(a_dead_input_is_overwritten),
                                       TEST(rolled_rows_keep_their_vectors_in_tiles_and_sums),
                                       TEST(the_plan_is_explained_before_it_runs)};
    return RUN_TESTS(tests);
}
