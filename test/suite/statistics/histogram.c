/* Histograms and bincount, against a search of the edges on the host. */
#include "support/catalog.h"
#include "support/draw.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

#define HISTOGRAM(a, ...)                                                                          \
    ar_histogram(a, &(ar_histogram_options){.size = sizeof(ar_histogram_options), __VA_ARGS__})
#define OVER(low, high) .has_range = true, .range = {low, high}
#define VECTOR(dtype, ...) vector_of(dtype, AR_LIST_(double, __VA_ARGS__))

static ar_array vector_of(ar_dtype dtype, int64_t count, const double *values)
{
    return upload_doubles(values, dtype, AR_SHAPE(kind_of(dtype) == COMPLEXES ? count / 2 : count));
}

/* Whole numbers below `limit`, times `unit`, where the type can hold them. */
static ar_array drawn(ar_dtype dtype, int64_t count, unsigned limit, double unit)
{
    double *values = malloc((size_t)count * sizeof *values);
    assert_non_null(values);
    for (int64_t i = 0; i < count; i++)
        values[i] = draw() % limit * unit;
    ar_array a = vector_of(dtype, count, values);
    free(values);
    return a;
}

static int64_t bin_of(double x, const double *edges, int64_t bins)
{
    if (!(x >= edges[0] && x <= edges[bins]))
        return -1;
    int64_t bin = 0;
    for (int64_t step = 1 << 20; step; step /= 2)
        if (bin + step < bins && edges[bin + step] <= x)
            bin += step;
    return bin;
}

/* Without edges it is a bincount. */
static void check_counts(ar_array a, ar_array weights, ar_histogram_result result)
{
    assert_ok(ar_check(result.counts));
    int64_t bins = ar_size(result.counts), size = ar_size(a);
    double *values = read_doubles(a), *actual = read_doubles(result.counts);
    double *edges = result.edges.bits ? read_doubles(result.edges) : NULL;
    double *each = weights.bits ? read_doubles(weights) : NULL;
    double *expected = calloc((size_t)bins, sizeof *expected);
    assert_non_null(expected);
    for (int64_t i = 0; i < size; i++) {
        int64_t bin = edges ? bin_of(values[i], edges, bins) : (int64_t)values[i];
        assert_true(bin < bins);
        if (bin >= 0)
            expected[bin] += each ? each[i] : 1;
    }
    for (int64_t i = 0; i < bins; i++)
        if (actual[i] != expected[i])
            fail_msg("%s: bin %ld of %ld has %g, not %g", ar_dtype_name(ar_dtype_of(a)), i, bins,
                     actual[i], expected[i]);
    free(values), free(actual), free(edges), free(each), free(expected);
}

static void check_bincount(ar_array a, ar_array weights)
{
    check_counts(a, weights, (ar_histogram_result){.counts = ar_bincount(a, weights, 0)});
}

static void values_of_every_type(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype)) {
        if (kind_of(dtype) == COMPLEXES)
            continue;
        ar_array a = drawn(dtype, 301, dtype == AR_BOOL ? 2 : 120, is_signed(dtype) ? -1 : 1);
        ar_histogram_result result = HISTOGRAM(a, .bins = 37, OVER(-101, 95.5));
        assert_int_equal(ar_dtype_of(result.counts), AR_I64);
        assert_int_equal(ar_dtype_of(result.edges), kind_of(dtype) == FLOATS ? dtype : AR_F64);
        check_counts(a, AR_NONE, result);
        if (kind_of(dtype) != FLOATS)
            check_bincount(drawn(dtype, 301, dtype == AR_BOOL ? 2 : 120, 1), AR_NONE);
    }
}

