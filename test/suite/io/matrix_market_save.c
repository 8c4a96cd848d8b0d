/* Writing Matrix Market. */
#include "support/catalog.h"
#include "support/exact.h"
#include "support/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BANNER "%%MatrixMarket matrix "
#define SQUARE(dtype, ...) upload_doubles((double[]){__VA_ARGS__}, dtype, AR_SHAPE(2, 2))
#define SAVE(a, ...) ar_save(a, "a.mtx", SAVE_OPTIONS(__VA_ARGS__))
#define assert_writes(status, text) (assert_ok(status), assert_file_holds("a.mtx", BANNER text))

static void assert_same(ar_array actual, ar_array expected)
{
    check_shape(actual, ar_shape_of(expected), __FILE__, __LINE__);
    exact *a = read_exact(ar_to_dense(actual)), *b = read_exact(expected);
    for (int64_t i = 0; i < ar_size(expected); i++)
        assert_true(a[i].re == b[i].re && a[i].im == b[i].im);
    free(a);
    free(b);
}

static void the_text_of_each_format_field_and_symmetry(void **state)
{
    (void)state;
    ar_array a = SQUARE(AR_F64, 1.5, 0, -0.001, 1200), skew = SQUARE(AR_I8, 0, -7, 7, 0);
    ar_array hermitian = SQUARE(AR_C64, 1, 0, 2, -3, 2, 3, 0, 0), even = SQUARE(AR_U64, 1, 2, 2, 0);
    assert_writes(ar_save(a, "a.mtx", NULL), "array real general\n2 2\n1.5\n-1e-3\n0\n1200\n");
    assert_writes(ar_save(ar_csr_from_dense(a), "a.mtx", NULL),
                  "coordinate real general\n2 2 3\n1 1 1.5\n2 1 -1e-3\n2 2 1200\n");
    assert_writes(SAVE(a, .field = AR_MARKET_PATTERN),
                  "coordinate pattern general\n2 2 3\n1 1\n2 1\n2 2\n");
    assert_writes(SAVE(skew, .symmetry = AR_MARKET_SKEW_SYMMETRIC),
                  "array integer skew-symmetric\n2 2\n7\n");
    assert_writes(SAVE(skew, .field = AR_MARKET_PATTERN, .symmetry = AR_MARKET_SYMMETRIC),
                  "coordinate pattern symmetric\n2 2 1\n2 1\n");
    assert_writes(SAVE(hermitian, .format = AR_MARKET_COORDINATE, .symmetry = AR_MARKET_HERMITIAN),
                  "coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 2 3\n");
    assert_writes(SAVE(even, .symmetry = AR_MARKET_HERMITIAN),
                  "array unsigned-integer symmetric\n2 2\n1\n2\n0\n");
    assert_writes(SAVE(even, .field = AR_MARKET_COMPLEX, .symmetry = AR_MARKET_SYMMETRIC),
                  "array complex symmetric\n2 2\n1 0\n2 0\n0 0\n");
    assert_writes(SAVE(SQUARE(AR_F64, NAN, -INFINITY, -0.0, 1e23), .field = AR_MARKET_REAL),
                  "array real general\n2 2\nnan\n-0\n-inf\n1e23\n");
}

/* With the type's largest value, and one that is not a short decimal. */
static ar_array with_symmetry(ar_dtype dtype, ar_market_symmetry symmetry)
{
    exact tenth = converted((exact){0.1, kind_of(dtype) == COMPLEXES ? -0.3 : 0},
                            kind_of(dtype) == COMPLEXES ? AR_C128 : AR_F64, dtype);
    long double top = kind_of(dtype) & (FLOATS | COMPLEXES) ? ldexpl(1.5, top_exponent_of(dtype))
                      : dtype == AR_BOOL                    ? 1
                                                            : highest_of(dtype);
    exact m[3][3] = {
        {{0, 0}}, {tenth}, {{top, 0}, {0, 0}, {symmetry != AR_MARKET_SKEW_SYMMETRIC, 0}}};
    for (int row = 1; row < 3 && symmetry != AR_MARKET_GENERAL; row++)
        m[0][row] = (exact){symmetry == AR_MARKET_SKEW_SYMMETRIC ? -m[row][0].re : m[row][0].re,
                            symmetry == AR_MARKET_SYMMETRIC ? m[row][0].im : -m[row][0].im};
    return upload_exact(m[0], dtype, AR_SHAPE(3, 3));
}

