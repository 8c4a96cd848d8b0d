#include "io/market/lines.h"

#include "base/util.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define CHUNK_BYTES (1 << 16)
/* A part takes a thread far longer than starting one does, and fits its cache. */
#define PART_BYTES (1 << 19)

void ar_lines_blame(const ar_lines *lines, int64_t number, const char *format, ...)
{
    ar_error cause;
    va_list arguments;
    va_start(arguments, format);
    ar_error_vformat(lines->source ? &cause : lines->error, AR_ERR_FORMAT, format, arguments);
    va_end(arguments);
    if (lines->source)
        ar_error_format(lines->error, AR_ERR_FORMAT, "%.3000s, line %" PRId64 ": %s",
                        lines->source->path, number, cause.message);
}

/* Keeps what is unread, and reads more behind it. */
static ar_status refill(ar_lines *lines, size_t wanted)
{
    size_t kept = (size_t)(lines->end - lines->next), bytes;
    memmove(lines->buffer, lines->next, kept);
    if (kept + wanted > lines->capacity) {
        char *larger = realloc(lines->buffer, kept + wanted + 1);
        if (!larger)
            return AR_FAIL_MEMORY(lines->error);
        lines->buffer = larger;
        lines->capacity = kept + wanted;
    }
    char *behind = lines->buffer + kept;
    if (lines->utf16) {
        AR_TRY(ar_utf16_read(lines->utf16, behind, wanted, &bytes, &lines->exhausted));
    } else {
        AR_TRY(ar_source_read(lines->source, behind, wanted, &bytes));
        lines->exhausted = bytes < wanted;
    }
    lines->next = lines->buffer;
    lines->end = behind + bytes;
    *lines->end = '\0';
    return AR_OK;
}

ar_status ar_lines_open(ar_lines *lines, ar_source *source)
{
    *lines = (ar_lines){.source = source, .error = source->error, .capacity = CHUNK_BYTES};
    lines->next = lines->end = lines->buffer = malloc(CHUNK_BYTES + 1);
    if (!lines->buffer)
        return AR_FAIL_MEMORY(lines->error);
    if (ar_source_begins(source, "\xfe\xff") || ar_source_begins(source, "\xff\xfe"))
        AR_TRY(ar_utf16_open(&lines->utf16, source));
    size_t mark = ar_source_begins(source, "\xef\xbb\xbf") ? 3 : 0;
    AR_TRY(ar_source_read(source, lines->buffer, mark, &mark));
    return refill(lines, CHUNK_BYTES);
}

void ar_lines_close(ar_lines *lines)
{
    ar_utf16_close(lines->utf16);
    free(lines->buffer);
}

static ar_status refuse_length(ar_lines *lines)
{
    return AR_FAIL_AT(lines, ++lines->number, "the line is longer than the limit of %d bytes",
                      AR_MAX_LINE_BYTES);
}

static ar_status next_line(ar_lines *lines)
{
    lines->rest = NULL;
    for (size_t length = 0; lines->next < lines->end || !lines->exhausted;) {
        char *stop = lines->next + length;
        while (*stop && *stop != '\n' && *stop != '\r')
            stop++;
        length = (size_t)(stop - lines->next);
        if (stop < lines->end && !*stop)
            return AR_FAIL_AT(lines, ++lines->number, "a zero byte: this is binary, not text");
        if (length > AR_MAX_LINE_BYTES)
            return refuse_length(lines);
        /* The character after a CR is needed too. */
        bool followed = lines->end - stop >= 2;
        if (!followed && !lines->exhausted) {
            AR_TRY(refill(lines, CHUNK_BYTES));
            continue;
        }
        lines->rest = lines->next;
        lines->number++;
        lines->next = stop + (stop < lines->end) + (followed && stop[0] == '\r' && stop[1] == '\n');
        *stop = '\0';
        break;
    }
    return AR_OK;
}

/* The last place, up to `at`, where a line is known to begin; else `first`. */
static char *line_start(const ar_lines *lines, char *first, char *at)
{
    while (at > first && at[-1] != '\n' && (at[-1] != '\r' || at == lines->end || *at == '\n'))
        at--;
    return at;
}

ar_status ar_lines_deal(ar_lines *lines, int most, ar_lines *parts, int *count)
{
    char *last = lines->exhausted ? lines->end : line_start(lines, lines->next, lines->end);
    while (last == lines->next && !lines->exhausted) {
        if (lines->end - lines->next > AR_MAX_LINE_BYTES + 1)
            return refuse_length(lines);
        AR_TRY(refill(lines, (size_t)most * PART_BYTES));
        last = lines->exhausted ? lines->end : line_start(lines, lines->next, lines->end);
    }
    *count = (int)ar_min64(most, ar_ceil_div(last - lines->next, PART_BYTES / 2));
    for (int left = *count; left > 0; left--) {
        char *first = lines->next;
        lines->next = left == 1 ? last : line_start(lines, first, first + (last - first) / left);
        *parts++ = (ar_lines){.next = first, .end = lines->next, .exhausted = true};
    }
    return AR_OK;
}

/* DOS ends a file with 0x1a. */
static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a';
}

static char *skip_spaces(char *text)
{
    while (is_space(*text))
        text++;
    return text;
}

/* Text copied from a web page has these, in UTF-8. */
static char *blank_unbreakable_spaces(char *text)
{
    for (char *at = text; (at = strchr(at, '\xc2')); at++)
        if (at[1] == '\xa0')
            at[0] = at[1] = ' ';
    return text;
}

ar_status ar_lines_advance(ar_lines *lines)
{
    do {
        AR_TRY(next_line(lines));
        if (lines->rest)
            lines->rest = skip_spaces(blank_unbreakable_spaces(lines->rest));
    } while (lines->rest && !*lines->rest);
    return AR_OK;
}

char *ar_lines_word(ar_lines *lines)
{
    char *word = lines->rest, *stop = word;
    while ((unsigned char)*stop > ' ' || (*stop && !is_space(*stop)))
        stop++;
    lines->rest = skip_spaces(stop);
    *stop = '\0';
    return stop > word ? word : NULL;
}
