/* Products of stacks, and over chosen axes. The operands are small whole numbers. */
#include "support/catalog.h"
#include "support/harness.h"

#include <stdlib.h>

static double entry(int64_t position)
{
    return (double)(position * position % 7 % 4);
}

static ar_array operand(ar_dtype dtype, ar_shape shape)
{
    double values[64];
    for (int i = 0; i < COUNT(values); i++)
        values[i] = kind_of(dtype) != COMPLEXES ? entry(i) : i % 2 ? 0 : entry(i / 2);
    return upload_doubles(values, dtype, shape);
}

/* Matrix i of the result is matrix i % in_a of one operand, m by k, times matrix i / run of the
 * other, k by n. */
static void assert_products(ar_array c, int64_t m, int64_t k, int64_t n, int64_t in_a, int64_t run)
{
    double *values = read_doubles(c);
    int parts = kind_of(ar_dtype_of(c)) == COMPLEXES ? 2 : 1;
    for (int64_t i = 0; i < ar_size(c); i++) {
        int64_t matrix = i / (m * n), row = i / n % m;
        double sum = 0;
        for (int64_t j = 0; j < k; j++)
            sum += entry((matrix % in_a * m + row) * k + j) *
                   entry((matrix / run * k + j) * n + i % n);
        assert_near(values[parts * i], sum, 0);
    }
    free(values);
}

static void two_stacks_broadcast_in_every_type(void **state)
{
    (void)state;
    ar_array products[LAST_DTYPE - 1];
    for (int k = 0; k < COUNT(products); k++)
        products[k] = ar_matmul(operand(AR_I8 + k, AR_SHAPE(3, 2, 4)),
                                operand(AR_I8 + k, AR_SHAPE(2, 1, 4, 3)));
    assert_ok(ar_eval_many(COUNT(products), products));
    for (int k = 0; k < COUNT(products); k++) {
        assert_int_equal(ar_dtype_of(products[k]), AR_I8 + k);
        assert_shape(products[k], 2, 3, 2, 3);
        assert_products(products[k], 2, 4, 3, 3, 3);
    }
}

/* Zero where the backend was built without one. */
static int gemms_for(ar_array c)
{
    uint64_t before = ar_get_stats().routine_calls;
    assert_ok(ar_eval(c));
    return (int)(ar_get_stats().routine_calls - before);
}

static void a_stack_and_a_matrix_are_one_gemm(void **state)
{
    (void)state;
    if (!plans_small_work())
        skip();
    ar_array stack = operand(AR_F32, AR_SHAPE(3, 4, 4)), wide = operand(AR_F32, AR_SHAPE(2, 4));
    ar_array tall = operand(AR_F32, AR_SHAPE(1, 1, 4, 2));
    int one = gemms_for(ar_matmul(wide, operand(AR_F32, AR_SHAPE(4, 2))));
    ar_array right = ar_matmul(stack, tall), left = ar_matmul(wide, stack);
    assert_shape(right, 1, 3, 4, 2);
    assert_int_equal(gemms_for(right), one);
    assert_products(right, 4, 4, 2, 3, 3);
    assert_shape(left, 3, 2, 4);
    assert_int_equal(gemms_for(left), one);
    assert_products(left, 2, 4, 4, 1, 1);
}

static void stacks_with_vectors_and_without_elements(void **state)
{
    (void)state;
    ar_array stack = operand(AR_F32, AR_SHAPE(2, 4, 4)), vector = operand(AR_F32, AR_SHAPE(4));
    assert_shape(ar_matmul(vector, stack), 2, 4);
    assert_products(ar_matmul(vector, stack), 1, 4, 4, 1, 1);
    assert_shape(ar_matmul(stack, vector), 2, 4);
    assert_products(ar_matmul(stack, vector), 4, 4, 1, 2, 2);
    assert_shape(ar_matmul(ar_ones(AR_F32, AR_SHAPE(0, 1, 3, 4)), stack), 0, 2, 3, 4);
    assert_values(ar_matmul(ar_ones(AR_F32, AR_SHAPE(2, 1, 0)), ar_ones(AR_F32, AR_SHAPE(0, 2))), 0,
                  0, 0, 0);
    assert_error(ar_matmul(stack, ar_ones(AR_F32, AR_SHAPE(3, 4, 4))), AR_ERR_SHAPE, "ar_matmul",
                 "stacks", "(3, 4, 4)");
}