static void every_type_comes_back_exactly(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        for (int i = 0; i < 16; i++) {
            ar_market_symmetry symmetry = (ar_market_symmetry)(i / 4);
            bool coordinate = i % 2, sparse = i / 2 % 2;
            if (symmetry == AR_MARKET_SKEW_SYMMETRIC && kind_of(dtype) <= INTEGERS &&
                !is_signed(dtype))
                continue;
            ar_array a = with_symmetry(dtype, symmetry);
            assert_ok(SAVE(sparse ? ar_csr_from_dense(a) : a, .symmetry = symmetry,
                           .format = coordinate ? AR_MARKET_COORDINATE : AR_MARKET_ARRAY));
            assert_int_equal(ar_is_sparse(ar_load("a.mtx")), coordinate);
            assert_same(ar_load("a.mtx"), a);
        }
}

static void any_double_comes_back(void **state)
{
    (void)state;
    enum { SIZE = 30000, POWERS = 2098 };
    double *values = test_malloc(SIZE * sizeof *values);
    uint64_t seed = 3;
    for (int i = 0; i < SIZE; i++) {
        uint64_t bits = next_bits(&seed);
        memcpy(&values[i], &bits, sizeof bits);
        values[i] = i < POWERS ? ldexp(1, i - 1074) : values[i];
    }
    assert_ok(ar_save(ar_from_host(values, AR_F64, AR_SHAPE(1, SIZE)), "a.mm", NULL));
    check_values(ar_load("a.mm"), SIZE, values, __FILE__, __LINE__);
    test_free(values);
}

/* Views of one shape are evaluated together, as one kernel. */
static void strided_broadcast_and_empty_arrays_of_every_type(void **state)
{
    (void)state;
    const double values[12] = {1, 0, 3, 4, 5, 6, 0, 8, 9, 10, 11, 12};
    for (int broadcast = 0; broadcast < 2; broadcast++) {
        ar_array views[LAST_DTYPE];
        for (EACH_DTYPE(dtype))
            views[dtype - 1] =
                broadcast
                    ? ar_broadcast_to(upload_doubles(values, dtype, AR_SHAPE(2, 1)), AR_SHAPE(2, 3))
                    : ar_slice(upload_doubles(values, dtype, AR_SHAPE(6, 1)),
                               AR_INDEX(AR_STEP(-1, AR_END, -2)));
        assert_ok(ar_eval_many(LAST_DTYPE, views));
        for (EACH_DTYPE(dtype)) {
            assert_ok(SAVE(views[dtype - 1], .format = AR_MARKET_COORDINATE));
            assert_same(ar_load("a.mtx"), views[dtype - 1]);
            if (dtype != AR_BF16) {
                assert_ok(ar_save(views[dtype - 1], "a.npy", NULL));
                assert_same(ar_load("a.npy"), views[dtype - 1]);
            }
            ar_array empty =
                ar_zeros(dtype, broadcast ? AR_SHAPE(0, 1LL << 40) : AR_SHAPE(1LL << 40, 0));
            assert_ok(ar_save(empty, "a.mtx", NULL));
            assert_same(ar_load("a.mtx"), empty);
        }
    }
    assert_writes(
        SAVE(ar_csr_from_dense(SQUARE(AR_F32, 0, 0, 0, 0)), .symmetry = AR_MARKET_SYMMETRIC),
        "coordinate real symmetric\n2 2 0\n");
}

static void repeats_add_up_in_the_type_of_the_matrix(void **state)
{
    (void)state;
    ar_array a = ar_csr_from_parts(ar_from_host((int32_t[]){0, 3, 4}, AR_I32, AR_SHAPE(3)),
                                   ar_from_host((int32_t[]){1, 0, 1, 0}, AR_I32, AR_SHAPE(4)),
                                   ar_from_host((int8_t[]){100, 0, 100, -56}, AR_I8, AR_SHAPE(4)),
                                   AR_SHAPE(2, 2));
    assert_writes(SAVE(a, .symmetry = AR_MARKET_SYMMETRIC),
                  "coordinate integer symmetric\n2 2 2\n1 1 0\n2 1 -56\n");
}

