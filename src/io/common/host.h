/* Arrays in host memory, on their way to or from a file. Nothing here touches a device or takes a
 * lock. */
#ifndef AR_IO_COMMON_HOST_H
#define AR_IO_COMMON_HOST_H

#include "base/dtype.h"
#include "base/error.h"

/* A CSR matrix if it has pointers; else dense. */
typedef struct {
    ar_dtype dtype;
    ar_shape shape;
    bool column_major;
    int64_t *pointers, *columns;
    void *values;
} ar_host_array;

void ar_host_free(ar_host_array *array);
/* As realloc, for `count` items, but on huge pages if they are many. False changes nothing. */
bool ar_host_resize(void *pointer, int64_t count, size_t item_bytes);

/* A value, or one part of a complex one, in the widest type of its kind. */
typedef union {
    double real;
    int64_t whole;
    uint64_t natural; /* also a bool, as 0 or 1 */
} ar_part;

typedef struct {
    ar_part part[2]; /* the second is 0 unless the type is complex */
} ar_element;

ar_element ar_read_element(const void *values, ar_dtype dtype, int64_t position);
/* Integers wrap and floats round. */
void ar_write_element(void *values, ar_dtype dtype, int64_t position, ar_element element);

/* host_rows.c. Makes the columns of each row rise, and adds up repeats in their order and in the
 * matrix's type. Sums wrap if `overflow` is null. Otherwise one that leaves i64 or u64 gives
 * AR_ERR_FORMAT, with its row and column there and no message. */
ar_status ar_host_order_rows(ar_host_array *matrix, int64_t overflow[2], ar_error *error);

/* read.c. A file of any known format. The caller frees the array, also after a failure. */
ar_status ar_read_file(const char *path, ar_host_array *array, ar_error *error);

#endif
