/* From a file's entries to a dense or CSR matrix, in time that is linear in rows and entries. */
#include "base/util.h"
#include "io/market.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SHORT_ROW 48
#define RADIX_BITS 8
#define RADIX (1 << RADIX_BITS)

/* An entry, or its mirror image, in a row. */
typedef struct {
    int64_t column;
    int64_t source; /* twice the entry's number, plus 1 for the image */
} slot;

static void fetch(const ar_market_file *file, int64_t entry, bool mirrored, ar_market_part *value)
{
    int parts = ar_dtype_parts(file->dtype);
    for (int part = 0; part < parts; part++) {
        value[part] = file->values[entry * parts + part];
        bool negated =
            file->symmetry == AR_SKEW_SYMMETRIC || (file->symmetry == AR_HERMITIAN && part == 1);
        if (mirrored && negated && file->dtype == AR_I64)
            value[part].whole = -value[part].whole;
        else if (mirrored && negated)
            value[part].real = -value[part].real;
    }
}

/* The file goes down each column, from the diagonal on if it has a symmetry. */
static ar_status assemble_dense(const ar_market_file *file, ar_host_matrix *matrix)
{
    int64_t rows = file->dims[0], width = file->dims[1], parts = ar_dtype_parts(file->dtype);
    matrix->values = calloc((size_t)(rows * width * parts) + 1, sizeof *matrix->values);
    if (!matrix->values)
        return AR_FAIL_MEMORY(file->lines.error);
    bool half = file->symmetry != AR_GENERAL, skew = file->symmetry == AR_SKEW_SYMMETRIC;
    for (int64_t column = 0, entry = 0; entry < file->count; column++)
        for (int64_t row = half ? column + skew : 0; row < rows; row++, entry++) {
            fetch(file, entry, false, matrix->values + (row * width + column) * parts);
            if (half && row != column)
                fetch(file, entry, true, matrix->values + (column * width + row) * parts);
        }
    return AR_OK;
}

static bool has_image(const ar_market_file *file, const ar_market_place *place)
{
    return file->symmetry != AR_GENERAL && place->row != place->column;
}

/* Makes starts[row] the number of slots before the row, and gives the longest row's length. */
static int64_t count_rows(const ar_market_file *file, int64_t *starts)
{
    for (int64_t entry = 0; entry < file->count; entry++) {
        const ar_market_place *place = &file->places[entry];
        starts[place->row]++;
        if (has_image(file, place))
            starts[place->column]++;
    }
    int64_t longest = 0;
    for (int64_t row = 0, total = 0; row <= file->dims[0]; row++) {
        int64_t length = starts[row];
        longest = ar_max64(longest, length);
        starts[row] = total;
        total += length;
    }
    return longest;
}

/* Moves each row's start to its end. */
static void deal(const ar_market_file *file, int64_t *starts, slot *slots)
{
    for (int64_t entry = 0; entry < file->count; entry++) {
        const ar_market_place *place = &file->places[entry];
        slots[starts[place->row]++] = (slot){place->column, 2 * entry};
        if (has_image(file, place))
            slots[starts[place->column]++] = (slot){place->row, 2 * entry + 1};
    }
}

static void sort_by_digit(slot *row, int64_t length, int shift, slot *spare)
{
    int64_t starts[RADIX + 1] = {0};
    for (int64_t i = 0; i < length; i++)
        starts[(row[i].column >> shift) % RADIX + 1]++;
    for (int digit = 0; digit < RADIX; digit++)
        starts[digit + 1] += starts[digit];
    for (int64_t i = 0; i < length; i++)
        spare[starts[(row[i].column >> shift) % RADIX]++] = row[i];
    memcpy(row, spare, (size_t)length * sizeof *row);
}

/* Stable, so that repeats add up in the file's order. */
static void sort_row(slot *row, int64_t length, int64_t width, slot *spare)
{
    int64_t sorted = 1;
    while (sorted < length && row[sorted - 1].column <= row[sorted].column)
        sorted++;
    if (sorted < length && length > SHORT_ROW) {
        for (int shift = 0; shift < 64 && (width - 1) >> shift; shift += RADIX_BITS)
            sort_by_digit(row, length, shift, spare);
        return;
    }
    for (; sorted < length; sorted++) {
        slot item = row[sorted];
        int64_t i = sorted;
        for (; i > 0 && row[i - 1].column > item.column; i--)
            row[i] = row[i - 1];
        row[i] = item;
    }
}

