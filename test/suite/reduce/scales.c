/* Norms, spreads and systems of equations near both ends of each type's range. A problem times a
 * power of two has the first one's answer, times such a power. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

static const ar_dtype types[] = {AR_F32, AR_C128, AR_F64, AR_C64};

static int type_count(void)
{
    return samples_kernels() ? 1 : COUNT(types);
}

static bool is_single(ar_dtype dtype)
{
    return dtype == AR_F32 || dtype == AR_C64;
}

static bool is_complex(ar_dtype dtype)
{
    return dtype == AR_C64 || dtype == AR_C128;
}

/* For numbers below 64: subnormal, with squares that vanish or overflow, and nearly too large. */
enum { SUBNORMAL, SMALL, LARGE, VAST, SIZES };

static int exponent_of(ar_dtype dtype, int size)
{
    return is_single(dtype) ? (int[]){-135, -90, 70, 122}[size]
                            : (int[]){-1045, -600, 600, 1018}[size];
}

/* Whole numbers of size up to 3, plus `diagonal` on that of a matrix, all times 2^exponent. It is
 * Hermitian if it is square. */
static ar_array numbers(ar_dtype dtype, int rows, int columns, int diagonal, int exponent)
{
    double values[2 * 64], *next = values;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            *next++ = ldexp((i * j + i + j) % 7 - 3 + (i == j) * diagonal, exponent);
            if (is_complex(dtype))
                *next++ = ldexp((i - j) % 3, exponent);
        }
    return upload_doubles(values, dtype, rows == 1 ? AR_SHAPE(columns) : AR_SHAPE(rows, columns));
}

/* `scaled` is `plain` times 2^exponent, to within a part of the largest element. */
static void check_scaled(ar_array scaled, ar_array plain, int exponent, int line)
{
    check_ok(ar_check(scaled), __FILE__, line);
    ar_dtype dtype = ar_dtype_of(plain);
    assert_int_equal(ar_dtype_of(scaled), dtype);
    double *got = read_doubles(scaled), *expected = read_doubles(plain), most = 0;
    int64_t count = ar_size(plain) * (1 + is_complex(dtype));
    for (int64_t i = 0; i < count; i++)
        most = fmax(most, fabs(expected[i]));
    assert_true(most > 0 && isfinite(most));
    for (int64_t i = 0; i < count; i++)
        check_near(ldexp(got[i], -exponent) / most, expected[i] / most,
                   is_single(dtype) ? 1e-4 : 1e-8, __FILE__, line);
    free(got);
    free(expected);
}
#define assert_scaled(scaled, plain, exponent) check_scaled(scaled, plain, exponent, __LINE__)

static ar_array pair(ar_dtype dtype, double first, double second)
{
    return upload_doubles((double[]){first, second}, dtype, AR_SHAPE(2));
}

static void norms_of_every_order(void **state)
{
    (void)state;
    static const double orders[] = {2, 3, -2, 40, 0.75};
    for (int t = 0; t < type_count(); t++)
        for (int size = 0; size < SIZES; size++) {
            ar_dtype dtype = types[t];
            int e = exponent_of(dtype, size);
            ar_array a = numbers(dtype, 2, 3, 9, e), plain = numbers(dtype, 2, 3, 9, 0);
            for (int i = 0; i < (samples_kernels() ? 2 : COUNT(orders)); i++)
                assert_scaled(ar_vector_norm(a, AR_AXES(1), orders[i]),
                              ar_vector_norm(plain, AR_AXES(1), orders[i]), e);
            assert_int_equal(launches_for(ar_vector_norm(a, AR_AXES(1), 2)), 1);
            for (ar_norm_order i = 0; i <= (samples_kernels() ? 0 : AR_NORM_MINUS_INF); i++)
                assert_scaled(ar_matrix_norm(a, i, false), ar_matrix_norm(plain, i, false), e);
        }
}

