#include "support/harness.h"

#include "support/catalog.h"
#include "support/exact.h"
#include "support/tensor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ar_scope test_scope;
static ar_stats before;

/* Most tests use small arrays to test the planner and the emitters, which the direct tier would
 * pass by. CTest turns it off too; this is for a program that is run by hand. */
__attribute__((constructor)) static void turn_off_direct_tier(void)
{
    setenv("AR_DIRECT", "0", 0);
}

bool plans_small_work(void)
{
    const char *direct = getenv("AR_DIRECT");
    return direct && strcmp(direct, "0") == 0;
}

int open_test_scope(void **state)
{
    (void)state;
    before = ar_get_stats();
    test_scope = ar_scope_begin();
    return 0;
}

int close_test_scope(void **state)
{
    (void)state;
    ar_scope_end(test_scope, AR_NONE);
    ar_stats after = ar_get_stats();
    if (after.live_handles == before.live_handles && after.bytes_in_use == before.bytes_in_use)
        return 0;
    print_error("the test left %lld handles and %lld bytes\n",
                (long long)(after.live_handles - before.live_handles),
                (long long)(after.bytes_in_use - before.bytes_in_use));
    return -1;
}

void require_backend(void)
{
    const char *name = getenv("AR_BACKEND");
    ar_backend_info info;
    if (name && ar_get_backend_info(name, &info) == AR_OK && !info.available) {
        printf("skipped: %s\n", info.reason);
        exit(EXIT_SKIPPED);
    }
}

void filter_tests(void)
{
    cmocka_set_test_filter(getenv("AR_TEST_FILTER"));
}

bool on_backend(const char *name)
{
    return strcmp(ar_get_backend(), name) == 0;
}

void check_ok(ar_status status, const char *file, int line)
{
    if (status == AR_OK)
        return;
    print_error("%s: %s\n", ar_status_name(status), ar_last_error());
    _fail(file, line);
}

void check_failure(ar_status status, ar_status expected, const char *const *words, const char *file,
                   int line)
{
    if (status != expected) {
        print_error("got %s, not %s; the last error is: %s\n", ar_status_name(status),
                    ar_status_name(expected), ar_last_error());
        _fail(file, line);
    }
    for (; *words; words++)
        if (!strstr(ar_last_error(), *words)) {
            print_error("\"%s\" is not in: %s\n", *words, ar_last_error());
            _fail(file, line);
        }
}

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (actual == expected || (isnan(actual) && isnan(expected)) ||
        (isfinite(expected) && fabs(actual - expected) <= tolerance * fmax(1, fabs(expected))))
        return;
    print_error("got %.17g, not %.17g within %g\n", actual, expected, tolerance);
    _fail(file, line);
}

void check_values(ar_array a, int count, const double *expected, const char *file, int line)
{
    check_ok(ar_eval(a), file, line);
    int parts = ar_dtype_of(a) == AR_C64 || ar_dtype_of(a) == AR_C128 ? 2 : 1;
    check_near((double)(ar_size(a) * parts), count, 0, file, line);
    double *actual = read_doubles(a);
    for (int i = 0; i < count; i++)
        check_near(actual[i], expected[i], 0, file, line);
    free(actual);
}

void check_shape(ar_array a, ar_shape expected, const char *file, int line)
{
    check_ok(ar_check(a), file, line);
    check_near(ar_ndim(a), expected.rank, 0, file, line);
    for (int axis = 0; axis < expected.rank; axis++)
        check_near((double)ar_dim(a, axis), (double)expected.dims[axis], 0, file, line);
}

ar_array upload_doubles(const double *values, ar_dtype dtype, ar_shape shape)
{
    size_t count = (size_t)shape_size(shape);
    exact *held = calloc(count + 1, sizeof *held);
    if (!held)
        abort();
    for (size_t i = 0; i < count; i++)
        held[i] = kind_of(dtype) == COMPLEXES ? (exact){values[2 * i], values[2 * i + 1]}
                                              : converted((exact){values[i], 0}, AR_F64, dtype);
    ar_array a = upload_exact(held, dtype, shape);
    free(held);
    return a;
}

double read_double(ar_array a)
{
    double value = 0;
    assert_ok(ar_to_double(a, &value));
    return value;
}

static double element(const void *data, ar_dtype dtype, size_t i)
{
    switch (dtype) {
    case AR_I8:
        return ((const int8_t *)data)[i];
    case AR_I16:
        return ((const int16_t *)data)[i];
    case AR_I32:
        return ((const int32_t *)data)[i];
    case AR_I64:
        return (double)((const int64_t *)data)[i];
    case AR_U16:
        return ((const uint16_t *)data)[i];
    case AR_U32:
        return ((const uint32_t *)data)[i];
    case AR_U64:
        return (double)((const uint64_t *)data)[i];
    case AR_F16:
    case AR_BF16:
        return (double)half_value(((const uint16_t *)data)[i], dtype);
    case AR_F32:
    case AR_C64:
        return ((const float *)data)[i];
    case AR_F64:
    case AR_C128:
        return ((const double *)data)[i];
    default:
        return ((const uint8_t *)data)[i];
    }
}

double *read_doubles(ar_array a)
{
    assert_ok(ar_check(a));
    ar_dtype dtype = ar_dtype_of(a);
    size_t size = (size_t)ar_size(a), count = dtype == AR_C64 || dtype == AR_C128 ? 2 * size : size;
    void *raw = calloc(size + 1, ar_dtype_size(dtype));
    double *values = calloc(count + 1, sizeof *values);
    if (!raw || !values)
        abort();
    assert_ok(ar_to_host(a, raw, size * ar_dtype_size(dtype)));
    for (size_t i = 0; i < count; i++)
        values[i] = element(raw, dtype, i);
    free(raw);
    return values;
}

double read_element(ar_array a, int64_t position)
{
    double *values = read_doubles(a), value = values[position];
    free(values);
    return value;
}

int launches_for(ar_array a)
{
    uint64_t start = ar_get_stats().launches;
    assert_ok(ar_eval(a));
    return (int)(ar_get_stats().launches - start);
}
