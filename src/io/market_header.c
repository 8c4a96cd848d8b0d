/* The banner and the size line of a Matrix Market file, and the syntax that all its lines share. */
#include "base/shape.h"
#include "base/util.h"
#include "io/market.h"
#include "io/numbers.h"

#include <inttypes.h>
#include <string.h>

/* A row takes memory even when it is empty, so a short file may not ask for any number of them. */
#define FREE_ROWS ((int64_t)1 << 26)
#define ROWS_PER_ENTRY 4

ar_status ar_market_advance(ar_lines *lines)
{
    do
        AR_TRY(ar_lines_advance(lines));
    while (lines->rest && *lines->rest == '%');
    return AR_OK;
}

ar_status ar_market_split(ar_lines *lines, int count, const char **words, const char *meaning)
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

/* `names` ends with a null. */
static ar_status choose(const ar_lines *lines, const char *what, const char *word,
                        const char *const *names, int *choice)
{
    for (*choice = 0; names[*choice]; ++*choice)
        if (ar_is_word(word, names[*choice]))
            return AR_OK;
    ar_status status = AR_FAIL_LINE(lines, "the %s %s is not", what, ar_quote(word).text);
    for (int i = 0; names[i]; i++)
        ar_error_append(lines->error, "%s %s", !i ? "" : names[i + 1] ? "," : " or", names[i]);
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
    return AR_FAIL_LINE(lines, "not a Matrix Market file: it begins with %s, not %%%%MatrixMarket",
                        start.text);
}

static ar_status read_banner(ar_market_file *file)
{
    static const char *const objects[] = {"matrix", NULL};
    static const char *const formats[] = {"array", "coordinate", NULL};
    static const char *const fields[] = {"pattern",          "real", "double", "complex", "integer",
                                         "unsigned-integer", NULL};
    static const ar_dtype dtypes[] = {AR_F64, AR_F64, AR_F64, AR_C128, AR_I64, AR_U64};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             NULL};
    ar_lines *lines = &file->lines;
    const char *words[4];
    int object, format, field, symmetry;
    AR_TRY(read_mark(lines));
    AR_TRY(ar_market_split(lines, 4, words,
                           "\"matrix\", a format, a field and a symmetry after %%MatrixMarket"));
    AR_TRY(choose(lines, "object", words[0], objects, &object));
    AR_TRY(choose(lines, "format", words[1], formats, &format));
    AR_TRY(choose(lines, "field", words[2], fields, &field));
    AR_TRY(choose(lines, "symmetry", words[3], symmetries, &symmetry));
    file->coordinate = format == 1;
    file->pattern = field == 0;
    file->dtype = dtypes[field];
    file->symmetry = (ar_symmetry)symmetry;
    if (file->pattern && !file->coordinate)
        return AR_FAIL_LINE(lines, "the pattern field needs the coordinate format");
    if (file->dtype == AR_U64 && file->symmetry == AR_SKEW_SYMMETRIC)
        return AR_FAIL_LINE(lines, "unsigned integers cannot be skew-symmetric");
    return AR_OK;
}

static ar_status read_sizes(ar_market_file *file)
{
    static const char *const names[] = {"number of rows", "number of columns", "number of entries"};
    int64_t *sizes[] = {&file->dims[0], &file->dims[1], &file->count};
    ar_lines *lines = &file->lines;
    const char *words[3];
    int count = file->coordinate ? 3 : 2;
    AR_TRY(ar_market_advance(lines));
    if (!lines->rest)
        return AR_FAIL_LINE(lines, "the file ends before the line with the matrix's size");
    AR_TRY(ar_market_split(lines, count, words,
                           file->coordinate ? "the numbers of rows, columns and entries"
                                            : "the numbers of rows and columns"));
    for (int i = 0; i < count; i++)
        AR_TRY(ar_market_whole(lines, names[i], words[i], 0, AR_MAX_ELEMENTS, sizes[i]));
    return AR_OK;
}

static ar_status check_shape(const ar_market_file *file)
{
    if (ar_shape_size(2, file->dims) < 0)
        return AR_FAIL_LINE(&file->lines, "shape %s is past the limit of 2^58 elements",
                            ar_format_shape(2, file->dims).text);
    if (file->symmetry != AR_GENERAL && file->dims[0] != file->dims[1])
        return AR_FAIL_LINE(&file->lines, "a matrix with a symmetry must be square, not shape %s",
                            ar_format_shape(2, file->dims).text);
    if (file->coordinate && file->dims[0] > ar_max64(FREE_ROWS, ROWS_PER_ENTRY * file->count))
        return AR_FAIL_LINE(&file->lines,
                            "%" PRId64 " rows for %" PRId64 " entries are past the limit of 2^26 "
                            "rows, or %d for each entry if that is more",
                            file->dims[0], file->count, ROWS_PER_ENTRY);
    return AR_OK;
}

static int64_t array_entries(const ar_market_file *file)
{
    int64_t n = file->dims[0];
    if (file->symmetry == AR_GENERAL)
        return n * file->dims[1];
    return n * (n + (file->symmetry == AR_SKEW_SYMMETRIC ? -1 : 1)) / 2;
}

/* A word takes two bytes at the least. */
static ar_status check_room(const ar_market_file *file)
{
    int words = (file->coordinate ? 2 : 0) + (file->pattern ? 0 : ar_dtype_parts(file->dtype));
    int64_t bytes = file->lines.file_bytes;
    if (bytes < 0 || file->count * words <= bytes / 2)
        return AR_OK;
    return AR_FAIL_LINE(&file->lines,
                        "a file of %" PRId64 " bytes cannot hold the %" PRId64
                        " entries declared here; is it cut short?",
                        bytes, file->count);
}

ar_status ar_market_read_header(ar_market_file *file)
{
    AR_TRY(read_banner(file));
    AR_TRY(read_sizes(file));
    AR_TRY(check_shape(file));
    if (!file->coordinate)
        file->count = array_entries(file);
    return check_room(file);
}
