/* Searching and the set functions, against comparisons of every pair on the host. */
#include "support/catalog.h"
#include "support/harness.h"
#include "support/ordering.h"

#include <math.h>
#include <stdlib.h>

static bool same(exact a, exact b)
{
    return a.re == b.re && a.im == b.im;
}

static int compare(exact a, exact b)
{
    int order = compare_keys(a.re, b.re);
    return order ? order : compare_keys(a.im, b.im);
}

/* Many ties and special values, in any type. */
static ar_array elements(ar_dtype dtype, ar_shape shape, uint64_t seed)
{
    ar_array real = make_keys(part_of(dtype), KEYS_TIED, shape, seed);
    if (kind_of(dtype) != COMPLEXES)
        return real;
    exact *values = read_exact(real);
    exact *imaginary = read_exact(make_keys(part_of(dtype), KEYS_TIED, shape, seed + 100));
    for (int64_t i = 0; i < ar_size(real); i++)
        values[i].im = imaginary[i].re;
    ar_array both = upload_exact(values, dtype, shape);
    free(values), free(imaginary);
    return both;
}

static void check_search(ar_array sorted, ar_array queries)
{
    exact *keys = read_exact(sorted), *wanted = read_exact(queries);
    int64_t length = ar_size(sorted), count = ar_size(queries);
    for (ar_side side = AR_SIDE_LEFT; side <= AR_SIDE_RIGHT; side++) {
        ar_array found = ar_searchsorted(sorted, queries, AR_NONE, side);
        check_shape(found, ar_shape_of(queries), __FILE__, __LINE__);
        assert_int_equal(ar_dtype_of(found), AR_I64);
        int64_t *places = read_bytes(found);
        for (int64_t i = 0; i < count; i++) {
            int64_t before = 0;
            for (int64_t k = 0; k < length; k++)
                before += compare(keys[k], wanted[i]) < (side == AR_SIDE_RIGHT);
            assert_int_equal(places[i], before);
        }
        free(places);
    }
    free(keys), free(wanted);
}

static void searchsorted_counts_what_comes_before(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        if (kind_of(dtype) != COMPLEXES)
            check_search(ar_sort(elements(dtype, AR_SHAPE(300), 1), 0, false),
                         elements(dtype, AR_SHAPE(7, 37), 2));
    for (int64_t length = 0; length < 10; length++)
        check_search(make_keys(AR_F32, KEYS_RISING, AR_SHAPE(length), 3),
                     make_keys(AR_F32, KEYS_FALLING, AR_SHAPE(2049), 4));
}

static void searchsorted_takes_scalars_and_a_sorter(void **state)
{
    (void)state;
    ar_array a = upload_doubles((double[]){30, 10, 20, 20}, AR_I32, AR_SHAPE(4));
    ar_array sorter = upload_doubles((double[]){1, 2, -1, 0}, AR_I64, AR_SHAPE(4));
    assert_values(ar_searchsorted(a, a, sorter, AR_SIDE_LEFT), 3, 0, 1, 1);
    assert_values(ar_searchsorted(a, ar_int(20), ar_argsort(a, 0, false), AR_SIDE_RIGHT), 3);
    ar_array between = ar_searchsorted(ar_sort(a, 0, false), ar_num(20.5), AR_NONE, AR_SIDE_LEFT);
    assert_int_equal(ar_shape_of(between).rank, 0);
    assert_values(between, 3);
    assert_shape(ar_searchsorted(a, ar_zeros(AR_I32, AR_SHAPE(0, 2)), AR_NONE, AR_SIDE_LEFT), 0, 2);

    assert_error(ar_searchsorted(a, a, a, AR_SIDE_LEFT), AR_ERR_INDEX, "ar_searchsorted");
    assert_error(ar_searchsorted(a, a, ar_astype(sorter, AR_F32), AR_SIDE_LEFT), AR_ERR_TYPE,
                 "f32");
    assert_error(ar_searchsorted(a, a, ar_int(0), AR_SIDE_LEFT), AR_ERR_SHAPE, "sorter", "(4,)");
    assert_error(ar_searchsorted(ar_reshape(a, AR_SHAPE(2, 2)), a, AR_NONE, AR_SIDE_LEFT),
                 AR_ERR_SHAPE, "(2, 2)");
    assert_error(ar_searchsorted(a, ar_complex(1, 1), AR_NONE, AR_SIDE_LEFT), AR_ERR_TYPE, "c128");
    assert_error(ar_searchsorted(a, a, AR_NONE, (ar_side)2), AR_ERR_ARGUMENT, "ar_side");
}

