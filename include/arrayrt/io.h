/* Files and text. All of it is the same in every locale. docs/files.md has the details. */
#ifndef ARRAYRT_IO_H
#define ARRAYRT_IO_H

#include <arrayrt/types.h>

/* Reads a .npy or Matrix Market file or pipe onto the selected device. The content says which it
 * is. An error names the file, the cause and, in text, the line.
 *
 * A .npy file keeps its type and shape. A Matrix Market coordinate file gives a CSR matrix and an
 * array file a dense one: f64 for real and pattern fields, i64 for integer, u64 for
 * unsigned-integer, c128 for complex. Symmetric halves are filled in and repeated entries add up.
 *
 * Limits: 2^58 elements; 1 MiB a line or header; and in a coordinate file 2^26 rows, or four for
 * each entry if that is more. */
AR_API ar_array ar_load(const char *path);

typedef enum {
    AR_FILE_BY_EXTENSION = 0, /* .npy; .mtx or .mm; in any letter case */
    AR_FILE_NPY = 1,
    AR_FILE_MATRIX_MARKET = 2,
} ar_file_type;

typedef enum {
    AR_MARKET_OWN_FORMAT = 0, /* coordinate for a sparse matrix or a pattern, else array */
    AR_MARKET_ARRAY = 1,
    AR_MARKET_COORDINATE = 2, /* what a sparse matrix stores; of a dense one, what is not 0 */
} ar_market_format;

typedef enum {
    AR_MARKET_OWN_FIELD = 0, /* that of the type; of the integers, only u64 is unsigned */
    AR_MARKET_REAL = 1,
    AR_MARKET_COMPLEX = 2,
    AR_MARKET_INTEGER = 3,
    AR_MARKET_UNSIGNED = 4,
    AR_MARKET_PATTERN = 5, /* the places alone */
} ar_market_field;

typedef enum {
    AR_MARKET_GENERAL = 0,
    AR_MARKET_SYMMETRIC = 1,
    AR_MARKET_SKEW_SYMMETRIC = 2,
    AR_MARKET_HERMITIAN = 3,
} ar_market_symmetry;

/* A member that is 0 takes its default. */
typedef struct {
    size_t size; /* sizeof(ar_save_options) */
    ar_file_type file_type;
    /* For Matrix Market. A field that cannot hold every value exactly is an error, and so is a
     * symmetry that the matrix lacks. */
    ar_market_format format;
    ar_market_field field;
    ar_market_symmetry symmetry;
} ar_save_options;

/* Evaluates `a` and writes it so that ar_load gives the same values. .npy takes any dense array but
 * one of bf16, and Matrix Market any dense or sparse matrix. `options` may be null.
 *
 * A file is replaced in one step, so a failure leaves the old one whole. A symbolic link is
 * followed, and a pipe or a device is written directly. */
AR_API_EFFECT ar_status ar_save(ar_array a, const char *path, const ar_save_options *options);

/* A member that is 0 takes its default. For a precision or a threshold of 0, give -1. */
typedef struct {
    size_t size;        /* sizeof(ar_print_options) */
    int precision;      /* the most digits after the point, up to 40: 8 */
    int line_width;     /* 75 */
    int64_t threshold;  /* an array of more elements is shortened: 1000 */
    int edge_items;     /* what is left then at each end of an axis: 3 */
    int suppress_small; /* if not 0, small numbers do not bring on scientific notation */
} ar_print_options;

/* The array as NumPy's str() lays it out; a sparse matrix as a heading and a line an entry. The
 * elements to show, at most 2^24, are sliced out on the device. `options` may
 * be null. Release the text with free(). Null on failure, with ar_last_error() set. */
AR_API char *ar_array_str(ar_array a, const ar_print_options *options);

/* Writes that text, with the default options, and a newline to stdout. */
AR_API_EFFECT ar_status ar_print(ar_array a);

#endif
