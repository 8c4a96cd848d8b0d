/* A .npy file is a mark, a version, the header's length, the header, and the elements. */
#include "io/npy/npy.h"

#include "base/shape.h"
#include "base/util.h"
#include "io/common/sink.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MARK_BYTES 6
#define MOST_HEADER_BYTES (1 << 20)
#define FIRST_BYTES (1 << 16)
#define ALIGNMENT 64

typedef struct {
    ar_source *source;
    int64_t offset;
} reader;

#define FAIL(in, ...) AR_FAIL((in)->source->error, AR_ERR_FORMAT, __VA_ARGS__)

static ar_status refuse_end(const reader *in, int64_t found, int64_t bytes, const char *what)
{
    return FAIL(in,
                "the file ends after %" PRId64 " of the %" PRId64 " bytes of its %s; is it cut "
                "short?",
                found, bytes, what);
}

/* Into new memory with a byte to spare, which the caller frees. A file's size vouches for `bytes`.
 * For a pipe, memory follows what arrives. */
static ar_status read_block(reader *in, int64_t bytes, const char *what, void **block)
{
    int64_t total = in->source->bytes, found = 0;
    if (total >= 0 && bytes > total - in->offset)
        return refuse_end(in, total - in->offset, bytes, what);
    do {
        int64_t capacity = total >= 0 ? bytes : ar_min64(bytes, ar_max64(FIRST_BYTES, 2 * found));
        if (!ar_host_resize(block, capacity, 1))
            return AR_FAIL_MEMORY(in->source->error);
        size_t got;
        AR_TRY(
            ar_source_read(in->source, (char *)*block + found, (size_t)(capacity - found), &got));
        found += (int64_t)got;
        if (found < capacity)
            return refuse_end(in, found, bytes, what);
    } while (found < bytes);
    in->offset += bytes;
    return AR_OK;
}

static ar_status read_header(reader *in, void **block, ar_host_array *array, bool *swapped)
{
    AR_TRY(read_block(in, MARK_BYTES + 2, "mark and version", block));
    int major = ((uint8_t *)*block)[MARK_BYTES], minor = ((uint8_t *)*block)[MARK_BYTES + 1];
    if (major < 1 || major > 3 || minor)
        return FAIL(in, "version %d.%d of .npy is not 1.0, 2.0 or 3.0", major, minor);
    int width = major == 1 ? 2 : 4;
    AR_TRY(read_block(in, width, "header's length", block));
    int64_t length = 0;
    while (width--)
        length = length << 8 | ((uint8_t *)*block)[width];
    if (length > MOST_HEADER_BYTES)
        return FAIL(in, "a header of %" PRId64 " bytes is past the limit of %d", length,
                    MOST_HEADER_BYTES);
    AR_TRY(read_block(in, length, "header", block));
    char *text = *block;
    text[length] = '\0';
    ar_status status = memchr(text, 0, (size_t)length)
                           ? FAIL(in, "there is a zero byte")
                           : ar_npy_parse_header(text, array, swapped, in->source->error);
    if (status != AR_OK)
        ar_error_prefix(in->source->error, "in the .npy header");
    return status;
}

#define SWAP(bits)                                                                                 \
    for (int64_t i = 0; i < count; i++)                                                            \
    ((uint##bits##_t *)values)[i] = __builtin_bswap##bits(((uint##bits##_t *)values)[i])

static void swap_bytes(void *values, int64_t count, int bytes)
{
    if (bytes == 2)
        SWAP(16);
    if (bytes == 4)
        SWAP(32);
    if (bytes == 8)
        SWAP(64);
}

static ar_status read_elements(reader *in, ar_host_array *array, bool swapped)
{
    const ar_dtype_row *type = &ar_dtypes[array->dtype];
    int64_t size = ar_shape_size(array->shape.rank, array->shape.dims);
    AR_TRY(read_block(in, size * type->size, "elements", &array->values));
    char byte;
    size_t more;
    AR_TRY(ar_source_read(in->source, &byte, 1, &more));
    if (more)
        return FAIL(in,
                    "more follows the last element of shape %s, at byte %" PRId64
                    "; a file may hold only one array",
                    ar_format_shape(array->shape.rank, array->shape.dims).text, in->offset);
    if (swapped)
        swap_bytes(array->values, size * ar_dtype_parts(array->dtype), ar_dtypes[type->part].size);
    uint8_t *flags = array->dtype == AR_BOOL ? array->values : NULL;
    for (int64_t i = 0; flags && i < size; i++)
        flags[i] = flags[i] != 0;
    return AR_OK;
}

ar_status ar_npy_read(ar_source *source, ar_host_array *array)
{
    reader in = {source, 0};
    void *header = NULL;
    bool swapped = false;
    ar_status status = read_header(&in, &header, array, &swapped);
    free(header);
    if (status == AR_OK)
        status = read_elements(&in, array, swapped);
    if (status == AR_ERR_FORMAT)
        ar_error_prefix(source->error, source->path);
    return status;
}

/* Version 1.0, which every reader knows: the longest header is far within its 65,535 bytes. */
ar_status ar_npy_write(const ar_host_array *array, const char *path, ar_error *error)
{
    enum { START = MARK_BYTES + 4 };
    char header[sizeof(ar_shape_text) + 256] = AR_NPY_MARK "\1";
    int size = ar_dtypes[array->dtype].size;
    int used = START + snprintf(header + START, sizeof header - START,
                                "{'descr': '%c%c%d', 'fortran_order': False, 'shape': %s, }",
                                size == 1 ? '|' : AR_NPY_OWN_ORDER, ar_npy_letter(array->dtype),
                                size, ar_format_shape(array->shape.rank, array->shape.dims).text);
    int total = (used / ALIGNMENT + 1) * ALIGNMENT;
    memset(header + used, ' ', (size_t)(total - used));
    header[total - 1] = '\n';
    header[START - 2] = (char)((total - START) % 256);
    header[START - 1] = (char)((total - START) / 256);
    ar_sink sink;
    AR_TRY(ar_sink_open(&sink, path, error));
    ar_sink_write(&sink, header, (size_t)total);
    ar_sink_write(&sink, array->values,
                  (size_t)(ar_shape_size(array->shape.rank, array->shape.dims) * size));
    return ar_sink_close(&sink);
}
