/* Slices, reshapes, permutations, broadcasts and joins. */
#include "support/harness.h"

#include <stdlib.h>

/* A stored array whose elements are their own positions. */
static ar_array numbered(ar_shape shape)
{
    int64_t size = ar_size(ar_zeros(AR_I32, shape));
    int32_t *data = calloc((size_t)size + 1, sizeof *data);
    for (int32_t i = 0; i < size; i++)
        data[i] = i;
    ar_array a = ar_from_host(data, AR_I32, shape);
    free(data);
    return a;
}

/* Element (i, j, ...) is first + i * strides[0] + j * strides[1] + ... */
static void assert_strided(ar_array a, int64_t first, const int64_t *strides)
{
    double *values = read_doubles(a);
    ar_shape shape = ar_shape_of(a);
    for (int64_t i = 0, size = ar_size(a); i < size; i++) {
        int64_t wanted = first, rest = i;
        for (int axis = shape.rank - 1; axis >= 0; rest /= shape.dims[axis--])
            wanted += rest % shape.dims[axis] * strides[axis];
        assert_near(values[i], (double)wanted, 0);
    }
    free(values);
}

static int64_t clamped(int64_t bound, int64_t length, int64_t step)
{
    int64_t low = step > 0 ? 0 : -1, high = low + length;
    bound += bound < 0 ? length : 0;
    return bound < low ? low : bound > high ? high : bound;
}

static void ranges_with_any_bounds_and_step(void **state)
{
    (void)state;
    const int64_t bounds[] = {INT64_MIN, -12, -11, -4, -1, 0, 1, 6, 10, 11, 99, AR_END};
    const int64_t steps[] = {INT64_MIN, -11, -3, -1, 1, 2, 5, INT64_MAX};
    ar_array a = numbered(AR_SHAPE(11));
    for (int i = 0; i < COUNT(bounds) * COUNT(bounds) * COUNT(steps); i++) {
        int64_t start = bounds[i % COUNT(bounds)], stop = bounds[i / COUNT(bounds) % COUNT(bounds)];
        int64_t step = steps[i / COUNT(bounds) / COUNT(bounds)], count = 0;
        int64_t first = clamped(start, 11, step);
        int64_t end = step < 0 && stop == AR_END ? -1 : clamped(stop, 11, step);
        for (int64_t at = first; step > 0 ? at < end : at > end; at += step > 0 ? 1 : -1)
            count += (at - first) % step == 0;
        ar_array part = ar_slice(a, AR_INDEX(AR_STEP(start, stop, step)));
        assert_shape(part, count);
        assert_strided(part, first, &step);
    }
}

static void positions_new_axes_and_an_ellipsis(void **state)
{
    (void)state;
    ar_array a = numbered(AR_SHAPE(4, 5, 6));
    ar_array b = ar_slice(a, AR_INDEX(AR_RANGE(1, -1), AR_ALL, AR_AT(-2)));
    assert_shape(b, 2, 5);
    assert_strided(b, 34, (int64_t[]){30, 6});
    b = ar_slice(a, AR_INDEX(AR_NEWAXIS, AR_ELLIPSIS, AR_STEP(-1, AR_END, -2), AR_NEWAXIS));
    assert_shape(b, 1, 4, 5, 3, 1);
    assert_strided(b, 5, (int64_t[]){0, 30, 6, -2, 0});
    b = ar_slice(ar_slice(a, AR_INDEX(AR_STEP(3, 0, -1))), AR_INDEX(AR_AT(1), AR_STEP(1, 5, 3)));
    assert_shape(b, 2, 6);
    assert_strided(b, 66, (int64_t[]){18, 1});
    b = ar_slice(a, AR_INDEX(AR_AT(3), AR_AT(4), AR_ELLIPSIS, AR_AT(5)));
    assert_int_equal(ar_ndim(b), 0);
    assert_values(b, 119);
    assert_shape(ar_slice(a, ar_make_index(0, NULL)), 4, 5, 6);
}

static void long_slices_at_odd_offsets(void **state)
{
    (void)state;
    ar_array a = numbered(AR_SHAPE(100008));
    for (int64_t start = 0; start < 5; start++)
        assert_strided(ar_slice(a, AR_INDEX(AR_RANGE(start, start + 100000))), start,
                       (int64_t[]){1});
    assert_strided(ar_slice(a, AR_INDEX(AR_STEP(-1, AR_END, -1))), 100007, (int64_t[]){-1});
}

