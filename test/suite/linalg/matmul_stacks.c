/* Stacks of matrices that are large enough for the vendor's routine. */
#include "support/catalog.h"
#include "support/harness.h"

#include <complex.h>
#include <stdlib.h>

enum { M = 9, K = 10, N = 11 };

/* Small whole numbers, so that every type holds the products exactly. */
static double complex element(int64_t matrix, int64_t row, int64_t column, int parts)
{
    return CMPLX((matrix + 2 * row + 3 * column) % 5 - 2, parts == 2 ? (matrix + row) % 3 - 1 : 0);
}

/* With `turned`, it is a transposed view of what is in memory. */
static ar_array stack(ar_dtype dtype, const int64_t batch[2], int64_t rows, int64_t columns,
                      bool turned)
{
    int parts = kind_of(dtype) == COMPLEXES ? 2 : 1;
    int64_t size = batch[0] * batch[1] * rows * columns, width = turned ? rows : columns;
    double *values = calloc(2 * (size_t)size, sizeof *values);
    for (int64_t i = 0; i < size; i++) {
        int64_t within = i % (rows * columns), down = within / width, across = within % width;
        double complex z =
            element(i / (rows * columns), turned ? across : down, turned ? down : across, parts);
        values[i * parts + parts - 1] = cimag(z);
        values[i * parts] = creal(z);
    }
    ar_array a =
        upload_doubles(values, dtype, AR_SHAPE(batch[0], batch[1], rows * columns / width, width));
    free(values);
    return turned ? ar_matrix_transpose(a) : a;
}

static int64_t matrix_of(const int64_t batch[2], int64_t i, int64_t j)
{
    return i % batch[0] * batch[1] + j % batch[1];
}

/* Gives the launches that the product took. */
static int check(ar_dtype dtype, const int64_t of_a[2], const int64_t of_b[2], int turned)
{
    int parts = kind_of(dtype) == COMPLEXES ? 2 : 1;
    ar_array c =
        ar_matmul(stack(dtype, of_a, M, K, turned & 1), stack(dtype, of_b, K, N, turned & 2));
    uint64_t before = ar_get_stats().routine_calls;
    int launches = launches_for(c);
    assert_int_equal(ar_get_stats().routine_calls - before, 1);
    assert_int_equal(ar_dtype_of(c), dtype);
    assert_shape(c, 2, 3, M, N);
    double *found = read_doubles(c);
    for (int64_t at = 0; at < ar_size(c); at++) {
        int64_t matrix = at / N / M;
        double complex expected = 0;
        for (int k = 0; k < K; k++)
            expected += element(matrix_of(of_a, matrix / 3, matrix % 3), at / N % M, k, parts) *
                        element(matrix_of(of_b, matrix / 3, matrix % 3), k, at % N, parts);
        assert_true(CMPLX(found[at * parts], parts == 2 ? found[2 * at + 1] : 0) == expected);
    }
    free(found);
    return launches;
}

static const int64_t whole[2] = {2, 3}, single[2] = {1, 1};

static void transposed_and_single_operands_are_not_copied(void **state)
{
    (void)state;
    for (int turned = 0; turned < 4; turned++) {
        assert_int_equal(check(AR_F32, whole, whole, turned), 1);
        assert_int_equal(check(AR_F32, single, whole, turned), 1);
        assert_int_equal(check(AR_F32, whole, single, turned), 1);
    }
}

static void stacks_broadcast_against_each_other(void **state)
{
    (void)state;
    check(AR_F32, (int64_t[]){2, 1}, (int64_t[]){1, 3}, 2);
    check(AR_F32, whole, (int64_t[]){2, 1}, 0);
    check(AR_F32, (int64_t[]){1, 3}, whole, 0);
}

static void in_every_float_type(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        if (kind_of(dtype) >= FLOATS)
            check(dtype, whole, whole, 0);
}

/* In a half type, a sum of ones would stop at 2048 or 256. */
static void halves_are_summed_in_f32(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_F16, AR_BF16};
    for (int i = 0; i < COUNT(dtypes); i++) {
        ar_array ones = ar_ones(dtypes[i], AR_SHAPE(2, 32768));
        assert_values(ar_matmul(ones, ar_transpose(ones)), 32768, 32768, 32768, 32768);
    }
}

static void no_matrix_is_repeated_in_memory(void **state)
{
    (void)state;
    const int64_t count = 40, k = 2000, operand_bytes = count * 2 * k * 4;
    ar_array a = ar_ones(AR_F32, AR_SHAPE(count, 1, 2, k));
    ar_array b = ar_ones(AR_F32, AR_SHAPE(count, k, 2));
    ar_reset_peak();
    uint64_t at_first = ar_get_stats().peak_bytes;
    ar_array c = ar_matmul(a, b);
    assert_shape(c, count, count, 2, 2);
    assert_near(read_element(c, ar_size(c) - 1), (double)k, 0);
    assert_true(ar_get_stats().peak_bytes - at_first < (uint64_t)(8 * operand_bytes));
    ar_array column =
        ar_matmul(ar_ones(AR_F32, AR_SHAPE(1, 2, k)), ar_ones(AR_F32, AR_SHAPE(3, k, 1)));
    uint64_t before = ar_get_stats().routine_calls;
    assert_shape(column, 3, 2, 1);
    assert_near(read_element(column, 5), (double)k, 0);
    assert_int_equal(ar_get_stats().routine_calls - before, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(transposed_and_single_operands_are_not_copied),
        TEST(stacks_broadcast_against_each_other),
        TEST(no_matrix_is_repeated_in_memory),
        TEST(in_every_float_type),
        TEST(halves_are_summed_in_f32),
    };
    return RUN_TESTS(tests);
}
