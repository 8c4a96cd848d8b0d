/* `real`, the float type of REAL_BITS bits, and REAL_OF(bits), the one with those bits. Portable
 * and generic (see portable.h). */
#ifndef AR_JIT_TEMPLATES_COMMON_REAL_H
#define AR_JIT_TEMPLATES_COMMON_REAL_H

#include <stdint.h>

#if REAL_BITS == 32
typedef float real;
typedef uint32_t real_bits;
#define REAL_OF(bits) as_f32((real_bits)(bits))
#define FRACTION_BITS 23
#define MAX_EXPONENT 127
#else
typedef double real;
typedef uint64_t real_bits;
#define REAL_OF(bits) as_f64((real_bits)(bits))
#define FRACTION_BITS 52
#define MAX_EXPONENT 1023
#endif

#endif
