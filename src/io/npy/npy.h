/* NumPy's .npy files, to and from host memory. Nothing here touches a device or takes a lock. */
#ifndef AR_IO_NPY_H
#define AR_IO_NPY_H

#include "io/common/host.h"
#include "io/common/source.h"

#define AR_NPY_MARK "\x93NUMPY"
#define AR_NPY_OWN_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

/* header.c. The letter before the size in a type's code, or 0 if the format lacks the type. */
char ar_npy_letter(ar_dtype dtype);
/* Fills in the array's type, shape and order from the header's dictionary. `swapped` says whether
 * the bytes are the other way round from the host's. The error holds the cause alone. */
ar_status ar_npy_parse_header(const char *text, ar_host_array *array, bool *swapped,
                              ar_error *error);

/* npy.c. The caller frees the array, also after a failure. */
ar_status ar_npy_read(ar_source *source, ar_host_array *array);
/* A dense, row-major array, of a type that has a letter. */
ar_status ar_npy_write(const ar_host_array *array, const char *path, ar_error *error);

#endif
