/* Triplets and the algebra of CSR matrices, against dense loops on the host. Values are small whole
 * numbers, so every sum is exact. */
#include "support/harness.h"

#include <complex.h>
#include <stdlib.h>

#define VECTOR(type, dtype, ...)                                                                   \
    ar_from_host((type[]){__VA_ARGS__}, dtype,                                                     \
                 AR_SHAPE(sizeof((type[]){__VA_ARGS__}) / sizeof(type)))
#define LONGS(...) VECTOR(int64_t, AR_I64, __VA_ARGS__)
#define FLOATS(...) VECTOR(float, AR_F32, __VA_ARGS__)
#define SIDE 40
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define foreach(i, count) for (int i = 0; i < (count); i++)

typedef struct {
    int rows, columns;
    double complex at[SIDE][SIDE];
} matrix;

static int parts_of(ar_dtype dtype)
{
    return dtype == AR_C64 || dtype == AR_C128 ? 2 : 1;
}

static int draw(int below)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (int)(state >> 8) % below;
}

/* In no order and with repeats. Row 1 is empty. */
static ar_array random_sparse(ar_dtype dtype, int rows, int columns, int count, matrix *host)
{
    double i[200], j[200], values[400];
    *host = (matrix){.rows = rows, .columns = columns};
    foreach(k, count)
    {
        int row = draw(rows), column = draw(columns);
        i[k] = row -= row == 1;
        j[k] = column;
        foreach(part, parts_of(dtype)) host->at[row][column] +=
            (part ? I : 1) * (values[k * parts_of(dtype) + part] = 1 + draw(3));
    }
    return ar_csr_from_coo(upload_doubles(i, AR_I64, AR_SHAPE(count)),
                           upload_doubles(j, AR_I64, AR_SHAPE(count)),
                           upload_doubles(values, dtype, AR_SHAPE(count)), AR_SHAPE(rows, columns));
}

static ar_array upload(const matrix *host, ar_dtype dtype)
{
    double values[2 * SIDE * SIDE], *next = values;
    foreach(i, host->rows) foreach(j, host->columns) foreach(part, parts_of(dtype)) *next++ =
        part ? cimag(host->at[i][j]) : creal(host->at[i][j]);
    return upload_doubles(values, dtype, AR_SHAPE(host->rows, host->columns));
}

static void check_number(const double *values, ar_dtype dtype, int position,
                         double complex expected)
{
    const double *own = values + (ptrdiff_t)position * parts_of(dtype);
    assert_near(own[0], creal(expected), 0);
    assert_near(parts_of(dtype) == 2 ? own[1] : 0, cimag(expected), 0);
}

static void check_dense(ar_array a, const matrix *host)
{
    double *values = read_doubles(a);
    assert_int_equal(ar_size(a), host->rows * host->columns);
    foreach(i, host->rows) foreach(j, host->columns)
        check_number(values, ar_dtype_of(a), i * host->columns + j, host->at[i][j]);
    free(values);
}

/* It stores what is not 0, in order. */
static void check_sparse(ar_array a, const matrix *host)
{
    assert_shape(a, host->rows, host->columns);
    ar_csr_parts parts = ar_csr_parts_of(a);
    assert_int_equal(ar_dtype_of(parts.columns), AR_I32);
    double *pointers = read_doubles(parts.pointers), *columns = read_doubles(parts.columns);
    double *values = read_doubles(parts.values);
    int seen = 0;
    foreach(i, host->rows)
    {
        assert_near(pointers[i], seen, 0);
        foreach(j, host->columns) if (host->at[i][j] != 0)
        {
            assert_true(seen < ar_nnz(a));
            assert_near(columns[seen], j, 0);
            check_number(values, ar_dtype_of(a), seen++, host->at[i][j]);
        }
    }
    assert_near(pointers[host->rows], seen, 0);
    assert_int_equal(ar_nnz(a), seen);
    free(pointers);
    free(columns);
    free(values);
}

static void check_scaling(ar_array sparse, const matrix *a, int rows, int columns)
{
    matrix factor = {.rows = rows, .columns = columns}, scaled = *a;
    foreach(i, rows) foreach(j, columns) factor.at[i][j] = 1 + draw(4);
    foreach(i, a->rows) foreach(j, a->columns) scaled.at[i][j] *= factor.at[i % rows][j % columns];
    check_sparse(ar_csr_multiply(sparse, upload(&factor, ar_dtype_of(sparse))), &scaled);
}

static void check_sums(ar_array sparse, const matrix *a)
{
    matrix across = {.rows = a->rows, .columns = 1}, down = {.rows = 1, .columns = a->columns};
    matrix all = {.rows = 1, .columns = 1};
    foreach(i, a->rows) foreach(j, a->columns)
    {
        across.at[i][0] += a->at[i][j];
        down.at[0][j] += a->at[i][j];
        all.at[0][0] += a->at[i][j];
    }
    check_dense(ar_csr_sum(sparse, AR_AXES(-1)), &across);
    check_dense(ar_csr_sum(sparse, AR_AXES(0)), &down);
    check_dense(ar_csr_sum(sparse, AR_ALL_AXES), &all);
    assert_shape(ar_csr_sum(sparse, AR_KEEP_AXES(0)), 1, a->columns);
}

