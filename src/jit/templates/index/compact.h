/* Stream compaction: keeping the elements where a mask is true.
 *
 * It takes two templates, since the result's size must be known before it is recorded. The first
 * counts the mask by tile, and the host reads the total. The second is lazy like any other op. */
#ifndef AR_JIT_TEMPLATES_INDEX_COMPACT_H
#define AR_JIT_TEMPLATES_INDEX_COMPACT_H

#include "jit/ir/template.h"
#include "jit/templates/index/compact_arguments.h"

/* The CPU's routines. They have no problem, and their arguments are an ar_compaction. */
#define AR_ROUTINE_COUNT_TRUE "count_true"
#define AR_ROUTINE_COMPACT "compact"

/* The problem of both templates is an ar_compaction. */

/* From a mask to an i64 count for each tile. */
extern const ar_template ar_count_true_template;
/* From a mask, the inclusive sums of those counts, and the elements, to those that are kept. */
extern const ar_template ar_compact_template;

#endif
