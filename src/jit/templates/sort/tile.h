/* The GPU kernels of a sort. A group works on a tile of keys at a time, and waits for no other. */
#ifndef AR_JIT_TEMPLATES_SORT_TILE_H
#define AR_JIT_TEMPLATES_SORT_TILE_H

#include "jit/templates/sort/sort.h"

/* The values that a digit, one byte of a grade, can have. */
#define AR_DIGITS 256

/* Their buffers follow in brackets. `counts` is u32 [rows][AR_DIGITS][chunks], and `totals` is
 * u32 [rows][AR_DIGITS]. */
typedef enum {
    /* A group sorts as many whole rows as its tile holds. (keys, values, positions) */
    AR_SORT_BY_COUNTING, /* each key counts those of its row that come before it */
    AR_SORT_IN_TILE,     /* digit by digit; a tile has fewer than AR_DIGITS rows */
    /* One pass over longer rows, which are cut into chunks of whole tiles. */
    AR_SORT_COUNT,   /* a group counts the digits of a chunk (keys, counts) */
    AR_SORT_SCAN,    /* each count becomes the sum of those before it (counts, totals) */
    AR_SORT_SCATTER, /* a group moves a chunk (keys, origins, counts, totals, values, positions) */
} ar_sort_kernel;

/* All that a kernel's source depends on. */
typedef struct {
    int key_bytes;
    int threads; /* a power of two, at most AR_DIGITS */
    int items;   /* keys for each thread */
    bool carries_positions;
} ar_sort_tile;

typedef struct {
    ar_order order;
    int64_t rows;
    uint32_t length, with_values, with_positions;
    uint32_t chunks, chunk_length;
    uint32_t scanners; /* threads that share one digit's counts: a power of two */
    uint32_t shift;    /* of this pass's digit */
    uint32_t last;     /* the last pass writes i64 positions, and the others u32 */
} ar_sort_arguments;

/* The largest tile that the target has room for, if `extra_bytes` go along with each key. */
ar_sort_tile ar_choose_sort_tile(const ar_target *target, int key_bytes, int extra_bytes);
void ar_print_sort_kernel(ar_text *out, const ar_target *target, ar_sort_kernel kernel,
                          const ar_sort_tile *tile);

#endif
