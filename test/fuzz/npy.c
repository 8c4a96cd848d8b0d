/* Any bytes after the mark of .npy are refused, or give an array that survives being written. */
#include "io/npy/npy.h"
#include "memory_file.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (bytes < strlen(AR_NPY_MARK) || memcmp(data, AR_NPY_MARK, strlen(AR_NPY_MARK)) != 0)
        return 0;
    ar_host_array array = {0}, again = {0};
    ar_error error;
    if (read_or_refuse(memory_file(data, bytes), &array)) {
        const char *path = memory_file("", 0);
        REQUIRE(ar_npy_write(&array, path, &error) == AR_OK && read_or_refuse(path, &again));
        require_same(&array, &again);
    }
    ar_host_free(&array);
    ar_host_free(&again);
    return 0;
}