static void weights_of_every_kind(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_I64, AR_U64, AR_F32, AR_F64};
    ar_array a = drawn(AR_F32, 301, 1000, 0.125);
    for (int i = 0; i < COUNT(dtypes); i++) {
        /* Their sums carry out of 32 bits. */
        ar_array weights = drawn(dtypes[i], 301, 100, i ? 0x1p27 : -0x1p27);
        ar_histogram_result result = HISTOGRAM(a, OVER(0, 100), .weights = weights);
        assert_int_equal(ar_dtype_of(result.counts), dtypes[i]);
        check_counts(a, weights, result);
    }
    a = VECTOR(AR_I32, 2, 0, 2);
    assert_values(ar_bincount(a, VECTOR(AR_I8, 100, -1, 100), 4), -1, 0, 200, 0);
    assert_values(ar_bincount(a, VECTOR(AR_F16, 0.5, 1, 2), 0), 1, 0, 2.5);
    assert_values(ar_bincount(a, VECTOR(AR_C64, 1, 2, 3, 4, 5, 6), 0), 3, 4, 0, 0, 6, 8);
}

static void edges_are_numpys(void **state)
{
    (void)state;
    ar_array a = VECTOR(AR_F32, 0.1, 0.7, 0.3);
    assert_values(HISTOGRAM(a, .bins = 5).edges, 0x1.99999ap-4, 0x1.c28f5cp-3, 0x1.5c28f4p-2,
                  0x1.d70a3ap-2, 0x1.28f5c2p-1, 0x1.666666p-1);
    assert_values(HISTOGRAM(a, .bins = 5, OVER(0.1, 0.7)).edges, 0x1.99999ap-4, 0x1.c28f5cp-3,
                  0x1.5c28f6p-2, 0x1.d70a3ep-2, 0x1.28f5c2p-1, 0x1.666666p-1);
    ar_histogram_result same = HISTOGRAM(VECTOR(AR_F32, 3, 3, 3), .bins = 2);
    assert_values(same.edges, 2.5, 3, 3.5);
    assert_values(same.counts, 0, 3);
    assert_values(ar_histogram(VECTOR(AR_I32, 0, 10, 9), NULL).counts, 1, 0, 0, 0, 0, 0, 0, 0, 0,
                  2);
}

static void values_on_and_beside_each_edge(void **state)
{
    (void)state;
    const double ranges[][2] = {{0, 1}, {-0.3, 0.7}, {1000, 1000.1}, {-3e38, 3e38}, {0, 1e-37}};
    enum { BINS = 777 };
    double values[3 * BINS + 6] = {[3 * BINS + 3] = NAN, INFINITY, -INFINITY};
    for (ar_dtype dtype = AR_F32; dtype <= AR_F64; dtype++)
        for (int k = 0; k < COUNT(ranges); k++) {
            ar_histogram_options options = {
                .size = sizeof options, .bins = BINS, OVER(ranges[k][0], ranges[k][1])};
            double *edges = read_doubles(ar_histogram(VECTOR(dtype, 0), &options).edges);
            for (int i = 0; i < 3 * (BINS + 1); i++) {
                double edge = edges[i / 3], towards = i % 3 == 1 ? INFINITY : -INFINITY;
                values[i] = i % 3 == 0        ? edge
                            : dtype == AR_F32 ? nextafterf((float)edge, (float)towards)
                                              : nextafter(edge, towards);
            }
            free(edges);
            ar_array a = vector_of(dtype, COUNT(values), values);
            check_counts(a, AR_NONE, ar_histogram(a, &options));
        }
}