static void isin_is_equality_with_any(void **state)
{
    (void)state;
    enum { SIZE = 600, MEMBERS = 40 };
    for (EACH_DTYPE(dtype)) {
        if (!is_tried(dtype))
            continue;
        ar_array a = elements(dtype, AR_SHAPE(SIZE), 5);
        ar_array set = elements(dtype, AR_SHAPE(2, MEMBERS / 2), 6);
        ar_array found = ar_isin(a, set, dtype % 2);
        exact *given = read_exact(a), *members = read_exact(set);
        assert_int_equal(ar_dtype_of(found), AR_BOOL);
        bool *answers = read_bytes(found);
        for (int i = 0; i < SIZE; i++) {
            bool expected = false;
            for (int k = 0; k < MEMBERS; k++)
                expected |= same(given[i], members[k]);
            assert_int_equal(answers[i], expected != dtype % 2);
        }
        free(given), free(members), free(answers);
    }
    ar_array a = upload_doubles((double[]){3, 1, 2}, AR_I32, AR_SHAPE(3));
    assert_values(ar_isin(a, ar_int(1), false), 0, 1, 0);
    assert_values(ar_isin(ar_int(4), a, true), 1);
    assert_values(ar_isin(a, ar_zeros(AR_I32, AR_SHAPE(0)), true), 1, 1, 1);
    assert_shape(ar_isin(ar_zeros(AR_I32, AR_SHAPE(0, 2)), a, false), 0, 2);
    assert_error(ar_isin(a, ar_zeros(AR_U64, AR_SHAPE(1)), false), AR_ERR_TYPE, "ar_isin", "u64");
}

static void check_unique(ar_array a)
{
    ar_unique_all_result all = ar_unique_all(a);
    assert_ok(AR_EVAL(all.values, all.indices, all.inverse_indices, all.counts));
    int64_t size = ar_size(a), count = ar_size(all.values), total = 0;
    assert_int_equal(ar_dtype_of(all.values), ar_dtype_of(a));
    assert_shape(all.values, count);
    assert_shape(all.indices, count);
    assert_shape(all.counts, count);
    check_shape(all.inverse_indices, ar_shape_of(a), __FILE__, __LINE__);
    exact *given = read_exact(a), *values = read_exact(all.values);
    int64_t *indices = read_bytes(all.indices), *counts = read_bytes(all.counts);
    int64_t *inverse = read_bytes(all.inverse_indices);
    for (int64_t k = 0; k < count; total += counts[k++]) {
        assert_in_range(indices[k], 0, size - 1);
        assert_int_equal(compare(values[k], given[indices[k]]), 0);
        assert_int_equal(signbit(values[k].re), signbit(given[indices[k]].re));
        assert_true(k == 0 || compare(values[k - 1], values[k]) <= 0);
        int64_t seen = 0;
        for (int64_t i = 0; i < size; i++) {
            bool belongs = i == indices[k] || same(given[i], values[k]);
            assert_true(belongs == (inverse[i] == k) && (!belongs || i >= indices[k]));
            seen += belongs;
        }
        assert_int_equal(counts[k], seen);
    }
    assert_int_equal(total, size);
    free(given), free(values), free(indices), free(counts), free(inverse);
}

static void unique_in_every_type_and_shape(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        if (is_tried(dtype))
            check_unique(elements(dtype, AR_SHAPE(13, 31), 7));
    check_unique(elements(AR_F32, AR_SHAPE(9001), 8));
    check_unique(make_keys(AR_F32, KEYS_EQUAL, AR_SHAPE(403), 9));
    check_unique(elements(AR_F32, AR_SCALAR_SHAPE, 10));
    check_unique(ar_zeros(AR_C64, AR_SHAPE(2, 0)));
    check_unique(
        ar_transpose(ar_broadcast_to(elements(AR_F32, AR_SHAPE(31), 11), AR_SHAPE(13, 31))));
}

static void parts_of_unique_unions_and_intersections(void **state)
{
    (void)state;
    ar_array a = upload_doubles((double[]){2, NAN, -0.0, 2, 0, NAN, 7}, AR_F32, AR_SHAPE(7));
    assert_values(ar_unique_values(a), 0, 2, 7, NAN, NAN);
    ar_unique_counts_result counted = ar_unique_counts(a);
    assert_values(counted.values, 0, 2, 7, NAN, NAN);
    assert_values(counted.counts, 2, 2, 1, 1, 1);
    ar_unique_inverse_result inverted = ar_unique_inverse(a);
    assert_values(inverted.values, 0, 2, 7, NAN, NAN);
    assert_values(inverted.inverse_indices, 1, 3, 0, 1, 0, 4, 2);

    ar_array b = upload_doubles((double[]){7, 5, 0, 7}, AR_I8, AR_SHAPE(2, 2));
    ar_array none = ar_zeros(AR_F32, AR_SHAPE(0));
    assert_values(ar_union1d(a, b), 0, 2, 5, 7, NAN, NAN);
    assert_values(ar_intersect1d(a, b), 0, 7);
    assert_values(ar_intersect1d(a, a), 0, 2, 7);
    assert_values(ar_union1d(none, ar_int(3)), 3);
    assert_shape(ar_intersect1d(a, none), 0);
    assert_shape(ar_intersect1d(none, a), 0);

    ar_unique_all_result failed = ar_unique_all(AR_NONE);
    assert_error(failed.values, AR_ERR_ARGUMENT, "ar_unique_all");
    assert_error(failed.counts, AR_ERR_ARGUMENT, "ar_unique_all");
    assert_error(ar_union1d(a, AR_NONE), AR_ERR_ARGUMENT, "ar_union1d");
    assert_error(ar_intersect1d(b, ar_int(300)), AR_ERR_TYPE, "ar_intersect1d", "300");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(searchsorted_counts_what_comes_before),
        TEST(searchsorted_takes_scalars_and_a_sorter),
        TEST(isin_is_equality_with_any),
        TEST(unique_in_every_type_and_shape),
        TEST(parts_of_unique_unions_and_intersections),
    };
    return RUN_TESTS(tests);
}
