/* The scan of an array of shape (outer, length, inner) along its middle axis.
 *
 * There are two methods: by tiles, for the last axis on a GPU, and by chunks for all else.
 *
 * Both make a tree. A node's prefix is its earlier siblings' totals, combined in sequence,
 * and a result takes in the prefixes of its ancestors from the innermost out. A node's total is
 * its own last result by the same rule. So the prefix of the next node has the bits of the result
 * just before it: sums of terms of one sign are monotonic, and a zero changes nothing. */
#ifndef AR_JIT_TEMPLATES_SCAN_H
#define AR_JIT_TEMPLATES_SCAN_H

#include "jit/ir/template.h"
#include "jit/templates/common/integers.h"
#include "jit/templates/scan/arguments.h"

/* The CPU's routine. Its problem is an ar_scan_kind, and its arguments are an ar_chunk_pass. */
#define AR_ROUTINE_SCAN "scan"

/* All that a kernel depends on. */
typedef struct {
    ar_op combine; /* ADD, MUL or MIN */
    ar_dtype type; /* of the results: u32, u64, f32, f64, c64 or c128 */
} ar_scan_kind;

typedef struct {
    ar_scan_kind kind;
    ar_scan_job job;
} ar_scan_problem;

/* Its inputs are the values, and then a bool head for each if it is keyed. */
extern const ar_template ar_scan_template;

/* A product of floats is combined with an i64 exponent beside it: see scaled.h. */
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

/* Begins a source with what arithmetic.h needs. */
ar_text ar_begin_scan_source(const ar_target *target, ar_scan_kind kind, int threads);

/* chunks.c, for any shape and device. */
void ar_scan_in_chunks(ar_builder *builder, const ar_scan_problem *problem, int values, int heads,
                       int results);
/* tiles.c, for a GPU when `inner` is 1. */
void ar_scan_in_tiles(ar_builder *builder, const ar_scan_problem *problem, int values, int heads,
                      int results);

#endif
