/* CSR matrices against scalar loops. Values are small whole numbers, so every sum is exact. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

#define VECTOR(type, dtype, ...)                                                                   \
    ar_from_host((type[]){__VA_ARGS__}, dtype,                                                     \
                 AR_SHAPE(sizeof((type[]){__VA_ARGS__}) / sizeof(type)))
#define INTS(...) VECTOR(int32_t, AR_I32, __VA_ARGS__)
#define FLOATS(...) VECTOR(float, AR_F32, __VA_ARGS__)

static ar_array three_by_three(ar_array pointers, ar_array columns)
{
    return ar_csr_from_parts(pointers, columns, FLOATS(1, 2, 3), AR_SHAPE(3, 3));
}

static ar_array example(void)
{
    return three_by_three(INTS(0, 2, 2, 3), INTS(0, 2, 1));
}

static void parts_make_a_matrix(void **state)
{
    (void)state;
    uint64_t fallbacks = ar_get_stats().host_fallbacks;
    ar_array a =
        three_by_three(VECTOR(uint8_t, AR_U8, 0, 2, 2, 3), VECTOR(int64_t, AR_I64, 0, 2, 1));
    assert_int_equal(ar_get_stats().host_fallbacks - fallbacks, !on_backend("cpu"));
    assert_true(ar_is_sparse(a));
    assert_int_equal(ar_nnz(a), 3);
    assert_values(ar_matmul(a, FLOATS(1, 10, 100)), 201, 0, 30);
    assert_values(ar_to_dense(a), 1, 0, 2, 0, 0, 0, 0, 3, 0);
    ar_csr_parts parts = ar_csr_parts_of(a);
    assert_int_equal(ar_dtype_of(parts.pointers), AR_I32);
    assert_values(parts.pointers, 0, 2, 2, 3);
    assert_values(parts.columns, 0, 2, 1);
    assert_values(parts.values, 1, 2, 3);
}

static void compressing_keeps_what_is_not_zero(void **state)
{
    (void)state;
    ar_array dense = ar_from_host((double[]){-0.0, NAN, 0, 0, 5, 0}, AR_F64, AR_SHAPE(3, 2));
    ar_csr_parts parts = ar_csr_parts_of(ar_csr_from_dense(dense));
    assert_values(parts.pointers, 0, 1, 1, 2);
    assert_values(parts.columns, 1, 0);
    assert_values(parts.values, NAN, 5);
}

/* Row 1 has `longest` entries, and the others up to `usual`. Columns are unsorted and repeat. */
static void check_pattern(int rows, int width, int usual, int longest, int sides)
{
    size_t most = (size_t)rows * (size_t)usual + (size_t)longest + 1;
    int *pointers = test_calloc((size_t)rows + 1, sizeof(int)), count = 0;
    int *columns = test_calloc(most, sizeof(int));
    float *values = test_calloc(most, sizeof(float));
    float *x = test_calloc((size_t)width * (size_t)sides + 1, sizeof(float));
    for (int i = 0; i < width * sides; i++)
        x[i] = (float)(i % 7 - 3);
    for (int row = 0; row < rows; pointers[++row] = count)
        for (int left = row == 1 ? longest : usual - row % (usual + 1); left; left--, count++) {
            columns[count] = (count * 31 + count / 3) % width;
            values[count] = (float)(count % 5 + 1);
        }
    ar_array a =
        ar_csr_from_parts(ar_from_host(pointers, AR_I32, AR_SHAPE(rows + 1)),
                          ar_from_host(columns, AR_I32, AR_SHAPE(count)),
                          ar_from_host(values, AR_F32, AR_SHAPE(count)), AR_SHAPE(rows, width));
    ar_shape shape = sides > 1 ? AR_SHAPE(width, sides) : AR_SHAPE(width);
    double *product = read_doubles(ar_matmul(a, ar_from_host(x, AR_F32, shape)));
    double *diagonal = read_doubles(ar_diagonal(a));
    assert_int_equal(ar_size(ar_diagonal(a)), rows < width ? rows : width);
    for (int row = 0; row < rows; row++)
        for (int side = 0; side < sides; side++) {
            double sum = 0, middle = 0;
            for (int i = pointers[row]; i < pointers[row + 1]; i++) {
                sum += values[i] * x[columns[i] * sides + side];
                middle += columns[i] == row ? values[i] : 0;
            }
            assert_near(product[row * sides + side], sum, 0);
            assert_near(row < width ? diagonal[row] : 0, middle, 0);
        }
    free(product);
    free(diagonal);
    test_free(pointers);
    test_free(columns);
    test_free(values);
    test_free(x);
}

