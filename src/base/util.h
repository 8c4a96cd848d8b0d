/* Small integer helpers and growable arrays. */
#ifndef AR_BASE_UTIL_H
#define AR_BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define AR_PI 3.14159265358979323846
#define AR_ROOT_2 1.41421356237309504880

#define AR_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* For the few functions that every recorded op goes through, whose calls would cost as much as
 * their work: all that they call is inlined into them, but for what is marked as rare. */
#define AR_HOT __attribute__((flatten))
#define AR_RARE __attribute__((noinline))

static inline int64_t ar_min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t ar_max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t ar_clamp64(int64_t value, int64_t low, int64_t high)
{
    return ar_max64(low, ar_min64(value, high));
}

/* Rounds down, whatever the signs. */
static inline int64_t ar_floor_div(int64_t a, int64_t b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* For a >= 0 and b > 0. */
static inline int64_t ar_ceil_div(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* The least power of two that is not below `value`. */
static inline int64_t ar_ceil_pow2(int64_t value)
{
    return value <= 1 ? 1 : (int64_t)1 << (64 - __builtin_clzll((uint64_t)value - 1));
}

static inline uint64_t ar_bit(int position)
{
    return (uint64_t)1 << position;
}

bool ar_grow(void *pointer, int *capacity, int64_t needed, size_t item_bytes);

/* Makes room for `needed` items in a malloc'd array. On failure it is false and changes nothing. */
#define AR_RESERVE(items, capacity, needed)                                                        \
    (((items) && (needed) <= (capacity)) ||                                                        \
     ar_grow(&(items), &(capacity), (needed), sizeof(*(items))))

/* In new memory, to be released with free(). Null if memory ran out. */
void *ar_copy_of(const void *data, size_t bytes);

/* A fast 64-bit hash, not a cryptographic one. Chain calls through `seed`. */
uint64_t ar_hash(const void *data, size_t bytes, uint64_t seed);

/* Seconds on a monotonic clock. */
double ar_now(void);

/* Of a finite value that is not negative. The core links no maths library. */
double ar_square_root(double value);

/* One step of a quick hash, for tables that can bear a collision. */
static inline uint64_t ar_mix(uint64_t hash, uint64_t value)
{
    return (hash + value) * UINT64_C(0x9e3779b97f4a7c15);
}

#endif
