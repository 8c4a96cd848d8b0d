/* Random numbers from Philox4x32-10. They fuse like any elementwise op, and have the same bits on
 * every backend. */
#ifndef ARRAYRT_RANDOM_H
#define ARRAYRT_RANDOM_H

#include <arrayrt/types.h>

/* A generator is a plain value. Each draw takes the next stream, so copy it to repeat a draw. */
typedef struct {
    uint64_t seed;
    uint64_t stream;
} ar_rng;

AR_API ar_rng ar_rng_seed(uint64_t seed);

/* Uniform on [0, 1), in a float type; for a complex type, each part is. */
AR_API ar_array ar_uniform(ar_rng *rng, ar_dtype dtype, ar_shape shape);

#endif