static void given_edges(void **state)
{
    (void)state;
    ar_array a = drawn(AR_F32, 1000, 100, 0.1);
    check_counts(a, AR_NONE, HISTOGRAM(a, .edges = VECTOR(AR_F32, 0.5, 1, 1, 1.5, 7, 9, 9)));
    check_counts(a, AR_NONE, HISTOGRAM(a, .edges = VECTOR(AR_F32, 0, 2.4, 4, 5.6, 8)));
    check_counts(a, AR_NONE, HISTOGRAM(a, .edges = VECTOR(AR_F32, -INFINITY, 3, INFINITY)));
    check_counts(a, AR_NONE, HISTOGRAM(a, .edges = VECTOR(AR_F32, 2, 2)));
    check_counts(a, AR_NONE, HISTOGRAM(a, .edges = VECTOR(AR_F64, 0.1, 0.3, 0.7, 0.9)));
    assert_shape(HISTOGRAM(a, .edges = VECTOR(AR_F32, 1)).counts, 0);
    /* As f64 these would all be one number. */
    for (int i = 0; i < 2; i++) {
        uint64_t base = i ? UINT64_MAX - 9 : INT64_MAX - 9;
        ar_array large =
            ar_from_host((uint64_t[]){base, base + 1, base + 3}, i ? AR_U64 : AR_I64, AR_SHAPE(3));
        assert_values(HISTOGRAM(large, .edges = large).counts, 1, 2);
    }
}

static void sizes_around_every_limit(void **state)
{
    (void)state;
    const int64_t bins[] = {1, 256, 257, 8192, 8193}, lengths[] = {256, 4096, 16384};
    for (int i = 0; i < COUNT(bins); i++)
        for (int off = -1; off <= 1; off++) {
            ar_array a = drawn(AR_F32, lengths[i % 3] + off, 1 << 24, 0x1p-24);
            check_counts(a, AR_NONE, HISTOGRAM(a, .bins = bins[i], OVER(0.1, 0.9)));
        }
}

static void long_vectors(void **state)
{
    (void)state;
    ar_array a = drawn(AR_F32, 3000001, 1 << 24, 0x1p-24), weights = drawn(AR_F64, 3000001, 9, 0.5);
    check_counts(a, AR_NONE, HISTOGRAM(a, .bins = 256, OVER(0, 1)));
    check_counts(a, AR_NONE, HISTOGRAM(a, .bins = 20000, OVER(0, 1)));
    check_counts(a, weights, HISTOGRAM(a, .bins = 20000, OVER(0, 1), .weights = weights));
    check_bincount(drawn(AR_I32, 1000001, 300000, 1), AR_NONE);
}

static void empty_scalar_strided_and_broadcast(void **state)
{
    (void)state;
    ar_histogram_result none = HISTOGRAM(ar_zeros(AR_F32, AR_SHAPE(0, 3)), .bins = 2);
    assert_values(none.counts, 0, 0);
    assert_values(none.edges, 0, 0.5, 1);
    assert_shape(ar_bincount(ar_zeros(AR_I8, AR_SHAPE(0)), AR_NONE, 0), 0);
    assert_values(ar_bincount(ar_zeros(AR_I8, AR_SHAPE(0)), AR_NONE, 2), 0, 0);
    assert_values(HISTOGRAM(ar_num(1), .bins = 2, OVER(0, 1)).counts, 0, 1);
    ar_array odd = ar_slice(VECTOR(AR_F32, 0, 9, 1, 9, 3), AR_INDEX(AR_STEP(0, AR_END, 2)));
    assert_values(HISTOGRAM(ar_broadcast_to(odd, AR_SHAPE(2, 3)), .bins = 2, OVER(0, 4)).counts, 4,
                  2);
}

