/* The axes that a kernel must have in order to compute an anchor. */
#ifndef AR_JIT_LOWER_DOMAIN_H
#define AR_JIT_LOWER_DOMAIN_H

#include "jit/fuse/planner.h"

/* What an anchor iterates over, without the axes of extent 1. */
typedef struct {
    int count;
    int64_t extent[AR_MAX_AXES];
    uint64_t reduced;
    int pointers; /* for a SEGMENT, whose last axis is the ragged one; else -1 */
} ar_domain;

ar_domain ar_domain_of(const ar_planner *planner, int n);

#endif
