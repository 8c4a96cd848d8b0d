/* Prints the compound accumulators of jit/ir/compounds.h, and their uses, in any dialect. */
#ifndef AR_JIT_EMIT_COMPOUNDS_H
#define AR_JIT_EMIT_COMPOUNDS_H

#include "jit/ir/kernel.h"

#include <arrayrt/backend.h>

/* Defines them for the types that the kernel needs: for single floats if `lanes` is 1, and else for
 * the CPU's vectors. */
void ar_print_compounds(ar_text *out, const ar_kernel *kernel, const ar_target *target, int lanes);

/* The variables of one accumulator. */
typedef struct {
    const ar_instr *instr;
    bool vector;
    const char *fields[AR_MOST_FIELDS];
} ar_compound;

/* These give a statement. `live` is a mask as wide as the term, if that is a vector. */
const char *ar_compound_prepare(ar_text *out, const ar_compound *into, const char *largest,
                                const char *live);
const char *ar_compound_step(ar_text *out, const ar_compound *into, const char *const *term,
                             const char *live);
const char *ar_compound_merge(ar_text *out, const ar_compound *into, const char *const *other);

#endif
