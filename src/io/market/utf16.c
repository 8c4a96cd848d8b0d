#include "io/market/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define INPUT_BYTES ((size_t)1 << 14)

struct ar_utf16 {
    ar_source *source;
    iconv_t converter;
    size_t waiting; /* bytes of input that are not converted yet */
    char input[INPUT_BYTES];
};

ar_status ar_utf16_open(ar_utf16 **decoder, ar_source *source)
{
    *decoder = NULL;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return ar_refuse_path(source->error, "decode the UTF-16 of", source->path, errno);
    *decoder = malloc(sizeof **decoder);
    if (!*decoder) {
        iconv_close(converter);
        return AR_FAIL_MEMORY(source->error);
    }
    **decoder = (ar_utf16){.source = source, .converter = converter};
    return AR_OK;
}

void ar_utf16_close(ar_utf16 *decoder)
{
    if (decoder)
        iconv_close(decoder->converter);
    free(decoder);
}

/* Converts the input, but for an incomplete character at its end. */
static void convert(ar_utf16 *decoder, char **text, size_t *room)
{
    char *next = decoder->input;
    while (iconv(decoder->converter, &next, &decoder->waiting, text, room) == (size_t)-1 &&
           errno == EILSEQ) {
        next += 2;
        decoder->waiting -= 2;
        *(*text)++ = '?';
        --*room;
    }
    memmove(decoder->input, next, decoder->waiting);
}

ar_status ar_utf16_read(ar_utf16 *decoder, char *text, size_t room, size_t *got, bool *ended)
{
    char *next = text;
    /* Two bytes of UTF-16 become three at most, so all the input fits. */
    for (*ended = false; !*ended && room >= 2 * INPUT_BYTES;) {
        size_t wanted = INPUT_BYTES - decoder->waiting, bytes;
        AR_TRY(ar_source_read(decoder->source, decoder->input + decoder->waiting, wanted, &bytes));
        *ended = bytes < wanted;
        decoder->waiting += bytes;
        convert(decoder, &next, &room);
    }
    if (*ended && decoder->waiting)
        *next++ = '\0';
    *got = (size_t)(next - text);
    return AR_OK;
}
