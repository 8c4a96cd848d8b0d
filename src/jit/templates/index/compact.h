/* Keeping the elements where a mask is true. It takes two calls, since the result's size must be
 * known before the second is recorded. */
#ifndef AR_JIT_TEMPLATES_INDEX_COMPACT_H
#define AR_JIT_TEMPLATES_INDEX_COMPACT_H

#include "jit/ir/template.h"

/* Elements of the mask, for each count. */
#define AR_MASK_TILE 8192

/* They have no problem. Their arguments are an ar_compaction. */
#define AR_ROUTINE_COUNT_TRUE "count_true"
#define AR_ROUTINE_COMPACT "compact"

/* The problem of both templates. */
typedef struct {
    int64_t length;
    int64_t bytes; /* of an element; 0 to keep its position, as an i64 */
} ar_compaction;

/* From a mask to an i64 count for each tile. */
extern const ar_template ar_count_true_template;
/* From a mask, the inclusive sums of those counts, and the elements, to those that are kept. */
extern const ar_template ar_compact_template;

#endif
