/* The direct tier: small work runs as commands, with no plan. The debugging mode always plans, so
 * it is what the tier is compared with. */
#include "support/draw.h"
#include "support/harness.h"
#include "support/random_graph.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 200, SIZE = SIDE * SIDE, BLOCK = 24 };

static double model[SIDE][SIDE], actual[SIDE][SIDE];

static ar_array upload_model(void)
{
    for (int n = 0; n < SIZE; n++)
        model[n / SIDE][n % SIDE] = draw() % 100 / 100.0 + (n / SIDE == n % SIDE ? SIDE : 0);
    return ar_from_host(model, AR_F64, AR_SHAPE(SIDE, SIDE));
}

static void assert_is_model(ar_array a, double tolerance)
{
    assert_ok(ar_to_host(a, actual, sizeof actual));
    for (int n = 0; n < SIZE; n++)
        assert_near(actual[n / SIDE][n % SIDE], model[n / SIDE][n % SIDE], tolerance);
}

static ar_stats begin_counting(void)
{
    ar_reset_peak();
    return ar_get_stats();
}

static void assert_nothing_was_copied(ar_stats before)
{
    assert_in_range(ar_get_stats().peak_bytes - before.bytes_in_use, 0, sizeof model / 2);
}

static ar_array element(ar_array a, int i, int j)
{
    return ar_slice(a, AR_INDEX(AR_AT(i), AR_AT(j)));
}

static ar_array row(ar_array a, int i)
{
    return ar_slice(a, AR_INDEX(AR_AT(i)));
}

/* One element of an LU factorisation, in the array and in the model. */
static ar_array eliminate(ar_array a, int i, int j)
{
    int known = i < j ? i : j;
    for (int k = 0; k < known; k++)
        model[i][j] -= model[i][k] * model[k][j];
    ar_array left = ar_slice(a, AR_INDEX(AR_AT(i), AR_RANGE(0, known)));
    ar_array above = ar_slice(a, AR_INDEX(AR_RANGE(0, known), AR_AT(j)));
    ar_array value = ar_sub(element(a, i, j), ar_matmul(left, above));
    if (j < i) {
        model[i][j] /= model[j][j];
        value = ar_div(value, element(a, j, j));
    }
    return ar_set_slice(a, AR_INDEX(AR_AT(i), AR_AT(j)), value);
}

static ar_array factorise_block(ar_scope scope, ar_array a)
{
    for (int n = 0; n < BLOCK * BLOCK; n++) {
        a = eliminate(a, n / BLOCK, n % BLOCK);
        assert_ok(AR_SWEEP(scope, a));
    }
    return a;
}

static void dots_and_updates_of_a_large_array_need_no_plan_and_no_copy(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array a = upload_model();
    ar_stats before = begin_counting();
    assert_is_model(factorise_block(scope, a), 1e-13);
    assert_int_equal(ar_get_stats().plans, before.plans);
    assert_in_range(ar_get_stats().launches - before.launches, 1,
                    on_backend("cpu") ? 40 : BLOCK * BLOCK / 3);
    assert_nothing_was_copied(before);
    ar_scope_end(scope, AR_NONE);
}

static void large_work_among_small_steps_is_all_that_is_planned(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array a = upload_model();
    ar_stats before = ar_get_stats();
    for (int n = 0; n < 3 * BLOCK; n++) {
        for (int k = 0; n % BLOCK == 0 && k < SIZE; k++)
            model[k / SIDE][k % SIDE] *= 2;
        a = eliminate(n % BLOCK ? a : ar_mul(a, ar_int(2)), BLOCK + n, n);
        assert_ok(AR_SWEEP(scope, a));
    }
    assert_is_model(a, 1e-13);
    assert_in_range(ar_get_stats().kernels - before.kernels, 0, 8);
    assert_in_range(ar_get_stats().launches - before.launches, 1, BLOCK * 2);
    ar_scope_end(scope, AR_NONE);
}

static void rows_are_swapped_in_place(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array a = upload_model();
    ar_stats before = begin_counting();
    for (int i = 10; i < 40; i++) {
        int j = 50 + (int)(draw() % 100);
        ar_array first = row(a, i), second = row(a, j);
        a = ar_set_slice(ar_set_slice(a, AR_INDEX(AR_AT(i)), second), AR_INDEX(AR_AT(j)), first);
        assert_ok(AR_SWEEP(scope, a));
        memcpy(actual[0], model[i], sizeof model[i]);
        memcpy(model[i], model[j], sizeof model[i]);
        memcpy(model[j], actual[0], sizeof model[i]);
    }
    assert_is_model(a, 0);
    assert_int_equal(ar_get_stats().plans, before.plans);
    assert_nothing_was_copied(before);
    ar_scope_end(scope, AR_NONE);
}

