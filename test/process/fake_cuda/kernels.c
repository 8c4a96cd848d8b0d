/* Every shape of kernel goes through the real NVRTC. Nothing runs, so no value is looked at. */
#include "driver.h"
#include "support/catalog.h"
#include "support/harness.h"

#include <stdlib.h>

#define assert_compiles(...) check_compiles(AR_LIST_(ar_array, __VA_ARGS__), __FILE__, __LINE__)

static void check_compiles(int count, const ar_array *arrays, const char *file, int line)
{
    int before = fake_cuda.launches + fake_cuda.graph_launches;
    check_ok(ar_eval_many(count, arrays), file, line);
    assert_true(fake_cuda.launches + fake_cuda.graph_launches > before);
    /* An older NVRTC has to settle for an older architecture. */
    if (CUDA_VERSION >= 12080 || fake_cuda_capability() <= 90)
        assert_int_equal(fake_cuda.architecture, fake_cuda_capability());
}

static ar_array stored(ar_dtype dtype, ar_shape shape)
{
    void *zeros = calloc((size_t)ar_size(ar_zeros(dtype, shape)), ar_dtype_size(dtype));
    ar_array a = ar_from_host(zeros, dtype, shape);
    free(zeros);
    return a;
}

static void every_function_and_cast_in_every_type(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype)) {
        ar_array a = stored(dtype, AR_SHAPE(37)), b = stored(dtype, AR_SHAPE(37));
        ar_array results[FUNCTION_COUNT + LAST_DTYPE + 1] = {ar_where(a, a, b)};
        int count = 1;
        for (EACH_FUNCTION(id))
            if (result_dtype(id, dtype) &&
                (kind_of(dtype) >= FLOATS || id == FN_div || result_dtype(id, dtype) != AR_F64))
                results[count++] = apply(id, a, b);
        for (EACH_DTYPE(to))
            if (kind_of(dtype) != COMPLEXES || !(kind_of(to) & REALS))
                results[count++] = ar_astype(a, to);
        check_compiles(count, results, __FILE__, __LINE__);
    }
}

static void maps_of_round_and_odd_lengths(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_U8, AR_I16, AR_I32, AR_F32, AR_F64, AR_C64, AR_C128};
    for (int i = 0; i < COUNT(dtypes); i++)
        for (int odd = 0; odd < 2; odd++) {
            ar_array a = stored(dtypes[i], AR_SHAPE((1 << 20) + odd));
            ar_array y = ar_add(ar_mul(a, a), ar_int(3));
            assert_compiles(y, ar_equal(y, a));
        }
}

static void maps_with_wide_indices(void **state)
{
    (void)state;
    ar_array column = stored(AR_F32, AR_SHAPE(1 << 17, 1)), row = stored(AR_F32, AR_SHAPE(1 << 17));
    assert_compiles(ar_sum(ar_add(column, row), AR_ALL_AXES));
    assert_compiles(ar_argmax(ar_add(column, row), AR_ALL_AXES));
    assert_compiles(ar_astype(ar_full(ar_int(1), AR_I8, AR_SHAPE(((int64_t)1 << 31) + 5)), AR_U8));
}

static void transposed_reads(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_U8, AR_F32, AR_F64, AR_C128};
    for (int i = 0; i < COUNT(dtypes); i++)
        for (int n = 1023; n <= 1024; n++) {
            ar_array a = stored(dtypes[i], AR_SHAPE(n, n));
            ar_array diagonal = ar_mul(ar_int(5), ar_identity(dtypes[i], n));
            assert_compiles(ar_add(ar_add(ar_transpose(a), a), diagonal));
        }
    ar_array cube = stored(AR_F32, AR_SHAPE(30, 100, 70));
    assert_compiles(ar_permute_dims(cube, AR_AXES(0, 2, 1)));
    assert_compiles(ar_reshape(ar_transpose(cube), AR_SHAPE(1000, -1)));
}

static void slices_broadcasts_and_guards(void **state)
{
    (void)state;
    ar_array a = stored(AR_F32, AR_SHAPE(512, 512)), row = stored(AR_F32, AR_SHAPE(1, 512));
    assert_compiles(ar_add(ar_slice(a, AR_INDEX(AR_RANGE(1, -1), AR_RANGE(2, AR_END))),
                           ar_slice(a, AR_INDEX(AR_RANGE(2, AR_END), AR_STEP(-2, 0, -1)))));
    assert_compiles(ar_mul(ar_add(a, row), ar_transpose(row)));
    assert_compiles(AR_CONCAT(0, a, ar_exp(row), a));
    assert_compiles(AR_CONCAT(1, a, ar_transpose(row)));
    assert_compiles(ar_sum(AR_CONCAT(1, a, ar_transpose(a)), AR_AXES(1)));
}

static void reductions_of_every_extent(void **state)
{
    (void)state;
    const int64_t shapes[][2] = {{100000, 3}, {4096, 64}, {1024, 1024}, {1001, 1003}, {4, 300000}};
    for (int i = 0; i < COUNT(shapes); i++) {
        ar_array a = stored(AR_F32, ar_make_shape(2, shapes[i]));
        const ar_axes axes[] = {AR_AXES(0), AR_AXES(1), AR_ALL_AXES};
        for (int k = 0; k < COUNT(axes); k++)
            assert_compiles(ar_sqrt(ar_sum(ar_square(a), axes[k])), ar_argmin(a, axes[k]));
    }
    assert_compiles(ar_sum(stored(AR_F32, AR_SHAPE(50, 60, 70)), AR_AXES(0, 2)));
}

