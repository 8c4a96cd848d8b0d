/* One entry of a Matrix Market file. A plain line is read in one pass. Any other is split into
 * words, which takes every spelling and can say what is wrong. */
#include "io/common/numbers.h"
#include "io/market/market.h"

#include <math.h>
#include <string.h>

#define SAFE_DIGITS 18 /* that always fit i64 */

static ar_status read_part(const ar_lines *lines, const ar_market_header *header, char *word,
                           ar_part *part)
{
    /* A skew-symmetric value is negated too. */
    int64_t lowest = INT64_MIN + (header->symmetry == AR_MARKET_SKEW_SYMMETRIC);
    if (header->field == AR_MARKET_INTEGER)
        return ar_market_whole(lines, "value", word, lowest, INT64_MAX, &part->whole);
    bool real = header->field != AR_MARKET_UNSIGNED;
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

static ar_status read_words(ar_lines *lines, const ar_market_header *header, int64_t index[2],
                            ar_part *value)
{
    static const char *const meanings[2][3] = {{NULL, "one value", "a real and an imaginary part"},
                                               {"a row and a column", "a row, a column and a value",
                                                "a row, a column, a real and an imaginary part"}};
    bool coordinate = header->format == AR_MARKET_COORDINATE;
    int indices = coordinate ? 2 : 0, parts = ar_market_parts(header);
    char *words[4];
    AR_TRY(ar_market_split(lines, indices + parts, words, meanings[coordinate][parts]));
    for (int i = 0; i < indices; i++)
        AR_TRY(
            ar_market_whole(lines, i ? "column" : "row", words[i], 1, header->dims[i], &index[i]));
    for (int part = 0; part < parts; part++)
        AR_TRY(read_part(lines, header, words[indices + part], &value[part]));
    return AR_OK;
}

static inline const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static inline const char *scan_whole(const char *first, bool with_sign, int64_t *value)
{
    bool negative = with_sign && *first == '-';
    uint64_t magnitude = 0;
    const char *end = ar_scan_digits(first + negative, &magnitude);
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return end > first + negative && end - first <= SAFE_DIGITS ? end : NULL;
}

/* Gives the start of the next word, or null if no word ends at `end`. */
static inline const char *leave_word(const char *end)
{
    return end && (unsigned char)*end <= ' ' ? skip_blanks(end) : NULL;
}

/* Gives the start of the next line, or null if this one is not plain. */
static const char *scan_line(const ar_lines *lines, const ar_market_header *header,
                             int64_t index[2], ar_part *value)
{
    const char *at = skip_blanks(lines->next);
    for (int i = 0; i < 2 && header->format == AR_MARKET_COORDINATE; i++) {
        at = leave_word(scan_whole(at, false, &index[i]));
        if (!at || index[i] < 1 || index[i] > header->dims[i])
            return NULL;
    }
    bool whole = header->field == AR_MARKET_INTEGER || header->field == AR_MARKET_UNSIGNED;
    for (int part = 0; part < ar_market_parts(header); part++) {
        at = leave_word(whole ? scan_whole(at, header->field == AR_MARKET_INTEGER, &value->whole)
                              : ar_scan_real(at, &value[part].real));
        if (!at || (!whole && isinf(value[part].real)))
            return NULL;
    }
    if (at - lines->next > AR_MAX_LINE_BYTES)
        return NULL;
    at += *at == '\r' && at + 1 < lines->end;
    return *at == '\n' ? at + 1 : NULL;
}

ar_status ar_market_read_entry(ar_lines *part, const ar_market_header *header, uint64_t *place,
                               ar_part *value, bool *found)
{
    int64_t index[2] = {1, 1};
    value->real = 1; /* of a pattern */
    const char *next = part->next < part->end ? scan_line(part, header, index, value) : NULL;
    if (next) {
        part->next += next - part->next;
        part->number++;
    } else {
        AR_TRY(ar_market_advance(part));
        if (part->rest)
            AR_TRY(read_words(part, header, index, value));
    }
    *found = next || part->rest;
    *place = (uint64_t)(index[0] - 1) << ar_market_column_bits(header) | (uint64_t)(index[1] - 1);
    return AR_OK;
}
