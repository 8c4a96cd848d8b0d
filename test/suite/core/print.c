/* ar_array_str. The texts of dense arrays are those of NumPy 2.4, which has no bf16. */
#include "support/catalog.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VECTOR(dtype, ...) vector(dtype, AR_LIST_(double, __VA_ARGS__))
#define SCALAR(dtype, ...) upload_doubles((double[]){__VA_ARGS__}, dtype, AR_SCALAR_SHAPE)
#define OPTIONS(...) (&(ar_print_options){.size = sizeof(ar_print_options), __VA_ARGS__})

static ar_array vector(ar_dtype dtype, int count, const double *values)
{
    return upload_doubles(values, dtype, AR_SHAPE(kind_of(dtype) == COMPLEXES ? count / 2 : count));
}

/* 0, 1, 2 and so on. */
static ar_array counting(ar_shape shape)
{
    static int64_t values[2000];
    for (int i = 0; i < COUNT(values); i++)
        values[i] = i;
    return ar_from_host(values, AR_I64, shape);
}

static void assert_text(ar_array a, const ar_print_options *options, const char *expected)
{
    char *text = ar_array_str(a, options);
    assert_string_equal(text ? text : ar_last_error(), expected);
    free(text);
}

static void every_type(void **state)
{
    (void)state;
    static const char *const texts[][2] = {
        [BOOLS] = {"[ True False]", "True"},
        [INTEGERS] = {"[12  0]", "12"},
        [FLOATS] = {"[12.  0.]", "12.0"},
        [COMPLEXES] = {"[12.+0.j  3.-4.j]", "(12+0j)"}
    };
    for (EACH_DTYPE(dtype)) {
        const double values[] = {12, 0, 3, -4};
        assert_text(upload_doubles(values, dtype, AR_SHAPE(2)), NULL, texts[kind_of(dtype)][0]);
        assert_text(SCALAR(dtype, 12, 0), NULL, texts[kind_of(dtype)][1]);
        assert_text(ar_zeros(dtype, AR_SHAPE(2, 0, 3)), NULL, "[]");
    }
    assert_text(VECTOR(AR_BF16, 0.1, 3.14159), NULL, "[0.1  3.14]");
    assert_text(VECTOR(AR_BF16, 1000), NULL, "[1.e+03]");
    assert_text(ar_from_host((uint64_t[]){UINT64_MAX, 1}, AR_U64, AR_SHAPE(2)), NULL,
                "[18446744073709551615                    1]");
    assert_text(VECTOR(AR_I8, -128, 5), NULL, "[-128    5]");
}

static void floats_line_up(void **state)
{
    (void)state;
    assert_text(VECTOR(AR_F64, 1.5, -20, 0.125, -0.0), NULL, "[  1.5   -20.      0.125  -0.   ]");
    assert_text(VECTOR(AR_F64, 0.3333333333333333, 100), NULL, "[  0.33333333 100.        ]");
    assert_text(VECTOR(AR_F64, 0.999999999, 0.001953125), NULL, "[1.         0.00195312]");
    assert_text(VECTOR(AR_F32, 0.1, 0.3333333333333333), NULL, "[0.1        0.33333334]");
    assert_text(VECTOR(AR_F16, 0.1, 99.9), NULL, "[ 0.1 99.9]");
    assert_text(VECTOR(AR_F64, NAN, 1), NULL, "[nan  1.]");
    assert_text(VECTOR(AR_F64, -INFINITY, INFINITY, NAN), NULL, "[-inf  inf  nan]");
    assert_text(VECTOR(AR_F64, 1.25, -INFINITY), NULL, "[1.25 -inf]");
    assert_text(VECTOR(AR_C128, 1, 2.5, -3.25, -10), NULL, "[ 1.   +2.5j -3.25-10.j ]");
    assert_text(VECTOR(AR_C64, NAN, INFINITY, 1, NAN), NULL, "[nan+infj  1.+nanj]");
    assert_text(VECTOR(AR_C128, 1e-09, 1, 1, 2), NULL, "[1.e-09+1.j 1.e+00+2.j]");
}