static void tensordot_is_one_matrix_product(void **state)
{
    (void)state;
    ar_array a = operand(AR_F32, AR_SHAPE(2, 3, 4)), b = operand(AR_F32, AR_SHAPE(3, 4, 2));
    ar_array plain = ar_tensordot(a, b, AR_AXES(-2, -1), AR_AXES(0, 1));
    assert_int_equal(launches_for(plain), 1);
    assert_shape(plain, 2, 2);
    assert_products(plain, 2, 12, 2, 1, 1);
    /* Axes that lie together at the other end are read in place too. */
    ar_array turned = ar_tensordot(b, a, AR_AXES(0, 1), AR_AXES(1, 2));
    assert_int_equal(launches_for(turned), 1);
    assert_products(ar_transpose(turned), 2, 12, 2, 1, 1);
    assert_products(ar_tensordot(a, ar_transpose(b), AR_AXES(2, 1), AR_AXES(1, 2)), 2, 12, 2, 1, 1);
    ar_axes none = ar_make_axes(0, NULL, false);
    assert_shape(ar_tensordot(a, b, none, none), 2, 3, 4, 3, 4, 2);
    assert_int_equal(ar_ndim(ar_tensordot(ar_num(1), ar_num(2), none, none)), 0);
    assert_shape(ar_tensordot(a, ar_ones(AR_I8, AR_SHAPE(0, 3)), AR_AXES(1), AR_AXES(1)), 2, 4, 0);
    assert_error(ar_tensordot(a, b, AR_AXES(0), AR_AXES(0)), AR_ERR_SHAPE, "ar_tensordot", "pair");
    assert_error(ar_tensordot(a, b, AR_AXES(1), none), AR_ERR_SHAPE, "pair");
    assert_error(ar_tensordot(a, b, AR_AXES(3), AR_AXES(0)), AR_ERR_SHAPE, "axis 3");
}

static void vecdot_conjugates_and_broadcasts(void **state)
{
    (void)state;
    ar_array z = ar_from_host((float[]){0, 1, 2, 0, 1, 1, 0, 0}, AR_C64, AR_SHAPE(2, 2));
    ar_array w = ar_from_host((int8_t[]){3, 5}, AR_I8, AR_SHAPE(2));
    ar_array rows = ar_vecdot(z, w, -1), columns = ar_vecdot(z, w, 0);
    uint64_t launches = ar_get_stats().launches;
    assert_ok(AR_EVAL(rows, columns));
    assert_int_equal(ar_get_stats().launches - launches, 1);
    assert_values(rows, 10, -3, 3, -3);
    assert_values(columns, 5, -8, 6, 0);
    assert_shape(ar_vecdot(ar_ones(AR_F16, AR_SHAPE(4, 1, 2, 1)), z, -2), 4, 1, 2);
    assert_error(ar_vecdot(z, w, -2), AR_ERR_SHAPE, "ar_vecdot", "axis -2");
    assert_error(ar_vecdot(z, ar_ones(AR_F32, AR_SHAPE(1)), -1), AR_ERR_SHAPE, "differ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(two_stacks_broadcast_in_every_type),       TEST(a_stack_and_a_matrix_are_one_gemm),
        TEST(stacks_with_vectors_and_without_elements), TEST(tensordot_is_one_matrix_product),
        TEST(vecdot_conjugates_and_broadcasts),
    };
    return RUN_TESTS(tests);
}