static void permutations(void **state)
{
    (void)state;
    const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const int64_t dims[] = {35, 67, 41}, strides[] = {2747, 41, 1};
    ar_array a = numbered(ar_make_shape(3, dims));
    for (int i = 0; i < COUNT(orders); i++) {
        const int *to = orders[i];
        ar_array b = ar_permute_dims(a, AR_AXES(to[0], to[1] - 3, to[2]));
        assert_shape(b, dims[to[0]], dims[to[1]], dims[to[2]]);
        assert_strided(b, 0, (int64_t[]){strides[to[0]], strides[to[1]], strides[to[2]]});
    }
    assert_strided(ar_transpose(numbered(AR_SHAPE(256, 512))), 0, (int64_t[]){1, 512});
    assert_strided(ar_transpose(ar_astype(numbered(AR_SHAPE(301, 517)), AR_F64)), 0,
                   (int64_t[]){1, 517});
}

static void reshapes(void **state)
{
    (void)state;
    ar_array a = numbered(AR_SHAPE(3, 4)), b = ar_reshape(ar_transpose(a), AR_SHAPE(2, -1));
    assert_values(ar_transpose(b), 0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11);
    assert_shape(b, 2, 6);
    assert_values(b, 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11);
    assert_int_equal(launches_for(ar_reshape(a, AR_SHAPE(2, 2, 3))), 0);
}

static void broadcasts(void **state)
{
    (void)state;
    ar_array column = numbered(AR_SHAPE(3, 1));
    assert_strided(ar_broadcast_to(column, AR_SHAPE(2, 3, 5)), 0, (int64_t[]){0, 1, 0});
    assert_values(ar_reshape(ar_broadcast_to(column, AR_SHAPE(3, 2)), AR_SHAPE(-1)), 0, 0, 1, 1, 2,
                  2);
    ar_array sum = ar_add(column, numbered(AR_SHAPE(4, 1, 7)));
    assert_shape(sum, 4, 3, 7);
    assert_strided(sum, 0, (int64_t[]){7, 1, 1});
}

static void joins(void **state)
{
    (void)state;
    ar_array a = numbered(AR_SHAPE(2, 2)), none = ar_zeros(AR_I32, AR_SHAPE(0, 2));
    ar_array halves = ar_full(ar_num(0.5), AR_F32, AR_SHAPE(2, 1));
    assert_values(AR_CONCAT(0, none, a, ar_transpose(a), none), 0, 1, 2, 3, 0, 2, 1, 3);
    assert_values(AR_CONCAT(-1, a, halves, a), 0, 1, 0.5, 0, 1, 2, 3, 0.5, 2, 3);
    assert_values(ar_sum(AR_CONCAT(1, a, halves), AR_AXES(1)), 1.5, 5.5);
    assert_values(ar_slice(AR_CONCAT(1, a, halves), AR_INDEX(AR_ALL, AR_STEP(-1, 0, -1))), 0.5, 1,
                  0.5, 3);
    ar_array whole = numbered(AR_SHAPE((int64_t)40 * 333)), pieces[40];
    for (int64_t i = 0; i < COUNT(pieces); i++)
        pieces[i] = ar_slice(whole, AR_INDEX(AR_RANGE(333 * i, 333 * (i + 1))));
    assert_strided(ar_concat(COUNT(pieces), pieces, 0), 0, (int64_t[]){1});
}

enum { ROWS = 3, LENGTH = 53, GAP = 19, WIDTH = LENGTH + GAP };

/* Each row's end, a gap of -1, and its start; plus the row before, moved on by the cut. */
static void assert_joined_at(ar_array a, int cut)
{
    ar_array joined = AR_CONCAT(1, ar_slice(a, AR_INDEX(AR_ALL, AR_RANGE(cut, LENGTH))),
                                ar_full(ar_int(-1), ar_dtype_of(a), AR_SHAPE(ROWS, GAP)),
                                ar_slice(a, AR_INDEX(AR_ALL, AR_RANGE(0, cut))));
    ar_array wide = ar_astype(numbered(AR_SHAPE(ROWS, WIDTH)), ar_dtype_of(a));
    ar_array both = ar_add(joined, ar_roll(wide, AR_AXES(0, 1), AR_SHAPE(1, cut)));
    double *sums = read_doubles(ar_sum(both, AR_AXES(1))), *values = read_doubles(both);
    for (int y = 0; y < ROWS; y++) {
        double sum = 0;
        for (int x = 0; x < WIDTH; x++) {
            int from = (x + cut) % WIDTH;
            int wanted = (from < LENGTH ? y * LENGTH + from : -1) + (y + ROWS - 1) % ROWS * WIDTH +
                         (x + WIDTH - cut) % WIDTH;
            assert_near(values[y * WIDTH + x], wanted, 0);
            sum += wanted;
        }
        assert_near(sums[y], sum, 0);
    }
    free(sums);
    free(values);
}