static void check_algebra(ar_dtype dtype, int rows, int inner, int columns, int count)
{
    matrix a, b, sum, product = {.rows = rows, .columns = columns};
    matrix turned = {.rows = inner, .columns = rows};
    ar_array left = random_sparse(dtype, rows, inner, count, &a);
    ar_array right = random_sparse(dtype, inner, columns, count, &b);
    ar_array other = random_sparse(dtype, rows, inner, count, &sum);
    foreach(i, rows) foreach(k, inner)
    {
        sum.at[i][k] += turned.at[k][i] = a.at[i][k];
        foreach(j, columns) product.at[i][j] += a.at[i][k] * b.at[k][j];
    }
    uint64_t fallbacks = ar_get_stats().host_fallbacks;
    assert_int_equal(ar_dtype_of(left), dtype);
    check_sparse(left, &a);
    check_dense(ar_to_dense(left), &a);
    check_sparse(ar_csr_from_dense(upload(&a, dtype)), &a);
    check_sparse(ar_csr_transpose(left), &turned);
    check_sparse(ar_csr_add(left, other), &sum);
    check_sparse(ar_matmul(left, right), &product);
    check_dense(ar_matmul(left, upload(&b, dtype)), &product);
    check_dense(ar_matmul(upload(&a, dtype), right), &product);
    check_scaling(left, &a, 1, 1);
    check_scaling(left, &a, rows, 1);
    check_scaling(left, &a, 1, inner);
    check_scaling(left, &a, rows, inner);
    check_sums(left, &a);
    assert_int_equal(ar_get_stats().host_fallbacks, fallbacks);
}

/* Each type is kernels of its own, so short runs take one. */
static void every_function(void **state)
{
    (void)state;
    check_algebra(AR_C64, 19, 23, 37, 151);
    const ar_dtype others[] = {AR_F32, AR_F64, AR_C128, AR_I32, AR_U16, AR_F16};
    for (int i = 0; i < COUNT(others) && is_long_run(); i++) {
        check_algebra(others[i], 19, 23, 37, 151);
        check_algebra(others[i], 1, 1, 1, 1);
        check_algebra(others[i], 1, 9, 2, 5);
        check_algebra(others[i], 30, 40, 30, 2);
    }
}

static void no_entries(void **state)
{
    (void)state;
    check_algebra(AR_C64, 4, 3, 5, 0);
    check_algebra(AR_C64, 0, 3, 0, 0);
    check_algebra(AR_C64, 4, 0, 5, 0);
}

static void more_columns_than_32_bits_count(void **state)
{
    (void)state;
    const int64_t far = ((int64_t)1 << 33) + 5;
    ar_array a = ar_csr_from_coo(LONGS(2, 0, 2, 0), LONGS(far, 7, far, far - 1), FLOATS(1, 2, 3, 5),
                                 AR_SHAPE(3, far + 1));
    ar_coo_parts parts = ar_coo_parts_of(a);
    assert_int_equal(ar_dtype_of(parts.rows), AR_I64);
    assert_values(parts.rows, 0, 0, 2);
    assert_values(parts.columns, 7, (double)far - 1, (double)far);
    assert_values(parts.values, 2, 5, 4);
    assert_values(ar_matmul(a, ar_arange(AR_F64, 0, (double)far + 1, 1)),
                  14 + 5 * ((double)far - 1), 0, 4 * (double)far);
}

/* One huge row, rows of every length up to 300, and a long stretch of empty ones. */
static void check_skewed(ar_dtype dtype)
{
    enum { ROWS = 9000, WIDTH = 1009, MOST = 130000 };
    static double pointers[ROWS + 1], columns[MOST], values[2 * MOST], x[2 * WIDTH];
    static double complex expected[ROWS];
    ptrdiff_t parts = parts_of(dtype), count = 0;
    foreach(i, 2 * WIDTH) x[i] = draw(7) - 3;
    foreach(row, ROWS)
    {
        expected[row] = 0;
        for (int left = row == 77    ? 75000
                        : row < 300  ? row
                        : row > 6000 ? row % 3
                                     : 0;
             left; left--, count++) {
            const double *own = x + parts * (ptrdiff_t)(columns[count] = draw(WIDTH));
            double complex value = values[parts * count] = 1 + draw(3);
            if (parts == 2)
                value += I * (values[2 * count + 1] = draw(3));
            expected[row] += value * (own[0] + (parts == 2 ? I * own[1] : 0));
        }
        pointers[row + 1] = (double)count;
    }
    ar_array a =
        ar_csr_from_parts(upload_doubles(pointers, AR_I32, AR_SHAPE(ROWS + 1)),
                          upload_doubles(columns, AR_I32, AR_SHAPE(count)),
                          upload_doubles(values, dtype, AR_SHAPE(count)), AR_SHAPE(ROWS, WIDTH));
    for (int turns = 0; turns < 2; turns++) {
        a = turns ? ar_csr_transpose(ar_csr_transpose(a)) : a;
        ar_array y = ar_matmul(a, upload_doubles(x, dtype, AR_SHAPE(WIDTH)));
        assert_int_equal(launches_for(y), on_backend("cpu") ? 2 : 3);
        double *product = read_doubles(y);
        foreach(row, ROWS) check_number(product, dtype, row, expected[row]);
        free(product);
    }
}