static void large_kernels_of_awkward_shapes(void **state)
{
    (void)state;
    ar_array rows = stored(AR_F32, AR_SHAPE(40001, 29)), a = stored(AR_F32, AR_SHAPE(1001, 1001));
    assert_compiles(ar_sub(rows, ar_sum(rows, AR_KEEP_AXES(1))));
    assert_compiles(ar_sum(rows, AR_AXES(0)));
    assert_compiles(ar_matmul(ar_sum(rows, AR_AXES(1)), rows));
    assert_compiles(ar_sub(a, ar_max(a, AR_KEEP_AXES(0))));
    assert_compiles(ar_sum(ar_mul(a, ar_transpose(a)), AR_ALL_AXES));
    assert_compiles(ar_sum(ar_mul(a, ar_transpose(a)), AR_AXES(1)));
}

static void reductions_in_every_type(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype)) {
        ar_array a = stored(dtype, AR_SHAPE(1 << 20));
        ar_axes all = AR_ALL_AXES;
        if (kind_of(dtype) == COMPLEXES)
            assert_compiles(ar_mean(a, all), ar_any(a, all), ar_dot(a, a));
        else
            assert_compiles(ar_sum(a, all), ar_prod(a, all), ar_min(a, all), ar_argmax(a, all),
                            ar_all(a, all));
    }
}

static void reductions_that_follow_or_nest(void **state)
{
    (void)state;
    const int64_t widths[] = {10, 1000, 4096, 50001};
    for (int i = 0; i < COUNT(widths); i++) {
        ar_array a = stored(AR_F32, AR_SHAPE(256, widths[i]));
        ar_array e = ar_exp(ar_sub(a, ar_max(a, AR_KEEP_AXES(1))));
        assert_compiles(ar_div(e, ar_sum(e, AR_KEEP_AXES(1))));
    }
    ar_array tall = stored(AR_F32, AR_SHAPE(50001, 29));
    assert_compiles(ar_nanstd(tall, AR_AXES(0), 1), ar_logsumexp(tall, AR_AXES(0)));
    assert_compiles(ar_prod(stored(AR_C128, AR_SHAPE(50001)), AR_ALL_AXES));
    ar_array gaps =
        ar_sub(stored(AR_F32, AR_SHAPE(50000, 1, 16)), stored(AR_F32, AR_SHAPE(64, 16)));
    assert_compiles(ar_argmin(ar_sum(ar_square(gaps), AR_AXES(2)), AR_AXES(1)));
    ar_array matrix = stored(AR_F64, AR_SHAPE(1024, 1024)), p = stored(AR_F64, AR_SHAPE(1024));
    ar_array product = ar_matmul(matrix, p);
    assert_compiles(product, ar_dot(p, product));
}

static void sparse_products(void **state)
{
    (void)state;
    enum { ROWS = 4096, MOST = 200 };
    static int32_t pointers[ROWS + 1], columns[ROWS * MOST];
    const int lengths[] = {3, 24, MOST};
    for (int k = 0; k < COUNT(lengths); k++) {
        int count = ROWS * lengths[k];
        for (int i = 0; i <= ROWS; i++)
            pointers[i] = i * lengths[k];
        for (int i = 0; i < count; i++)
            columns[i] = i % ROWS;
        ar_array a = ar_csr_from_parts(ar_from_host(pointers, AR_I32, AR_SHAPE(ROWS + 1)),
                                       ar_from_host(columns, AR_I32, AR_SHAPE(count)),
                                       stored(AR_F32, AR_SHAPE(count)), AR_SHAPE(ROWS, ROWS));
        ar_array p = stored(AR_F32, AR_SHAPE(ROWS)), product = ar_matmul(a, p);
        assert_compiles(product, ar_dot(p, product));
        assert_compiles(ar_matmul(a, stored(AR_F32, AR_SHAPE(ROWS, 8))));
    }
}

static void random_numbers_and_ranges(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(1);
    for (ar_dtype dtype = AR_F32; dtype <= LAST_DTYPE; dtype++)
        assert_compiles(ar_uniform(&rng, dtype, AR_SHAPE(1 << 20)));
    assert_compiles(ar_mean(ar_uniform(&rng, AR_F32, AR_SHAPE(1001, 1001)), AR_ALL_AXES));
    assert_compiles(ar_arange(AR_F32, 0, 1000, 1), ar_arange(AR_I16, 0, 1000, 1));
}

static void draws_that_loop(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(1);
    ar_shape shape = AR_SHAPE(1 << 20);
    ar_array n = ar_int(100), x = ar_num(2.5);
    assert_compiles(ar_random_gamma(&rng, x, x, AR_F32, shape), ar_random_zipf(&rng, x, shape),
                    ar_random_vonmises(&rng, x, x, AR_F32, shape),
                    ar_random_poisson(&rng, x, shape),
                    ar_random_binomial(&rng, n, ar_num(0.5), shape),
                    ar_random_hypergeometric(&rng, n, n, n, shape));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(maps_of_round_and_odd_lengths),
        TEST(transposed_reads),
        TEST(slices_broadcasts_and_guards),
        TEST(reductions_of_every_extent),
        TEST(reductions_that_follow_or_nest),
        TEST(random_numbers_and_ranges),
        TEST(draws_that_loop),
        TEST(maps_with_wide_indices),
        TEST(large_kernels_of_awkward_shapes),
        TEST(reductions_in_every_type),
        TEST(every_function_and_cast_in_every_type),
        TEST(sparse_products),
    };
    return RUN_TESTS(tests);
}
