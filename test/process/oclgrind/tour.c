/* Each kind of kernel once, at a size that is small but spans several groups and ends in a part of
 * one. With an argument it writes out of bounds instead. */
#include "support/harness.h"
#include "support/user_code.h"

#define N 9001

static double total(ar_array a)
{
    return read_double(ar_sum(a, AR_ALL_AXES));
}

/* 0 to N - 1, out of order. */
static ar_array scrambled(ar_dtype dtype)
{
    ar_array order =
        ar_astype(ar_remainder(ar_mul(ramp(AR_I32, 0, N), ar_int(7)), ar_int(N)), dtype);
    assert_ok(ar_eval(order));
    return order;
}

static void fused_kernels(void **state)
{
    (void)state;
    ar_array a = ar_reshape(ramp(AR_F64, 0, 4900), AR_SHAPE(70, 70)),
             b = ar_add(a, ar_transpose(a));
    assert_true(read_element(b, 71 + 68) == 71 * 70);
    assert_true(total(ramp(AR_F64, 1, 40001)) == 40001.0 * 20001);
    assert_near(total(ar_div(a, ar_sum(a, AR_KEEP_AXES(1)))), 70, 1e-12);
    assert_true(total(ar_matmul(ar_csr_from_dense(a), ar_ones(AR_F64, AR_SHAPE(70)))) ==
                4899 * 2450);
    assert_true(total(ar_pad(a, AR_SHAPE(2), AR_SHAPE(3), AR_PAD_CONSTANT)) == 4899 * 2450);
    ar_array rolled =
        ar_add(ar_roll(a, AR_AXES(0), AR_SHAPE(1)), ar_roll(a, AR_AXES(1), AR_SHAPE(1)));
    assert_true(read_element(ar_add(a, rolled), 0) == 69 * 70 + 69);
}

/* Points past the end must not read what has been overwritten, least of all as positions. */
static void inputs_that_die_in_the_kernel(void **state)
{
    (void)state;
    for (int gathers = 0; gathers < 2; gathers++) {
        ar_scope scope = ar_scope_begin();
        ar_array source = ramp(AR_F32, 1e6, 300), order = ramp(AR_I32, 0, 300);
        ar_array y = ar_scope_end(scope, gathers ? ar_take(source, order, 0)
                                                 : ar_add(source, ar_astype(order, AR_F32)));
        assert_true(read_element(y, 299) == 1e6 + 299 * (2 - gathers));
    }
}

static void scans_and_selection(void **state)
{
    (void)state;
    ar_array x = ramp(AR_F64, 1, N), keys = ar_floor_divide(ramp(AR_I32, 0, N), ar_int(100));
    assert_true(read_element(ar_scan(x, 0, AR_SCAN_SUM, false), N - 1) == 9001.0 * 4501);
    assert_true(read_element(ar_scan_by_key(keys, x, 0, AR_SCAN_MIN, false), 199) == 101);
    assert_true(read_element(ar_scan(ar_reshape(ramp(AR_F64, 0, 3000), AR_SHAPE(100, 30)), 0,
                                     AR_SCAN_SUM, false),
                             2970) == 30 * 4950);
    assert_true(total(ar_extract(ar_less(scrambled(AR_I32), ar_int(10)), ar_ones_like(x))) == 10);
    assert_true(read_element(ar_histogram(x, NULL).counts, 0) == 900);
}

static void sorts_and_searches(void **state)
{
    (void)state;
    ar_array x = scrambled(AR_I16), sorted = ar_sort(x, 0, false);
    assert_true(read_element(sorted, 5000) == 5000);
    assert_true(read_element(ar_argsort(x, 0, false), 14) == 2);
    assert_true(read_element(ar_sort(ar_reshape(ramp(AR_F32, 0, 700), AR_SHAPE(7, 100)), 1, true),
                             100) == 199);
    assert_true(read_element(ar_searchsorted(sorted, x, AR_NONE, (ar_side)0), 3) == 21);
}

static void gathers_and_scatters(void **state)
{
    (void)state;
    ar_array order = scrambled(AR_I32), x = ramp(AR_F32, 0, N),
             few = ar_remainder(order, ar_int(10));
    assert_true(read_element(ar_take(x, order, 0), N - 1) == N - 7);
    assert_true(read_element(ar_put(x, order, x), 21) == 3);
    assert_true(read_element(ar_add_at(x, AR_INDEX(AR_ARRAY(order)), x), 21) == 24);
    assert_true(
        read_element(ar_add_at(ar_zeros(AR_I32, AR_SHAPE(10)), AR_INDEX(AR_ARRAY(few)), ar_int(1)),
                     0) == 901);
    assert_true(total(ar_set_slice(ramp(AR_F64, 0, N), AR_INDEX(AR_STEP(1, 6, 2)), ar_int(0))) ==
                9001.0 * 4500 - 9);
}

int main(int argc, char **argv)
{
    (void)argv;
    ar_array y;
    if (argc > 1)
        return AR_RUN_KERNEL("void stray(i64 i, f32 *y) { y[i] = 1; }", "stray", 65,
                             ar_param_out(&y, AR_SHAPE(64))) ||
               ar_eval(y) || ar_sync();
    const struct CMUnitTest tests[] = {TEST(fused_kernels), TEST(inputs_that_die_in_the_kernel),
                                       TEST(scans_and_selection), TEST(sorts_and_searches),
                                       TEST(gathers_and_scatters)};
    return RUN_TESTS(tests);
}
