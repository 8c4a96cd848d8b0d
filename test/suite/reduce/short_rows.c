/* What layouts.c leaves out of the CPU's schedules: folded axes, panels of other types, and tiles
 * in a loop of several axes. The values are small whole numbers, so every result is exact. */
#include "support/harness.h"
#include "support/tensor.h"

#include <stdlib.h>

typedef struct {
    ar_array array;
    tensor host;
} pair;

static pair numbers(ar_dtype dtype, ar_shape shape)
{
    static uint32_t seed;
    pair made = {.host = tensor_new(shape)};
    bool is_complex = dtype == AR_C64 || dtype == AR_C128;
    for (int64_t i = 0; i < made.host.size; i++) {
        seed = seed * 1664525 + 1013904223;
        made.host.data[i] = CMPLX((int)(seed >> 28) - 8, is_complex ? (int)(seed >> 24 & 7) : 0);
    }
    ar_array wide = upload_doubles((const double *)made.host.data, AR_C128, shape);
    made.array = ar_astype(is_complex ? wide : ar_real(wide), dtype);
    assert_ok(ar_eval(made.array));
    return made;
}

/* These three free the hosts' side of their operands. */
static pair swapped(pair a, int i, int j)
{
    int64_t strides[AR_MAX_RANK];
    ar_axes order = {.count = a.host.shape.rank};
    ar_shape shape = a.host.shape;
    int64_t moved[AR_MAX_RANK];
    tensor_strides(&a.host, strides);
    for (int axis = 0; axis < shape.rank; axis++) {
        int from = order.axes[axis] = axis == i ? j : axis == j ? i : axis;
        shape.dims[axis] = a.host.shape.dims[from];
        moved[axis] = strides[from];
    }
    pair result = {ar_permute_dims(a.array, order), tensor_view(&a.host, shape, moved, 0)};
    free(a.host.data);
    return result;
}

static pair times(pair a, pair b)
{
    ar_array product = ar_mul(a.array, b.array);
    pair result = {product, tensor_broadcast(&a.host, ar_shape_of(product))};
    tensor other = tensor_broadcast(&b.host, result.host.shape);
    for (int64_t i = 0; i < other.size; i++)
        result.host.data[i] *= other.data[i];
    free(a.host.data), free(b.host.data), free(other.data);
    return result;
}

static pair folded(pair a, fold how, ar_axes axes)
{
    unsigned mask = 0;
    for (int i = 0; i < axes.count; i++)
        mask |= 1U << axes.axes[i];
    pair result = {.host = tensor_fold(&a.host, how, mask)};
    result.array = ar_reshape((how == FOLD_SUM   ? ar_sum
                               : how == FOLD_MAX ? ar_max
                                                 : ar_argmax)(a.array, axes),
                              result.host.shape);
    free(a.host.data);
    return result;
}

static pair times_its_sums(pair a, int axis)
{
    pair copy = {a.array, tensor_broadcast(&a.host, a.host.shape)};
    return times(a, folded(copy, FOLD_SUM, AR_AXES(axis)));
}

/* A GPU may take a second launch to add up the parts of a long reduction. */
static void check_in_one_launch(pair a)
{
    int launches = launches_for(a.array);
    if (on_backend("cpu"))
        assert_int_equal(launches, 1);
    double *values = read_doubles(a.array);
    bool is_complex = ar_dtype_of(a.array) == AR_C64 || ar_dtype_of(a.array) == AR_C128;
    for (int64_t i = 0; i < a.host.size; i++)
        if (a.host.data[i] != (is_complex ? CMPLX(values[2 * i], values[2 * i + 1]) : values[i]))
            fail_msg("element %ld of %ld is wrong", (long)i, (long)a.host.size);
    free(values), free(a.host.data);
}

static void complex_rows_are_gone_over_twice(void **state)
{
    (void)state;
    check_in_one_launch(times_its_sums(numbers(AR_C64, AR_SHAPE(7001, 5)), 1));
}

static void short_parallel_axes_keep_their_places(void **state)
{
    (void)state;
    check_in_one_launch(times(numbers(AR_I32, AR_SHAPE(3301, 10)), numbers(AR_I32, AR_SHAPE(10))));
    pair products =
        times(numbers(AR_F32, AR_SHAPE(1301, 3, 2, 1)), numbers(AR_F32, AR_SHAPE(1301, 1, 2, 5)));
    check_in_one_launch(folded(products, FOLD_SUM, AR_AXES(2)));
    check_in_one_launch(
        folded(numbers(AR_F32, AR_SHAPE(71, 2, 43, 2, 3)), FOLD_MAX, AR_AXES(1, 3)));
}

static void points_are_rotated_in_the_kernel_that_uses_them(void **state)
{
    (void)state;
    if (!on_backend("cpu"))
        skip();
    pair points = numbers(AR_F32, AR_SHAPE(7001, 3, 1)), turn = numbers(AR_F32, AR_SHAPE(3, 2));
    ar_array product = ar_matmul(ar_reshape(points.array, AR_SHAPE(7001, 3)), turn.array);
    pair expected = folded(times(points, turn), FOLD_SUM, AR_AXES(1));
    check_in_one_launch(times((pair){ar_reshape(product, expected.host.shape), expected.host},
                              numbers(AR_F32, AR_SHAPE(2))));
}

static void narrow_columns_meet_a_row_of_weights(void **state)
{
    (void)state;
    pair terms = times(numbers(AR_F64, AR_SHAPE(2, 2503, 7)), numbers(AR_F64, AR_SHAPE(2, 1, 7)));
    check_in_one_launch(folded(terms, FOLD_SUM, AR_AXES(1)));
}

/* The weights are staged, in tiles that are narrower than a block of held columns. */
static void columns_of_two_axes_meet_transposed_weights(void **state)
{
    (void)state;
    pair weights = swapped(numbers(AR_F32, AR_SHAPE(1, 600, 9)), 1, 2);
    pair terms = times(numbers(AR_F32, AR_SHAPE(10, 9, 600)), weights);
    pair copy = {terms.array, tensor_broadcast(&terms.host, terms.host.shape)};
    check_in_one_launch(times(terms, folded(copy, FOLD_SUM, AR_AXES(0, 1))));
}

static pair mixed_product(ar_dtype dtype)
{
    return times(numbers(dtype, AR_SHAPE(2, 301, 275)),
                 swapped(numbers(dtype, AR_SHAPE(2, 275, 301)), 1, 2));
}

static void mixed_layouts_are_reduced_along_any_axes(void **state)
{
    (void)state;
    check_in_one_launch(folded(mixed_product(AR_F32), FOLD_ARGMAX, AR_AXES(0, 1, 2)));
    check_in_one_launch(folded(mixed_product(AR_F32), FOLD_SUM, AR_AXES(0, 1)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(complex_rows_are_gone_over_twice),
        TEST(short_parallel_axes_keep_their_places),
        TEST(points_are_rotated_in_the_kernel_that_uses_them),
        TEST(narrow_columns_meet_a_row_of_weights),
        TEST(columns_of_two_axes_meet_transposed_weights),
        TEST(mixed_layouts_are_reduced_along_any_axes),
    };
    return RUN_TESTS(tests);
}
