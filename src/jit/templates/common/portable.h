/* What the CPU backend needs to compile code that it shares with the GPU kernels.
 *
 * A portable header is both compiled into the library and included by a .kernel file. So it keeps
 * to what C, CUDA C++ and OpenCL C share, and includes by "path" only other portable headers. It
 * may use uint8_t, uint32_t, int64_t and uint64_t, the maths functions, EACH, and the words below;
 * common.kernel and the dialect define them for a GPU. A struct in one has only fields of a fixed
 * size, so that every compiler lays it out alike.
 *
 * Some are generic: they read macros that choose a type, and are compiled once for each. */
#ifndef AR_JIT_TEMPLATES_COMMON_PORTABLE_H
#define AR_JIT_TEMPLATES_COMMON_PORTABLE_H

#include <stdint.h>
#include <string.h>
#include <tgmath.h>

#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline, cold))
#define GLOBAL
/* A GPU loads an aligned struct at once. The CPU may be lent memory that is less aligned. */
#define GPU_ALIGNED(bytes)

INLINE float as_f32(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE double as_f64(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
