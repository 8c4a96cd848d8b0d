/* Checks that a graph or a plan keeps the rules that the later stages rely on. A failure is a fault
 * of the library's own, and gives AR_ERR_COMPILE with the node or instruction and the rule. */
#ifndef AR_JIT_IR_VALIDATE_H
#define AR_JIT_IR_VALIDATE_H

#include "jit/ir/plan.h"

/* `subject` names the graph in a message, as "the rewritten graph". */
ar_status ar_validate_graph(const ar_graph *graph, const char *subject, ar_error *error);
/* Checks each step's buffers, and the kernel of each fused one. */
ar_status ar_validate_plan(const ar_plan *plan, ar_error *error);

/* The checks are functions that give the rule that is broken, or null. */
#define AR_REQUIRE(condition, fault)                                                               \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return fault;                                                                          \
    } while (0)

#endif