static void the_switch_to_exponents(void **state)
{
    (void)state;
    assert_text(VECTOR(AR_F64, 1, 1000), NULL, "[   1. 1000.]");
    assert_text(VECTOR(AR_F64, 1, 1001), NULL, "[1.000e+00 1.001e+03]");
    assert_text(VECTOR(AR_F64, 0.0001), NULL, "[0.0001]");
    assert_text(VECTOR(AR_F64, 9e-05), NULL, "[9.e-05]");
    assert_text(VECTOR(AR_F64, 99999999), NULL, "[99999999.]");
    assert_text(VECTOR(AR_F64, 100000000.0), NULL, "[1.e+08]");
    assert_text(VECTOR(AR_F32, 999999), NULL, "[999999.]");
    assert_text(VECTOR(AR_F32, 1000000.0), NULL, "[1.e+06]");
    assert_text(VECTOR(AR_F16, 1000), NULL, "[1.e+03]");
    assert_text(VECTOR(AR_F32, 1e-05, 1.2345678), NULL, "[9.9999997e-06 1.2345678e+00]");
    assert_text(VECTOR(AR_F64, 1e-100, -1.5, 0, NAN), NULL,
                "[ 1.0e-100 -1.5e+000  0.0e+000       nan]");
    assert_text(VECTOR(AR_F64, 5e-324, 1.7976931348623157e+308), NULL,
                "[4.94065646e-324 1.79769313e+308]");
}

static void rank_0_has_all_its_digits(void **state)
{
    (void)state;
    assert_text(SCALAR(AR_F64, 0.30000000000000004), NULL, "0.30000000000000004");
    assert_text(SCALAR(AR_F64, 1000000000000000.0), NULL, "1000000000000000.0");
    assert_text(SCALAR(AR_F64, 1e+16), NULL, "1e+16");
    assert_text(SCALAR(AR_F64, 0.0001), NULL, "0.0001");
    assert_text(SCALAR(AR_F64, 1.5e-05), NULL, "1.5e-05");
    assert_text(SCALAR(AR_F64, -0.0), NULL, "-0.0");
    assert_text(SCALAR(AR_F64, -INFINITY), NULL, "-inf");
    assert_text(SCALAR(AR_F64, 5.684341886080802e-14), NULL, "5.684341886080802e-14");
    assert_text(SCALAR(AR_F32, 0.1), NULL, "0.1");
    assert_text(SCALAR(AR_F32, 1000000.0), NULL, "1e+06");
    assert_text(SCALAR(AR_F16, 65504), NULL, "6.55e+04");
    assert_text(SCALAR(AR_C128, 0, -2.5), NULL, "-2.5j");
    assert_text(SCALAR(AR_C128, -0.0, 1e+20), NULL, "(-0+1e+20j)");
    assert_text(SCALAR(AR_C64, NAN, NAN), NULL, "(nan+nanj)");
}

static void lines_wrap_and_blocks_part(void **state)
{
    (void)state;
    assert_text(counting(AR_SHAPE(30)), NULL,
                "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n"
                " 24 25 26 27 28 29]");
    assert_text(counting(AR_SHAPE(2, 26)), NULL,
                "[[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n"
                "  24 25]\n"
                " [26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49\n"
                "  50 51]]");
    assert_text(counting(AR_SHAPE(2, 2, 1, 2)), NULL,
                "[[[[0 1]]\n"
                "\n"
                "  [[2 3]]]\n"
                "\n"
                "\n"
                " [[[4 5]]\n"
                "\n"
                "  [[6 7]]]]");
}

static void large_arrays_are_shortened(void **state)
{
    (void)state;
    assert_text(counting(AR_SHAPE(1001)), NULL, "[   0    1    2 ...  998  999 1000]");
    assert_text(counting(AR_SHAPE(40, 30)), NULL,
                "[[   0    1    2 ...   27   28   29]\n"
                " [  30   31   32 ...   57   58   59]\n"
                " [  60   61   62 ...   87   88   89]\n"
                " ...\n"
                " [1110 1111 1112 ... 1137 1138 1139]\n"
                " [1140 1141 1142 ... 1167 1168 1169]\n"
                " [1170 1171 1172 ... 1197 1198 1199]]");
    assert_text(counting(AR_SHAPE(3, 2, 4)), OPTIONS(.threshold = 23, .edge_items = 1),
                "[[[ 0 ...  3]\n"
                "  [ 4 ...  7]]\n"
                "\n"
                " ...\n"
                "\n"
                " [[16 ... 19]\n"
                "  [20 ... 23]]]");
    assert_text(counting(AR_SHAPE(7)), OPTIONS(.threshold = 7), "[0 1 2 3 4 5 6]");
    assert_text(counting(AR_SHAPE(7)), OPTIONS(.threshold = -1, .line_width = 9),
                "[0 1 2\n"
                " ... 4 5\n"
                " 6]");
}

