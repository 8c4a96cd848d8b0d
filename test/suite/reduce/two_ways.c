/* A matrix that is reduced along both axes is read once. The values are small whole numbers, so
 * every result is exact, and equals that of evaluating the reductions one after the other. An
 * argument sets the number of random programs. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

static uint32_t choices;
static int asked_programs;

static int choose(int count)
{
    choices = choices * 1664525 + 1013904223;
    return (int)(choices >> 8) % count;
}

static bool on_gpu_backend(void)
{
    return on_backend("cuda") || on_backend("opencl");
}

/* An odd number of rows of this length, enough for a two-way kernel: see jit/tuning/two_way.c. */
static int64_t many(int64_t length)
{
    ar_device_info info;
    assert_ok(ar_get_device_info(NULL, ar_get_device(), &info));
    int64_t rows = (on_gpu_backend() ? 8192 : 1 << 17) / length + 1;
    int64_t least = on_gpu_backend() ? 32 : 256;
    return (rows > least ? rows : least) * (on_gpu_backend() ? info.compute_units : 1) | 1;
}

static ar_array digits(ar_dtype dtype, ar_shape shape)
{
    int64_t size = shape.dims[0] * (shape.rank == 2 ? shape.dims[1] : 1);
    double *values = malloc((size_t)size * sizeof *values);
    for (int64_t i = 0; values && i < size; i++)
        values[i] = choose(7) - 3;
    ar_array a = upload_doubles(values, dtype, shape);
    free(values);
    return a;
}

static void assert_same(ar_array a, ar_array b)
{
    double *first = read_doubles(a), *second = read_doubles(b);
    assert_int_equal(ar_size(a), ar_size(b));
    for (int64_t i = 0; i < ar_size(a); i++)
        if (first[i] != second[i])
            fail_msg("element %lld is %g, not %g", (long long)i, first[i], second[i]);
    free(first);
    free(second);
}

static bool is_two_way(ar_array a)
{
    char *text = ar_explain(a, AR_EXPLAIN_TEXT);
    bool found = strstr(text, "two-way");
    free(text);
    return found;
}

/* Evaluates the value at once if `singly`. */
static ar_array step(ar_array a, bool singly)
{
    if (singly)
        assert_ok(ar_eval(a));
    return a;
}

static ar_array gradient(ar_array a, ar_array x, ar_array y, bool singly)
{
    ar_array residual = step(ar_sub(ar_sign(ar_matmul(a, x)), y), singly);
    return ar_add(ar_matmul(ar_transpose(a), residual), x);
}

static void check_gradient(ar_dtype dtype, int64_t columns)
{
    int64_t rows = many(columns);
    ar_array a = digits(dtype, AR_SHAPE(rows, columns)), x = digits(dtype, AR_SHAPE(columns));
    ar_array y = digits(dtype, AR_SHAPE(rows)), fused = gradient(a, x, y, false);
    assert_true(is_two_way(fused));
    assert_same(fused, gradient(a, x, y, true));
}

static void a_gradient_reads_its_matrix_once(void **state)
{
    (void)state;
    check_gradient(AR_F32, 100);
    check_gradient(AR_F64, 1037);
}

/* A GPU also takes the few rows of a wide matrix, with its threads along them. */
static void independent_reductions_share_a_read(void **state)
{
    (void)state;
    ar_array a = digits(AR_I32, on_gpu_backend() ? AR_SHAPE(13, many(13)) : AR_SHAPE(many(45), 45));
    ar_array down = ar_max(a, AR_AXES(0)), along = ar_min(a, AR_AXES(1));
    ar_array both = AR_CONCAT(0, down, along);
    assert_true(is_two_way(both));
    assert_ok(ar_eval(both));
    assert_same(both, AR_CONCAT(0, step(ar_max(a, AR_AXES(0)), true), ar_min(a, AR_AXES(1))));
}

static ar_array sums_of_terms(const ar_array *given, bool singly)
{
    ar_array terms = ar_mul(ar_mul(given[0], given[2]), ar_add(given[1], given[3]));
    ar_array along = step(ar_sum(terms, AR_AXES(1)), singly);
    ar_array down = step(ar_sum(terms, AR_AXES(0)), singly);
    return AR_CONCAT(0, along, down, ar_sum(given[0], AR_AXES(0)));
}

