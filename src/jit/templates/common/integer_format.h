/* How to read integers or bools of any type. It is an argument, so that one kernel serves them all.
 * Portable (see portable.h). */
#ifndef AR_JIT_TEMPLATES_COMMON_INTEGER_FORMAT_H
#define AR_JIT_TEMPLATES_COMMON_INTEGER_FORMAT_H

#include <stdint.h>

typedef struct {
    int64_t bytes;
    uint64_t sign;   /* the top bit of a signed type; else 0 */
    int64_t is_bool; /* a host's bool may be any byte */
} ar_integer_format;

/* Extends an element to 64 bits. It was loaded as the unsigned type of its size. */
#define AR_SIGN_EXTEND(bits, format) (((uint64_t)(bits) ^ (format).sign) - (format).sign)

#endif
