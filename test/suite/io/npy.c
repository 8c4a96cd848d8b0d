/* Reading and writing .npy, against files that the tests put together byte by byte. */
#include "support/catalog.h"
#include "support/exact.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADER(descr, shape) "{'descr': " descr ", 'fortran_order': False, 'shape': " shape ", }\n"
#define assert_refused(header, ...)                                                                \
    assert_error(load(load_bytes, 1, header, "12345678", 8), AR_ERR_FORMAT, "sample", __VA_ARGS__)

static const char *const codes[LAST_DTYPE + 1] = {
    [AR_BOOL] = "b1", [AR_I8] = "i1",  [AR_I16] = "i2", [AR_I32] = "i4",  [AR_I64] = "i8",
    [AR_U8] = "u1",   [AR_U16] = "u2", [AR_U32] = "u4", [AR_U64] = "u8",  [AR_F16] = "f2",
    [AR_F32] = "f4",  [AR_F64] = "f8", [AR_C64] = "c8", [AR_C128] = "c16"};

typedef struct {
    unsigned char bytes[24 * 16];
} block;

/* Any bits at all: NaNs keep theirs. */
static block random_block(ar_dtype dtype)
{
    block data;
    uint64_t seed = dtype;
    for (size_t i = 0; i < sizeof data.bytes; i++)
        data.bytes[i] = next_bits(&seed) % (dtype == AR_BOOL ? 2 : 256);
    return data;
}

static ar_array load(ar_array (*loader)(const void *, size_t), int major, const char *header,
                     const void *data, size_t data_bytes)
{
    size_t bytes;
    char *file = make_npy(major, header, data, data_bytes, &bytes);
    ar_array a = loader(file, bytes);
    free(file);
    return a;
}

static void assert_holds(ar_array a, ar_dtype dtype, ar_shape shape, const void *expected)
{
    block actual;
    check_shape(a, shape, __FILE__, __LINE__);
    assert_int_equal(ar_dtype_of(a), dtype);
    size_t bytes = (size_t)ar_size(a) * ar_dtype_size(dtype);
    assert_ok(ar_to_host(a, actual.bytes, bytes));
    assert_memory_equal(actual.bytes, expected, bytes);
}

static void every_type_version_and_byte_order(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype))
        for (int i = 0; i < 6 && codes[dtype]; i++) {
            block data = random_block(dtype), stored;
            size_t flip = i % 2 ? ar_dtype_size(part_of(dtype)) - 1 : 0;
            for (size_t byte = 0; byte < sizeof data.bytes; byte++)
                stored.bytes[byte ^ flip] = data.bytes[byte];
            char header[128];
            snprintf(header, sizeof header, HEADER("'%c%s'", "(2, 3)"), "<>"[i % 2], codes[dtype]);
            assert_holds(load(i < 3 ? load_bytes : load_piped, 1 + i % 3, header, stored.bytes,
                              6 * ar_dtype_size(dtype)),
                         dtype, AR_SHAPE(2, 3), data.bytes);
        }
}

static void fortran_order_in_every_type(void **state)
{
    (void)state;
    ar_array loaded[LAST_DTYPE];
    double values[48];
    int count = 0;
    for (EACH_DTYPE(dtype)) {
        if (!codes[dtype])
            continue;
        int parts = kind_of(dtype) == COMPLEXES ? 2 : 1;
        for (int i = 0; i < 48; i++)
            values[i] = i;
        block data;
        size_t bytes = 24 * ar_dtype_size(dtype);
        assert_ok(ar_to_host(upload_doubles(values, dtype, AR_SHAPE(24)), data.bytes, bytes));
        char header[128];
        snprintf(header, sizeof header, "{'descr':'<%s','fortran_order':True,'shape':(2,3,4)}",
                 codes[dtype]);
        loaded[count++] = load(load_bytes, parts, header, data.bytes, bytes);
    }
    assert_ok(ar_eval_many(count, loaded));
    for (int k = 0; k < count; k++) {
        ar_dtype dtype = ar_dtype_of(loaded[k]);
        int parts = kind_of(dtype) == COMPLEXES ? 2 : 1;
        for (int i = 0; i < 24 * parts; i++) {
            int at = i / parts,
                source = (at / 12 + at / 4 % 3 * 2 + at % 4 * 6) * parts + i % parts;
            values[i] = dtype == AR_BOOL ? source != 0 : source;
        }
        assert_shape(loaded[k], 2, 3, 4);
        check_values(loaded[k], 24 * parts, values, __FILE__, __LINE__);
    }
}

