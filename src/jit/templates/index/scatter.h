/* Writes or adds values at places in an array, in place. */
#ifndef AR_JIT_TEMPLATES_INDEX_SCATTER_H
#define AR_JIT_TEMPLATES_INDEX_SCATTER_H

#include "jit/ir/template.h"
#include "jit/templates/index/scatter_problem.h"

/* Its problem is an ar_scatter_problem. Its inputs are the target, which its output updates, and
 * then the indices and the values, where there are any. */
extern const ar_template ar_scatter_template;

#endif