/* A file with a symmetry that lists both (i, j) and (j, i) may mean their sum or just one. */
static ar_status add_repeat(const ar_market_file *file, slot earlier, slot repeat,
                            ar_market_part *sum)
{
    const ar_market_place *place = &file->places[repeat.source / 2];
    if (earlier.source % 2 != repeat.source % 2)
        return AR_FAIL_AT(&file->lines, place->line,
                          "entry (%" PRId64 ", %" PRId64 ") mirrors the one on line %" PRId64
                          "; list only one triangle, or declare the symmetry \"general\"",
                          place->row + 1, place->column + 1, file->places[earlier.source / 2].line);
    ar_market_part value[2] = {{0}};
    fetch(file, repeat.source / 2, repeat.source % 2, value);
    bool overflow = false;
    if (file->dtype == AR_I64)
        overflow = __builtin_add_overflow(sum->whole, value->whole, &sum->whole);
    else if (file->dtype == AR_U64)
        overflow = __builtin_add_overflow(sum->natural, value->natural, &sum->natural);
    else
        for (int part = 0; part < ar_dtype_parts(file->dtype); part++)
            sum[part].real += value[part].real;
    if (overflow)
        return AR_FAIL_AT(&file->lines, place->line,
                          "the repeats of entry (%" PRId64 ", %" PRId64
                          ") add up past the range of %s",
                          place->row + 1, place->column + 1, ar_dtypes[file->dtype].name);
    return AR_OK;
}

/* The pointers hold each row's end among the slots, and are replaced with the matrix's own. */
static ar_status merge(const ar_market_file *file, slot *slots, slot *spare, ar_host_matrix *matrix)
{
    int64_t kept = 0, parts = ar_dtype_parts(file->dtype);
    for (int64_t row = 0, first = 0; row < file->dims[0]; row++) {
        int64_t end = matrix->pointers[row];
        matrix->pointers[row] = kept;
        sort_row(slots + first, end - first, file->dims[1], spare);
        for (int64_t i = first; i < end; i++) {
            if (i > first && slots[i].column == slots[i - 1].column) {
                AR_TRY(
                    add_repeat(file, slots[i - 1], slots[i], matrix->values + (kept - 1) * parts));
                continue;
            }
            fetch(file, slots[i].source / 2, slots[i].source % 2, matrix->values + kept * parts);
            matrix->columns[kept++] = slots[i].column;
        }
        first = end;
    }
    matrix->pointers[file->dims[0]] = kept;
    return AR_OK;
}

static ar_status assemble_sparse(const ar_market_file *file, ar_host_matrix *matrix)
{
    matrix->pointers = calloc((size_t)file->dims[0] + 1, sizeof *matrix->pointers);
    if (!matrix->pointers)
        return AR_FAIL_MEMORY(file->lines.error);
    size_t longest = (size_t)count_rows(file, matrix->pointers);
    size_t total = (size_t)matrix->pointers[file->dims[0]] + 1;
    matrix->columns = calloc(total, sizeof *matrix->columns);
    matrix->values = calloc(total, (size_t)ar_dtypes[file->dtype].size);
    slot *slots = calloc(total + longest, sizeof *slots);
    if (!matrix->columns || !matrix->values || !slots) {
        free(slots);
        return AR_FAIL_MEMORY(file->lines.error);
    }
    deal(file, matrix->pointers, slots);
    ar_status status = merge(file, slots, slots + total, matrix);
    free(slots);
    return status;
}

ar_status ar_market_assemble(const ar_market_file *file, ar_host_matrix *matrix)
{
    *matrix = (ar_host_matrix){.dtype = file->dtype, .dims = {file->dims[0], file->dims[1]}};
    return file->coordinate ? assemble_sparse(file, matrix) : assemble_dense(file, matrix);
}