static void empty_and_tiny_matrices(void **state)
{
    (void)state;
    check_pattern(0, 0, 0, 0, 1);
    check_pattern(0, 4, 0, 0, 1);
    check_pattern(4, 0, 0, 0, 1);
    check_pattern(4, 4, 0, 0, 3);
    check_pattern(1, 1, 1, 0, 1);
    check_pattern(1, 9, 20, 0, 1);
    check_pattern(5, 5, 0, 1, 1);
    ar_array empty = ar_csr_from_dense(ar_from_host(NULL, AR_F32, AR_SHAPE(3, 0)));
    assert_int_equal(ar_nnz(empty), 0);
    assert_int_equal(ar_dim(ar_to_dense(empty), 0), 3);
}

static void short_long_and_skewed_rows(void **state)
{
    (void)state;
    check_pattern(3001, 37, 5, 2, 1);
    check_pattern(37, 3001, 5, 2, 1);
    check_pattern(67, 501, 700, 0, 1);
    check_pattern(3001, 3001, 3, 50000, 1);
}

static void matrix_right_hand_sides(void **state)
{
    (void)state;
    check_pattern(101, 53, 6, 0, 3);
    check_pattern(301, 53, 3, 5000, 33);
}

static void every_type(void **state)
{
    (void)state;
    for (ar_dtype dtype = AR_I8; dtype <= AR_F64; dtype++) {
        ar_array a = ar_astype(example(), dtype);
        ar_array y = ar_matmul(a, ar_astype(FLOATS(1, 10, 50), dtype));
        assert_int_equal(ar_dtype_of(y), dtype);
        assert_values(y, 101, 0, 30);
        assert_values(ar_csr_parts_of(ar_csr_from_dense(ar_to_dense(a))).values, 1, 2, 3);
    }
    ar_array truth = ar_astype(three_by_three(INTS(0, 2, 2, 3), INTS(0, 0, 1)), AR_BOOL);
    assert_values(ar_diagonal(truth), 1, 0, 0);
    assert_values(ar_to_dense(truth), 1, 0, 0, 0, 0, 0, 0, 1, 0);
    assert_values(ar_matmul(truth, ar_ones(AR_BOOL, AR_SHAPE(3))), 1, 0, 1);
    if (samples_kernels())
        return;
    ar_array both = ar_csr_add(truth, ar_csr_transpose(truth)), square = ar_matmul(both, both);
    assert_int_equal(ar_dtype_of(square), AR_BOOL);
    assert_values(ar_to_dense(both), 1, 0, 0, 0, 0, 1, 0, 1, 0);
    assert_values(ar_to_dense(square), 1, 0, 0, 0, 1, 0, 0, 0, 1);
    assert_values(ar_matmul(ar_ones(AR_BOOL, AR_SHAPE(3)), truth), 1, 1, 0);
    assert_values(ar_to_dense(ar_csr_multiply(both, ar_to_dense(truth))), 1, 0, 0, 0, 0, 0, 0, 1,
                  0);
}

static void complex_values(void **state)
{
    (void)state;
    ar_array dense = ar_from_host((float[]){1, 2, 0, 3, 0, 0, 4, 0}, AR_C64, AR_SHAPE(2, 2));
    ar_array x = ar_from_host((float[]){1, 1, 2, -1}, AR_C64, AR_SHAPE(2));
    ar_array a = ar_csr_from_dense(dense);
    assert_int_equal(ar_nnz(a), 3);
    assert_values(ar_matmul(a, x), 2, 9, 8, -4);
    assert_values(ar_matmul(ar_astype(a, AR_C128), x), 2, 9, 8, -4);
    assert_values(ar_diagonal(a), 1, 2, 4, 0);
    assert_values(ar_to_dense(a), 1, 2, 0, 3, 0, 0, 4, 0);
    assert_error(ar_astype(a, AR_F32), AR_ERR_TYPE, "imaginary");
}

