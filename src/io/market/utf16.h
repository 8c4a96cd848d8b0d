/* A source in UTF-16, read as UTF-8. */
#ifndef AR_IO_MARKET_UTF16_H
#define AR_IO_MARKET_UTF16_H

#include "io/common/source.h"

typedef struct ar_utf16 ar_utf16;

/* For a source that begins with a byte-order mark. Close it whether or not this succeeds. */
ar_status ar_utf16_open(ar_utf16 **decoder, ar_source *source);
/* Takes null too. */
void ar_utf16_close(ar_utf16 *decoder);

/* Fills most of `room`, which is at least 64 KiB, unless the text has `ended`. Half a surrogate
 * pair becomes '?', and a last character that is cut off becomes a zero byte. */
ar_status ar_utf16_read(ar_utf16 *decoder, char *text, size_t room, size_t *got, bool *ended);

#endif
