/* The order of sorts and searches, and the problems that their templates and routines share.
 *
 * A key is moved as the bits that it came with, and compared by its grade: an unsigned number of
 * the same size. So code depends on a key's size alone, and zeros and NaNs keep their bits. */
#ifndef AR_JIT_TEMPLATES_SORT_ORDER_H
#define AR_JIT_TEMPLATES_SORT_ORDER_H

#include "base/dtype.h"

/* Positions along an axis are held in 32 bits while it is sorted. */
#define AR_MAX_SORT_LENGTH INT32_MAX

typedef struct {
    uint64_t sign;     /* a float's sign bit; 0 for other types */
    uint64_t infinity; /* the largest magnitude that is not a NaN */
    uint64_t flip;     /* the bits to invert, for a signed integer and for a descending order */
} ar_order;

/* For any type but a complex one. */
ar_order ar_order_of(ar_dtype dtype, bool descending);

/* Both zeros have one grade. So have all NaNs: the one after infinity's. */
static inline uint64_t ar_grade(ar_order order, uint64_t key)
{
    uint64_t magnitude = key & ~order.sign, negative = 0 - (uint64_t)(magnitude != key);
    uint64_t offset =
        magnitude > order.infinity ? order.infinity + 1 : (magnitude ^ negative) - negative;
    return (order.sign + offset) ^ order.flip;
}

/* Stable sorts of dense rows. The input is the keys. The outputs are the sorted keys and their i64
 * positions in their rows; one that is not wanted is empty. */
typedef struct {
    ar_order order;
    int64_t key_bytes, rows, length;
    int32_t with_values, with_positions;
} ar_sort_problem;

/* The inputs are `length` keys in order, and `count` queries. The output has an i64 for each query:
 * how many keys come before it, with those that equal it if `right` is set. */
typedef struct {
    ar_order order;
    int64_t key_bytes, length, count, right;
} ar_search_problem;

/* The CPU's routines. After its outputs a sort takes two spare arrays of keys and then two of u32
 * positions. They are touched only if rows are longer than AR_SORT_PIECE, and the last two only if
 * positions are wanted. */
#define AR_ROUTINE_SORT "sort"
#define AR_ROUTINE_SEARCH "search"
#define AR_SORT_PIECE 32768

#endif
