/* A CSR matrix with very uneven rows times a vector, on a GPU. */
#ifndef AR_JIT_TEMPLATES_SPARSE_SKEWED_H
#define AR_JIT_TEMPLATES_SPARSE_SKEWED_H

#include "jit/ir/template.h"

typedef struct {
    int64_t rows, entries;
    int64_t dtype;       /* f32, f64, c64 or c128 */
    int64_t index_dtype; /* i32 or i64 */
} ar_skewed_problem;

/* Its inputs are the pointers, the columns, the values and the vector. */
extern const ar_template ar_skewed_template;

#endif