static void saved_files_are_laid_out_as_the_format_says(void **state)
{
    (void)state;
    const ar_shape shapes[] = {AR_SCALAR_SHAPE, AR_SHAPE(5), AR_SHAPE(0, 3), AR_SHAPE(2, 3, 4)};
    const char *const spelled[] = {"()", "(5,)", "(0, 3)", "(2, 3, 4)"};
    for (EACH_DTYPE(dtype))
        for (int i = 0; i < COUNT(shapes) && codes[dtype]; i++) {
            block data = random_block(dtype);
            ar_array a = ar_from_host(data.bytes, dtype, shapes[i]);
            assert_ok(ar_save(a, "a.NPY", NULL));
            size_t bytes, size = ar_dtype_size(dtype), data_bytes = (size_t)ar_size(a) * size;
            char *file = read_file("a.NPY", &bytes), header[128];
            int length = snprintf(header, sizeof header, HEADER("'%c%s'", "%s"),
                                  size == 1 ? '|' : '<', codes[dtype], spelled[i]);
            assert_int_equal(bytes, 128 + data_bytes);
            assert_memory_equal(file, "\x93NUMPY\1\0\x76\0", 10);
            assert_memory_equal(file + 10, header, length - 1);
            assert_int_equal(9 + length + strspn(file + 9 + length, " "), 127);
            assert_int_equal(file[127], '\n');
            assert_memory_equal(file + 128, data.bytes, data_bytes);
            assert_holds(ar_load("a.NPY"), dtype, shapes[i], data.bytes);
            free(file);
        }
}

static void views_and_scalars_are_saved_as_they_look(void **state)
{
    (void)state;
    ar_array a = ar_from_host((int32_t[]){1, 2, 3, 4, 5, 6}, AR_I32, AR_SHAPE(6));
    assert_ok(ar_save(ar_slice(a, AR_INDEX(AR_STEP(-1, AR_END, -2))), "a.npy", NULL));
    assert_values(ar_load("a.npy"), 6, 4, 2);
    assert_ok(ar_save(ar_num(1.5), "a.npy", NULL));
    assert_holds(ar_load("a.npy"), AR_F64, AR_SCALAR_SHAPE, (double[]){1.5});
    ar_shape deep = {.rank = AR_MAX_RANK};
    for (int axis = 0; axis < AR_MAX_RANK; axis++)
        deep.dims[axis] = axis ? 1 : 6;
    assert_ok(ar_save(ar_reshape(a, deep), "a.npy", NULL));
    assert_holds(ar_load("a.npy"), AR_I32, deep, (int32_t[]){1, 2, 3, 4, 5, 6});
}

static void other_writers_spellings(void **state)
{
    (void)state;
    assert_values(load(load_bytes, 1,
                       "{\"shape\":(1L,2L,),u'fortran_order' : False,\n'descr':'u1'}", "\7\11", 2),
                  7, 9);
    assert_values(load(load_bytes, 1, HEADER("'=i2'", "( 1 , )"), "\1\1", 2), 257);
    assert_values(load(load_bytes, 1, HEADER("'|b1'", "(3,)"), "\0\1\377", 3), 0, 1, 1);
    assert_shape(
        load(load_bytes, 1, "{'descr':'<f4','fortran_order':True,'shape':(0,9999999999)}", "", 0),
        0, 9999999999);
}

static void a_pipe_may_be_long_or_lie(void **state)
{
    (void)state;
    enum { SIZE = 100003 };
    double *values = test_malloc(SIZE * sizeof *values);
    for (int i = 0; i < SIZE; i++)
        values[i] = i;
    size_t bytes = SIZE * sizeof *values;
    check_values(load(load_piped, 1, HEADER("'<f8'", "(100003,)"), values, bytes), SIZE, values,
                 __FILE__, __LINE__);
    assert_error(load(load_piped, 1, HEADER("'<f8'", "(1000000000000000,)"), values, bytes),
                 AR_ERR_FORMAT, "800024 of the 8000000000000000 bytes");
    test_free(values);
}

