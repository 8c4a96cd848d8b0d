/* Writing a file so that a failure leaves the old one whole: the new one is written beside it,
 * flushed to the disk, and renamed over it. A pipe or a device is written directly. */
#ifndef AR_IO_COMMON_SINK_H
#define AR_IO_COMMON_SINK_H

#include "base/error.h"

#include <limits.h>

typedef struct {
    const char *path;
    ar_error *error;
    int failure; /* the errno of the first, which ar_sink_close reports; or 0 */

    int descriptor;
    int folder;              /* where the file is, once links are followed; -1 for a direct write */
    char name[NAME_MAX + 1]; /* in the folder */
    char draft[40];          /* likewise, until it is complete */
} ar_sink;

/* After a failure there is nothing to close. */
ar_status ar_sink_open(ar_sink *sink, const char *path, ar_error *error);
/* Unbuffered. Does nothing once one has failed. */
void ar_sink_write(ar_sink *sink, const void *data, size_t bytes);
/* Puts the file in its place, or removes it if anything failed. */
ar_status ar_sink_close(ar_sink *sink);

#endif
