/* Draws. Python keeps the generator, and passes its seed and its stream first. */
#include "binding.h"

FAMILY(random);

#define BIND_DRAW(name, function)                                                                  \
    static ar_array draw_##name(uint64_t seed, uint64_t stream, ar_dtype dtype, ar_shape shape)    \
    {                                                                                              \
        return function(&(ar_rng){seed, stream}, dtype, shape);                                    \
    }                                                                                              \
    BIND(name, draw_##name, UINT64, UINT64, DTYPE, SHAPE)

BIND_DRAW(uniform, ar_uniform)
BIND_DRAW(normal, ar_normal)
BIND_DRAW(bits, ar_random_bits)

static ar_array draw_between(uint64_t seed, uint64_t stream, ar_array low, ar_array high,
                             ar_dtype dtype, ar_shape shape)
{
    return ar_uniform_between(&(ar_rng){seed, stream}, low, high, dtype, shape);
}

static ar_array draw_integers(uint64_t seed, uint64_t stream, ar_array low, ar_array high,
                              ar_dtype dtype, ar_shape shape)
{
    return ar_integers(&(ar_rng){seed, stream}, low, high, dtype, shape, true);
}

static ar_array draw_permutation(uint64_t seed, uint64_t stream, int64_t count)
{
    return ar_permutation(&(ar_rng){seed, stream}, count);
}

static ar_array draw_shuffled(uint64_t seed, uint64_t stream, ar_array a)
{
    return ar_shuffle(&(ar_rng){seed, stream}, a);
}

static ar_array draw_blocks(uint64_t seed, uint64_t stream, uint64_t first, int64_t count)
{
    return ar_philox((ar_rng){seed, stream}, first, count);
}

BIND(uniform_between, draw_between, UINT64, UINT64, ARRAY, ARRAY, DTYPE, SHAPE)
BIND(integers, draw_integers, UINT64, UINT64, ARRAY, ARRAY, DTYPE, SHAPE)
BIND(permutation, draw_permutation, UINT64, UINT64, INT64)
BIND(shuffle, draw_shuffled, UINT64, UINT64, ARRAY)
BIND(philox, draw_blocks, UINT64, UINT64, UINT64, INT64)
