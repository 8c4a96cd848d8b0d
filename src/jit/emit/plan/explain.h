/* A plan, for people to read. */
#ifndef AR_JIT_EMIT_PLAN_EXPLAIN_H
#define AR_JIT_EMIT_PLAN_EXPLAIN_H

#include "jit/ir/plan.h"

/* These give text to release with free(), or null if memory ran out. */
char *ar_plan_text(const ar_plan *plan);
char *ar_plan_graphviz(const ar_plan *plan);
char *ar_plan_source(const ar_plan *plan, const ar_target *target);

#endif
