/* A text file or pipe as lines of words, in bounded memory. Lines end in LF, CRLF or CR, and a
 * byte-order mark may announce UTF-8 or UTF-16. */
#ifndef AR_IO_LINES_H
#define AR_IO_LINES_H

#include "base/error.h"

#include <stdio.h>

#define AR_MAX_LINE_BYTES (1 << 20)

typedef struct {
    const char *path;
    ar_error *error;
    int64_t file_bytes; /* -1 for a pipe or a device */
    int64_t number;     /* of the current line, from 1 */
    char *rest;         /* of the current line; null past the last line */

    FILE *file;
    char *buffer, *next, *end;
    int unit_bytes; /* 2 for UTF-16 */
    bool big_endian, exhausted;
} ar_lines;

/* Close it whether or not this succeeds. There is no current line yet. */
ar_status ar_lines_open(ar_lines *lines, const char *path, ar_error *error);
void ar_lines_close(ar_lines *lines);

/* Moves to the next line that is not blank. Words of earlier lines become invalid. */
ar_status ar_lines_advance(ar_lines *lines);
/* Takes a word from the current line; null if there is none. */
char *ar_lines_word(ar_lines *lines);

/* Sets the error, with the path and the line before the cause. */
void ar_lines_blame(const ar_lines *lines, int64_t number, const char *format, ...) AR_PRINTF(3);
#define AR_FAIL_AT(lines, number, ...) (ar_lines_blame(lines, number, __VA_ARGS__), AR_ERR_FORMAT)
#define AR_FAIL_LINE(lines, ...) AR_FAIL_AT(lines, (lines)->number, __VA_ARGS__)

typedef struct {
    char text[176];
} ar_quoted;

/* The start of a word in quotes, with all but printable ASCII escaped. */
ar_quoted ar_quote(const char *word);

#endif