static void one_huge_row(void **state)
{
    (void)state;
    for (ar_dtype dtype = AR_F32; dtype <= AR_C128; dtype++)
        if (dtype == AR_C64 || is_long_run())
            check_skewed(dtype);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    ar_array good = LONGS(0, 1, 2), v = FLOATS(1, 2, 3);
    ar_shape shape = AR_SHAPE(3, 4);
    assert_error(ar_csr_from_coo(LONGS(0, 3, 1), good, v, shape), AR_ERR_INDEX, "hold 3", "3 rows");
    assert_error(ar_csr_from_coo(good, LONGS(0, -2, 1), v, shape), AR_ERR_INDEX, "-2", "4 columns");
    assert_error(ar_csr_from_coo(good, LONGS(0, 1), v, shape), AR_ERR_SHAPE, "2 columns");
    assert_error(ar_csr_from_coo(v, good, v, shape), AR_ERR_TYPE, "rows", "f32");
    assert_error(ar_csr_from_coo(good, good, v, AR_SHAPE(3)), AR_ERR_SHAPE, "(3,)");
    ar_array a = ar_csr_from_parts(LONGS(0, 1, 2, 3), good, v, shape);
    assert_error(ar_coo_parts_of(v).rows, AR_ERR_TYPE, "sparse");
    assert_error(ar_csr_transpose(v), AR_ERR_TYPE, "sparse");
    assert_error(ar_csr_multiply(a, v), AR_ERR_SHAPE, "(3,)", "(3, 4)");
    assert_error(ar_csr_multiply(a, a), AR_ERR_TYPE, "dense");
    assert_error(ar_csr_add(a, ar_csr_from_parts(LONGS(0, 3), good, v, AR_SHAPE(1, 4))),
                 AR_ERR_SHAPE, "(1, 4)");
    assert_error(ar_csr_sum(a, AR_AXES(2)), AR_ERR_SHAPE, "axis");
    assert_error(ar_matmul(a, a), AR_ERR_SHAPE, "inner");
    assert_error(ar_matmul(ar_ones(AR_F32, AR_SHAPE(2, 2, 3)), a), AR_ERR_SHAPE, "(2, 2, 3)");
}

static void too_many_products_are_refused(void **state)
{
    (void)state;
    enum { LONG = 50000 };
    static const double zeros[2 * LONG];
    ar_array a = ar_csr_from_parts(LONGS(0, LONG), upload_doubles(zeros, AR_I32, AR_SHAPE(LONG)),
                                   upload_doubles(zeros, AR_C64, AR_SHAPE(LONG)), AR_SHAPE(1, 1));
    assert_error(ar_matmul(a, a), AR_ERR_SHAPE, "2500000000 products");
}

/* Element (i, k) of the one is 1 + i + k, and (k, j) of the other 1 + j. */
static void memory_follows_the_result_of_a_product(void **state)
{
    (void)state;
    /* The rounds are the same everywhere, and these two would take long over them. */
    if (samples_kernels())
        skip();
    enum { OUTER = 30, INNER = 7500 };
    static double rising[OUTER * INNER];
    for (int i = 0; i < OUTER * INNER; i++)
        rising[i] = (double)(1 + div(i, INNER).quot + i % INNER);
    ar_array a = ar_csr_from_dense(upload_doubles(rising, AR_F64, AR_SHAPE(OUTER, INNER)));
    for (int i = 0; i < OUTER * INNER; i++)
        rising[i] = 1 + i % OUTER;
    ar_array b = ar_csr_from_dense(upload_doubles(rising, AR_F64, AR_SHAPE(INNER, OUTER)));
    ar_reset_peak();
    ar_array product = ar_matmul(a, b);
    assert_true(ar_get_stats().peak_bytes < (uint64_t)40 * OUTER * OUTER * INNER);
    assert_int_equal(ar_nnz(product), OUTER * OUTER);
    double *found = read_doubles(ar_csr_parts_of(product).values);
    for (int i = 0; i < OUTER; i++)
        for (int j = 0; j < OUTER; j++)
            assert_near(found[i * OUTER + j], (1 + j) * INNER * (i + (INNER + 1) / 2.0), 0);
    free(found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_function),
        TEST(no_entries),
        TEST(more_columns_than_32_bits_count),
        TEST(one_huge_row),
        TEST(memory_follows_the_result_of_a_product),
        TEST(bad_arguments_are_refused),
        TEST(too_many_products_are_refused),
    };
    return RUN_TESTS(tests);
}