/* A GPU's threads then take fewer points each. */
static void many_arrays_share_a_read(void **state)
{
    (void)state;
    ar_shape matrix = AR_SHAPE(many(301), 301);
    ar_array given[] = {digits(AR_F32, matrix), digits(AR_F32, matrix),
                        digits(AR_F32, AR_SHAPE(301)), digits(AR_F32, AR_SHAPE(301))};
    ar_array fused = sums_of_terms(given, false);
    assert_true(is_two_way(fused));
    assert_same(fused, sums_of_terms(given, true));
}

/* One of the reductions of a matrix along its rows or down its columns. */
static ar_array any_reduction(ar_array a, int axis, ar_array weights)
{
    switch (choose(6)) {
    case 0:
        return ar_max(ar_mul(a, a), AR_AXES(axis));
    case 1:
        return ar_sum(ar_transpose(a), AR_AXES(!axis));
    case 2:
        return ar_min(ar_add(a, ar_expand_dims(weights, AR_AXES(!axis))), AR_AXES(axis));
    case 3:
        return ar_matmul(weights, axis ? ar_transpose(a) : a);
    default:
        return ar_matmul(axis ? a : ar_transpose(a), weights);
    }
}

/* Reductions either way, each weighted by some earlier result, and totals of those. */
static ar_array any_program(ar_array a, const ar_array *vectors, bool singly)
{
    ar_array weights[2] = {vectors[0], vectors[1]}, all = vectors[1];
    for (int count = 2 + choose(4), axis = choose(2); count > 0; count--, axis ^= choose(4) > 0) {
        ar_array result = step(any_reduction(a, axis, weights[axis]), singly);
        int use = choose(6);
        if (use == 0)
            result = ar_sub(result, ar_max(result, AR_ALL_AXES));
        if (use == 1)
            result = ar_flip(result, AR_AXES(0));
        if (use == 2)
            a = ar_negative(a);
        if (choose(2))
            weights[!axis] = ar_sign(result);
        all = AR_CONCAT(0, all, result);
    }
    return all;
}

static bool check_any_program(void)
{
    ar_dtype dtype = (ar_dtype[]){AR_F32, AR_F64, AR_I32, AR_I64}[choose(4)];
    int64_t columns = (on_gpu_backend() ? 2 : 32) + choose(choose(2) ? 40 : 700);
    int64_t rows = many(columns) + choose(50), skipped = choose(2);
    bool turned = choose(4) == 0;
    ar_array a = turned ? ar_transpose(digits(dtype, AR_SHAPE(columns + skipped, rows)))
                        : digits(dtype, AR_SHAPE(rows, columns + skipped));
    a = ar_slice(a, AR_INDEX(AR_ALL, AR_RANGE(skipped, columns + skipped)));
    ar_array vectors[2] = {digits(dtype, AR_SHAPE(rows)), digits(dtype, AR_SHAPE(columns))};
    uint32_t program = choices;
    ar_array fused = any_program(a, vectors, false);
    bool two_way = is_two_way(fused);
    assert_ok(ar_eval(fused));
    choices = program;
    assert_same(fused, any_program(a, vectors, true));
    return two_way;
}

static void random_programs_keep_their_values(void **state)
{
    (void)state;
    int two_way = 0, count = on_backend("cpu") && !getenv("AR_CC_EAGER") ? 30 : 2;
    count = asked_programs ? asked_programs : count;
    for (int seed = 0; seed < count; seed++) {
        ar_scope scope = ar_scope_begin();
        choices = 2654435761U * (uint32_t)(seed + 1);
        two_way += check_any_program();
        ar_scope_end(scope, AR_NONE);
    }
    assert_true(two_way > 0);
}

int main(int argc, char **argv)
{
    asked_programs = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {
        TEST(a_gradient_reads_its_matrix_once), TEST(independent_reductions_share_a_read),
        TEST(many_arrays_share_a_read), TEST(random_programs_keep_their_values)};
    return RUN_TESTS(tests);
}