static void a_symmetry_that_is_lacking(void **state)
{
    (void)state;
    unlink("a.mtx");
    ar_array upper = SQUARE(AR_F64, 1, 2, 0, 1);
    assert_fails(SAVE(upper, .symmetry = AR_MARKET_SYMMETRIC), AR_ERR_ARGUMENT, "not symmetric",
                 "(0, 1)");
    assert_fails(
        SAVE(ar_csr_from_dense(upper), .symmetry = AR_MARKET_SYMMETRIC, .field = AR_MARKET_PATTERN),
        AR_ERR_ARGUMENT, "not symmetric", "(0, 1)");
    assert_fails(SAVE(SQUARE(AR_F64, NAN, 2, -2, 0), .symmetry = AR_MARKET_SKEW_SYMMETRIC),
                 AR_ERR_ARGUMENT, "not skew-symmetric", "(0, 0)");
    assert_fails(SAVE(SQUARE(AR_I64, 0, -0x1p63, -0x1p63, 0), .symmetry = AR_MARKET_SKEW_SYMMETRIC),
                 AR_ERR_ARGUMENT, "not skew-symmetric");
    assert_fails(SAVE(SQUARE(AR_C64, 0, 0, 0, 0, 0, 0, 1, 1), .symmetry = AR_MARKET_HERMITIAN),
                 AR_ERR_ARGUMENT, "not hermitian", "(1, 1)");
    assert_fails(SAVE(SQUARE(AR_C64, 0, 0, 0, 0, 0, 0, 1, NAN), .symmetry = AR_MARKET_HERMITIAN,
                      .field = AR_MARKET_REAL),
                 AR_ERR_TYPE, "(1, 1)");
    assert_fails(SAVE(ar_zeros(AR_F32, AR_SHAPE(2, 3)), .symmetry = AR_MARKET_SYMMETRIC),
                 AR_ERR_SHAPE, "square");
    assert_int_equal(access("a.mtx", F_OK), -1);
}

static void a_field_must_hold_every_value(void **state)
{
    (void)state;
    assert_writes(SAVE(SQUARE(AR_F32, -0x1p63, 0, 3, 4), .field = AR_MARKET_INTEGER),
                  "array integer general\n2 2\n-9223372036854775808\n3\n0\n4\n");
    assert_fails(SAVE(SQUARE(AR_F32, 1, 2, 0.5, 4), .field = AR_MARKET_INTEGER), AR_ERR_TYPE,
                 "integer", "(1, 0)");
    assert_fails(SAVE(SQUARE(AR_F64, NAN, 2, 3, 4), .field = AR_MARKET_INTEGER), AR_ERR_TYPE,
                 "(0, 0)");
    assert_fails(SAVE(SQUARE(AR_U64, 1, 0x1p63, 3, 4), .field = AR_MARKET_INTEGER), AR_ERR_TYPE,
                 "(0, 1)");
    assert_fails(SAVE(SQUARE(AR_I8, 1, 2, 3, -4), .field = AR_MARKET_UNSIGNED), AR_ERR_TYPE,
                 "(1, 1)");
    assert_fails(SAVE(ar_from_host((int64_t[]){(1LL << 53) + 1}, AR_I64, AR_SHAPE(1, 1)),
                      .field = AR_MARKET_REAL),
                 AR_ERR_TYPE, "real");
}

static void bad_arguments(void **state)
{
    (void)state;
    ar_array a = SQUARE(AR_U64, 0, 0, 0, 0);
    assert_fails(ar_save(ar_num(1), "a.mtx", NULL), AR_ERR_SHAPE, "()", ".npy");
    assert_fails(ar_save(ar_zeros(AR_F32, AR_SHAPE(3)), "a.mtx", NULL), AR_ERR_SHAPE, "ar_reshape");
    assert_fails(ar_save(a, "a.mtx/%s", NULL), AR_ERR_ARGUMENT, "a.mtx/%s", "file_type");
    assert_fails(ar_save(a, NULL, NULL), AR_ERR_ARGUMENT, "null");
    assert_fails(ar_save(ar_fail(AR_ERR_INDEX, "mine"), "a.mtx", NULL), AR_ERR_INDEX, "mine");
    assert_fails(SAVE(a, .format = AR_MARKET_ARRAY, .field = AR_MARKET_PATTERN), AR_ERR_ARGUMENT,
                 "coordinate");
    assert_fails(SAVE(a, .symmetry = AR_MARKET_SKEW_SYMMETRIC), AR_ERR_ARGUMENT, "unsigned");
    assert_fails(SAVE(a, .field = (ar_market_field)6), AR_ERR_ARGUMENT, "field");
    assert_fails(ar_save(a, "a.mtx", &(ar_save_options){0}), AR_ERR_ARGUMENT, "size");
    struct {
        ar_save_options known;
        int64_t newer;
    } longer = {{.size = sizeof longer}, 0};
    assert_ok(ar_save(a, "a.mtx", &longer.known));
    longer.newer = 1;
    assert_fails(ar_save(a, "a.mtx", &longer.known), AR_ERR_UNSUPPORTED, "newer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_text_of_each_format_field_and_symmetry),
        TEST(every_type_comes_back_exactly),
        TEST(any_double_comes_back),
        TEST(strided_broadcast_and_empty_arrays_of_every_type),
        TEST(repeats_add_up_in_the_type_of_the_matrix),
        TEST(a_symmetry_that_is_lacking),
        TEST(a_field_must_hold_every_value),
        TEST(bad_arguments),
    };
    return RUN_FILE_TESTS(tests);
}
