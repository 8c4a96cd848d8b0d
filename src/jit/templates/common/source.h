/* What the templates that stream over elements share: scans, selection and histograms. */
#ifndef AR_JIT_TEMPLATES_COMMON_SOURCE_H
#define AR_JIT_TEMPLATES_COMMON_SOURCE_H

#include "jit/ir/template.h"

/* How to read integers or bools of any type. It is an argument, so one kernel serves them all. */
typedef struct {
    int64_t bytes;
    uint64_t sign;   /* the top bit of a signed type; else 0 */
    int64_t is_bool; /* a host's bool may be any byte */
} ar_integer_format;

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
    return (bits ^ format.sign) - format.sign;
}

/* Begins a kernel's source with the dialect and these:
 *
 *   THREADS                    the size of a group
 *   EACH(i, n)                 a loop of a constant length, to be unrolled
 *   SHARE(i, n)                a loop that a group's threads share
 *   integer_format             as above
 *   BY_WIDTH(format, DO)       DO(S) for the unsigned type S of the format's size
 *   EXTEND(bits, format)       such an S as a u64
 *   true_bits(bytes, n, left)  bit i is set if byte i is not 0, for i below both n and `left`.
 *                              The address and n, at most 32, are multiples of 4 */
ar_text ar_begin_source(const ar_target *target, int threads);

/* A step that fills a buffer on a GPU with zeros. `bytes` is a multiple of 4. */
void ar_add_clearing(ar_builder *builder, int buffer, int64_t bytes);

#endif
