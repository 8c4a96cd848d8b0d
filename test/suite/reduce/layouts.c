/* Short rows, narrow columns, odd lengths and mixed layouts, at sizes for which there are schedules
 * of their own. The values are small whole numbers, so every result is exact. */
#include "support/harness.h"
#include "support/tensor.h"

#include <stdlib.h>
#include <string.h>

static bool on_gpu_backend(void)
{
    return on_backend("cuda") || on_backend("opencl");
}

/* An odd number of rows of this length that makes a kernel large: see jit/tuning/. */
static int64_t many(int64_t length)
{
    ar_device_info info;
    assert_ok(ar_get_device_info(NULL, ar_get_device(), &info));
    int64_t points = (int64_t)16384 * (on_gpu_backend() ? info.compute_units : 1);
    return ((points < 1 << 22 ? points : 1 << 22) / length + 2) | 1;
}

static tensor scrambled(ar_shape shape)
{
    static uint32_t state;
    tensor t = tensor_new(shape);
    for (int64_t i = 0; i < t.size; i++) {
        state = state * 1664525 + 1013904223;
        t.data[i] = (int)(state >> 8) % 19 - 9;
    }
    return t;
}

static ar_array upload(const tensor *t, ar_dtype dtype)
{
    double *values = malloc((size_t)t->size * sizeof *values);
    for (int64_t i = 0; values && i < t->size; i++)
        values[i] = creal(t->data[i]);
    ar_array a = upload_doubles(values, dtype, t->shape);
    free(values);
    return a;
}

/* Frees `expected`. */
static void assert_equals(ar_array a, tensor expected)
{
    assert_int_equal(ar_size(a), expected.size);
    double *found = read_doubles(a);
    for (int64_t i = 0; i < expected.size; i++)
        if (found[i] != creal(expected.data[i]))
            fail_msg("element %lld is %g, not %g", (long long)i, found[i], creal(expected.data[i]));
    free(found);
    free(expected.data);
}

static void assert_tiled(ar_array a)
{
    char *text = ar_explain(a, AR_EXPLAIN_TEXT);
    bool tiled = strstr(text, ", tiled");
    free(text);
    assert_true(tiled);
}

/* The input dies in the kernel, so the result takes its place. */
static void check_passes(ar_dtype dtype, ar_shape shape, int axis)
{
    tensor host = scrambled(shape), sums = tensor_fold(&host, FOLD_SUM, 1u << axis);
    tensor expected = tensor_broadcast(&sums, shape);
    for (int64_t i = 0; i < host.size; i++)
        expected.data[i] = host.data[i] - expected.data[i];
    ar_scope scope = ar_scope_begin();
    ar_array a = upload(&host, dtype);
    ar_array centred = ar_scope_end(scope, ar_sub(a, ar_sum(a, AR_KEEP_AXES(axis))));
    uint64_t before = ar_get_stats().bytes_in_use;
    ar_reset_peak();
    assert_int_equal(launches_for(centred), 1);
    assert_int_equal(ar_get_stats().peak_bytes, before);
    assert_equals(centred, expected);
    free(host.data);
    free(sums.data);
}

static void short_rows_are_read_once(void **state)
{
    (void)state;
    check_passes(AR_F32, AR_SHAPE(many(3), 3), 1);
    check_passes(AR_F64, AR_SHAPE(many(50), 50), 1);
}

static void columns_are_read_once(void **state)
{
    (void)state;
    check_passes(AR_F32, AR_SHAPE(301, many(301)), 0);
    check_passes(AR_F32, AR_SHAPE(many(60), 3, 20), 1);
}

static void check_argmax(ar_shape shape, ar_axes axes, unsigned mask)
{
    tensor host = scrambled(shape);
    assert_equals(ar_argmax(upload(&host, AR_F32), axes), tensor_fold(&host, FOLD_ARGMAX, mask));
    free(host.data);
}