static void cells_of_a_grid(void **state)
{
    (void)state;
    const ar_array points[] = {VECTOR(AR_F32, 0, 1, 2, 2, 0.5, NAN, -1, 1),
                               VECTOR(AR_F32, 0, 5, 9, 9, 4, 0, 0, 10)};
    const ar_array edges[] = {VECTOR(AR_F32, 0, 1, 2), VECTOR(AR_F32, 0, 4, 5, 9)};
    ar_array counts = ar_histogramdd(2, points, edges, AR_NONE);
    assert_shape(counts, 2, 3);
    assert_int_equal(ar_dtype_of(counts), AR_I64);
    assert_values(counts, 1, 1, 0, 0, 0, 3);
    assert_values(ar_histogramdd(2, points, edges, points[1]), 0, 4, 0, 0, 0, 23);

    ar_array none = ar_zeros(AR_F32, AR_SHAPE(0)), fine = ar_arange(AR_F32, 0, 2000, 1);
    assert_values(ar_histogramdd(1, &none, edges, AR_NONE), 0, 0);
    assert_error(ar_histogramdd(0, points, edges, AR_NONE), AR_ERR_ARGUMENT, "not 0");
    assert_error(ar_histogramdd(2, (ar_array[]){points[0], none}, edges, AR_NONE), AR_ERR_SHAPE,
                 "one length");
    assert_error(ar_histogramdd(2, points, edges, none), AR_ERR_SHAPE, "weights");
    assert_error(ar_histogramdd(1, points, points, AR_NONE), AR_ERR_ARGUMENT, "edges");
    const ar_array three[] = {fine, fine, fine};
    assert_error(ar_histogramdd(3, three, three, AR_NONE), AR_ERR_ARGUMENT, "cells");
}

static void refusals(void **state)
{
    (void)state;
    ar_array a = VECTOR(AR_F32, 1, NAN, 2), whole = VECTOR(AR_I32, 1, -4, 2);
    ar_histogram_result failed = ar_histogram(a, NULL);
    assert_error(failed.counts, AR_ERR_ARGUMENT, "ar_histogram", "not finite");
    assert_error(failed.edges, AR_ERR_ARGUMENT, "not finite");
    assert_error(HISTOGRAM(a, OVER(2, 1)).counts, AR_ERR_ARGUMENT, "backwards");
    assert_error(HISTOGRAM(a, OVER(1, 1 + 1e-7)).counts, AR_ERR_ARGUMENT, "f32 cannot cut");
    assert_error(HISTOGRAM(a, .bins = -1).counts, AR_ERR_ARGUMENT, "-1 bins");
    assert_error(HISTOGRAM(a, .bins = INT64_MAX).counts, AR_ERR_ARGUMENT, "the most");
    assert_error(HISTOGRAM(a, .edges = a).counts, AR_ERR_ARGUMENT, "NaN");
    assert_error(HISTOGRAM(a, .edges = VECTOR(AR_F32, 0, 2, 1)).counts, AR_ERR_ARGUMENT, "1 and 2");
    assert_error(HISTOGRAM(a, .edges = ar_num(1)).counts, AR_ERR_SHAPE, "vector");
    assert_error(HISTOGRAM(a, .bins = 2, .edges = a).counts, AR_ERR_ARGUMENT, "not both");
    assert_error(HISTOGRAM(a, .weights = ar_num(1)).counts, AR_ERR_SHAPE, "weights", "(3,)");
    assert_error(ar_histogram(ar_complex(0, 1), NULL).edges, AR_ERR_TYPE, "c128");
    assert_error(ar_bincount(whole, AR_NONE, 0), AR_ERR_ARGUMENT, "ar_bincount", "-4");
    assert_error(ar_bincount(whole, AR_NONE, -1), AR_ERR_ARGUMENT, "minlength");
    assert_error(ar_bincount(a, AR_NONE, 0), AR_ERR_TYPE, "f32");
    assert_error(ar_bincount(ar_int(1), AR_NONE, 0), AR_ERR_SHAPE, "vector");
    assert_error(ar_bincount(VECTOR(AR_U64, 0, 1, 0x1p63), AR_NONE, 0), AR_ERR_SHAPE, "2^58");
}

/* An argument skips the tests that it matches: "long_*" leaves those that a simulator can run. */
int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        TEST(values_of_every_type), TEST(weights_of_every_kind),
        TEST(edges_are_numpys),     TEST(values_on_and_beside_each_edge),
        TEST(given_edges),          TEST(sizes_around_every_limit),
        TEST(long_vectors),         TEST(empty_scalar_strided_and_broadcast),
        TEST(cells_of_a_grid),      TEST(refusals),
    };
    if (count > 1)
        cmocka_set_skip_filter(arguments[1]);
    return RUN_TESTS(tests);
}
