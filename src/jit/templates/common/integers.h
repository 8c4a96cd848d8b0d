/* The host's side of integer_format.h: making a format, and loading through one. */
#ifndef AR_JIT_TEMPLATES_COMMON_INTEGERS_H
#define AR_JIT_TEMPLATES_COMMON_INTEGERS_H

#include "base/dtype.h"
#include "jit/templates/common/integer_format.h"

static inline ar_integer_format ar_integer_format_of(ar_dtype dtype)
{
    return (ar_integer_format){ar_dtypes[dtype].size, 0 - (uint64_t)ar_dtype_lowest(dtype),
                               dtype == AR_BOOL};
}

/* An element, extended to 64 bits. */
static inline uint64_t ar_load_integer(const void *data, int64_t at, ar_integer_format format)
{
    uint64_t bits = format.bytes == 8   ? ((const uint64_t *)data)[at]
                    : format.bytes == 4 ? ((const uint32_t *)data)[at]
                    : format.bytes == 2 ? ((const uint16_t *)data)[at]
                    : format.is_bool    ? ((const uint8_t *)data)[at] != 0
                                        : ((const uint8_t *)data)[at];
    return AR_SIGN_EXTEND(bits, format);
}

#endif