static void a_total_of_old_elements_joins_the_flush_that_overwrites_them(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array a = upload_model(), total = ar_zeros(AR_F64, AR_SHAPE(1));
    ar_stats before = begin_counting();
    double expected = 0;
    for (int i = 10; i < 40; i++) {
        total = ar_add(total, element(a, i, 20));
        a = ar_set_slice(a, AR_INDEX(AR_RANGE(i, i + 2), AR_AT(20)), ar_int(i));
        assert_ok(AR_SWEEP(scope, a, total));
        expected += model[i][20];
        model[i][20] = model[i + 1][20] = i;
    }
    assert_is_model(a, 0);
    assert_int_equal(launches_for(total), 0);
    assert_values(total, expected);
    assert_nothing_was_copied(before);
    ar_scope_end(scope, AR_NONE);
}

static void indices_gather_and_scatter_in_order(void **state)
{
    (void)state;
    ar_array picks = ar_from_host((int32_t[]){3, -1, 3, 0}, AR_I32, AR_SHAPE(4));
    ar_array a = ar_from_host((int16_t[]){-1, -2, -3, -4, -5}, AR_I16, AR_SHAPE(5));
    ar_index at = AR_INDEX(AR_ARRAY(picks));
    ar_stats before = ar_get_stats();
    ar_array set = ar_set_slice(a, at, ar_astype(picks, AR_I16));
    assert_values(ar_add_at(set, at, ar_slice(a, at)), -1, -2, -3, -5, -6);
    assert_int_equal(ar_get_stats().plans, before.plans);
}

static ar_array uneven(ar_dtype dtype, ar_shape shape)
{
    ar_array a = ar_slice(ar_reshape(upload_model(), AR_SHAPE(SIZE)),
                          AR_INDEX(AR_RANGE(0, shape.dims[0] * shape.dims[1])));
    a = ar_reshape(ar_astype(ar_div(a, ar_num(0.7)), dtype), shape);
    assert_ok(ar_eval(a));
    return a;
}

static void assert_same_as_planned(ar_array direct, ar_array planned)
{
    ar_stats before = ar_get_stats();
    double *first = read_doubles(direct);
    assert_int_equal(ar_get_stats().plans + ar_get_stats().plan_hits,
                     before.plans + before.plan_hits);
    ar_set_debug(true);
    double *second = read_doubles(planned);
    ar_set_debug(false);
    assert_memory_equal(first, second, (size_t)ar_size(direct) * sizeof *first);
    free(first);
    free(second);
}

static void sums_on_the_cpu_add_in_the_order_of_their_kernels(void **state)
{
    (void)state;
    static const int shapes[][2] = {{1, 5}, {1, 47}, {1, 600}, {3, 70}, {70, 3}, {9, 9}, {33, 18}};
    if (!on_backend("cpu"))
        skip();
    for (int n = 0; n < 2 * COUNT(shapes); n++) {
        ar_shape shape = AR_SHAPE(shapes[n / 2][0], shapes[n / 2][1]);
        ar_array a = uneven(n % 2 ? AR_F32 : AR_F64, shape), b = uneven(ar_dtype_of(a), shape);
        ar_axes axes[] = {AR_ALL_AXES, AR_AXES(1), AR_AXES(0)};
        for (int i = 0; i < 2 + (shape.dims[0] > 1); i++) {
            assert_same_as_planned(ar_sum(a, axes[i]), ar_sum(a, axes[i]));
            assert_same_as_planned(ar_sum(ar_mul(a, b), axes[i]), ar_sum(ar_mul(a, b), axes[i]));
        }
    }
}

static void functions_on_the_cpu_give_the_bits_of_their_kernels(void **state)
{
    (void)state;
    static ar_array (*const functions[])(ar_array) = {
        ar_exp, ar_expm1, ar_log, ar_sin, ar_tanh, ar_sqrt, ar_rsqrt, ar_sigmoid, ar_tgamma};
    if (!is_interpreted())
        skip();
    for (int n = 0; n < 2 * COUNT(functions); n++) {
        ar_array a = uneven(n % 2 ? AR_F32 : AR_F64, AR_SHAPE(3, 23));
        assert_same_as_planned(functions[n / 2](a), functions[n / 2](a));
    }
}

static ar_array polynomial(ar_array x)
{
    ar_array sum = x;
    for (int i = 0; i < 8; i++)
        sum = ar_add(ar_mul(sum, x), ar_num(0.5));
    return sum;
}

static void work_that_repeats_is_planned_where_fusing_is_quicker(void **state)
{
    (void)state;
    ar_array x = uneven(AR_F32, AR_SHAPE(1, 1000));
    double *first = NULL;
    for (int round = 0; round < 4; round++) {
        ar_scope scope = ar_scope_begin();
        ar_stats before = ar_get_stats();
        double *values = read_doubles(ar_scope_end(scope, polynomial(x)));
        ar_stats after = ar_get_stats();
        assert_int_equal(after.plans + after.plan_hits - before.plans - before.plan_hits,
                         round >= 2);
        assert_memory_equal(values, first ? first : values, 1000 * sizeof *values);
        free(first);
        first = values;
    }
    free(first);
}

