/* Reading and updating by indices: types, shapes, repeats and masks. */
#include "support/catalog.h"
#include "support/harness.h"

#include <stdlib.h>

#define INDICES(shape, ...) ar_from_host((int64_t[]){__VA_ARGS__}, AR_I64, shape)
#define MASK(shape, ...) ar_from_host((bool[]){__VA_ARGS__}, AR_BOOL, shape)
#define BY(indices) AR_INDEX(AR_ARRAY(indices))

/* Elements first, first + 1, ...; a complex one has minus that as its imaginary part. */
static ar_array counting(ar_dtype dtype, int first, ar_shape shape)
{
    double values[64];
    int parts = kind_of(dtype) == COMPLEXES ? 2 : 1;
    for (int i = 0; i < COUNT(values); i++) {
        int number = first + i / parts;
        values[i] = i % parts ? -number : number;
    }
    return upload_doubles(values, dtype, shape);
}

/* Likewise for what is expected. */
static void check_counts(ar_array a, ar_dtype dtype, int count, const int *expected)
{
    int parts = kind_of(dtype) == COMPLEXES ? 2 : 1;
    assert_int_equal(ar_dtype_of(a), dtype);
    assert_int_equal(ar_size(a), count);
    double *actual = read_doubles(a);
    for (int i = 0; i < count * parts; i++) {
        int number = dtype == AR_BOOL ? expected[i] != 0 : expected[i / parts];
        assert_near(actual[i], i % parts ? -number : number, 0);
    }
    free(actual);
}

#define assert_counts(a, dtype, ...) check_counts(a, dtype, AR_LIST_(int, __VA_ARGS__))

static void every_type_is_read(void **state)
{
    (void)state;
    ar_array columns = INDICES(AR_SHAPE(2), -1, 0), each = INDICES(AR_SHAPE(2, 2), 1, 1, 2, -3);
    ar_array read[LAST_DTYPE][3];
    for (EACH_DTYPE(dtype)) {
        ar_array a = counting(dtype, 0, AR_SHAPE(2, 3));
        read[dtype - 1][0] = ar_take(a, columns, 1);
        read[dtype - 1][1] = ar_take_along_axis(a, each, -1);
        read[dtype - 1][2] = ar_slice(a, AR_INDEX(AR_ARRAY(columns), AR_ARRAY(each)));
    }
    assert_ok(ar_eval_many(3 * LAST_DTYPE, read[0]));
    for (EACH_DTYPE(dtype)) {
        assert_counts(read[dtype - 1][0], dtype, 2, 0, 5, 3);
        assert_counts(read[dtype - 1][1], dtype, 1, 1, 5, 3);
        assert_counts(read[dtype - 1][2], dtype, 4, 1, 5, 0);
    }
}

static void every_type_is_set(void **state)
{
    (void)state;
    ar_array flat = INDICES(AR_SHAPE(3), 4, 0, -2), column = INDICES(AR_SHAPE(3, 1), 4, 0, -2);
    for (EACH_DTYPE(dtype)) {
        ar_array a = counting(dtype, 0, AR_SHAPE(6, 1)), values = counting(dtype, 7, AR_SHAPE(3));
        ar_array upright = ar_reshape(values, AR_SHAPE(3, 1));
        assert_counts(ar_put(a, flat, values), dtype, 8, 1, 2, 3, 9, 5);
        assert_counts(ar_put_along_axis(a, column, upright, 0), dtype, 8, 1, 2, 3, 9, 5);
        assert_counts(ar_set_slice(a, AR_INDEX(AR_STEP(4, AR_END, -2)), upright), dtype, 9, 1, 8, 3,
                      7, 5);
        assert_counts(a, dtype, 0, 1, 2, 3, 4, 5);
    }
}

