/* A file or pipe that is read once, from front to back. */
#ifndef AR_IO_COMMON_SOURCE_H
#define AR_IO_COMMON_SOURCE_H

#include "base/error.h"

typedef struct {
    const char *path;
    ar_error *error;
    int64_t bytes; /* in all; -1 where that is not known, as for a pipe */
    char head[8];  /* the first bytes, and zeros past the end: a look at them reads nothing */

    int descriptor;
    size_t head_bytes, head_used;
    bool ended;
} ar_source;

/* Close it whether or not this succeeds. */
ar_status ar_source_open(ar_source *source, const char *path, ar_error *error);
void ar_source_close(ar_source *source);

/* Gets fewer bytes than `wanted` only at the end. */
ar_status ar_source_read(ar_source *source, void *data, size_t wanted, size_t *got);
bool ar_source_begins(const ar_source *source, const char *mark);

/* Fails with AR_ERR_IO: cannot <verb> "<path>", and the reason that the errno `code` stands for. */
ar_status ar_refuse_path(ar_error *error, const char *verb, const char *path, int code);

typedef struct {
    char text[176];
} ar_quoted;

/* The start of a word in quotes, with all but printable ASCII escaped. */
ar_quoted ar_quote(const char *word);

#endif