static void a_small_sum_is_not_taken_for_the_large_one_before_it(void **state)
{
    (void)state;
    if (!is_interpreted())
        skip();
    ar_array large = ar_ones(AR_F64, AR_SHAPE(20000)), small = uneven(AR_F64, AR_SHAPE(1, 100));
    assert_ok(ar_eval(large));
    for (int round = 0; round < 4; round++)
        assert_ok(ar_eval(ar_sum(large, AR_ALL_AXES)));
    ar_stats before = ar_get_stats();
    assert_ok(ar_eval(ar_sum(small, AR_ALL_AXES)));
    ar_stats after = ar_get_stats();
    assert_int_equal(after.plans + after.plan_hits, before.plans + before.plan_hits);
}

/* Updates make the flush one that a GPU takes as commands, and each kind of work is among them. */
static ar_array medley(ar_array a, ar_array picks)
{
    ar_array out = ar_negative(a);
    ar_array narrow = ar_astype(ar_mul(a, ar_num(30)), AR_I8), turned = ar_transpose(a);
    ar_array z = ar_complex_from_parts(a, ar_negative(a));
    ar_array few = ar_slice(picks, AR_INDEX(AR_RANGE(0, 16)));
    ar_array rows[] = {ar_argmax(turned, AR_AXES(1)),
                       ar_argmin(narrow, AR_AXES(0)),
                       ar_max(a, AR_AXES(0)),
                       ar_sum(ar_bitwise_right_shift(narrow, ar_int(2)), AR_AXES(0)),
                       ar_any(ar_less(narrow, ar_int(-120)), AR_AXES(0)),
                       ar_imag(ar_slice(ar_mul(z, z), AR_INDEX(AR_AT(3)))),
                       ar_take(ar_slice(narrow, AR_INDEX(AR_AT(2))), picks, 0),
                       ar_add_at(picks, AR_INDEX(AR_ARRAY(few)), few),
                       ar_where(ar_less(picks, ar_int(9)), ar_astype(picks, AR_F32), ar_num(0.5)),
                       ar_argmax(ar_slice(a, AR_INDEX(AR_ALL, AR_RANGE(1, 30))), AR_ALL_AXES)};
    for (int i = 0; i < COUNT(rows); i++)
        out = ar_set_slice(out, AR_INDEX(AR_AT(i), AR_STEP(-1, AR_END, -1)), rows[i]);
    return out;
}

static void each_kind_of_command_gives_the_bits_of_a_plan(void **state)
{
    (void)state;
    int32_t positions[40];
    for (int i = 0; i < COUNT(positions); i++)
        positions[i] = (int32_t)(draw() % 40);
    ar_array picks = ar_from_host(positions, AR_I32, AR_SHAPE(40));
    ar_array a = ar_sub(uneven(AR_F64, AR_SHAPE(17, 40)), ar_num(0.7));
    assert_ok(ar_eval(a));
    ar_array on_cpu = medley(ar_to_device(a, "cpu", 0), ar_to_device(picks, "cpu", 0));
    assert_same_as_planned(medley(a, picks), on_cpu);
}

/* Elsewhere, the plans of what commands cannot do would each be compiled. */
static void small_random_graphs_match_the_reference(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < (is_interpreted() ? 2000 : on_backend("cuda") ? 40 : 2); seed++)
        run_random_graph(seed, (graph_options){.most_elements = seed % 2 ? 600 : 20000});
}

int main(void)
{
    setenv("AR_DIRECT", "1", 1);
    /* A GPU plans its first few small flushes. The first test is enough to end that. */
    const struct CMUnitTest tests[] = {
        TEST(dots_and_updates_of_a_large_array_need_no_plan_and_no_copy),
        TEST(large_work_among_small_steps_is_all_that_is_planned),
        TEST(rows_are_swapped_in_place),
        TEST(a_total_of_old_elements_joins_the_flush_that_overwrites_them),
        TEST(indices_gather_and_scatter_in_order),
        TEST(each_kind_of_command_gives_the_bits_of_a_plan),
        TEST(sums_on_the_cpu_add_in_the_order_of_their_kernels),
        TEST(functions_on_the_cpu_give_the_bits_of_their_kernels),
        TEST(work_that_repeats_is_planned_where_fusing_is_quicker),
        TEST(a_small_sum_is_not_taken_for_the_large_one_before_it),
        TEST(small_random_graphs_match_the_reference)};
    return RUN_TESTS(tests);
}
