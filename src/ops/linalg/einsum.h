/* The parts of ar_einsum. An axis is known by its label, a small number, and a set of them is a
 * mask. */
#ifndef AR_OPS_LINALG_EINSUM_H
#define AR_OPS_LINALG_EINSUM_H

#include "ops/core/build.h"

#define AR_MAX_LABELS 64

typedef struct {
    ar_node *node; /* null for the result */
    int rank;
    uint8_t labels[AR_MAX_RANK];
} ar_term;

typedef struct {
    ar_term *terms, result;
    int count;
    int64_t extents[AR_MAX_LABELS];
} ar_equation;

/* einsum_subscripts.c. Labels the axes of the terms, whose nodes are set, and of the result. */
bool ar_read_subscripts(ar_call *call, const char *subscripts, ar_equation *equation);

/* einsum_order.c */
typedef struct {
    int first, second;
} ar_pair;

/* Which two of these sets of labels to contract next. `kept` are those needed afterwards. */
ar_pair ar_choose_pair(const uint64_t *sets, int count, uint64_t kept, const int64_t *extents);

#endif
