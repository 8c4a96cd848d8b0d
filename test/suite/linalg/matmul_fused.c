/* Products of slices, with scales and addends. The values are small whole numbers, so every result
 * is exact, and equals that of evaluating each step. An argument sets the number of random cases.
 */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

static uint32_t choices;
static int asked_cases;

static int choose(int count)
{
    choices = choices * 1664525 + 1013904223;
    return (int)(choices >> 8) % count;
}

static ar_array digits(ar_dtype dtype, ar_shape shape)
{
    int64_t size = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        size *= shape.dims[axis];
    double *values = malloc((size_t)size * sizeof *values);
    for (int64_t i = 0; values && i < size; i++)
        values[i] = choose(5) - 2;
    ar_array a = upload_doubles(values, dtype, shape);
    free(values);
    return a;
}

static ar_array step(ar_array a, bool singly)
{
    if (singly)
        assert_ok(ar_eval(a));
    return a;
}

/* A stack that lies in a larger one, either way round, and is perhaps scaled. */
static ar_array any_stack(ar_dtype dtype, int64_t batch, int64_t rows, int64_t columns, bool singly)
{
    bool turned = choose(3) == 0;
    int64_t down = turned ? columns : rows, across = turned ? rows : columns;
    int64_t first = choose(2), top = choose(2), left = 4 * choose(2) + choose(2),
            gap = 1 + choose(2);
    ar_array whole = digits(dtype, AR_SHAPE(first + batch, top + gap * down, left + across));
    if (choose(4) == 0)
        whole = step(ar_mul(whole, ar_num(choose(5) - 2)), singly);
    ar_array part = ar_slice(whole, AR_INDEX(AR_RANGE(first, first + batch),
                                             AR_STEP(top, top + gap * down, gap),
                                             AR_RANGE(left, left + across)));
    return step(turned ? ar_permute_dims(part, AR_AXES(0, 2, 1)) : part, singly);
}

/* No handle to the product is left, so a GEMM may take in what follows it. */
static ar_array any_product(ar_dtype dtype, bool singly)
{
    ar_scope scope = ar_scope_begin();
    int64_t batch = choose(2) ? 1 : 3, m = 9 + choose(80), k = 9 + choose(8), n = 9 + choose(24);
    ar_array a = any_stack(dtype, choose(4) ? batch : 1, m, k, singly);
    ar_array d = step(ar_matmul(a, any_stack(dtype, choose(2) ? batch : 1, k, n, singly)), singly);
    if (choose(2))
        d = step(ar_mul(ar_num(choose(5) - 2), d), singly);
    int form = choose(5), sign = choose(4);
    ar_array c = form == 0 ? digits(dtype, AR_SHAPE(n))
                           : any_stack(dtype, choose(2) ? batch : 1, form == 1 ? 1 : m,
                                       form == 2 ? 1 : n, singly);
    return ar_scope_end(scope, sign == 0 ? ar_sub(c, d) : sign == 1 ? ar_sub(d, c) : ar_add(d, c));
}

static void random_products_keep_their_values(void **state)
{
    (void)state;
    int count = on_backend("opencl") || getenv("AR_CC_EAGER") ? 4 : on_backend("cuda") ? 40 : 300;
    for (int seed = 1; seed <= (asked_cases ? asked_cases : count); seed++) {
        ar_scope scope = ar_scope_begin();
        ar_dtype dtype =
            on_backend("opencl") ? AR_F32 : (ar_dtype[]){AR_F32, AR_F64, AR_F16}[seed % 3];
        double *values[2];
        int64_t size = 0;
        for (int singly = 0; singly < 2; singly++) {
            choices = 2654435761U * (uint32_t)seed;
            ar_array result = any_product(dtype, singly);
            values[singly] = read_doubles(result);
            size = ar_size(result);
        }
        for (int64_t i = 0; i < size; i++)
            if (values[0][i] != values[1][i])
                fail_msg("case %d: element %d is %g, not %g", seed, (int)i, values[0][i],
                         values[1][i]);
        free(values[0]);
        free(values[1]);
        ar_scope_end(scope, AR_NONE);
    }
}

static ar_array filled(double value)
{
    return step(ar_full(ar_num(value), AR_F32, AR_SHAPE(16, 16)), true);
}

/* An element of (early a) a late + beta c. */
static double element_of(double early, ar_array a, double late, double beta, ar_array c,
                         int *launches)
{
    ar_scope scope = ar_scope_begin();
    ar_array product =
        early ? ar_matmul(ar_mul(ar_num(early), a), a) : ar_mul(ar_matmul(a, a), ar_num(late));
    ar_array sum = ar_scope_end(scope, ar_add(product, ar_mul(ar_num(beta), c)));
    *launches = launches_for(sum);
    return read_element(sum, 5);
}

/* Each pair of scalars comes round often enough for its plan to be replayed. */
static void scales_change_from_run_to_run_and_0_passes_nan_on(void **state)
{
    (void)state;
    ar_array ones = filled(1), bad = filled(NAN), other = filled(1);
    int launches;
    for (int i = 0; i < 12; i++) {
        assert_near(element_of(0, ones, 2 + i % 2, 3 + i % 2, other, &launches), 35 + 17 * (i % 2),
                    0);
        assert_int_equal(launches, on_backend("opencl") ? 2 : 1);
    }
    assert_true(isnan(element_of(0, bad, 0, 1, other, &launches)));
    assert_true(isnan(element_of(0, ones, 1, 0, bad, &launches)));
    assert_near(element_of(0, ones, 0, 2, other, &launches), 2, 0);
}

static void a_small_scale_still_keeps_a_product_in_range(void **state)
{
    (void)state;
    ar_array ones = filled(1), large = filled(0x1p70), other = filled(1);
    int launches;
    assert_near(element_of(2, ones, 0, 1, other, &launches), 33, 0);
    assert_int_equal(launches, on_backend("opencl") ? 2 : 1);
    assert_near(element_of(0x1p-60, large, 0, 1, other, &launches), 0x1p84, 0);
}

int main(int argc, char **argv)
{
    asked_cases = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {TEST(random_products_keep_their_values),
                                       TEST(scales_change_from_run_to_run_and_0_passes_nan_on),
                                       TEST(a_small_scale_still_keeps_a_product_in_range)};
    return RUN_TESTS(tests);
}
