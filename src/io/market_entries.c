/* The entries of a Matrix Market file: one a line, and exactly as many as it declares. */
#include "base/util.h"
#include "io/market.h"
#include "io/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 4096

static ar_status read_part(const ar_market_file *file, const char *word, ar_market_part *part)
{
    const ar_lines *lines = &file->lines;
    /* A skew-symmetric value is negated too. */
    int64_t lowest = INT64_MIN + (file->symmetry == AR_SKEW_SYMMETRIC);
    if (file->dtype == AR_I64)
        return ar_market_whole(lines, "value", word, lowest, INT64_MAX, &part->whole);
    bool real = file->dtype != AR_U64;
    ar_parse_result result =
        real ? ar_parse_real(word, &part->real) : ar_parse_unsigned(word, &part->natural);
    if (result == AR_MALFORMED)
        return AR_FAIL_LINE(
            lines, "the value %s is not a %snumber%s", ar_quote(word).text, real ? "" : "whole ",
            strchr(word, ',') ? "; write it with a decimal point and no commas" : "");
    if (result == AR_OUT_OF_RANGE)
        return AR_FAIL_LINE(lines, "the value %s is outside the range of %s", ar_quote(word).text,
                            real ? "f64" : "u64");
    return AR_OK;
}

static ar_status read_place(const ar_market_file *file, const char *const words[2],
                            ar_market_place *place)
{
    int64_t row, column;
    AR_TRY(ar_market_whole(&file->lines, "row", words[0], 1, file->dims[0], &row));
    AR_TRY(ar_market_whole(&file->lines, "column", words[1], 1, file->dims[1], &column));
    *place = (ar_market_place){row - 1, column - 1, file->lines.number};
    return AR_OK;
}

static ar_status read_entry(ar_market_file *file, int64_t entry)
{
    static const char *const meanings[2][3] = {{NULL, "one value", "a real and an imaginary part"},
                                               {"a row and a column", "a row, a column and a value",
                                                "a row, a column, a real and an imaginary part"}};
    int indices = file->coordinate ? 2 : 0, parts = file->pattern ? 0 : ar_dtype_parts(file->dtype);
    const char *words[4];
    AR_TRY(
        ar_market_split(&file->lines, indices + parts, words, meanings[file->coordinate][parts]));
    if (indices)
        AR_TRY(read_place(file, words, &file->places[entry]));
    if (file->pattern)
        file->values[entry].real = 1;
    for (int part = 0; part < parts; part++)
        AR_TRY(read_part(file, words[indices + part], &file->values[entry * parts + part]));
    return AR_OK;
}

/* Memory follows the entries found, as nothing vouches for the count that a pipe declares. */
static ar_status grow(ar_market_file *file, int64_t *capacity)
{
    *capacity = ar_min64(file->count, ar_max64(FIRST_CAPACITY, 2 * *capacity));
    size_t count = (size_t)*capacity, parts = (size_t)ar_dtype_parts(file->dtype);
    ar_market_part *values = realloc(file->values, count * parts * sizeof *values);
    if (!values)
        return AR_FAIL_MEMORY(file->lines.error);
    file->values = values;
    if (!file->coordinate)
        return AR_OK;
    ar_market_place *places = realloc(file->places, count * sizeof *places);
    if (!places)
        return AR_FAIL_MEMORY(file->lines.error);
    file->places = places;
    return AR_OK;
}

ar_status ar_market_read_entries(ar_market_file *file)
{
    ar_lines *lines = &file->lines;
    for (int64_t entry = 0, capacity = 0; entry < file->count; entry++) {
        AR_TRY(ar_market_advance(lines));
        if (!lines->rest)
            return AR_FAIL_LINE(lines, "the file ends after %" PRId64 " of its %" PRId64 " entries",
                                entry, file->count);
        if (entry == capacity)
            AR_TRY(grow(file, &capacity));
        AR_TRY(read_entry(file, entry));
    }
    AR_TRY(ar_market_advance(lines));
    if (lines->rest)
        return AR_FAIL_LINE(lines, "%s comes after all %" PRId64 " entries that the file declares",
                            ar_quote(lines->rest).text, file->count);
    return AR_OK;
}
