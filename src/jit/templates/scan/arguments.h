/* What the kernels and the routine of scan.h take. Portable (see common/portable.h). */
#ifndef AR_JIT_TEMPLATES_SCAN_ARGUMENTS_H
#define AR_JIT_TEMPLATES_SCAN_ARGUMENTS_H

#include "jit/templates/common/integer_format.h"

typedef struct {
    int64_t outer, length, inner;
    ar_integer_format format; /* of integer inputs; other inputs have the results' type */
    /* MIN takes integers in the order that they have after an XOR with this, and floats in reverse
     * order unless it is 0. So it serves for signed types, and for the maximum. */
    uint64_t flip;
    uint64_t initial; /* what an exclusive scan of integers starts with */
    int64_t exclusive;
    int64_t keyed; /* the scan starts anew at each element whose head is true */
} ar_scan_job;

/* The tree above chunks has 64 children to a node. No axis in memory needs more levels. */
#define AR_CHUNK_RADIX_BITS 6
#define AR_CHUNK_RADIX (1 << AR_CHUNK_RADIX_BITS)
#define AR_CHUNK_LEVELS 6

typedef enum {
    AR_CHUNK_TOTALS,  /* gives each chunk's total, and if keyed a mark for whether it has a head */
    AR_CHUNK_CARRIES, /* likewise, of a level's nodes; and each takes in its earlier siblings */
    AR_CHUNK_RESULTS,
} ar_chunk_stage;

/* A pass over chunks of the axis. Its buffers are values, heads, carries, marks and results. The
 * carries and marks hold the levels one after another, each of shape (outer, nodes, inner). */
typedef struct {
    ar_scan_job job;
    int64_t chunk, chunks, stage;
    int64_t from, to; /* where the level that is scanned begins, and that of the totals */
} ar_chunk_pass;

/* The tree above tiles has 32 children to a node, so that a warp reads a node's children at once.
 * Its levels are enough for more tiles than a launch can have groups. */
#define AR_TILE_RADIX_BITS 5
#define AR_TILE_RADIX (1 << AR_TILE_RADIX_BITS)
#define AR_TILE_LEVELS 7

/* A pass over tiles. Its buffers are values, heads, results and the tree. */
typedef struct {
    ar_scan_job job;
    int64_t tiles, levels;
    int64_t first_level, end_level; /* whose nodes this launch works out */
    int64_t finish;                 /* whether it gives results */
} ar_tile_pass;

#endif
