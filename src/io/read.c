/* Telling a file's format from its first bytes. */
#include "base/util.h"
#include "io/market/market.h"
#include "io/npy/npy.h"

static ar_status refuse_known(const ar_source *source)
{
    static const char *const formats[][2] = {
        {"\x1f\x8b", "compressed with gzip; unpack it first"},
        {"BZh", "compressed with bzip2; unpack it first"},
        {"\3757zXZ", "compressed with xz; unpack it first"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
        {"PK\3\4", "a zip or .npz archive; unpack it first"},
        {"\x80", "binary, perhaps a Python pickle, which is never loaded; use numpy.save"}};
    for (int i = 0; i < AR_COUNT(formats); i++)
        if (ar_source_begins(source, formats[i][0]))
            return AR_FAIL(source->error, AR_ERR_FORMAT, "%.3000s, line 1: the file is %s",
                           source->path, formats[i][1]);
    return AR_OK;
}

static ar_status parse(ar_source *source, ar_host_array *array)
{
    AR_TRY(refuse_known(source));
    return ar_source_begins(source, AR_NPY_MARK) ? ar_npy_read(source, array)
                                                 : ar_market_read(source, array);
}

ar_status ar_read_file(const char *path, ar_host_array *array, ar_error *error)
{
    ar_source source;
    ar_status status = ar_source_open(&source, path, error);
    if (status == AR_OK)
        status = parse(&source, array);
    ar_source_close(&source);
    if (status == AR_ERR_MEMORY)
        ar_error_prefix(error, path);
    return status;
}
