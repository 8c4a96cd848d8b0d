/* What a scatter's GPU kernel takes after the call's scalars: its sizes, and then the steps of each
 * axis. Portable (see common/portable.h). */
#ifndef AR_JIT_TEMPLATES_INDEX_SCATTER_ARGUMENTS_H
#define AR_JIT_TEMPLATES_INDEX_SCATTER_ARGUMENTS_H

#include <stdint.h>

typedef struct {
    int64_t points;      /* that the threads share */
    int64_t turns;       /* that a thread takes in order, for each of its points */
    int64_t scale, wrap; /* as in ar_scatter_problem */
    int64_t words;       /* of the target */
} ar_scatter_sizes;

/* An ar_scatter_axis, and its step through the winners. */
typedef struct {
    int64_t extent, target, index, value, key;
} ar_scatter_steps;

#endif
