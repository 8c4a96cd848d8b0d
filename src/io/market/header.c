/* The banner and the size line of a Matrix Market file, and the syntax that all its lines share. */
#include "base/shape.h"
#include "base/util.h"
#include "io/common/numbers.h"
#include "io/market/market.h"

#include <inttypes.h>
#include <string.h>

/* A row takes memory even when it is empty, so a short file may not ask for any number of them. */
#define FREE_ROWS ((int64_t)1 << 26)
#define ROWS_PER_ENTRY 4

const char *const ar_market_formats[] = {"", "array", "coordinate", NULL};
const char *const ar_market_fields[] = {"",        "real", "complex", "integer", "unsigned-integer",
                                        "pattern", NULL};
const char *const ar_market_symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                            NULL};

ar_status ar_market_advance(ar_lines *lines)
{
    do
        AR_TRY(ar_lines_advance(lines));
    while (lines->rest && *lines->rest == '%');
    return AR_OK;
}

ar_status ar_market_split(ar_lines *lines, int count, char **words, const char *meaning)
{
    for (int found = 0; found < count; found++) {
        words[found] = ar_lines_word(lines);
        if (!words[found] || *words[found] == '%')
            return AR_FAIL_LINE(lines, "expected %s, separated by spaces, but found %d word%s",
                                meaning, found, found == 1 ? "" : "s");
    }
    if (*lines->rest && *lines->rest != '%')
        return AR_FAIL_LINE(lines, "expected only %s, but %s follows", meaning,
                            ar_quote(lines->rest).text);
    return AR_OK;
}

ar_status ar_market_whole(const ar_lines *lines, const char *name, const char *word, int64_t low,
                          int64_t high, int64_t *value)
{
    ar_parse_result result = ar_parse_signed(word, value);
    if (result == AR_MALFORMED)
        return AR_FAIL_LINE(lines, "the %s %s is not a whole number", name, ar_quote(word).text);
    if (result == AR_OUT_OF_RANGE || *value < low || *value > high)
        return AR_FAIL_LINE(lines, "the %s %s is outside %" PRId64 " to %" PRId64, name,
                            ar_quote(word).text, low, high);
    return AR_OK;
}

/* `names` ends with a null, and may begin with an empty one, which no word matches. */
static ar_status choose(const ar_lines *lines, const char *what, const char *word,
                        const char *const *names, int *choice)
{
    for (*choice = 0; names[*choice]; ++*choice)
        if (ar_is_word(word, names[*choice]))
            return AR_OK;
    ar_status status = AR_FAIL_LINE(lines, "the %s %s is not", what, ar_quote(word).text);
    for (int first = !*names[0], i = first; names[i]; i++)
        ar_error_append(lines->error, "%s %s",
                        i == first     ? ""
                        : names[i + 1] ? ","
                                       : " or",
                        names[i]);
    return status;
}

static ar_status read_mark(ar_lines *lines)
{
    AR_TRY(ar_lines_advance(lines));
    if (!lines->rest)
        return AR_FAIL_AT(lines, 1, "the file is empty");
    ar_quoted start = ar_quote(lines->rest);
    size_t percents = strspn(lines->rest, "%");
    lines->rest += percents + strspn(lines->rest + percents, " \t");
    const char *word = ar_lines_word(lines);
    if (percents && word && ar_is_word(word, "matrixmarket"))
        return AR_OK;
    return AR_FAIL_LINE(
        lines, "not a Matrix Market file, nor .npy: it begins with %s, not %%%%MatrixMarket",
        start.text);
}

