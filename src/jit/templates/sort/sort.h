/* Sorting and searching. Top-k, the set functions and quantiles are built on these. */
#ifndef AR_JIT_TEMPLATES_SORT_H
#define AR_JIT_TEMPLATES_SORT_H

#include "base/dtype.h"
#include "jit/ir/template.h"
#include "jit/templates/sort/order.h"

/* Positions along an axis are held in 32 bits while it is sorted. */
#define AR_MAX_SORT_LENGTH INT32_MAX

/* Stable sorts of dense rows. The input is the keys. The outputs are the sorted keys and their i64
 * positions in their rows; one that is not wanted is empty. */
typedef struct {
    ar_order order;
    int64_t key_bytes, rows, length;
    int32_t with_values, with_positions;
} ar_sort_problem;

/* Their problems are an ar_sort_problem and an ar_search_problem. */
extern const ar_template ar_sort_template, ar_search_template;

/* The CPU's routines, with the same problems. After its outputs a sort takes two spare arrays of
 * keys and then two of u32 positions. They are touched only if rows are longer than AR_SORT_PIECE,
 * and the last two only if positions are wanted. */
#define AR_ROUTINE_SORT "sort"
#define AR_ROUTINE_SEARCH "search"
/* Keys that the CPU sorts within its second cache. Each takes 24 bytes there. */
#define AR_SORT_PIECE 32768

/* For any type but a complex one. */
ar_order ar_order_of(ar_dtype dtype, bool descending);

/* Defines a kernel's `key`, the unsigned type of that size, and `word`, which a register holds one
 * in. */
void ar_define_keys(ar_text *source, int64_t key_bytes);

#endif
