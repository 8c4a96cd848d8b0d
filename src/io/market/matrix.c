/* From a file's entries to a dense or CSR matrix, in time that is linear in rows and entries.
 *
 * While the rows of a matrix with a symmetry are sorted, a column is doubled, and 1 is added if the
 * entry is a mirror image. So an entry is never added to the image of another unnoticed. */
#include "io/market/market.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define AHEAD 24 /* entries, for memory to arrive meanwhile */

typedef struct {
    ar_lines lines;
    ar_market_header header;
    ar_market_entries entries;
} market_file;

typedef struct {
    int64_t row, column;
    bool has_image;
} place;

static inline place place_of(const ar_market_header *header, uint64_t packed)
{
    int bits = ar_market_column_bits(header);
    int64_t row = (int64_t)(packed >> bits), column = (int64_t)packed - (row << bits);
    return (place){row, column, header->symmetry != AR_MARKET_GENERAL && row != column};
}

static inline void put(const ar_market_header *header, ar_part *values, int64_t to,
                       const ar_part *sources, int64_t from, bool mirrored)
{
    bool pair = header->field == AR_MARKET_COMPLEX;
    ar_element value = {{sources[from << pair], sources[(from << pair) + pair]}};
    if (mirrored)
        value = ar_market_mirror(header, value);
    values[(to << pair) + pair] = value.part[1];
    values[to << pair] = value.part[0];
}

/* The file goes down each column, from the diagonal on if it has a symmetry. Columns are moved to
 * their places from the last to the first, so that none is overwritten. */
static ar_status assemble_dense(market_file *file, ar_host_array *matrix)
{
    const ar_market_header *header = &file->header;
    int64_t n = header->dims[0], entry = header->count;
    size_t bytes = (size_t)ar_dtypes[matrix->dtype].size;
    matrix->column_major = true;
    matrix->values = file->entries.values;
    file->entries.values = NULL;
    if (header->symmetry == AR_MARKET_GENERAL)
        return AR_OK;
    if (!ar_host_resize(&matrix->values, n * n, bytes))
        return AR_FAIL_MEMORY(file->lines.error);
    for (int64_t column = n - 1; column >= 0; column--) {
        int64_t first = ar_market_first_row(header, column);
        for (int64_t row = n - 1; row >= first; row--) {
            put(header, matrix->values, column * n + row, matrix->values, --entry, false);
            if (row != column)
                put(header, matrix->values, row * n + column, matrix->values, column * n + row,
                    true);
        }
        if (first > column)
            ar_write_element(matrix->values, matrix->dtype, column * n + column, (ar_element){0});
    }
    return AR_OK;
}

/* Makes starts[row] the number of entries and images before the row. */
static void count_rows(const ar_market_header header, const uint64_t *places, int64_t *starts)
{
    memset(starts, 0, (size_t)(header.dims[0] + 1) * sizeof *starts);
    for (int64_t entry = 0; entry < header.count; entry++) {
        place at = place_of(&header, places[entry]);
        starts[at.row]++;
        if (at.has_image)
            starts[at.column]++;
    }
    for (int64_t row = 0, total = 0; row <= header.dims[0]; row++) {
        int64_t length = starts[row];
        starts[row] = total;
        total += length;
    }
}

/* Entries may come in any order, so where they go is seldom in the cache. gcc drops a call that
 * only prefetches, unless it is inlined first. */
__attribute__((always_inline)) static inline void foresee(place at, const int64_t *pointers,
                                                          const void *items, int64_t item_bytes)
{
    __builtin_prefetch((const char *)items + pointers[at.row] * item_bytes, 1);
    if (at.has_image)
        __builtin_prefetch((const char *)items + pointers[at.column] * item_bytes, 1);
}

/* Moves each row's pointer from its start to its end. */
static void deal_values(const ar_market_header header, const ar_market_entries entries,
                        int64_t *pointers, ar_part *values)
{
    int64_t bytes = ar_dtypes[ar_market_dtype(&header)].size;
    for (int64_t entry = 0; entry < header.count; entry++) {
        if (entry + AHEAD < header.count)
            foresee(place_of(&header, entries.places[entry + AHEAD]), pointers, values, bytes);
        place at = place_of(&header, entries.places[entry]);
        put(&header, values, pointers[at.row]++, entries.values, entry, false);
        if (at.has_image)
            put(&header, values, pointers[at.column]++, entries.values, entry, true);
    }
}