static void every_number_type_is_added(void **state)
{
    (void)state;
    ar_array indices = INDICES(AR_SHAPE(4), 2, 0, -1, 2), sums[LAST_DTYPE + 1];
    ar_array arrays[LAST_DTYPE + 1], values[LAST_DTYPE + 1];
    for (EACH_DTYPE(dtype)) {
        arrays[dtype] = counting(dtype, 0, AR_SHAPE(3));
        values[dtype] = counting(dtype, 7, AR_SHAPE(4));
    }
    assert_error(ar_add_at(arrays[AR_BOOL], BY(indices), values[AR_BOOL]), AR_ERR_TYPE, "bool");
    for (ar_dtype dtype = AR_BOOL + 1; dtype <= LAST_DTYPE; dtype++)
        sums[dtype] = ar_add_at(arrays[dtype], BY(indices), values[dtype]);
    assert_ok(ar_eval_many(LAST_DTYPE - AR_BOOL, sums + AR_BOOL + 1));
    for (ar_dtype dtype = AR_BOOL + 1; dtype <= LAST_DTYPE; dtype++)
        assert_counts(sums[dtype], dtype, 8, 1, 28);
    ar_array terms = upload_doubles((double[]){1, 10, 100, 1000}, AR_F32, AR_SHAPE(4));
    ar_array zeros = upload_doubles((double[3]){0}, AR_F32, AR_SHAPE(3));
    assert_values(ar_add_at(zeros, BY(INDICES(AR_SHAPE(4), 2, 0, 2, 2)), terms), 10, 0, 1101);
}

/* In f16, 2048 + 1 is 2048. */
static void narrow_sums_wrap_or_round_once(void **state)
{
    (void)state;
    static const int64_t zeros[3000];
    ar_array indices = ar_from_host(zeros, AR_I64, AR_SHAPE(3000));
    ar_array half = ar_add_at(counting(AR_F16, 0, AR_SHAPE(2)), BY(indices), ar_num(1));
    ar_array byte = ar_add_at(counting(AR_U8, 0, AR_SHAPE(2)), BY(indices), ar_int(1));
    assert_ok(AR_EVAL(half, byte));
    assert_values(half, 3000, 1);
    assert_values(byte, 3000 % 256, 1);
}

/* Against a loop on the host, with rows of `width` and far more indices than rows. */
static void check_repeats(ar_dtype dtype, int rows, int width, int count, bool add)
{
    size_t row = (size_t)width * (kind_of(dtype) == COMPLEXES ? 2 : 1);
    int64_t *indices = calloc((size_t)count, sizeof *indices);
    double *values = calloc(row * (size_t)(count + rows), sizeof *values);
    if (!indices || !values)
        abort();
    double *expected = values + row * (size_t)count;
    ar_array a = upload_doubles(expected, dtype, AR_SHAPE(rows, width));
    for (size_t i = 0; i < (size_t)count; i++) {
        size_t place = (uint32_t)(i * i * 2654435761u) % (size_t)rows;
        indices[i] = (int64_t)place - (i % 3 ? 0 : rows);
        for (size_t k = 0; k < row; k++) {
            values[i * row + k] = (double)(add ? (i + k) % 7 : i + k);
            expected[place * row + k] = values[i * row + k] + (add ? expected[place * row + k] : 0);
        }
    }
    ar_array updated =
        (add ? ar_add_at : ar_set_slice)(a, BY(ar_from_host(indices, AR_I64, AR_SHAPE(count))),
                                         upload_doubles(values, dtype, AR_SHAPE(count, width)));
    check_values(updated, (int)row * rows, expected, __FILE__, __LINE__);
    free(indices);
    free(values);
}

static void the_last_of_many_repeats_is_kept_whole(void **state)
{
    (void)state;
    check_repeats(AR_C128, 1001, 1, 100003, false);
    check_repeats(AR_F32, 37, 700, 301, false);
}

static void many_terms_are_added(void **state)
{
    (void)state;
    check_repeats(AR_F32, 1001, 1, 200003, true);
    check_repeats(AR_I32, 37, 5, 20011, true);
    check_repeats(AR_F32, 300007, 1, 100003, true);
}

