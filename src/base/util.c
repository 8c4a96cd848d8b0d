#include "base/util.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

bool ar_grow(void *pointer, int *capacity, int64_t needed, size_t item_bytes)
{
    if (needed > INT_MAX)
        return false;
    int64_t larger = ar_clamp64(2 * (int64_t)*capacity, ar_max64(needed, 8), INT_MAX);
    void *items;
    memcpy(&items, pointer, sizeof items);
    items = realloc(items, (size_t)larger * item_bytes);
    if (!items)
        return false;
    memcpy(pointer, &items, sizeof items);
    *capacity = (int)larger;
    return true;
}

static uint64_t stir(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9E3779B97F4A7C15u;
    return state ^ (state >> 29);
}

uint64_t ar_hash(const void *data, size_t bytes, uint64_t seed)
{
    /* Four lanes hide the multiplier's latency: every evaluation hashes its graph. */
    uint64_t lanes[4] = {seed, seed + 1, seed + 2, seed + 3}, words[4];
    const char *next = data;
    size_t left = bytes;
    for (; left >= sizeof words; left -= sizeof words, next += sizeof words) {
        memcpy(words, next, sizeof words);
        for (int i = 0; i < 4; i++)
            lanes[i] = stir(lanes[i], words[i]);
    }
    memset(words, 0, sizeof words);
    if (left)
        memcpy(words, next, left);
    uint64_t state = bytes;
    for (int i = 0; i < 4; i++)
        state = stir(state, stir(lanes[i], words[i]));
    return stir(state, 0);
}

void *ar_copy_of(const void *data, size_t bytes)
{
    void *copy = malloc(bytes + 1);
    return copy ? memcpy(copy, data, bytes) : NULL;
}

/* Newton's method, from above. */
double ar_square_root(double value)
{
    double root = value > 1 ? value : 1, next = (root + value / root) / 2;
    while (next < root) {
        root = next;
        next = (root + value / root) / 2;
    }
    return root;
}

double ar_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
