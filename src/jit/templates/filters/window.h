/* A window that slides over an array whose edges are extended: correlation, extremes and ranks.
 *
 * A group, or a task of the CPU, makes a tile of outputs. It copies what they need into fast
 * memory, which is the only place where edges are thought of. A window too large for that memory is
 * taken a piece at a time, so any size works, and every size with the same kernel. */
#ifndef AR_JIT_TEMPLATES_FILTERS_WINDOW_H
#define AR_JIT_TEMPLATES_FILTERS_WINDOW_H

#include "jit/templates/common/portable.h"

/* Its buffers are the array, the weights and the result. */
#define AR_ROUTINE_WINDOW "window"

typedef enum {
    AR_WINDOW_SUM,        /* of floats, times weights */
    AR_WINDOW_SPARSE_SUM, /* likewise, but a weight of 0 takes nothing, not even a NaN */
    AR_WINDOW_INNER_SUM,  /* a plain sum over the array alone: -0 marks what lies outside it */
    AR_WINDOW_WHOLE_SUM,  /* of 64-bit integers, which wrap around */
    AR_WINDOW_LEAST,      /* key */
    AR_WINDOW_RANK, /* the key with `rank` others before it, found a bit at a time by counting */
} ar_window_op;

static inline bool ar_window_has_keys(int64_t op)
{
    return op == AR_WINDOW_LEAST || op == AR_WINDOW_RANK;
}

/* The array is (batch, length..., spacing) and the result (batch, count..., spacing), in words of
 * `bytes`, 4 or 8. Result i takes `size` elements from i - before on. The constant is `fill` in
 * the first of each `parts` words, and 0 in the others. `reversed` reads the weights backwards.
 *
 * The template sets the last line: a tile's outputs, how many tiles cover a plane, the largest
 * piece of the window, and the rows and columns that a tile and such a piece read. */
#define AR_WINDOW_FIELDS                                                                           \
    int64_t op, bytes, batch, length[3], count[3], size[3], before[3], spacing;                    \
    int64_t mode, fill, parts, reversed, rank, magnitude, infinity, flip, nan_key;                 \
    int64_t tile_rows, tile_columns, tiles_down, tiles_across, piece[3], held_rows, held_columns;

typedef struct {
    AR_WINDOW_FIELDS
} ar_window_problem;

/* Elements are compared as signed keys of type T. `magnitude` masks a float's, and is 0 for an
 * integer; `flip` is applied last. Both ends of the keys' range stand for NaN. */
#define AR_ORDERED_BITS(T, p, x) ((x) ^ ((x) < 0 ? (T)(p)->magnitude : 0))
#define AR_KEY_OF(T, p, x)                                                                         \
    (((x) & (T)(p)->magnitude) > (T)(p)->infinity ? (T)(p)->nan_key                                \
                                                  : AR_ORDERED_BITS(T, p, x) ^ (T)(p)->flip)
#define AR_BITS_OF(T, p, key) AR_ORDERED_BITS(T, p, (key) ^ (T)(p)->flip)

/* On the CPU a tile's columns are a multiple of this many bytes. */
#define AR_WINDOW_BLOCK_BYTES 256

static inline int64_t ar_window_tiles(const ar_window_problem *p)
{
    return p->batch * p->count[0] * p->tiles_down * p->tiles_across;
}

extern const ar_template ar_window_template;

#endif
