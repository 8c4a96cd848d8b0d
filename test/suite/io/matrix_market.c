/* Reading Matrix Market, from files that the tests write. */
#include "support/exact.h"
#include "support/files.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BANNER "%%MatrixMarket matrix "
#define REAL BANNER "coordinate real general\n"
#define LOAD(text) load_bytes(text, sizeof(text) - 1)
#define assert_reads(text, ...) assert_values(ar_to_dense(LOAD(text)), __VA_ARGS__)
#define assert_refused(text, ...) assert_error(LOAD(text), AR_ERR_FORMAT, "sample", __VA_ARGS__)

static void fields_formats_and_symmetries(void **state)
{
    (void)state;
    assert_true(ar_is_sparse(LOAD(REAL "2 2 0\n")));
    assert_int_equal(ar_dtype_of(LOAD(BANNER "array integer general\n0 3\n")), AR_I64);
    assert_reads(REAL "2 3 3\n1 3 1.5\n1 1 2\n1 3 4\n", 2, 0, 5.5, 0, 0, 0);
    assert_reads(BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", 0, 1, 1, 1);
    assert_reads(BANNER "coordinate integer skew-symmetric\n2 2 1\n2 1 7\n", 0, -7, 7, 0);
    assert_reads(BANNER "coordinate complex hermitian\n2 2 1\n2 1 3 4\n", 0, 0, 3, -4, 3, 4, 0, 0);
    assert_reads(BANNER "array real general\n2 3\n1\n2\n3\n4\n5\n6\n", 1, 3, 5, 2, 4, 6);
    assert_reads(BANNER "array unsigned-integer symmetric\n2 2\n1\n2\n3\n", 1, 2, 2, 3);
    assert_reads(BANNER "array real skew-symmetric\n3 3\n1\n2\n3\n", 0, -1, -2, 1, 0, -3, 2, 3, 0);
    assert_reads(BANNER "array complex hermitian\n2 2\n1 0\n2 5\n3 0\n", 1, 0, 2, -5, 2, 5, 3, 0);
}

static void spellings_of_text(void **state)
{
    (void)state;
    assert_reads("\xef\xbb\xbf %MATRIXMARKET Matrix\tARRAY Real General\r\n%\r\n\r\n1 1\r\n 4", 4);
    assert_reads(BANNER "array real general\r1\xc2\xa0"
                        "1\r4 % four\r",
                 4);
    const char text[] = REAL "1 1 1\n1 1 9\n";
    char utf16[2 * sizeof text] = "\xff\xfe";
    for (size_t i = 0; text[i]; i++)
        utf16[2 + 2 * i] = text[i];
    assert_values(ar_to_dense(load_bytes(utf16, sizeof utf16)), 9);
}

/* The comment has surrogate pairs across the ends of reads, and half a pair after them. */
static void utf16_in_either_byte_order(void **state)
{
    (void)state;
    enum { PAIRS = 40000 };
    static const uint16_t head[] = u"\ufeff" REAL "%\u00e9\u20ac";
    static const uint16_t tail[] = u"\xd83d\n1\u00a01 1\r\n1 1 9\n";
    uint16_t *units = test_malloc(sizeof head + sizeof tail + 4 * (size_t)PAIRS + 2);
    size_t count = sizeof head / 2 - 1;
    memcpy(units, head, sizeof head);
    for (int i = 0; i < PAIRS; i++) {
        if (i == PAIRS / 2)
            units[count++] = ' ';
        units[count++] = 0xd83d;
        units[count++] = 0xde00;
    }
    memcpy(units + count, tail, sizeof tail);
    count += sizeof tail / 2 - 1;
    for (int order = 0; order < 2; order++) {
        assert_values(ar_to_dense(load_bytes(units, 2 * count)), 9);
        assert_error(load_bytes(units, 2 * count - 1), AR_ERR_FORMAT, "line 4");
        for (size_t i = 0; i < count; i++)
            units[i] = (uint16_t)(units[i] << 8 | units[i] >> 8);
    }
    test_free(units);
}

static void numbers_round_correctly(void **state)
{
    (void)state;
    assert_reads(BANNER "array real general\n9 1\n1.5D+2\n-.1\n+12.\n0.30000000000000004\n5e-324\n"
                        "9007199254740993\n9007199254740993.0000000001\n-Inf\nNaN\n",
                 150, -0.1, 12, 0.30000000000000004, 5e-324, 0x1p53, 0x1p53 + 2, -INFINITY, NAN);
}

static void only_decimal_numbers_are_values(void **state)
{
    (void)state;
    assert_refused(REAL "1 1 1\n1 1 0x10\n", "line 3", "\"0x10\" is not a number");
    assert_refused(REAL "1 1 1\n1 1 -0X1p3\n", "is not a number");
    assert_refused(REAL "1 1 1\n1 1 nan(1)\n", "is not a number");
    assert_refused(REAL "1 1 1\n1 1 1D\n", "\"1D\" is not a number");
    assert_refused(REAL "1 1 1\n1 1 1d999\n", "\"1d999\" is outside");
    assert_refused(REAL "1 1 1\n1 1\n5.000\n", "line 3", "found 2 words");
}

static void a_long_unsorted_row_spans_many_reads(void **state)
{
    (void)state;
    enum { WIDTH = 20011 };
    char *text = test_malloc((size_t)WIDTH * 32);
    int used = snprintf(text, 128, "%s1 %d %d\r\n", REAL, WIDTH, WIDTH);
    for (int i = 0; i < WIDTH; i++)
        used += snprintf(text + used, 24, "1 %d %d\r\n", i * 997 % WIDTH + 1, i * 997 % WIDTH);
    double *values = read_doubles(ar_csr_parts_of(load_bytes(text, (size_t)used)).values);
    for (int i = 0; i < WIDTH; i++)
        assert_near(values[i], i, 0);
    text[used - 3] = 'x';
    assert_error(load_bytes(text, (size_t)used), AR_ERR_FORMAT, "line 20013");
    free(values);
    test_free(text);
}

/* The C library is the reference, on every exponent and on more digits than a word holds. */
static void numbers_agree_with_strtod(void **state)
{
    (void)state;
    enum { NUMBERS = 20000 };
    char *text = test_malloc((size_t)NUMBERS * 64), *at = text;
    double *expected = test_malloc(NUMBERS * sizeof *expected);
    at += snprintf(at, 64, "%sarray real general\n%d 1\n", BANNER, NUMBERS);
    uint64_t seed = 5;
    for (int i = 0; i < NUMBERS; i++) {
        unsigned long long digits = next_bits(&seed) >> i % 64, more = next_bits(&seed) >> i % 61;
        int length = snprintf(at, 64, "%llu.%.0llue%d\n", digits, i % 3 ? 0 : more, i % 641 - 354);
        expected[i] = strtod(at, NULL);
        at += length;
    }
    check_values(load_bytes(text, (size_t)(at - text)), NUMBERS, expected, __FILE__, __LINE__);
    test_free(expected);
    test_free(text);
}

enum { SIDE = 500, ENTRIES = 120000 };

/* Megabytes of entries in no order, with repeats. Every thousandth follows a comment and a blank
 * line, so entry i is on line 5 + i + 2 * (i / 1000). */
static size_t write_many(char *text, const char *ending, int declared, double *sums)
{
    char *at = text + snprintf(text, 128, "%scoordinate real symmetric%s%d %d %d%s", BANNER, ending,
                               SIDE, SIDE, declared, ending);
    uint64_t seed = 1;
    memset(sums, 0, sizeof *sums * SIDE * SIDE);
    for (int i = 0; i < ENTRIES; i++) {
        int row = (int)(next_bits(&seed) % SIDE), column = (int)(next_bits(&seed) % (row + 1));
        if (i % 1000 == 0)
            at += snprintf(at, 16, "%% note%s%s", ending, ending);
        at += snprintf(at, 64, "%d %d %d.25%s", row + 1, column + 1, i, ending);
        sums[column * SIDE + row] = sums[row * SIDE + column] += i + 0.25;
    }
    return (size_t)(at - text);
}

static void threads_change_neither_values_nor_lines(void **state)
{
    (void)state;
    char *text = test_malloc((size_t)ENTRIES * 32);
    double *sums = test_malloc(sizeof *sums * SIDE * SIDE);
    const char *threads[] = {"1", "3", "8"}, *endings[] = {"\n", "\r\n", "\r"};
    for (int i = 0; i < 9; i++) {
        setenv("AR_NUM_THREADS", threads[i % 3], 1);
        ar_array (*load)(const void *, size_t) = i % 2 ? load_piped : load_bytes;
        size_t bytes = write_many(text, endings[i / 3], ENTRIES, sums);
        check_values(ar_to_dense(load(text, bytes)), SIDE * SIDE, sums, __FILE__, __LINE__);
        *strstr(text, "119999.25") = *strstr(text, "70500.25") = 'x';
        assert_error(load(text, bytes), AR_ERR_FORMAT, "line 70645:", "\"x0500.25\"");
        bytes = write_many(text, endings[i / 3], 100500, sums);
        assert_error(load(text, bytes), AR_ERR_FORMAT, "line 100705:", "after all 100500");
    }
    unsetenv("AR_NUM_THREADS");
    test_free(sums);
    test_free(text);
}

static void long_lines_have_a_limit(void **state)
{
    (void)state;
    enum { LIMIT = 1 << 20 };
    char *text = test_malloc((size_t)10 * LIMIT);
    const int lengths[] = {LIMIT, LIMIT + 1, 9 * LIMIT};
    for (int i = 0; i < COUNT(lengths); i++) {
        int bytes = snprintf(text, (size_t)10 * LIMIT, "%s1 1 2\n1 1 %0*d\n1 1 1\n", REAL,
                             lengths[i] - 4, 7);
        ar_array a = load_bytes(text, (size_t)bytes);
        if (i)
            assert_error(a, AR_ERR_FORMAT, "line 3", "limit");
        else
            assert_values(ar_to_dense(a), 8);
    }
    test_free(text);
}

static void a_pipe_is_not_taken_at_its_word(void **state)
{
    (void)state;
    const char sparse[] = REAL "99999999999 9 99999999999\n1 1 1\n";
    const char dense[] = BANNER "array real symmetric\n99999999 99999999\n1\n";
    assert_error(load_piped(sparse, sizeof sparse - 1), AR_ERR_FORMAT, "line 3", "after 1 of");
    assert_error(load_piped(dense, sizeof dense - 1), AR_ERR_FORMAT, "line 3", "after 1 of");
}

static void bad_entries_name_their_line(void **state)
{
    (void)state;
    assert_refused(REAL "2 2 2\n1 1 1\n", "line 3", "1 of its 2");
    assert_refused(REAL "2 2 1\n1 1 1\n2 2 1\n", "line 4", "after all 1");
    assert_refused(REAL "2 2 1\n\n3 1 1\n", "line 4", "row \"3\"");
    assert_refused(REAL "2 2 1\n1 0 1\n", "line 3", "column \"0\"");
    assert_refused(REAL "2 2 1\n1 1\n", "line 3", "2 words");
    assert_refused(REAL "2 2 1\n1 1 1 8\n", "line 3", "\"8\" follows");
    assert_refused(REAL "2 2 1\n1 1 1,5\n", "line 3", "decimal point");
    assert_refused(REAL "2 2 1\n1 1 1e\n", "line 3", "not a number");
    assert_refused(REAL "2 2 1\n1 1 1e999\n", "line 3", "range");
    assert_refused(BANNER "array integer general\n1 1\n1.5\n", "line 3", "whole");
    assert_refused(BANNER "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", "line 4", "line 3");
    assert_refused(BANNER "coordinate integer general\n1 1 2\n1 1 9223372036854775807\n1 1 1\n",
                   "line 4", "i64");
    assert_refused(BANNER "coordinate integer symmetric\n2 2 2\n2 1 9223372036854775807\n\n2 1 1\n",
                   "line 5", "(2, 1)", "i64");
    assert_refused(BANNER
                   "coordinate integer skew-symmetric\n2 2 2\n2 1 -9223372036854775807\n2 1 -1\n",
                   "line 4", "(2, 1)", "i64");
    assert_refused(BANNER "array unsigned-integer general\n1 1\n-1\n", "line 3", "u64");
    assert_refused(REAL "2 2 1\n1 1-5\n", "line 3", "2 words");
    assert_refused(REAL "2 2 1\n18446744073709551617 1 1\n", "line 3", "outside 1 to 2");
    assert_refused(REAL "2 2 1\n1 1 1\0\n", "line 3", "zero byte");
    assert_refused(REAL "2 2 1\n1 1 1\nEND\n", "line 4", "after all 1");
}

static void bad_headers_and_files(void **state)
{
    (void)state;
    assert_refused("", "empty");
    assert_refused("1 2 3\n", "not a Matrix Market file");
    assert_refused("\177ELF\0\1", "binary");
    assert_refused("\x1f\x8b\x08", "gzip");
    assert_refused("PK\3\4", ".npz");
    assert_refused("\x80\4\x95", "pickle");
    assert_refused(REAL, "size");
    assert_refused(BANNER "coordinate rael general\n", "line 1", "\"rael\"");
    assert_refused(BANNER "array pattern general\n", "coordinate");
    assert_refused(BANNER "array real symmetric\n2 3\n", "square");
    assert_refused(REAL "-1 2 0\n", "line 2", "\"-1\"");
    assert_refused(REAL "9 9 99999999999\n1 1 1\n", "line 2", "cannot hold");
    assert_refused(REAL "99999999999 1 0\n", "line 2", "2^26");
    assert_refused(REAL "99999999999 99999999999 0\n", "line 2", "2^58");
    assert_error(ar_load("."), AR_ERR_IO, "folder");
    assert_error(ar_load("no %s file"), AR_ERR_IO, "no %s file");
    assert_error(ar_load(NULL), AR_ERR_ARGUMENT, "null");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(fields_formats_and_symmetries),   TEST(spellings_of_text),
        TEST(utf16_in_either_byte_order),      TEST(numbers_round_correctly),
        TEST(only_decimal_numbers_are_values), TEST(a_long_unsorted_row_spans_many_reads),
        TEST(bad_entries_name_their_line),     TEST(bad_headers_and_files),
        TEST(numbers_agree_with_strtod),       TEST(threads_change_neither_values_nor_lines),
        TEST(long_lines_have_a_limit),         TEST(a_pipe_is_not_taken_at_its_word),
    };
    return RUN_FILE_TESTS(tests);
}
