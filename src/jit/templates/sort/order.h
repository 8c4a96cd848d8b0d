/* The order of sorts and searches, and the problems that their kernels and routines take. Portable
 * (see common/portable.h).
 *
 * A key is moved as the bits that it came with, and compared by its grade: an unsigned number of
 * the same size, which grade.h works out. How to order keys is an argument. So code depends on a
 * key's size alone, and zeros and NaNs keep their bits. */
#ifndef AR_JIT_TEMPLATES_SORT_ORDER_H
#define AR_JIT_TEMPLATES_SORT_ORDER_H

#include <stdint.h>

typedef struct {
    uint64_t sign;     /* a float's sign bit; 0 for other types */
    uint64_t infinity; /* the largest magnitude that is not a NaN */
    uint64_t flip;     /* the bits to invert, for a signed integer and for a descending order */
} ar_order;

/* The inputs are `length` keys in order, and `count` queries. The output has an i64 for each query:
 * how many keys come before it, with those that equal it if `right` is set. */
typedef struct {
    ar_order order;
    int64_t key_bytes, length, count, right;
} ar_search_problem;

/* The values that a digit of a GPU's radix sort can have. It is one byte of a grade. */
#define AR_DIGITS 256U

/* What the GPU kernels of a sort take. Rows too long for a tile are cut into chunks of whole tiles,
 * and the fields from `chunks` on describe one pass over those. */
typedef struct {
    ar_order order;
    int64_t rows;
    uint32_t length, with_values, with_positions;
    uint32_t chunks, chunk_length;
    uint32_t scanners; /* threads that share one digit's counts: a power of two */
    uint32_t shift;    /* of this pass's digit */
    uint32_t last;     /* the last pass writes i64 positions, and the others u32 */
    uint32_t regrades; /* it moves grades in place of keys, which spares later passes that work */
    uint32_t unused;
} ar_sort_arguments;

#endif
