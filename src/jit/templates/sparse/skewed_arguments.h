/* What the kernels of skewed.h take. Portable (see common/portable.h). */
#ifndef AR_JIT_TEMPLATES_SPARSE_SKEWED_ARGUMENTS_H
#define AR_JIT_TEMPLATES_SPARSE_SKEWED_ARGUMENTS_H

#include <stdint.h>

/* Products that are added up ahead, for a long row to take in one step. No tile is shorter. */
#define AR_SKEWED_CHUNK 16

typedef struct {
    int64_t rows, entries, tiles;
} ar_skewed_arguments;

#endif