/* Moves them back. */
static void deal_columns(const ar_market_header header, const uint64_t *places, int64_t *pointers,
                         int64_t *columns)
{
    bool marked = header.symmetry != AR_MARKET_GENERAL;
    for (int64_t entry = header.count - 1; entry >= 0; entry--) {
        if (entry >= AHEAD)
            foresee(place_of(&header, places[entry - AHEAD]), pointers, columns, sizeof *columns);
        place at = place_of(&header, places[entry]);
        columns[--pointers[at.row]] = at.column << marked;
        if (at.has_image)
            columns[--pointers[at.column]] = 2 * at.row + 1;
    }
}

/* The last line that lists a place. */
static int64_t line_of(const market_file *file, int64_t row, int64_t column)
{
    uint64_t packed = (uint64_t)(row << ar_market_column_bits(&file->header) | column);
    int64_t entry = file->entries.count - 1;
    while (file->entries.places[entry] != packed)
        entry--;
    return ar_market_line_of(&file->entries, entry);
}

static ar_status refuse_sum(const market_file *file, int64_t row, int64_t column)
{
    if (file->header.symmetry != AR_MARKET_GENERAL) {
        int64_t other = column / 2;
        bool image = column % 2;
        column = image ? row : other;
        row = image ? other : row;
    }
    return AR_FAIL_AT(&file->lines, line_of(file, row, column),
                      "the repeats of entry (%" PRId64 ", %" PRId64 ") add up past the range of %s",
                      row + 1, column + 1, ar_dtypes[ar_market_dtype(&file->header)].name);
}

/* A file with a symmetry that lists both (i, j) and (j, i) may mean their sum or just one. */
static ar_status refuse_pair(const market_file *file, int64_t i, int64_t j)
{
    int64_t line = line_of(file, i, j), other = line_of(file, j, i);
    if (line < other)
        return refuse_pair(file, j, i);
    return AR_FAIL_AT(&file->lines, line,
                      "entry (%" PRId64 ", %" PRId64 ") mirrors the one on line %" PRId64
                      "; list only one triangle, or declare the symmetry \"general\"",
                      i + 1, j + 1, other);
}

static ar_status drop_marks(const market_file *file, const int64_t *pointers, int64_t *columns)
{
    for (int64_t row = 0; row < file->header.dims[0]; row++)
        for (int64_t i = pointers[row], before = -1; i < pointers[row + 1]; before = columns[i++])
            if ((columns[i] >>= 1) == before)
                return refuse_pair(file, row, before);
    return AR_OK;
}

/* The file's values are freed before the columns take memory. */
static ar_status assemble_sparse(market_file *file, ar_host_array *matrix)
{
    const ar_market_header *header = &file->header;
    ar_error *error = file->lines.error;
    if (!ar_host_resize(&matrix->pointers, header->dims[0] + 1, sizeof *matrix->pointers))
        return AR_FAIL_MEMORY(error);
    count_rows(*header, file->entries.places, matrix->pointers);
    int64_t total = matrix->pointers[header->dims[0]], overflow[2];
    if (!ar_host_resize(&matrix->values, total, (size_t)ar_dtypes[matrix->dtype].size))
        return AR_FAIL_MEMORY(error);
    deal_values(*header, file->entries, matrix->pointers, matrix->values);
    free(file->entries.values);
    file->entries.values = NULL;
    if (!ar_host_resize(&matrix->columns, total, sizeof *matrix->columns))
        return AR_FAIL_MEMORY(error);
    deal_columns(*header, file->entries.places, matrix->pointers, matrix->columns);
    ar_status status = ar_host_order_rows(matrix, overflow, error);
    if (status == AR_ERR_FORMAT)
        return refuse_sum(file, overflow[0], overflow[1]);
    if (status == AR_OK && header->symmetry != AR_MARKET_GENERAL)
        return drop_marks(file, matrix->pointers, matrix->columns);
    return status;
}

static ar_status parse(market_file *file, ar_source *source, ar_host_array *matrix)
{
    const ar_market_header *header = &file->header;
    AR_TRY(ar_lines_open(&file->lines, source));
    AR_TRY(ar_market_read_header(&file->lines, &file->header));
    AR_TRY(ar_market_read_entries(&file->lines, header, &file->entries));
    matrix->dtype = ar_market_dtype(header);
    matrix->shape = (ar_shape){2, {header->dims[0], header->dims[1]}};
    return header->format == AR_MARKET_COORDINATE ? assemble_sparse(file, matrix)
                                                  : assemble_dense(file, matrix);
}

ar_status ar_market_read(ar_source *source, ar_host_array *matrix)
{
    market_file file = {0};
    ar_status status = parse(&file, source, matrix);
    ar_lines_close(&file.lines);
    ar_market_free_entries(&file.entries);
    return status;
}
