#include "io/common/host.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_BYTES (4 << 20)

void ar_host_free(ar_host_array *array)
{
    free(array->pointers);
    free(array->columns);
    free(array->values);
    *array = (ar_host_array){0};
}

bool ar_host_resize(void *pointer, int64_t count, size_t item_bytes)
{
    char *items;
    size_t bytes = (size_t)count * item_bytes + 1;
    memcpy(&items, pointer, sizeof items);
    if (!(items = realloc(items, bytes)))
        return false;
    memcpy(pointer, &items, sizeof items);
    /* Small pages take as long to get as to fill. From the first page on, or the mapping would be
     * split in two, and growing it would copy. */
    if (bytes >= HUGE_BYTES) {
        size_t lead = (uintptr_t)items % (size_t)sysconf(_SC_PAGESIZE);
        madvise(items - lead, lead + bytes, MADV_HUGEPAGE);
    }
    return true;
}

static ar_part read_part(const void *values, ar_dtype part, int64_t i)
{
    switch (part) {
    case AR_BOOL:
        return (ar_part){.natural = ((const uint8_t *)values)[i] != 0};
    case AR_I8:
        return (ar_part){.whole = ((const int8_t *)values)[i]};
    case AR_I16:
        return (ar_part){.whole = ((const int16_t *)values)[i]};
    case AR_I32:
        return (ar_part){.whole = ((const int32_t *)values)[i]};
    case AR_U8:
        return (ar_part){.natural = ((const uint8_t *)values)[i]};
    case AR_U16:
        return (ar_part){.natural = ((const uint16_t *)values)[i]};
    case AR_U32:
        return (ar_part){.natural = ((const uint32_t *)values)[i]};
    case AR_F16:
    case AR_BF16:
        return (ar_part){.real = ar_double_of_half(part, ((const uint16_t *)values)[i])};
    case AR_F32:
        return (ar_part){.real = ((const float *)values)[i]};
    default:
        return ((const ar_part *)values)[i];
    }
}

static void write_part(void *values, ar_dtype part, int64_t i, ar_part value)
{
    switch (part) {
    case AR_BOOL:
        ((uint8_t *)values)[i] = value.natural != 0;
        break;
    case AR_I8:
    case AR_U8:
        ((uint8_t *)values)[i] = (uint8_t)value.natural;
        break;
    case AR_I16:
    case AR_U16:
        ((uint16_t *)values)[i] = (uint16_t)value.natural;
        break;
    case AR_I32:
    case AR_U32:
        ((uint32_t *)values)[i] = (uint32_t)value.natural;
        break;
    case AR_F16:
    case AR_BF16:
        ((uint16_t *)values)[i] = ar_half_of_double(part, value.real);
        break;
    case AR_F32:
        ((float *)values)[i] = (float)value.real;
        break;
    default:
        ((ar_part *)values)[i] = value;
    }
}

ar_element ar_read_element(const void *values, ar_dtype dtype, int64_t position)
{
    ar_element element = {0};
    for (int part = 0, parts = ar_dtype_parts(dtype); part < parts; part++)
        element.part[part] = read_part(values, ar_dtypes[dtype].part, position * parts + part);
    return element;
}

void ar_write_element(void *values, ar_dtype dtype, int64_t position, ar_element element)
{
    for (int part = 0, parts = ar_dtype_parts(dtype); part < parts; part++)
        write_part(values, ar_dtypes[dtype].part, position * parts + part, element.part[part]);
}