static void bad_headers(void **state)
{
    (void)state;
    assert_refused(HEADER("'|O'", "(1,)"), "pickled");
    assert_refused(HEADER("[('x', '<f8')]", "(1,)"), "records");
    assert_refused(HEADER("'<U2'", "(1,)"), "strings");
    assert_refused(HEADER("'<M8[s]'", "(1,)"), "dates");
    assert_refused(HEADER("'<f16'", "(1,)"), "\"<f16\"");
    assert_refused(HEADER("'<'", "(1,)"), "\"<\"");
    assert_refused(HEADER("''", "(1,)"), "\"\"");
    assert_refused(HEADER("'<f8'", "(-1,)"), "extent");
    assert_refused(HEADER("'<f8'", "(1 1)"), "\",\"");
    assert_refused(HEADER("'<f8'", "(18446744073709551617,)"), "2^58");
    assert_refused(HEADER("'<f8'", "(4294967296, 4294967296)"), "2^58");
    assert_refused(
        HEADER("'<f8'", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)"),
        "32 axes");
    assert_refused(HEADER("'<f8'", "(100000000000000000,)"), "8 of the 800000000000000000 bytes");
    assert_refused(HEADER("'<f4'", "(1,)"), "only one array");
    assert_refused(HEADER("'<f8'", "(1,), 'shape': (1,)"), "twice");
    assert_refused(HEADER("'<f8'", "(1,), 'x': 1"), "\"x\"");
    assert_refused(HEADER("'<f8'", "(1,)") "x", "only spaces");
    assert_refused("{'descr': '<f8', 'shape': (1,)}", "fortran_order", "missing");
    assert_refused("{'fortran_order': 0}", "True or False");
    assert_refused("{'descr", "a key in quotes");
    assert_refused("", "its end");
    assert_error(load(load_bytes, 4, "{}", "", 0), AR_ERR_FORMAT, "version 4.0");
    assert_error(load_bytes("\x93NUMPY\2\0\377\377\377\377", 12), AR_ERR_FORMAT, "4294967295");
    assert_error(load_bytes("\x93NUMPY\1\0\1\0\0", 11), AR_ERR_FORMAT, "zero byte");
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    size_t bytes;
    char *file = make_npy(2, HEADER("'<i4'", "(2,)"), "12345678", 8, &bytes);
    for (size_t cut = strlen("\x93NUMPY"); cut < bytes; cut++) {
        assert_error(load_bytes(file, cut), AR_ERR_FORMAT, "sample", "cut short");
        assert_error(load_piped(file, cut), AR_ERR_FORMAT, "cut short");
    }
    free(file);
}

static void what_npy_cannot_hold(void **state)
{
    (void)state;
    ar_array a = ar_from_host((float[]){1}, AR_F32, AR_SHAPE(1, 1));
    assert_fails(ar_save(ar_zeros(AR_BF16, AR_SHAPE(2)), "a.npy", NULL), AR_ERR_TYPE, "bf16",
                 "cast");
    assert_fails(ar_save(ar_csr_from_dense(a), "a.npy", NULL), AR_ERR_TYPE, "sparse", ".mtx");
    assert_fails(ar_save(a, "a.npy", SAVE_OPTIONS(.symmetry = AR_MARKET_SYMMETRIC)),
                 AR_ERR_ARGUMENT, "Matrix Market");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_type_version_and_byte_order),
        TEST(fortran_order_in_every_type),
        TEST(saved_files_are_laid_out_as_the_format_says),
        TEST(views_and_scalars_are_saved_as_they_look),
        TEST(other_writers_spellings),
        TEST(a_pipe_may_be_long_or_lie),
        TEST(bad_headers),
        TEST(a_file_cut_anywhere_is_refused),
        TEST(what_npy_cannot_hold),
    };
    return RUN_FILE_TESTS(tests);
}
