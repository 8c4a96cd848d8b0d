/* A recursive filter along an axis, in transposed direct form II.
 *
 * A thread runs a signal. If that would leave a GPU idle, signals are cut into chunks, which takes
 * the three launches of ar_recurrence_stage. */
#ifndef AR_JIT_TEMPLATES_FILTERS_RECURRENCE_H
#define AR_JIT_TEMPLATES_FILTERS_RECURRENCE_H

#include "jit/ir/template.h"
#include "jit/templates/filters/recurrence_problem.h"

/* The CPU's routine. Its buffers are the signals, the forward and the negated feedback coefficients
 * (both divided by a[0]), the initial states, the outputs and the final states. */
#define AR_ROUTINE_RECURRENCE "recurrence"

extern const ar_template ar_recurrence_template;

#endif
