/* Matrix Market files, to and from host memory. Nothing here touches a device or takes a lock. */
#ifndef AR_IO_MARKET_H
#define AR_IO_MARKET_H

#include "io/common/host.h"
#include "io/market/lines.h"

#include <arrayrt/io.h>

/* What the banner and the size line say. */
typedef struct {
    ar_market_format format;
    ar_market_field field;
    ar_market_symmetry symmetry;
    int64_t dims[2], count;
} ar_market_header;

/* The banner's words, by their enumerators. Each list ends with a null. */
extern const char *const ar_market_formats[], *const ar_market_fields[],
                                                  *const ar_market_symmetries[];

static inline ar_dtype ar_market_dtype(const ar_market_header *header)
{
    return header->field == AR_MARKET_COMPLEX    ? AR_C128
           : header->field == AR_MARKET_INTEGER  ? AR_I64
           : header->field == AR_MARKET_UNSIGNED ? AR_U64
                                                 : AR_F64;
}

/* The numbers that spell a value. */
static inline int ar_market_parts(const ar_market_header *header)
{
    return header->field == AR_MARKET_COMPLEX ? 2 : header->field != AR_MARKET_PATTERN;
}

/* What stands across the diagonal from a value. */
static inline ar_element ar_market_mirror(const ar_market_header *header, ar_element value)
{
    bool skew = header->symmetry == AR_MARKET_SKEW_SYMMETRIC;
    if (skew && header->field == AR_MARKET_INTEGER)
        value.part[0].natural = 0 - value.part[0].natural;
    else if (skew)
        value.part[0].real = -value.part[0].real;
    if (skew || header->symmetry == AR_MARKET_HERMITIAN)
        value.part[1].real = -value.part[1].real;
    return value;
}

/* The first row that a file lists of a column. */
static inline int64_t ar_market_first_row(const ar_market_header *header, int64_t column)
{
    return header->symmetry == AR_MARKET_GENERAL
               ? 0
               : column + (header->symmetry == AR_MARKET_SKEW_SYMMETRIC);
}

/* A place is a row and a column in one word, and the column has this many low bits. */
static inline int ar_market_column_bits(const ar_market_header *header)
{
    return 64 - __builtin_clzll((uint64_t)header->dims[1] | 1);
}

/* An entry that is not on the line after the one before it. */
typedef struct {
    int64_t entry, line;
} ar_market_jump;

/* Entries in the order of the file. */
typedef struct {
    int64_t count, capacity;
    uint64_t *places; /* of a coordinate file; from 0 */
    ar_part *values;
    ar_market_jump *jumps;
    int jump_count, jump_capacity;
} ar_market_entries;

/* header.c. Reads up to the size line, and refuses sizes that cannot be meant. */
ar_status ar_market_read_header(ar_lines *lines, ar_market_header *header);
/* Moves to the next line that is not a comment. */
ar_status ar_market_advance(ar_lines *lines);
/* Splits the line, up to any comment, into exactly `count` words. `meaning` is for the error. */
ar_status ar_market_split(ar_lines *lines, int count, char **words, const char *meaning);
/* A whole number from `low` to `high`. */
ar_status ar_market_whole(const ar_lines *lines, const char *name, const char *word, int64_t low,
                          int64_t high, int64_t *value);

/* entry.c. Reads the next entry of a part of a file, if `found` says that there is one. */
ar_status ar_market_read_entry(ar_lines *part, const ar_market_header *header, uint64_t *place,
                               ar_part *value, bool *found);

/* entries.c. The caller frees the entries, also after a failure. */
ar_status ar_market_read_entries(ar_lines *lines, const ar_market_header *header,
                                 ar_market_entries *entries);
void ar_market_free_entries(ar_market_entries *entries);
int64_t ar_market_line_of(const ar_market_entries *entries, int64_t entry);

/* matrix.c. Fills in the symmetric half and adds up repeats. The caller frees the matrix,
 * also after a failure. */
ar_status ar_market_read(ar_source *source, ar_host_array *matrix);

/* write.c. The matrix is row-major, or sparse with its rows in order, and the header's count
 * is 0. Nothing is written unless the file would hold the matrix exactly. */
ar_status ar_market_write(const ar_host_array *matrix, const ar_market_header *header,
                          const char *path, ar_error *error);

#endif