static void norms_of_mixed_and_special_values(void **state)
{
    (void)state;
    static const double cases[][3] = {
        {3e19, 4e19, 5e19}, {3e-30, 4e-30, 5e-30}, {1e30, 1e-30, 1e30}};
    for (int i = 0; i < COUNT(cases); i++) {
        ar_array a = pair(AR_F32, cases[i][0], cases[i][1]);
        assert_near(read_double(ar_vector_norm(a, AR_ALL_AXES, 2)) / cases[i][2], 1, 1e-6);
    }
    for (int order = 2; order <= 3; order++) {
        assert_values(ar_vector_norm(pair(AR_F32, 0, 0), AR_ALL_AXES, order), 0);
        assert_values(ar_vector_norm(pair(AR_F32, 1, -INFINITY), AR_ALL_AXES, order), INFINITY);
        assert_values(ar_vector_norm(pair(AR_F32, NAN, INFINITY), AR_ALL_AXES, order), NAN);
    }
    if (samples_kernels())
        return;
    assert_values(ar_vector_norm(pair(AR_F32, 0, 1), AR_ALL_AXES, -2), 0);
    assert_values(ar_vector_norm(pair(AR_F16, 30720, 40960), AR_ALL_AXES, 2), 51200);
    assert_values(ar_vector_norm(pair(AR_F16, 40960, 1), AR_ALL_AXES, 20), 40960);
    assert_values(ar_vector_norm(pair(AR_BF16, 0x3p100, 0x4p100), AR_ALL_AXES, 2), 0x5p100);
    assert_values(ar_std(pair(AR_BF16, 0x3p-100, 0x5p-100), AR_ALL_AXES, 0), 0x1p-100);
}

static void spreads(void **state)
{
    (void)state;
    for (int t = 0; t < type_count(); t++)
        for (int size = 0; size < SIZES; size++) {
            ar_dtype dtype = types[t];
            int e = exponent_of(dtype, size);
            ar_array a = numbers(dtype, 3, 8, 55, e), plain = numbers(dtype, 3, 8, 55, 0);
            assert_scaled(ar_std(a, AR_AXES(1), 1), ar_std(plain, AR_AXES(1), 1), e);
            assert_int_equal(launches_for(ar_std(a, AR_AXES(1), 1)), 1);
            if (samples_kernels())
                continue;
            ar_array gap = ar_set_slice(a, AR_INDEX(AR_AT(0), AR_AT(1)), ar_num(NAN));
            ar_array plain_gap = ar_set_slice(plain, AR_INDEX(AR_AT(0), AR_AT(1)), ar_num(NAN));
            assert_scaled(ar_nanstd(gap, AR_ALL_AXES, 0), ar_nanstd(plain_gap, AR_ALL_AXES, 0), e);
            assert_scaled(ar_corrcoef(a, 1), ar_corrcoef(plain, 1), 0);
        }
    /* The sum of the values overflows, and then only that of the squares. */
    assert_values(ar_std(pair(AR_F32, 0x3p126, 0x2p126), AR_ALL_AXES, 0), 0x1p125);
    assert_values(ar_var(pair(AR_F32, 0x3p62, -0x3p62), AR_ALL_AXES, 0), 0x9p124);
    if (samples_kernels())
        return;
    ar_array unlike =
        AR_STACK(0, pair(AR_F32, 0x3p126, -0x3p126), pair(AR_F32, 0x1p-140, -0x1p-140));
    assert_values(ar_cov(unlike, 1, 0), INFINITY, 0x3p-14, 0x3p-14, 0);
}

static void dense_systems(void **state)
{
    (void)state;
    for (int t = 0; t < type_count(); t++)
        for (int size = 0; size < SIZES; size += samples_kernels() ? SIZES : 1) {
            ar_dtype dtype = types[t];
            int e = exponent_of(dtype, size) / 2 * 2;
            ar_array a = numbers(dtype, 6, 6, 30, e), plain = numbers(dtype, 6, 6, 30, 0);
            ar_array b = numbers(dtype, 1, 6, 0, e), c = numbers(dtype, 1, 6, 0, 0),
                     x = ar_solve(plain, c);
            assert_scaled(ar_solve(a, b), x, 0);
            ar_array logarithm = ar_add(ar_slogdet(plain).logabsdet, ar_num(6 * e * log(2)));
            assert_scaled(ar_slogdet(a).logabsdet, logarithm, 0);
            if (samples_kernels())
                continue;
            assert_scaled(ar_lstsq(a, b, AR_NONE).x, x, 0);
            assert_values(ar_matrix_rank(a, AR_NONE), 6);
            assert_scaled(ar_cholesky(a, size % 2), ar_cholesky(plain, size % 2), e / 2);
            for (ar_transposition op = AR_NO_TRANSPOSE; op <= AR_CONJ_TRANSPOSE; op++) {
                assert_scaled(ar_lu_solve(ar_lu_factor(a), b, op),
                              ar_lu_solve(ar_lu_factor(plain), c, op), 0);
                assert_scaled(ar_solve_triangular(a, b, op, true, false),
                              ar_solve_triangular(plain, c, op, true, false), 0);
            }
            if (size == SUBNORMAL)
                continue;
            assert_scaled(ar_inv(a), ar_inv(plain), -e);
            assert_scaled(ar_pinv(a, AR_NONE), ar_inv(plain), -e);
        }
}