static void options(void **state)
{
    (void)state;
    assert_text(VECTOR(AR_F64, 0.125, 0.375, 0.6666666666666666), OPTIONS(.precision = 2),
                "[0.12 0.38 0.67]");
    assert_text(VECTOR(AR_F64, 0.5, 1.5, 2.5), OPTIONS(.precision = -1), "[0. 2. 2.]");
    assert_text(VECTOR(AR_F64, 9960000000.0, 1), OPTIONS(.precision = 1), "[1.e+10 1.e+00]");
    assert_text(VECTOR(AR_F64, 1e-20, 5e-05, 5000), OPTIONS(.suppress_small = 1),
                "[   0.         0.00005 5000.     ]");
    assert_text(VECTOR(AR_F64, 1.5, 2, 3), OPTIONS(.line_width = 1),
                "[1.5\n"
                " 2.\n"
                " 3. ]");
}

static void views_and_weak_scalars(void **state)
{
    (void)state;
    assert_text(ar_transpose(counting(AR_SHAPE(2, 2))), NULL, "[[0 2]\n [1 3]]");
    assert_text(ar_broadcast_to(counting(AR_SHAPE(2, 1)), AR_SHAPE(2, 5000)), NULL,
                "[[0 0 0 ... 0 0 0]\n [1 1 1 ... 1 1 1]]");
    assert_text(ar_num(2.5), NULL, "2.5");
}

static void only_the_edges_are_computed(void **state)
{
    (void)state;
    ar_array vast = ar_mul(ar_arange(AR_I64, 0, 0x1p40, 1), ar_int(2));
    ar_reset_peak();
    ar_stats before = ar_get_stats();
    assert_text(vast, OPTIONS(.edge_items = 1), "[            0 ... 2199023255550]");
    assert_int_equal(ar_get_stats().launches - before.launches, 1);
    assert_in_range(ar_get_stats().peak_bytes - before.bytes_in_use, 1, 4096);
}

static void sparse_matrices(void **state)
{
    (void)state;
    double values[12 * 3] = {[4] = 1.5, [5] = -2, [12] = 3, [30] = 4, [32] = 50};
    ar_array a = ar_csr_from_dense(ar_from_host(values, AR_F64, AR_SHAPE(12, 3)));
    assert_text(a, NULL,
                "<CSR matrix of f64, shape (12, 3), 5 stored entries>\n"
                "  ( 1, 1)   1.5\n  ( 1, 2)  -2.\n  ( 4, 0)   3.\n  (10, 0)   4.\n  (10, 2)  50.");
    assert_text(a, OPTIONS(.threshold = 4, .edge_items = 2),
                "<CSR matrix of f64, shape (12, 3), 5 stored entries>\n"
                "  ( 1, 1)   1.5\n  ( 1, 2)  -2.\n  ...\n  (10, 0)   4.\n  (10, 2)  50.");
    assert_text(ar_csr_from_dense(ar_from_host(values, AR_F64, AR_SHAPE(2, 2))), NULL,
                "<CSR matrix of f64, shape (2, 2), 0 stored entries>");
}

static void assert_refused(ar_array a, const ar_print_options *options, const char *cause)
{
    assert_null(ar_array_str(a, options));
    assert_non_null(strstr(ar_last_error(), cause));
}

static void errors(void **state)
{
    (void)state;
    ar_array a = ar_zeros(AR_F32, AR_SHAPE(1 << 25));
    assert_refused(a, OPTIONS(.threshold = INT64_MAX), "2^24");
    assert_refused(a, OPTIONS(.precision = 41), "precision");
    assert_refused(a, OPTIONS(.edge_items = -1), "edge_items");
    assert_refused(a, &(ar_print_options){0}, "size");
    assert_refused(ar_fail(AR_ERR_INDEX, "mine"), NULL, "mine");
    assert_fails(ar_print(AR_NONE), AR_ERR_ARGUMENT, "ar_print", "AR_NONE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_type),
        TEST(floats_line_up),
        TEST(the_switch_to_exponents),
        TEST(rank_0_has_all_its_digits),
        TEST(lines_wrap_and_blocks_part),
        TEST(large_arrays_are_shortened),
        TEST(options),
        TEST(views_and_weak_scalars),
        TEST(only_the_edges_are_computed),
        TEST(sparse_matrices),
        TEST(errors),
    };
    return RUN_TESTS(tests);
}
