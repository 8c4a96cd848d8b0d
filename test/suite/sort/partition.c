/* Partitions and sorts by several keys, against a sort on the host. */
#include "support/harness.h"
#include "support/ordering.h"

#include <stdlib.h>

/* Rows of this length have their few extreme elements found without a sort. */
enum { ROWS = 2, LONG_ROW = 1031 };

/* `positions` must be a permutation that brings `given` into a partition. */
static void check_row(const exact *given, const double *positions, int64_t length, int64_t first,
                      int64_t last)
{
    int64_t *order = order_on_host(given, length, 1, false);
    bool *seen = calloc((size_t)length, sizeof *seen);
    assert_non_null(seen);
    for (int64_t i = 0; i < length; i++) {
        int64_t from = (int64_t)positions[i], nearest = i < first ? first : i > last ? last : i;
        assert_in_range(from, 0, length - 1);
        assert_false(seen[from]);
        seen[from] = true;
        int side = compare_keys(given[from].re, given[order[nearest]].re);
        assert_true(i < first ? side <= 0 : i > last ? side >= 0 : side == 0);
    }
    free(order), free(seen);
}

static void check_partition(ar_array rows, int64_t first, int64_t last)
{
    int64_t length = ar_dim(rows, 1);
    ar_array positions = ar_argpartition(rows, -1, first, last);
    ar_array columns = ar_partition(ar_transpose(rows), 0, first, last);
    assert_int_equal(ar_dtype_of(positions), AR_I64);
    assert_int_equal(ar_dtype_of(columns), ar_dtype_of(rows));
    assert_shape(columns, length, ROWS);
    exact *given = read_exact(rows), *moved = read_exact(columns);
    double *from = read_doubles(positions);
    for (int64_t row = 0; row < ROWS; row++) {
        check_row(given + row * length, from + row * length, length, first, last);
        for (int64_t i = 0; i < length; i++) {
            const exact *source = &given[row * length + (int64_t)from[row * length + i]];
            assert_int_equal(compare_keys(moved[i * ROWS + row].re, source->re), 0);
        }
    }
    free(given), free(moved), free(from);
}

static void short_rows(void **state)
{
    (void)state;
    ar_array rows = make_keys(AR_F32, KEYS_TIED, AR_SHAPE(ROWS, 9), 1);
    for (int64_t first = 0; first < 9; first += 2)
        check_partition(rows, first, first + (first < 8));
    assert_shape(ar_partition(ar_zeros(AR_I8, AR_SHAPE(0, 4)), 1, 2, 2), 0, 4);
}

static void either_end_of_long_rows(void **state)
{
    (void)state;
    for (int pattern = 0; pattern < KEY_PATTERNS; pattern++) {
        ar_dtype dtype = pattern % 2 && is_tried(AR_I16) ? AR_I16 : AR_F32;
        ar_array rows = make_keys(dtype, (key_pattern)pattern, AR_SHAPE(ROWS, LONG_ROW), 2);
        check_partition(rows, 3, 7);
        check_partition(rows, LONG_ROW - 8, LONG_ROW - 8);
    }
}

static void several_keys(void **state)
{
    (void)state;
    ar_shape shape = AR_SHAPE(2, 4);
    const ar_array keys[] = {upload_doubles((double[]){1, 0, 0, 0, 5, 5, 4, 5}, AR_U8, shape),
                             upload_doubles((double[]){2, 2, 9, 2, 0, 0, 0, 0}, AR_F32, shape),
                             upload_doubles((double[]){1, 1, 0, 1, 1, 0, 1, 0}, AR_BOOL, shape)};
    assert_values(ar_lexsort(3, keys, -1), 2, 1, 3, 0, 1, 3, 2, 0);
    assert_values(ar_lexsort(2, keys, 0), 1, 1, 1, 1, 0, 0, 0, 0);
    assert_values(ar_lexsort(1, keys, 1), 1, 2, 3, 0, 2, 0, 1, 3);
    ar_array empty = ar_zeros(AR_F32, AR_SHAPE(3, 0));
    assert_shape(ar_lexsort(2, (ar_array[]){empty, empty}, 1), 3, 0);
}

static void refusals(void **state)
{
    (void)state;
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(4)), complexes = ar_zeros(AR_C64, AR_SHAPE(4));
    assert_error(ar_partition(a, 0, 2, 4), AR_ERR_ARGUMENT, "ar_partition", "2 to 4", "(4,)");
    assert_error(ar_argpartition(a, 0, 2, 1), AR_ERR_ARGUMENT, "ar_argpartition", "2 to 1");
    assert_error(ar_partition(a, 0, -1, 0), AR_ERR_ARGUMENT, "-1 to 0");
    assert_error(ar_partition(a, 1, 0, 0), AR_ERR_SHAPE, "axis 1");
    assert_error(ar_partition(complexes, 0, 0, 0), AR_ERR_TYPE, "c64");
    assert_error(ar_lexsort(0, NULL, 0), AR_ERR_ARGUMENT, "at least one key");
    assert_error(ar_lexsort(2, (ar_array[]){a, complexes}, 0), AR_ERR_TYPE, "c64");
    assert_error(ar_lexsort(2, (ar_array[]){a, ar_zeros(AR_F32, AR_SHAPE(5))}, 0), AR_ERR_SHAPE,
                 "(4,)", "(5,)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(short_rows),
        TEST(either_end_of_long_rows),
        TEST(several_keys),
        TEST(refusals),
    };
    return RUN_TESTS(tests);
}