static void check_sum(ar_shape shape, ar_axes axes, unsigned mask)
{
    tensor host = scrambled(shape);
    assert_equals(ar_sum(upload(&host, AR_F32), axes), tensor_fold(&host, FOLD_SUM, mask));
    free(host.data);
}

static void narrow_and_odd_reductions_take_each_element_once(void **state)
{
    (void)state;
    check_sum(AR_SHAPE(many(29), 29), AR_AXES(0), 1);
    check_sum(AR_SHAPE(many(1)), AR_AXES(0), 1);
    check_sum(AR_SHAPE(many(84), 2, 7, 2, 3), AR_AXES(1, 3), 2 | 8);
    check_argmax(AR_SHAPE(many(17), 17), AR_AXES(1), 2);
}

/* The sum of a.T * b, over the axes in `mask`. */
static void check_mixed(ar_dtype dtype, int64_t rows, int64_t columns, ar_axes axes, unsigned mask)
{
    tensor a = scrambled(AR_SHAPE(columns, rows)), b = scrambled(AR_SHAPE(rows, columns));
    tensor terms = tensor_view(&a, b.shape, (int64_t[]){1, rows}, 0);
    for (int64_t i = 0; i < terms.size; i++)
        terms.data[i] *= b.data[i];
    ar_array sum = ar_sum(ar_mul(ar_transpose(upload(&a, dtype)), upload(&b, dtype)), axes);
    assert_tiled(sum);
    assert_equals(sum, tensor_fold(&terms, FOLD_SUM, mask));
    free(a.data);
    free(b.data);
    free(terms.data);
}

static void reductions_over_mixed_layouts_are_tiled(void **state)
{
    (void)state;
    check_mixed(AR_F32, many(132), 132, AR_ALL_AXES, 3);
    check_mixed(AR_F32, 24, many(24), AR_AXES(1), 2);
    check_mixed(AR_F64, many(70), 70, AR_AXES(0), 1);
}

static void outer_products_cover_every_pair(void **state)
{
    (void)state;
    int64_t rows = many(259) + 256;
    tensor a = scrambled(AR_SHAPE(rows, 1, 2)), b = scrambled(AR_SHAPE(259, 2));
    tensor terms = tensor_broadcast(&a, AR_SHAPE(rows, 259, 2));
    for (int64_t i = 0; i < terms.size; i++)
        terms.data[i] -= b.data[i % b.size];
    ar_array widest = ar_max(ar_sub(upload(&a, AR_F32), upload(&b, AR_F32)), AR_AXES(2));
    assert_int_equal(launches_for(widest), 1);
    assert_equals(widest, tensor_fold(&terms, FOLD_MAX, 4));
    free(a.data);
    free(b.data);
    free(terms.data);
}

/* The first map has vectors, with a few points left over, and the second has none. */
static void maps_of_odd_lengths_run_in_place(void **state)
{
    (void)state;
    int64_t n = many(1);
    tensor a = scrambled(AR_SHAPE(n)), b = scrambled(AR_SHAPE(n + 1));
    ar_array other = upload(&b, AR_F32);
    for (int offset = 0; offset < 2; offset++) {
        ar_scope scope = ar_scope_begin();
        ar_array part = ar_slice(other, AR_INDEX(AR_RANGE(offset, n + offset)));
        ar_array sum = ar_scope_end(scope, ar_add(upload(&a, AR_F32), part));
        tensor expected = tensor_view(&b, a.shape, (int64_t[]){1}, offset);
        for (int64_t i = 0; i < n; i++)
            expected.data[i] += a.data[i];
        assert_int_equal(launches_for(sum), 1);
        assert_equals(sum, expected);
    }
    free(a.data);
    free(b.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(short_rows_are_read_once),
                                       TEST(columns_are_read_once),
                                       TEST(narrow_and_odd_reductions_take_each_element_once),
                                       TEST(reductions_over_mixed_layouts_are_tiled),
                                       TEST(outer_products_cover_every_pair),
                                       TEST(maps_of_odd_lengths_run_in_place)};
    return RUN_TESTS(tests);
}
