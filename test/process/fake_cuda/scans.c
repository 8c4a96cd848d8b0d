/* The kernels of scans, selection and histograms go through the real NVRTC. Nothing runs, so no
 * value is looked at. */
#include "support/catalog.h"
#include "support/harness.h"

#include <stdlib.h>

static ar_array stored(ar_dtype dtype, ar_shape shape)
{
    void *zeros = calloc((size_t)ar_size(ar_zeros(dtype, shape)), ar_dtype_size(dtype));
    ar_array a = ar_from_host(zeros, dtype, shape);
    free(zeros);
    return a;
}

static void scans_of_rows_and_columns(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_I64, AR_F32, AR_F64, AR_C64, AR_C128};
    for (int i = 0; i < COUNT(dtypes); i++) {
        ar_array a = stored(dtypes[i], AR_SHAPE(10, 5000));
        ar_scan_op other = kind_of(dtypes[i]) == COMPLEXES ? AR_SCAN_PROD : AR_SCAN_MAX;
        /* However long, rows take one pass, after their tree is cleared. */
        assert_int_equal(launches_for(ar_scan(a, 1, AR_SCAN_SUM, false)), 2);
        assert_int_equal(launches_for(ar_scan(a, 0, other, false)), 1);
        if (dtypes[i] == AR_F32 || dtypes[i] == AR_C128)
            assert_int_equal(launches_for(ar_scan(a, 1, AR_SCAN_PROD, false)), 2);
    }
    assert_int_equal(launches_for(ar_scan(stored(AR_I32, AR_SHAPE(999, 64)), 1, AR_SCAN_MIN, true)),
                     1);
}

/* No kernel writes the count of a mask, so it is whatever the smallest buffers last held. */
static void leave_ones_in_the_pool(void)
{
    ar_scope scope = ar_scope_begin();
    for (int i = 0; i < 16; i++)
        assert_ok(ar_check(ar_from_host((int64_t[]){1}, AR_I64, AR_SHAPE(1))));
    ar_scope_end(scope, AR_NONE);
}

static void selection_of_every_size(void **state)
{
    (void)state;
    ar_array mask = stored(AR_BOOL, AR_SHAPE(1000));
    const ar_dtype dtypes[] = {AR_U8, AR_F16, AR_F32, AR_C64, AR_C128};
    for (int i = 0; i < COUNT(dtypes); i++) {
        leave_ones_in_the_pool();
        assert_int_equal(launches_for(ar_extract(mask, stored(dtypes[i], AR_SHAPE(1000)))), 1);
    }
    leave_ones_in_the_pool();
    assert_int_equal(launches_for(ar_flatnonzero(mask)), 1);
}

static void histograms(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_U8, AR_U64, AR_F32, AR_F64};
    for (int i = 0; i < COUNT(dtypes); i++) {
        ar_array a = stored(dtypes[i], AR_SHAPE(1000));
        ar_histogram_options options = {.size = sizeof options, .has_range = true, .range = {0, 1}};
        assert_int_equal(launches_for(ar_histogram(a, &options).counts), 2);
        options.weights = a;
        assert_ok(ar_eval(ar_histogram(a, &options).counts));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(scans_of_rows_and_columns),
        TEST(selection_of_every_size),
        TEST(histograms),
    };
    return RUN_TESTS(tests);
}
