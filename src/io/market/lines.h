/* A text file or pipe as lines of words, in bounded memory. Lines end in LF, CRLF or CR, and a
 * byte-order mark may announce UTF-8 or UTF-16. */
#ifndef AR_IO_MARKET_LINES_H
#define AR_IO_MARKET_LINES_H

#include "io/market/utf16.h"

#define AR_MAX_LINE_BYTES (1 << 20)

typedef struct {
    ar_source *source; /* null for a part */
    ar_error *error;
    int64_t number;   /* of the current line, from 1 */
    char *rest;       /* of the current line; null past the last line */
    char *next, *end; /* the lines after it that are in memory */

    char *buffer;
    size_t capacity;
    ar_utf16 *utf16; /* null for UTF-8 */
    bool exhausted;
} ar_lines;

/* Close it whether or not this succeeds. There is no current line yet. */
ar_status ar_lines_open(ar_lines *lines, ar_source *source);
void ar_lines_close(ar_lines *lines);

/* Moves to the next line that is not blank. Words of earlier lines become invalid. */
ar_status ar_lines_advance(ar_lines *lines);
/* Takes a word from the current line; null if there is none. */
char *ar_lines_word(ar_lines *lines);

/* Reads on, and deals out whole lines as up to `most` parts, for a thread each; as none at the end.
 * The last line of a part is followed by a line end or a null. Parts count their lines from 0, and
 * last until the next call. The caller gives each an error, and adds their lines to `number`. */
ar_status ar_lines_deal(ar_lines *lines, int most, ar_lines *parts, int *count);

/* Sets the error, with the path and the line before the cause. A part gives the cause alone. */
void ar_lines_blame(const ar_lines *lines, int64_t number, const char *format, ...) AR_PRINTF(3);
#define AR_FAIL_AT(lines, number, ...) (ar_lines_blame(lines, number, __VA_ARGS__), AR_ERR_FORMAT)
#define AR_FAIL_LINE(lines, ...) AR_FAIL_AT(lines, (lines)->number, __VA_ARGS__)

#endif