static void joins_with_edges_anywhere_in_a_row(void **state)
{
    (void)state;
    const ar_dtype types[] = {AR_I32, AR_F64};
    for (int i = 0; i < COUNT(types); i++) {
        ar_array a = ar_astype(numbered(AR_SHAPE(ROWS, LENGTH)), types[i]);
        assert_ok(ar_eval(a));
        for (int cut = 1; cut < LENGTH; cut++)
            assert_joined_at(a, cut);
    }
}

/* Each element is its neighbours along every axis, round the ends, with a weight for each. */
static void assert_periodic_stencil(ar_dtype dtype, ar_shape shape)
{
    ar_array a = ar_astype(ar_remainder(numbered(shape), ar_int(251)), dtype), total = a;
    assert_ok(ar_eval(a));
    for (int k = 0; k < 2 * shape.rank; k++) {
        ar_array moved = ar_roll(a, AR_AXES(k / 2), AR_SHAPE(k % 2 ? -1 : 1));
        total = ar_add(total, ar_mul(ar_int(k + 2), moved));
    }
    if (plans_small_work())
        assert_int_equal(launches_for(total), 1);
    double *values = read_doubles(ar_real(total));
    for (int64_t i = 0, size = ar_size(a); i < size; i++) {
        int64_t wanted = i % 251, stride = size;
        for (int axis = 0; axis < shape.rank; axis++) {
            int64_t length = shape.dims[axis];
            stride /= length;
            int64_t place = i / stride % length, first = i - place * stride;
            wanted += (2 * axis + 2) * ((first + (place + length - 1) % length * stride) % 251) +
                      (2 * axis + 3) * ((first + (place + 1) % length * stride) % 251);
        }
        assert_near(values[i], (double)wanted, 0);
    }
    free(values);
}

static void periodic_stencils(void **state)
{
    (void)state;
    const ar_dtype types[] = {AR_I16, AR_F32, AR_F64, AR_C64};
    for (int i = 0; i < COUNT(types); i++)
        assert_periodic_stencil(types[i], AR_SHAPE(5, 3, 12));
    for (int length = 4; length <= 7; length++)
        assert_periodic_stencil(AR_F32, AR_SHAPE(9, length));
    assert_periodic_stencil(AR_F32, AR_SHAPE(37, 61, 516));
}

static void the_least_and_the_greatest_rank(void **state)
{
    (void)state;
    ar_array scalar = ar_from_host(&(int32_t){7}, AR_I32, AR_SCALAR_SHAPE);
    assert_values(ar_transpose(scalar), 7);
    assert_shape(ar_slice(scalar, AR_INDEX(AR_ELLIPSIS, AR_NEWAXIS)), 1);
    ar_shape shape = {.rank = AR_MAX_RANK};
    int64_t strides[AR_MAX_RANK], stride = 1;
    for (int axis = AR_MAX_RANK - 1; axis >= 0; stride *= shape.dims[axis--]) {
        shape.dims[axis] = axis % 3 ? 1 : 2;
        strides[AR_MAX_RANK - 1 - axis] = stride;
    }
    ar_array a = numbered(shape);
    assert_strided(ar_transpose(a), 0, strides);
    assert_values(ar_sum(a, AR_ALL_AXES), 2047 * 1024);
    assert_error(ar_slice(a, AR_INDEX(AR_NEWAXIS)), AR_ERR_SHAPE, "ar_slice", "33 axes");
}

static void empty_arrays_launch_nothing(void **state)
{
    (void)state;
    ar_array none = ar_from_host(NULL, AR_F32, AR_SHAPE(3, 0));
    ar_array results[] = {ar_exp(ar_transpose(none)), ar_reshape(none, AR_SHAPE(-1, 5)),
                          ar_add(none, ar_ones(AR_F32, AR_SHAPE(2, 1, 1))),
                          AR_CONCAT(0, none, none), ar_slice(none, AR_INDEX(AR_AT(2)))};
    assert_shape(results[0], 0, 3);
    assert_shape(results[1], 0, 5);
    assert_shape(results[2], 2, 3, 0);
    assert_shape(results[3], 6, 0);
    assert_shape(results[4], 0);
    for (int i = 0; i < COUNT(results); i++) {
        assert_int_equal(launches_for(results[i]), 0);
        assert_ok(ar_to_host(results[i], NULL, 0));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ranges_with_any_bounds_and_step),
        TEST(positions_new_axes_and_an_ellipsis),
        TEST(long_slices_at_odd_offsets),
        TEST(permutations),
        TEST(reshapes),
        TEST(broadcasts),
        TEST(joins),
        TEST(joins_with_edges_anywhere_in_a_row),
        TEST(periodic_stencils),
        TEST(the_least_and_the_greatest_rank),
        TEST(empty_arrays_launch_nothing),
    };
    return RUN_TESTS(tests);
}
