/* Matrix Market files, read into host memory. Nothing here touches a device or takes a lock. */
#ifndef AR_IO_MARKET_H
#define AR_IO_MARKET_H

#include "base/dtype.h"
#include "io/lines.h"

typedef enum { AR_GENERAL, AR_SYMMETRIC, AR_SKEW_SYMMETRIC, AR_HERMITIAN } ar_symmetry;

/* A value, or one part of a complex one. */
typedef union {
    double real;
    int64_t whole;
    uint64_t natural;
} ar_market_part;

typedef struct {
    int64_t row, column; /* from 0 */
    int64_t line;
} ar_market_place;

/* What a file says, in its own order. */
typedef struct {
    ar_lines lines;
    bool coordinate, pattern;
    ar_dtype dtype;
    ar_symmetry symmetry;
    int64_t dims[2], count;
    ar_market_place *places; /* of a coordinate file */
    ar_market_part *values;
} ar_market_file;

/* CSR, with each row's columns rising, if it has pointers; else dense. */
typedef struct {
    ar_dtype dtype;
    int64_t dims[2];
    int64_t *pointers, *columns;
    ar_market_part *values;
} ar_host_matrix;

/* market_header.c. Reads up to the size line, and refuses sizes that cannot be meant. */
ar_status ar_market_read_header(ar_market_file *file);
/* Moves to the next line that is not a comment. */
ar_status ar_market_advance(ar_lines *lines);
/* Splits the line, up to any comment, into exactly `count` words. `meaning` is for the error. */
ar_status ar_market_split(ar_lines *lines, int count, const char **words, const char *meaning);
/* A whole number from `low` to `high`. */
ar_status ar_market_whole(const ar_lines *lines, const char *name, const char *word, int64_t low,
                          int64_t high, int64_t *value);

/* market_entries.c */
ar_status ar_market_read_entries(ar_market_file *file);

/* market_matrix.c. Fills in the symmetric half and adds up repeats. The caller frees the matrix's
 * vectors, also after a failure. */
ar_status ar_market_assemble(const ar_market_file *file, ar_host_matrix *matrix);

#endif