static void moves_between_backends(void **state)
{
    (void)state;
    const char *other = on_backend("cpu") ? "opencl" : "cpu";
    ar_backend_info info;
    assert_ok(ar_get_backend_info(other, &info));
    if (!info.available)
        skip();
    ar_array a = ar_to_device(example(), other, 0), x = FLOATS(1, 10, 100);
    assert_string_equal(ar_backend_of(a), other);
    assert_values(ar_matmul(a, ar_to_device(x, other, 0)), 201, 0, 30);
    assert_values(ar_matmul(ar_to_device(a, NULL, ar_get_device()), x), 201, 0, 30);
    assert_error(ar_matmul(a, x), AR_ERR_DEVICE, other, ar_get_backend());
    assert_error(three_by_three(ar_csr_parts_of(a).pointers, INTS(0, 2, 1)), AR_ERR_DEVICE, other);
}

static void malformed_structures_are_refused(void **state)
{
    (void)state;
    ar_array p = INTS(0, 2, 2, 3), c = INTS(0, 2, 1), v = FLOATS(1, 2, 3);
    assert_error(three_by_three(INTS(0, 2, 1, 3), c), AR_ERR_FORMAT, "pointers[2] is 1");
    assert_error(three_by_three(INTS(1, 2, 2, 3), c), AR_ERR_FORMAT, "pointers[0] is 1");
    assert_error(three_by_three(INTS(0, 9, 2, 3), c), AR_ERR_FORMAT, "pointers[1] is 9");
    assert_error(three_by_three(INTS(0, 2, 2, 2), c), AR_ERR_FORMAT, "pointers[3] is 2");
    assert_error(three_by_three(p, INTS(0, 3, 1)), AR_ERR_FORMAT, "columns[1] is 3");
    assert_error(three_by_three(p, INTS(0, 2, -1)), AR_ERR_FORMAT, "columns[2] is -1");
    assert_error(three_by_three(p, VECTOR(uint64_t, AR_U64, UINT64_MAX, 2, 1)), AR_ERR_FORMAT,
                 "18446744073709551615");
    assert_error(three_by_three(INTS(0, 3), c), AR_ERR_SHAPE, "4 pointers");
    assert_error(three_by_three(p, INTS(0, 2)), AR_ERR_SHAPE, "2 columns but 3 values");
    assert_error(three_by_three(p, ar_int(1)), AR_ERR_SHAPE, "vector");
    assert_error(three_by_three(p, v), AR_ERR_TYPE, "f32");
    assert_error(three_by_three(AR_NONE, c), AR_ERR_ARGUMENT, "AR_NONE");
    assert_error(ar_csr_from_parts(p, c, v, AR_SHAPE(3)), AR_ERR_SHAPE, "(3,)");
    assert_error(ar_csr_from_parts(p, c, v, AR_SHAPE(3, -1)), AR_ERR_SHAPE, "(3, -1)");
}

static void dense_and_sparse_are_not_confused(void **state)
{
    (void)state;
    ar_array v = FLOATS(1, 2);
    assert_false(ar_is_sparse(v));
    assert_int_equal(ar_nnz(v), AR_NO_SIZE);
    assert_values(ar_to_dense(v), 1, 2);
    assert_error(ar_csr_from_dense(v), AR_ERR_SHAPE, "(2,)");
    assert_error(ar_csr_parts_of(v).values, AR_ERR_TYPE, "sparse");
    assert_error(ar_add(example(), v), AR_ERR_TYPE, "ar_to_dense");
    assert_error(ar_matmul(example(), v), AR_ERR_SHAPE, "(3, 3)", "(2,)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(parts_make_a_matrix),
        TEST(compressing_keeps_what_is_not_zero),
        TEST(empty_and_tiny_matrices),
        TEST(short_long_and_skewed_rows),
        TEST(matrix_right_hand_sides),
        TEST(every_type),
        TEST(complex_values),
        TEST(moves_between_backends),
        TEST(malformed_structures_are_refused),
        TEST(dense_and_sparse_are_not_confused),
    };
    return RUN_TESTS(tests);
}
