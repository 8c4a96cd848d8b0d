/* What every test program includes. Programs in suite/ run once for each backend, which CTest names
 * in AR_BACKEND. Each test runs in a scope of its own, and fails if it leaves a handle or a byte.
 */
#ifndef TEST_HARNESS_H
#define TEST_HARNESS_H

#include "support/sampling.h"

#include <arrayrt.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* CTest shows this exit status as skipped. */
#define EXIT_SKIPPED 77
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

int open_test_scope(void **state);
int close_test_scope(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, open_test_scope, close_test_scope)

/* Exits as skipped, with the reason, if the backend named in AR_BACKEND is not available. */
void require_backend(void);
/* Leaves out the tests whose names do not match AR_TEST_FILTER, if that is set. */
void filter_tests(void);
#define RUN_TESTS(tests)                                                                           \
    (require_backend(), filter_tests(), cmocka_run_group_tests(tests, NULL, NULL) != 0)

bool on_backend(const char *name);
/* Whether the direct tier is off. If not, small work takes other launches and other memory. */
bool plans_small_work(void);

void check_ok(ar_status status, const char *file, int line);
#define assert_ok(status) check_ok(status, __FILE__, __LINE__)

/* The status is `expected`, and ar_last_error() holds each of the strings that follow. */
void check_failure(ar_status status, ar_status expected, const char *const *words, const char *file,
                   int line);
#define assert_fails(status, expected, ...)                                                        \
    check_failure(status, expected, (const char *const[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)
#define assert_error(array, expected, ...) assert_fails(ar_check(array), expected, __VA_ARGS__)

/* |actual - expected| <= tolerance * max(1, |expected|), or both are NaN. */
void check_near(double actual, double expected, double tolerance, const char *file, int line);
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)

/* The array's elements are exactly the numbers listed. */
void check_values(ar_array a, int count, const double *expected, const char *file, int line);
#define assert_values(a, ...) check_values(a, AR_LIST_(double, __VA_ARGS__), __FILE__, __LINE__)

void check_shape(ar_array a, ar_shape expected, const char *file, int line);
#define assert_shape(a, ...) check_shape(a, AR_SHAPE(__VA_ARGS__), __FILE__, __LINE__)

/* An array of any type, converted on the host as by ar_astype. A complex element takes two values.
 */
ar_array upload_doubles(const double *values, ar_dtype dtype, ar_shape shape);

/* The one element of an array. */
double read_double(ar_array a);
/* The elements, converted on the host; two a complex one. Release them with free(). */
double *read_doubles(ar_array a);
/* One of those. */
double read_element(ar_array a, int64_t position);

/* Evaluates, and gives the number of launches that it took. */
int launches_for(ar_array a);

#endif