static void along_an_axis_both_sides_broadcast(void **state)
{
    (void)state;
    ar_array a = counting(AR_I32, 0, AR_SHAPE(2, 3)), row = counting(AR_I32, 0, AR_SHAPE(1, 3));
    ar_array shared = INDICES(AR_SHAPE(1, 2), 2, 0), each = INDICES(AR_SHAPE(2, 2), 1, 1, 2, 1);
    ar_array wide = ar_take_along_axis(a, shared, 1), tall = ar_take_along_axis(row, each, 1);
    ar_array strided = ar_take(ar_transpose(a), ar_broadcast_to(ar_int(-1), AR_SHAPE(2)), 0);
    assert_ok(AR_EVAL(wide, tall, strided));
    assert_values(wide, 2, 0, 5, 3);
    assert_values(tall, 1, 1, 2, 1);
    assert_values(strided, 2, 5, 2, 5);
    ar_array values = counting(AR_I32, 10, AR_SHAPE(2, 2));
    assert_values(ar_put_along_axis(a, each, values, 1), 0, 11, 2, 3, 13, 12);
    assert_values(ar_put_along_axis(row, each, values, 1), 0, 13, 12);
    enum { MANY = 90 };
    int64_t indices[2][MANY];
    double numbers[2][MANY];
    for (int i = 0; i < 2 * MANY; i++) {
        indices[i / MANY][i % MANY] = i % 2 + i / MANY;
        numbers[i / MANY][i % MANY] = i;
    }
    assert_values(ar_put_along_axis(a, ar_from_host(indices, AR_I64, AR_SHAPE(2, MANY)),
                                    upload_doubles(numbers[0], AR_I32, AR_SHAPE(2, MANY)), 1),
                  88, 89, 2, 3, 178, 179);
}

static void empty_and_rank_0_arguments(void **state)
{
    (void)state;
    ar_array a = counting(AR_I32, 0, AR_SHAPE(2, 3)), none = ar_zeros(AR_I64, AR_SHAPE(0));
    ar_array empty = ar_zeros(AR_I32, AR_SHAPE(0, 3)), lone = counting(AR_I32, 5, AR_SCALAR_SHAPE);
    assert_shape(ar_take(a, none, 1), 2, 0);
    assert_shape(ar_take(empty, none, 0), 0, 3);
    assert_shape(ar_take(empty, INDICES(AR_SHAPE(2), 0, 2), 1), 0, 2);
    assert_shape(ar_take_along_axis(a, ar_zeros(AR_U8, AR_SHAPE(2, 0)), 1), 2, 0);
    assert_shape(ar_take(a, ar_int(1), 0), 3);
    assert_shape(ar_slice(lone, BY(ar_bool(true))), 1);
    assert_shape(ar_slice(a, BY(ar_bool(false))), 0, 2, 3);
    assert_shape(ar_put(empty, none, ar_int(1)), 0, 3);
    assert_values(ar_put(a, none, ar_int(1)), 0, 1, 2, 3, 4, 5);
    assert_values(ar_add_at(a, BY(none), ar_int(1)), 0, 1, 2, 3, 4, 5);
    assert_values(ar_put(lone, ar_int(-1), ar_num(7.9)), 7);
    assert_values(ar_set_slice(lone, AR_INDEX(AR_ELLIPSIS), counting(AR_I32, 8, AR_SHAPE(1, 1))),
                  8);
}

