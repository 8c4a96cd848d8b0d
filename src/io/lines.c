/* Reading lines through one buffer, and naming what is wrong with files that are not text. */
#include "io/lines.h"

#include "base/util.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CHUNK_BYTES (1 << 16)
#define QUOTED_BYTES 40

void ar_lines_blame(const ar_lines *lines, int64_t number, const char *format, ...)
{
    ar_error cause;
    va_list arguments;
    va_start(arguments, format);
    ar_error_vformat(&cause, AR_ERR_FORMAT, format, arguments);
    va_end(arguments);
    ar_error_format(lines->error, AR_ERR_FORMAT, "%.3000s, line %" PRId64 ": %s", lines->path,
                    number, cause.message);
}

ar_quoted ar_quote(const char *word)
{
    ar_quoted quoted = {"\""};
    size_t used = 1, i = 0;
    for (; word[i] && i < QUOTED_BYTES; i++) {
        unsigned char byte = (unsigned char)word[i];
        used += (size_t)snprintf(quoted.text + used, sizeof quoted.text - used,
                                 byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    snprintf(quoted.text + used, sizeof quoted.text - used, "%s\"", word[i] ? "..." : "");
    return quoted;
}

static ar_status refuse_file(const ar_lines *lines, int code)
{
    char reason[128];
    return AR_FAIL(lines->error, AR_ERR_IO, "cannot read \"%.3000s\": %s", lines->path,
                   code == EISDIR ? "it is a folder, not a file"
                                  : strerror_r(code, reason, sizeof reason));
}

/* From UTF-16 in place. Only comments may hold more than ASCII, so the rest becomes '?'. */
static size_t narrow(char *text, size_t bytes, bool big_endian)
{
    for (size_t i = 0; i < bytes / 2; i++) {
        char low = text[2 * i + big_endian], high = text[2 * i + !big_endian];
        text[i] = (char)(high ? '?' : low);
    }
    if (bytes % 2)
        text[bytes / 2] = '\0';
    return (bytes + 1) / 2;
}

/* Keeps what is unread, which is no longer than a line may be, and reads more behind it. */
static ar_status refill(ar_lines *lines)
{
    size_t kept = (size_t)(lines->end - lines->next);
    memmove(lines->buffer, lines->next, kept);
    size_t bytes = fread(lines->buffer + kept, 1, CHUNK_BYTES, lines->file);
    if (ferror(lines->file))
        return refuse_file(lines, errno);
    lines->exhausted = bytes < CHUNK_BYTES;
    if (lines->unit_bytes == 2)
        bytes = narrow(lines->buffer + kept, bytes, lines->big_endian);
    lines->next = lines->buffer;
    lines->end = lines->buffer + kept + bytes;
    *lines->end = '\0';
    return AR_OK;
}

static bool starts_with(const ar_lines *lines, const char *mark)
{
    return strncmp(lines->next, mark, strlen(mark)) == 0;
}

static ar_status read_signature(ar_lines *lines)
{
    static const char *const packers[][2] = {{"\x1f\x8b", "gzip"},
                                             {"BZh", "bzip2"},
                                             {"\3757zXZ", "xz"},
                                             {"\x28\xb5\x2f\xfd", "zstd"},
                                             {"PK\3\4", "zip"}};
    for (int i = 0; i < AR_COUNT(packers); i++)
        if (starts_with(lines, packers[i][0]))
            return AR_FAIL_AT(lines, 1, "the file is compressed with %s; unpack it first",
                              packers[i][1]);
    lines->big_endian = starts_with(lines, "\xfe\xff");
    if (lines->big_endian || starts_with(lines, "\xff\xfe")) {
        lines->unit_bytes = 2;
        lines->next += 2;
        lines->end = lines->next +
                     narrow(lines->next, (size_t)(lines->end - lines->next), lines->big_endian);
        *lines->end = '\0';
    } else if (starts_with(lines, "\xef\xbb\xbf")) {
        lines->next += 3;
    }
    return AR_OK;
}

ar_status ar_lines_open(ar_lines *lines, const char *path, ar_error *error)
{
    *lines = (ar_lines){.path = path, .error = error, .unit_bytes = 1, .file = fopen(path, "rbe")};
    struct stat about;
    if (!lines->file || fstat(fileno(lines->file), &about) != 0)
        return refuse_file(lines, errno);
    if (S_ISDIR(about.st_mode))
        return refuse_file(lines, EISDIR);
    lines->file_bytes = S_ISREG(about.st_mode) ? about.st_size : -1;
    lines->next = lines->end = lines->buffer = malloc(AR_MAX_LINE_BYTES + CHUNK_BYTES + 2);
    if (!lines->buffer)
        return AR_FAIL_MEMORY(error);
    AR_TRY(refill(lines));
    return read_signature(lines);
}

void ar_lines_close(ar_lines *lines)
{
    if (lines->file)
        fclose(lines->file);
    free(lines->buffer);
}

static ar_status next_line(ar_lines *lines)
{
    for (size_t length = 0;;) {
        length += strcspn(lines->next + length, "\r\n");
        char *stop = lines->next + length;
        if (stop < lines->end && !*stop)
            return AR_FAIL_AT(lines, lines->number + 1, "a zero byte: this is binary, not text");
        if (length > AR_MAX_LINE_BYTES)
            return AR_FAIL_AT(lines, lines->number + 1,
                              "the line is longer than the limit of %d bytes", AR_MAX_LINE_BYTES);
        /* The character after a CR is needed too. */
        if (lines->end - stop < 2 && !lines->exhausted) {
            AR_TRY(refill(lines));
            continue;
        }
        lines->rest = lines->next < lines->end ? lines->next : NULL;
        lines->number += lines->rest != NULL;
        lines->next = stop + (stop < lines->end) + (stop[0] == '\r' && stop[1] == '\n');
        *stop = '\0';
        return AR_OK;
    }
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
