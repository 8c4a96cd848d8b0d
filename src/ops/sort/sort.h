/* Builders for sorting and searching, in the order of arrayrt/sort.h. They check that the type has
 * an order. An axis has been resolved. */
#ifndef AR_OPS_SORT_SORT_H
#define AR_OPS_SORT_SORT_H

#include "ops/core/build.h"

enum { AR_SORTED_VALUES = 1, AR_SORTED_POSITIONS = 2 };

typedef struct {
    ar_node *values;
    ar_node *positions; /* i64: where along the axis each value came from */
} ar_sorted;

/* sort.c */
/* A stable sort. `wanted` says which results to make; the other is null. */
ar_sorted ar_sort_along(ar_call *call, ar_node *node, int axis, bool descending, int wanted);
/* The node as the templates can compare it, by its bits: a host's true may be any byte but 0. */
ar_node *ar_as_keys(ar_call *call, ar_node *node);
/* The node with one axis in another place, and the others in their order. */
ar_node *ar_with_axis_moved(ar_call *call, ar_node *node, int from, int to);

/* top_k.c */
/* The first k, at least one, of each row of a matrix in its sorted order. */
ar_sorted ar_best_of_rows(ar_call *call, ar_node *rows, int64_t k, bool largest);
/* Whether that takes much less than a sort. */
bool ar_is_few(int64_t k, int64_t length);

/* search.c */
/* For each of `queries`, as i64: how many of `sorted`, which ascends and has their type, are less,
 * or with `right` are not greater. */
ar_node *ar_search(ar_call *call, ar_node *sorted, ar_node *queries, bool right);
/* Two arrays or weak scalars as arrays of their common type, on one device; or two nulls. */
bool ar_read_pair_as(ar_call *call, ar_array a, ar_array b, ar_node *pair[2], ar_role first,
                     ar_role second);
#define ar_read_pair(call, a, b, pair) ar_read_pair_as(call, a, b, pair, AR_ROLE(#a), AR_ROLE(#b))

#endif