static void rows_and_columns_of_unlike_sizes(void **state)
{
    (void)state;
    if (samples_kernels())
        skip();
    ar_array rows = AR_STACK(0, pair(AR_F32, 0x2p-140, 0x1p-140), pair(AR_F32, 0x1p126, 0x3p126));
    assert_values(ar_solve(rows, pair(AR_F32, 0x1p-140, -0x2p126)), 1, -1);
    assert_near(read_double(ar_det(rows)) / 0x5p-14, 1, 1e-4);
    ar_array columns = AR_STACK(0, pair(AR_F32, 0x1p-120, 0x1p20), pair(AR_F32, 0x2p-120, 0x1p20));
    assert_values(ar_inv(columns), -0x1p120, 0x1p120, 0x2p-20, -0x1p-20);
    assert_values(ar_solve(columns, pair(AR_F32, 2, 3)), 0x1p120, 0x1p-20);
    ar_array singular = ar_full(ar_num(0x1p-140), AR_F32, AR_SHAPE(2, 2));
    assert_error(ar_inv(AR_STACK(0, rows, singular)), AR_ERR_LINALG, "(1,)", "singular");
}

static void a_fit_to_years_keeps_its_rank(void **state)
{
    (void)state;
    ar_array a =
        upload_doubles((double[]){1, 2000, 1, 2001, 1, 2002, 1, 2003}, AR_F32, AR_SHAPE(4, 2));
    ar_lstsq_result fit =
        ar_lstsq(a, upload_doubles((double[]){0, 1, 2, 3}, AR_F32, AR_SHAPE(4)), AR_NONE);
    assert_values(fit.x, -2000, 1);
    assert_values(fit.rank, 2);
    assert_true(ar_dtype_of(fit.x) == AR_F32 && ar_dtype_of(fit.s) == AR_F32 &&
                ar_dtype_of(fit.residuals) == AR_F32);
    assert_near(read_element(ar_pinv(a, ar_num(1e-15)), 0), 600.7, 1e-6);
    assert_values(ar_matrix_rank(a, AR_NONE), 1);
}

static bool is_finite(void *context, int64_t iterations, double residual)
{
    (void)context, (void)iterations;
    return isfinite(residual);
}

static void iterative_solvers(void **state)
{
    (void)state;
    ar_array (*const solvers[])(ar_array, ar_array, const ar_solver_options *,
                                ar_solver_report *) = {ar_bicgstab, ar_gmres, ar_cg};
    for (int t = 0; t < type_count(); t++)
        for (int i = 0; i < (samples_kernels() ? 1 : 2 * COUNT(solvers)); i++) {
            ar_dtype dtype = types[t];
            ar_solver_options options = {.size = sizeof options,
                                         .rtol = is_single(dtype) ? 1e-5 : 1e-10,
                                         .jacobi = i % 2,
                                         .progress = is_finite};
            ar_array c = numbers(dtype, 1, 8, 0, 0), x = ar_solve(numbers(dtype, 8, 8, 20, 0), c);
            for (int size = 0; size < SIZES; size++) {
                /* The least is a normal one, as the residual needs digits too. */
                int e = size ? exponent_of(dtype, size) : is_single(dtype) ? -122 : -1018;
                ar_array a = numbers(dtype, 8, 8, 20, e);
                assert_scaled(solvers[i / 2](a, numbers(dtype, 1, 8, 0, e), &options, NULL), x, 0);
                assert_scaled(solvers[i / 2](a, numbers(dtype, 1, 8, 0, e / 2), &options, NULL), x,
                              e / 2 - e);
            }
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(norms_of_every_order),
        TEST(norms_of_mixed_and_special_values),
        TEST(spreads),
        TEST(dense_systems),
        TEST(rows_and_columns_of_unlike_sizes),
        TEST(a_fit_to_years_keeps_its_rank),
        TEST(iterative_solvers),
    };
    return RUN_TESTS(tests);
}
