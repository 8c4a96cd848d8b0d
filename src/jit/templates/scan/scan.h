/* The scan of an array of shape (outer, length, inner) along its middle axis.
 *
 * Both methods make a tree. A node's prefix is its earlier siblings' totals, combined in sequence,
 * and a result takes in the prefixes of its ancestors from the innermost out. A node's total is
 * its own last result by the same rule. So the prefix of the next node has the bits of the result
 * just before it: sums of terms of one sign are monotonic, and a zero changes nothing. */
#ifndef AR_JIT_TEMPLATES_SCAN_H
#define AR_JIT_TEMPLATES_SCAN_H

#include "jit/templates/common/source.h"

/* Whose problem is an ar_scan_kind, and whose arguments are an ar_chunk_pass. */
#define AR_ROUTINE_SCAN "scan"

/* All that a kernel depends on. */
typedef struct {
    ar_op combine; /* ADD, MUL or MIN */
    ar_dtype type; /* of the results: u32, u64, f32, f64, c64 or c128 */
} ar_scan_kind;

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

typedef struct {
    ar_scan_kind kind;
    ar_scan_job job;
} ar_scan_problem;

/* Its inputs are the values, and then a bool head for each if it is keyed. */
extern const ar_template ar_scan_template;

/* The tree above the chunks. No memory holds an axis that needs more levels. */
#define AR_CHUNK_RADIX_BITS 6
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

/* A product of floats is combined with an i64 exponent beside it: see scan_product.def. */
static inline bool ar_scan_is_scaled(ar_scan_kind kind)
{
    return kind.combine == AR_OP_MUL && ar_dtype_is(kind.type, AR_KINDS_INEXACT);
}

/* Room for a total. */
static inline int ar_scan_total_bytes(ar_scan_kind kind)
{
    int size = ar_dtypes[kind.type].size;
    return ar_scan_is_scaled(kind) ? 2 * (size < 8 ? 8 : size) : size;
}

/* scan.c. Begins a source with the job's struct, and with
 *
 *   T, A                         the types of the results and of totals
 *   combine(a, b), IDENTITY      how totals combine
 *   take_in(PREFIX(a), b)        the same, for a prefix and the many results that it goes before
 *   ROUNDS                       whether the order of that matters
 *   INITIAL                      the T that an exclusive scan starts with
 *   BY_INPUT(DO), TAKE(x)        DO(S) for the inputs' type, and an S as a T in combine's order
 *   NEUTRAL                      the identity as such a T
 *   LIFT(x), GIVE(a)             such a T as an A, and an A as a result
 *
 * These refer to `job`. */
ar_text ar_begin_scan_source(const ar_target *target, ar_scan_kind kind, int threads);

/* scan_chunks.c, for any shape and device. */
void ar_scan_in_chunks(ar_builder *builder, const ar_scan_problem *problem, int values, int heads,
                       int results);
/* scan_tiles.c, for a GPU when `inner` is 1. */
void ar_scan_in_tiles(ar_builder *builder, const ar_scan_problem *problem, int values, int heads,
                      int results);

#endif