static void masks_select_and_update(void **state)
{
    (void)state;
    ar_array a = counting(AR_I32, 0, AR_SHAPE(2, 3)), mask = MASK(AR_SHAPE(2, 3), 1, 0, 0, 0, 1, 1);
    assert_values(ar_slice(a, BY(mask)), 0, 4, 5);
    assert_values(ar_set_slice(a, BY(mask), counting(AR_I32, 7, AR_SHAPE(3))), 7, 1, 2, 3, 8, 9);
    uint64_t launches = ar_get_stats().launches;
    ar_array set = ar_set_slice(a, BY(ar_less(a, ar_int(2))), ar_int(9));
    ar_array added =
        ar_add_at(set, AR_INDEX(AR_ALL, AR_ARRAY(MASK(AR_SHAPE(3), 1, 0, 1))), ar_int(1));
    assert_int_equal(ar_get_stats().launches, launches);
    assert_int_equal(launches_for(added), 1);
    assert_values(added, 10, 9, 3, 4, 4, 6);
    /* The mask's axis comes first in what this index selects. */
    ar_index apart = AR_INDEX(AR_AT(0), AR_ALL, AR_ARRAY(MASK(AR_SHAPE(3), 0, 1, 0)));
    assert_values(ar_set_slice(ar_reshape(a, AR_SHAPE(1, 2, 3)), apart, ar_int(9)), 0, 9, 2, 3, 9,
                  5);
    /* An extent of 0 fits any axis. */
    ar_index none = BY(ar_zeros(AR_BOOL, AR_SHAPE(0)));
    assert_shape(ar_slice(a, none), 0, 3);
    assert_shape(ar_slice(a, BY(ar_zeros(AR_BOOL, AR_SHAPE(2, 0)))), 0);
    assert_values(ar_set_slice(a, none, ar_int(9)), 0, 1, 2, 3, 4, 5);
    assert_values(ar_add_at(a, none, ar_int(9)), 0, 1, 2, 3, 4, 5);
}

static void updates_leave_other_values_alone(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array x = counting(AR_I32, 1, AR_SHAPE(5));
    x = ar_set_slice(x, AR_INDEX(AR_RANGE(1, 5)), ar_slice(x, AR_INDEX(AR_RANGE(0, 4))));
    ar_array a = counting(AR_I32, 1, AR_SHAPE(5)), b = ar_add(a, ar_int(1));
    a = ar_put(a, ar_int(0), ar_int(9));
    ar_array own = ar_from_host((int64_t[]){1, 2, 0}, AR_I64, AR_SHAPE(3));
    own = ar_put(own, own, own);
    assert_ok(AR_SCOPE_END(scope, x, a, b, own));
    assert_values(x, 1, 1, 2, 3, 4);
    assert_values(a, 9, 2, 3, 4, 5);
    assert_values(b, 2, 3, 4, 5, 6);
    assert_values(own, 0, 1, 2);
}

static void a_matrix_takes_its_own_transpose(void **state)
{
    (void)state;
    ar_scope scope = ar_scope_begin();
    ar_array x = ar_reshape(ar_arange(AR_I32, 0, 16384, 1), AR_SHAPE(128, 128));
    assert_ok(ar_eval(x));
    x = ar_scope_end(scope, ar_add_at(x, AR_INDEX(AR_ELLIPSIS), ar_transpose(x)));
    double *values = read_doubles(x), sum = 0;
    for (int i = 0; i < 16384; i++) {
        assert_near(values[i], values[i % 128 * 128 + i / 128], 0);
        sum += values[i];
    }
    assert_near(sum, 268419072, 0);
    free(values);
}

static void gathers_pass_the_debugging_checks(void **state)
{
    (void)state;
    ar_array a = counting(AR_F32, 0, AR_SHAPE(16, 3));
    ar_array rows = ar_take(a, INDICES(AR_SHAPE(2), -1, 2), 0);
    ar_array sum = ar_add(rows, ar_slice(a, AR_INDEX(AR_AT(7), AR_STEP(-1, AR_END, -1))));
    bool before = ar_get_debug();
    ar_set_debug(true);
    ar_status status = ar_eval(sum);
    ar_set_debug(before);
    assert_ok(status);
    assert_values(sum, 68, 68, 68, 29, 29, 29);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_type_is_read),
        TEST(every_type_is_set),
        TEST(every_number_type_is_added),
        TEST(narrow_sums_wrap_or_round_once),
        TEST(the_last_of_many_repeats_is_kept_whole),
        TEST(many_terms_are_added),
        TEST(along_an_axis_both_sides_broadcast),
        TEST(empty_and_rank_0_arguments),
        TEST(masks_select_and_update),
        TEST(updates_leave_other_values_alone),
        TEST(a_matrix_takes_its_own_transpose),
        TEST(gathers_pass_the_debugging_checks),
    };
    return RUN_TESTS(tests);
}