static ar_status read_banner(ar_lines *lines, ar_market_header *header)
{
    static const char *const objects[] = {"matrix", NULL};
    char *words[4];
    int object, format, field, symmetry;
    AR_TRY(read_mark(lines));
    AR_TRY(ar_market_split(lines, 4, words,
                           "\"matrix\", a format, a field and a symmetry after %%MatrixMarket"));
    const char *field_name = ar_is_word(words[2], "double") ? "real" : words[2];
    AR_TRY(choose(lines, "object", words[0], objects, &object));
    AR_TRY(choose(lines, "format", words[1], ar_market_formats, &format));
    AR_TRY(choose(lines, "field", field_name, ar_market_fields, &field));
    AR_TRY(choose(lines, "symmetry", words[3], ar_market_symmetries, &symmetry));
    *header = (ar_market_header){.format = (ar_market_format)format,
                                 .field = (ar_market_field)field,
                                 .symmetry = (ar_market_symmetry)symmetry};
    if (field == AR_MARKET_PATTERN && format == AR_MARKET_ARRAY)
        return AR_FAIL_LINE(lines, "the pattern field needs the coordinate format");
    if (field == AR_MARKET_UNSIGNED && symmetry == AR_MARKET_SKEW_SYMMETRIC)
        return AR_FAIL_LINE(lines, "unsigned integers cannot be skew-symmetric");
    return AR_OK;
}

static ar_status read_sizes(ar_lines *lines, ar_market_header *header)
{
    static const char *const names[] = {"number of rows", "number of columns", "number of entries"};
    int64_t *sizes[] = {&header->dims[0], &header->dims[1], &header->count};
    bool coordinate = header->format == AR_MARKET_COORDINATE;
    char *words[3];
    int count = coordinate ? 3 : 2;
    AR_TRY(ar_market_advance(lines));
    if (!lines->rest)
        return AR_FAIL_LINE(lines, "the file ends before the line with the matrix's size");
    AR_TRY(ar_market_split(lines, count, words,
                           coordinate ? "the numbers of rows, columns and entries"
                                      : "the numbers of rows and columns"));
    for (int i = 0; i < count; i++)
        AR_TRY(ar_market_whole(lines, names[i], words[i], 0, AR_MAX_ELEMENTS, sizes[i]));
    return AR_OK;
}

static ar_status check_shape(const ar_lines *lines, const ar_market_header *header)
{
    if (ar_shape_size(2, header->dims) < 0)
        return AR_FAIL_LINE(lines, "shape %s is past the limit of 2^58 elements",
                            ar_format_shape(2, header->dims).text);
    if (header->symmetry != AR_MARKET_GENERAL && header->dims[0] != header->dims[1])
        return AR_FAIL_LINE(lines, "a matrix with a symmetry must be square, not shape %s",
                            ar_format_shape(2, header->dims).text);
    if (header->format == AR_MARKET_COORDINATE &&
        header->dims[0] > ar_max64(FREE_ROWS, ROWS_PER_ENTRY * header->count))
        return AR_FAIL_LINE(lines,
                            "%" PRId64 " rows for %" PRId64 " entries are past the limit of 2^26 "
                            "rows, or %d for each entry if that is more",
                            header->dims[0], header->count, ROWS_PER_ENTRY);
    return AR_OK;
}

static int64_t array_entries(const ar_market_header *header)
{
    int64_t n = header->dims[0];
    if (header->symmetry == AR_MARKET_GENERAL)
        return n * header->dims[1];
    return n * (n + (header->symmetry == AR_MARKET_SKEW_SYMMETRIC ? -1 : 1)) / 2;
}

/* A word takes two bytes at the least. */
static ar_status check_room(const ar_lines *lines, const ar_market_header *header)
{
    int words = (header->format == AR_MARKET_COORDINATE ? 2 : 0) + ar_market_parts(header);
    int64_t bytes = lines->source->bytes;
    if (bytes < 0 || header->count * words <= bytes / 2)
        return AR_OK;
    return AR_FAIL_LINE(lines,
                        "a file of %" PRId64 " bytes cannot hold the %" PRId64
                        " entries declared here; is it cut short?",
                        bytes, header->count);
}

ar_status ar_market_read_header(ar_lines *lines, ar_market_header *header)
{
    AR_TRY(read_banner(lines, header));
    AR_TRY(read_sizes(lines, header));
    AR_TRY(check_shape(lines, header));
    if (header->format == AR_MARKET_ARRAY)
        header->count = array_entries(header);
    return check_room(lines, header);
}
