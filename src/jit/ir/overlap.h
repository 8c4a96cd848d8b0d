/* Whether a write to some elements of an array can meet a read of others. */
#ifndef AR_JIT_IR_OVERLAP_H
#define AR_JIT_IR_OVERLAP_H

#include <stdbool.h>
#include <stdint.h>

/* How a kernel's reads of an array lie to its writes there. Each allows the ones before it. */
typedef enum {
    AR_OVERLAP_NONE,
    AR_OVERLAP_EXACT, /* an element that is written is read only for its own new value */
    AR_OVERLAP_ANY,
} ar_overlap;

/* The positions offset + i * strides[0] + j * strides[1] + ..., over at most AR_MAX_AXES axes. */
typedef struct {
    int64_t offset;
    int rank;
    const int64_t *dims, *strides;
} ar_lattice;

/* False only if the two have no position in common. It takes a bounded time, and so may say true
 * of unusual strides that do not meet. */
bool ar_may_meet(ar_lattice a, ar_lattice b);

#endif
