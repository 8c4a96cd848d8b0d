/* What the kernels and routines of compact.h take. Portable (see common/portable.h). */
#ifndef AR_JIT_TEMPLATES_INDEX_COMPACT_ARGUMENTS_H
#define AR_JIT_TEMPLATES_INDEX_COMPACT_ARGUMENTS_H

#include <stdint.h>

/* Elements of the mask for each count: a word of 32 bits for each of a group's 256 threads. */
#define AR_MASK_TILE 8192

typedef struct {
    int64_t length;
    int64_t bytes; /* of an element; 0 to keep its position, as an i64 */
} ar_compaction;

#endif
