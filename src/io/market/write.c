/* Writing a Matrix Market file. The matrix is gone over twice: to check and count, and to write. */
#include "io/common/decimal.h"
#include "io/common/sink.h"
#include "io/market/market.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUFFER_BYTES (1 << 18)
#define LONGEST_LINE 128

typedef struct {
    const ar_host_array *matrix;
    ar_market_header header;
    ar_error *error;
    ar_sink sink;
    char *buffer, *next;
} writer;

/* Where an element is among the values, or -1 if a sparse matrix does not store it. */
static int64_t find(const ar_host_array *matrix, int64_t row, int64_t column)
{
    if (!matrix->pointers)
        return row * matrix->shape.dims[1] + column;
    for (int64_t low = matrix->pointers[row], high = matrix->pointers[row + 1]; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (matrix->columns[middle] == column)
            return middle;
        if (matrix->columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

static bool is_zero(ar_element value, ar_dtype dtype)
{
    return ar_dtype_is(dtype, AR_KINDS_INEXACT) ? value.part[0].real == 0 && value.part[1].real == 0
                                                : !value.part[0].natural;
}

static bool to_whole(ar_part *part, bool is_signed)
{
    double real = part->real;
    if (!(real >= (is_signed ? -0x1p63 : 0) && real < (is_signed ? 0x1p63 : 0x1p64)))
        return false;
    *part = is_signed ? (ar_part){.whole = (int64_t)real} : (ar_part){.natural = (uint64_t)real};
    return (is_signed ? (double)part->whole : (double)part->natural) == real;
}

/* From a type to the one that a field is read as. False if that changes the value. */
static bool convert(ar_element *value, ar_dtype from, ar_dtype to)
{
    ar_part *first = &value->part[0], before = *first;
    bool from_signed = ar_dtype_is(from, AR_KIND_SIGNED);
    if (to != AR_C128 && value->part[1].real != 0)
        return false;
    if (ar_dtype_is(from, AR_KINDS_INEXACT))
        return ar_dtype_is(to, AR_KINDS_INEXACT) || to_whole(first, to == AR_I64);
    if (ar_dtype_is(to, AR_KINDS_INTEGER))
        return from_signed == (to == AR_I64) || first->whole >= 0;
    first->real = from_signed ? (double)before.whole : (double)before.natural;
    ar_part back = *first;
    return to_whole(&back, from_signed) && back.natural == before.natural;
}

typedef struct {
    ar_element value; /* as the file holds it */
    bool exact;
    bool listed; /* by a coordinate file */
} cell;

static cell cell_at(const writer *out, int64_t position)
{
    const ar_host_array *matrix = out->matrix;
    cell at = {.exact = true};
    if (position < 0)
        return at;
    at.value = ar_read_element(matrix->values, matrix->dtype, position);
    at.listed = matrix->pointers || !is_zero(at.value, matrix->dtype);
    if (out->header.field == AR_MARKET_PATTERN)
        at.value = (ar_element){{{.real = at.listed}}};
    else
        at.exact = convert(&at.value, matrix->dtype, ar_market_dtype(&out->header));
    return at;
}

/* By value, and NaN mirrors NaN. The least integer has no negative. */
static bool mirrors(const ar_market_header *header, ar_element value, ar_element other)
{
    ar_element image = ar_market_mirror(header, value);
    if (ar_dtype_is(ar_market_dtype(header), AR_KINDS_INTEGER))
        return image.part[0].whole == other.part[0].whole &&
               (header->symmetry != AR_MARKET_SKEW_SYMMETRIC || other.part[0].whole != INT64_MIN);
    bool same = true;
    for (int part = 0; part < 2; part++) {
        double a = image.part[part].real, b = other.part[part].real;
        same &= a == b || (isnan(a) && isnan(b));
    }
    return same;
}

typedef ar_status visitor(writer *out, int64_t row, int64_t column, cell at);

/* What the matrix stores, row by row. */
static ar_status visit_stored(writer *out, visitor *visit)
{
    const ar_host_array *matrix = out->matrix;
    int64_t width = matrix->shape.dims[1];
    for (int64_t row = 0, i = 0; width && row < matrix->shape.dims[0]; row++)
        for (; i < (matrix->pointers ? matrix->pointers[row + 1] : (row + 1) * width); i++)
            AR_TRY(visit(out, row, matrix->pointers ? matrix->columns[i] : i - row * width,
                         cell_at(out, i)));
    return AR_OK;
}

/* What an array file lists, column by column. */
static ar_status visit_columns(writer *out, visitor *visit)
{
    const ar_market_header *header = &out->header;
    for (int64_t column = 0; header->dims[0] && column < header->dims[1]; column++)
        for (int64_t row = ar_market_first_row(header, column); row < header->dims[0]; row++)
            AR_TRY(visit(out, row, column, cell_at(out, find(out->matrix, row, column))));
    return AR_OK;
}

static bool is_listed(const writer *out, int64_t row, int64_t column, cell at)
{
    return at.listed && row >= ar_market_first_row(&out->header, column);
}

static ar_status check_entry(writer *out, int64_t row, int64_t column, cell at)
{
    ar_market_header *header = &out->header;
    header->count += is_listed(out, row, column, at);
    if (!at.exact)
        return AR_FAIL(out->error, AR_ERR_TYPE,
                       "the %s field cannot hold element (%" PRId64 ", %" PRId64
                       ") exactly; choose another, or cast the matrix with ar_astype",
                       ar_market_fields[header->field], row, column);
    if (header->symmetry == AR_MARKET_GENERAL)
        return AR_OK;
    cell other = cell_at(out, find(out->matrix, column, row));
    /* A file lists no diagonal if it is skew-symmetric, not even a NaN. */
    if (row == column && header->symmetry == AR_MARKET_SKEW_SYMMETRIC)
        other.value = (ar_element){0};
    if (!other.exact || mirrors(header, at.value, other.value))
        return AR_OK;
    return AR_FAIL(out->error, AR_ERR_ARGUMENT,
                   "the matrix is not %s: element (%" PRId64 ", %" PRId64
                   ") does not mirror (%" PRId64 ", %" PRId64 ")",
                   ar_market_symmetries[header->symmetry], row, column, column, row);
}

static char *put_integer(char *at, ar_part value, bool is_signed)
{
    bool negative = is_signed && value.whole < 0;
    *at = '-';
    at += negative;
    return at + ar_spell_natural(at, negative ? 0 - value.natural : value.natural);
}

/* The fewest digits that read back as the same double. */
static char *put_real(char *at, double value)
{
    if (signbit(value) && !isnan(value)) {
        *at++ = '-';
        value = -value;
    }
    if (!isfinite(value) || value == 0)
        return stpcpy(at, isnan(value) ? "nan" : value == 0 ? "0" : "inf");
    ar_decimal number = ar_decimal_shortest(value, AR_F64);
    char digits[24];
    int count = ar_spell_natural(digits, number.digits), exponent = number.place + count - 1;
    bool plain = exponent >= 0 && exponent < 16;
    int whole = plain ? exponent + 1 : 1;
    for (int i = 0; i < count || i < whole; i++) {
        if (i == whole)
            *at++ = '.';
        *at++ = (char)(i < count ? digits[i] : '0');
    }
    return plain ? at : put_integer(stpcpy(at, "e"), (ar_part){.whole = exponent}, true);
}

static void flush(writer *out)
{
    ar_sink_write(&out->sink, out->buffer, (size_t)(out->next - out->buffer));
    out->next = out->buffer;
}

static ar_status write_entry(writer *out, int64_t row, int64_t column, cell at)
{
    ar_dtype dtype = ar_market_dtype(&out->header);
    char *next = out->next;
    if (out->header.format == AR_MARKET_COORDINATE) {
        if (!is_listed(out, row, column, at))
            return AR_OK;
        for (int i = 0; i < 2; i++, *next++ = ' ')
            next += ar_spell_natural(next, (uint64_t)(i ? column : row) + 1);
    }
    for (int part = 0; part < ar_market_parts(&out->header); part++, *next++ = ' ')
        next = ar_dtype_is(dtype, AR_KINDS_INEXACT)
                   ? put_real(next, at.value.part[part].real)
                   : put_integer(next, at.value.part[part], dtype == AR_I64);
    next[-1] = '\n';
    out->next = next;
    if (next - out->buffer > BUFFER_BYTES - LONGEST_LINE)
        flush(out);
    return out->sink.failure ? AR_ERR_IO : AR_OK;
}

static ar_status write_file(writer *out, const char *path)
{
    const ar_market_header *header = &out->header;
    AR_TRY(ar_sink_open(&out->sink, path, out->error));
    out->next += snprintf(out->next, BUFFER_BYTES / 2,
                          "%%%%MatrixMarket matrix %s %s %s\n%" PRId64 " %" PRId64,
                          ar_market_formats[header->format], ar_market_fields[header->field],
                          ar_market_symmetries[header->symmetry], header->dims[0], header->dims[1]);
    if (header->format == AR_MARKET_COORDINATE)
        out->next += snprintf(out->next, LONGEST_LINE, " %" PRId64, header->count);
    *out->next++ = '\n';
    /* The sink keeps any failure. */
    (header->format == AR_MARKET_COORDINATE ? visit_stored : visit_columns)(out, write_entry);
    flush(out);
    return ar_sink_close(&out->sink);
}

ar_status ar_market_write(const ar_host_array *matrix, const ar_market_header *header,
                          const char *path, ar_error *error)
{
    writer out = {.matrix = matrix, .header = *header, .error = error};
    AR_TRY(visit_stored(&out, check_entry));
    out.next = out.buffer = malloc(BUFFER_BYTES);
    ar_status status = out.buffer ? write_file(&out, path) : AR_FAIL_MEMORY(error);
    free(out.buffer);
    return status;
}
