/* The tile of keys that a group of a GPU sort works on at a time. */
#ifndef AR_JIT_TEMPLATES_SORT_TILE_H
#define AR_JIT_TEMPLATES_SORT_TILE_H

#include "jit/templates/sort/sort.h"

/* All that a kernel's source depends on. */
typedef struct {
    int key_bytes;
    int threads; /* a power of two, at most AR_DIGITS */
    int items;   /* keys for each thread */
    bool carries_positions;
} ar_sort_tile;

/* The largest tile that the target has room for, if `extra_bytes` go along with each key. */
ar_sort_tile ar_choose_sort_tile(const ar_target *target, int key_bytes, int extra_bytes);
/* Begins a source with what tile.kernel needs. */
ar_text ar_begin_sort_source(const ar_target *target, const ar_sort_tile *tile);

#endif
