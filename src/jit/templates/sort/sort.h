/* Sorting and searching. Their problems are in jit/templates/sort/order.h. */
#ifndef AR_JIT_TEMPLATES_SORT_H
#define AR_JIT_TEMPLATES_SORT_H

#include "jit/ir/template.h"
#include "jit/templates/sort/order.h"

extern const ar_template ar_sort_template, ar_search_template;

/* Begins a GPU source. `key` is the unsigned type of that size, `word` is what a register holds one
 * in, and grade_of(order, key) is ar_grade. */
void ar_print_order(ar_text *out, const ar_target *target, int64_t key_bytes);

#endif
